#include "cli/view_options.hpp"

#include <fmt/core.h>

namespace ruletick::cli {

std::optional<viz::PictureOptions> picture_of(const std::string& output, const std::string& format,
                                              const LookOptions& look) {
  const std::optional<viz::PictureFormat> kind = viz::picture_format_of(output, format);
  if (!kind) return std::nullopt;
  return viz::PictureOptions{*kind, look.size.empty() ? 0 : look.size.front(),
                             look.size.size() < 2 ? 0 : look.size.back()};
}

viz::PictureOptions require_picture(const std::string& output, const std::string& format,
                                    const LookOptions& look) {
  if (const std::optional<viz::PictureOptions> picture = picture_of(output, format, look)) return *picture;
  throw UsageError(
      fmt::format("--output: the extension of `{}` is none of .png, .svg, .pdf and .gif; `--format` can say "
                  "what to write",
                  output));
}

}  // namespace ruletick::cli
