#pragma once

#include <functional>

#include "cli/commands.hpp"
#include "viz/pictures/picture.hpp"

namespace ruletick::cli {

/// The picture that `--output` or `--format` asks for, if it asks for one.
std::optional<viz::PictureOptions> picture_of(const std::string& output, const std::string& format,
                                              const LookOptions& look);
/// Nothing if `view` is to open a window. Throws UsageError if it asks for a file that is no picture.
std::optional<viz::PictureOptions> picture_for(const ViewCommand& command);
/// To `--output`, or else to standard output.
void write_output(const ViewCommand& command, const std::vector<std::string>& inputs, const Console& console,
                  const std::function<void(std::ostream&)>& contents);

}  // namespace ruletick::cli
