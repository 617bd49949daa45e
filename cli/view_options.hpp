#pragma once

#include "cli/commands.hpp"
#include "viz/pictures/picture.hpp"

namespace ruletick::cli {

/// The picture that `--output` or `--format` asks for, if it asks for one.
std::optional<viz::PictureOptions> picture_of(const std::string& output, const std::string& format,
                                              const LookOptions& look);
/// Throws UsageError if it asks for none.
viz::PictureOptions require_picture(const std::string& output, const std::string& format,
                                    const LookOptions& look);

}  // namespace ruletick::cli
