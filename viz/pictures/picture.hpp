#pragma once

#include <filesystem>
#include <optional>
#include <ostream>

#include <cairo.h>

#include "viz/scene/scene.hpp"

namespace ruletick::viz {

enum class PictureFormat : std::uint8_t { png, svg, pdf, gif };

/// As `--format` and the extensions name them.
inline constexpr std::array picture_format_names{"png", "svg", "pdf", "gif"};
inline constexpr int max_picture_side = 8192;

/// What the user asks of a picture. Without a width it gets a default, and without a height the scene's
/// shape.
struct PictureOptions {
  PictureFormat format = PictureFormat::png;
  int width = 0;
  int height = 0;

  /// In whole pixels.
  [[nodiscard]] Point size_for(const Rect& bounds) const;
};

/// The format that `name` gives, or if that is empty, the file's extension.
std::optional<PictureFormat> picture_format_of(const std::filesystem::path& file, const std::string& name);

/// One scene, in any format.
void write_picture(std::ostream& out, const Scene& scene, const PictureOptions& options);

/// Lets Cairo write to the `std::ostream` that `stream` points to.
cairo_status_t write_bytes(void* stream, const unsigned char* bytes, unsigned count);

}  // namespace ruletick::viz
