#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

#include "viz/scene/scene.hpp"

namespace ruletick::viz {

/// A text with tables and pictures, as data. Its strings are plain text, but for the parts that `code` marks.
struct Document {
  struct Heading {
    int level = 2;  ///< The title's is 1.
    std::string text;
  };
  struct Paragraph {
    std::string text;
  };
  /// The first row heads the columns.
  using Table = std::vector<std::vector<std::string>>;
  /// Pictures side by side.
  struct Figure {
    struct Panel {
      std::string name;  ///< Fit for a file, and unique in the document.
      std::string caption;
      Scene scene;
    };
    std::vector<Panel> panels;
  };

  /// No symbol and no printable text holds it, so what it encloses cannot break out.
  static constexpr char code_mark = '\x01';
  static std::string code(const std::string& text) { return code_mark + text + code_mark; }

  std::string title;
  std::vector<std::variant<Heading, Paragraph, Table, Figure>> blocks;
};

/// Gets a picture's name and the bytes of its PNG, and returns the path by which the text is to refer to it.
using PictureSaver = std::function<std::string(const std::string& name, const std::string& png)>;

/// Without a `save`, the figures are left out.
void write_markdown(std::ostream& out, const Document& document, const PictureSaver& save);

/// On A4 pages.
void write_pdf(std::ostream& out, const Document& document);

}  // namespace ruletick::viz
