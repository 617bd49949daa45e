#include "cli/view_options.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "cli/output.hpp"

namespace ruletick::cli {

std::optional<viz::PictureOptions> picture_of(const std::string& output, const std::string& format,
                                              const LookOptions& look) {
  constexpr int least_side = 16;
  const std::optional<viz::PictureFormat> kind = viz::picture_format_of(output, format);
  if (!kind) return std::nullopt;
  viz::PictureOptions picture{*kind};
  if (look.size.empty()) return picture;
  const std::vector<std::string> sides = absl::StrSplit(look.size, absl::MaxSplits(absl::ByAnyChar(",x"), 1));
  for (std::size_t i = 0; i < sides.size(); ++i) {
    int& side = i == 0 ? picture.width : picture.height;
    if (!absl::SimpleAtoi(sides[i], &side) || side < least_side || side > viz::max_picture_side)
      throw UsageError(fmt::format("--size: `{}` is not a whole number from {} to {}", sides[i], least_side,
                                   viz::max_picture_side));
  }
  return picture;
}

std::optional<viz::PictureOptions> picture_for(const ViewCommand& command) {
  const std::optional<viz::PictureOptions> picture = picture_of(command.output, command.format, command.look);
  if (picture || command.output.empty()) return picture;
  throw UsageError(
      fmt::format("--output: the extension of `{}` is none of .png, .svg, .pdf and .gif; `--format` can say "
                  "what to write",
                  command.output));
}

void write_output(const ViewCommand& command, const std::vector<std::string>& inputs, const Console& console,
                  const std::function<void(std::ostream&)>& contents) {
  if (command.output.empty() || command.output == "-") {
    contents(*console.out);
  } else {
    save_file(command.output, inputs, contents);
  }
}

}  // namespace ruletick::cli
