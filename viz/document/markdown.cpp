#include <sstream>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "viz/document/document.hpp"
#include "viz/pictures/picture.hpp"

namespace ruletick::viz {
namespace {

std::string code_span(std::string text, bool is_in_table) {
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  if (fence.size() > 1) text = ' ' + text + ' ';
  return fence + (is_in_table ? absl::StrReplaceAll(text, {{"|", "\\|"}}) : text) + fence;
}

std::string markdown_of(const std::string& text, bool is_in_table = false) {
  constexpr std::string_view special = "\\`*_[]<>|#&~$";
  std::string result;
  bool is_code = false;
  for (const std::string& run : std::vector<std::string>(absl::StrSplit(text, Document::code_mark))) {
    if (std::exchange(is_code, !is_code)) {
      result += code_span(run, is_in_table);
      continue;
    }
    for (const char c : run) result.append(special.find(c) == std::string_view::npos ? 0 : 1, '\\') += c;
  }
  return result;
}

/// Breaks lines only before a letter or code, where the break cannot start a list or a heading.
std::string wrapped(std::string text) {
  constexpr std::size_t width = 100;
  std::size_t line_start = 0;
  std::size_t last_gap = 0;
  bool is_code = false;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == Document::code_mark) is_code = !is_code;
    if (text[i] == ' ' && !is_code &&
        (absl::ascii_isalpha(text[i + 1]) || text[i + 1] == Document::code_mark))
      last_gap = i;
    if (i - line_start < width || last_gap <= line_start) continue;
    text[last_gap] = '\n';
    line_start = last_gap;
  }
  return text;
}

std::string link_target(const std::string& path) {
  std::string target;
  for (const unsigned char c : path) {
    const bool is_plain = absl::ascii_isalnum(c) || c == '/' || c == '.' || c == '-' || c == '_';
    target += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return target;
}

std::string table_text(const Document::Table& table) {
  std::string text;
  for (const std::vector<std::string>& row : table) {
    for (const std::string& cell : row) text += "| " + markdown_of(cell, true) + ' ';
    text += "|\n";
    if (&row != &table.front()) continue;
    for (std::size_t i = 0; i < row.size(); ++i) text += "|---";
    text += "|\n";
  }
  return text;
}

std::string figure_text(const Document::Figure& figure, const PictureSaver& save) {
  const int width = figure.panels.size() > 2 ? 270 : 400;
  std::string text;
  std::string captions;
  for (const Document::Figure::Panel& panel : figure.panels) {
    captions += (captions.empty() ? "" : " · ") + markdown_of(panel.caption);
    std::ostringstream png;
    write_picture(png, panel.scene, {.format = PictureFormat::png, .width = width});
    text += fmt::format("![{}]({})\n", markdown_of(panel.caption), link_target(save(panel.name, png.str())));
  }
  return fmt::format("{}\n*{}*\n", text, captions);
}

}  // namespace

void write_markdown(std::ostream& out, const Document& document, const PictureSaver& save) {
  out << "# " << markdown_of(document.title) << '\n';
  for (const auto& block : document.blocks) {
    if (const auto* heading = std::get_if<Document::Heading>(&block))
      out << '\n' << std::string(heading->level, '#') << ' ' << markdown_of(heading->text) << '\n';
    if (const auto* paragraph = std::get_if<Document::Paragraph>(&block))
      out << '\n' << markdown_of(wrapped(paragraph->text)) << '\n';
    if (const auto* table = std::get_if<Document::Table>(&block)) out << '\n' << table_text(*table);
    if (const auto* figure = std::get_if<Document::Figure>(&block); figure != nullptr && save)
      out << '\n' << figure_text(*figure, save);
  }
}

}  // namespace ruletick::viz
