#include <fmt/core.h>

#include "cli/checking_commands.hpp"
#include "cli/game_options.hpp"
#include "cli/output.hpp"
#include "viz/document/game_document.hpp"

namespace ruletick::cli {
namespace {

bool wants_pdf(const DescribeCommand& command) {
  if (!command.format.empty() || command.output.empty()) return command.format == "pdf";
  const std::string extension = gdl::lower_case(std::filesystem::path(command.output).extension().string());
  if (extension == ".pdf" || extension == ".md" || extension == ".markdown") return extension == ".pdf";
  throw UsageError(
      fmt::format("--output: the extension of `{}` is neither .md nor .pdf; `--format` can say what to write",
                  command.output));
}

/// Null if there is no place for pictures.
viz::PictureSaver picture_saver(const DescribeCommand& command, const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  std::error_code is_missing;
  const bool is_stream = command.output.empty() || fs::is_other(command.output, is_missing);
  if (command.pictures.empty() && is_stream) return {};
  const fs::path folder = command.pictures.empty()
                              ? fs::path(command.output).replace_extension().concat("-pictures")
                              : fs::path(command.pictures);
  const fs::path home = is_stream ? fs::current_path() : fs::absolute(command.output).parent_path();
  return [=](const std::string& name, const std::string& png) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw gdl::InputError(folder.string(), "cannot make the folder: " + error.message());
    const fs::path file = folder / (name + ".png");
    save_file(file.string(), inputs, [&](std::ostream& out) { out << png; });
    return fs::proximate(file, home, error).generic_string();
  };
}

}  // namespace

Status DescribeCommand::run(const Console& console) const {
  const bool is_pdf = wants_pdf(*this);
  if (is_pdf && !pictures.empty()) throw UsageError("--pictures: a PDF holds its own");
  const games::Game rules = open_game(game);
  viz::GameLook look(rules, viz::ViewRules::open(view, *rules.program));
  std::vector<std::string> inputs = files_of(game, rules);
  std::ranges::move(look.files(), std::back_inserter(inputs));

  const auto write = [&](std::ostream& out) {
    const viz::Document document =
        viz::game_document(look, games::description::describe_game(rules, {.seed = seed, .effort = effort}));
    if (is_pdf) {
      viz::write_pdf(out, document);
    } else {
      viz::write_markdown(out, document, picture_saver(*this, inputs));
    }
  };
  if (output.empty()) {
    write(*console.out);
  } else {
    save_file(output, inputs, write);
  }
  return Status::success;
}

}  // namespace ruletick::cli
