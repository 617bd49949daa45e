#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cli/checking_commands.hpp"
#include "cli/output.hpp"
#include "gdl/layout.hpp"
#include "gdl/parser.hpp"
#include "gdl/term.hpp"

namespace ruletick::cli {
namespace {

/// Almost any text parses as a run of words, and laying that out would ruin it.
void refuse_other_text(const gdl::Source& source) {
  constexpr std::array kif_extensions{".kif", ".gdl"};
  if (std::ranges::count(kif_extensions,
                         gdl::lower_case(std::filesystem::path(source.name()).extension().string())) > 0)
    return;
  gdl::Diagnostics reported_later;
  const std::vector<gdl::Expression> sentences = gdl::parse(source, reported_later);
  if (2 * std::ranges::count_if(sentences, &gdl::Expression::is_list) < std::ssize(sentences))
    throw gdl::InputError(source.name(),
                          "this does not look like KIF: most of its words are outside parentheses");
}

/// Returns whether the file was laid out already.
bool lay_out_file(const FmtCommand& command, const std::string& file, const Console& console) {
  const std::shared_ptr<const gdl::Source> source = gdl::read_source(file);
  refuse_other_text(*source);
  const std::string text = gdl::lay_out(*source);
  if (!command.check && !command.write) *console.out << text;
  if (text == source->text()) return true;
  if (command.check) {
    const std::size_t first = std::ranges::mismatch(source->text(), text).in1 - source->text().begin();
    *console.out << fmt::format("{}:{}: not laid out\n", file, source->line_of(first));
  } else if (command.write) {
    std::error_code no_regular_file;
    const bool had_mark = std::filesystem::file_size(file, no_regular_file) ==
                          source->text().size() + gdl::byte_order_mark.size();
    if (no_regular_file) throw gdl::InputError(file, "this is no regular file, so it cannot be rewritten");
    save_file(file, {}, [&](std::ostream& out) { out << (had_mark ? gdl::byte_order_mark : "") << text; });
    *console.out << fmt::format("{}: rewritten\n", file);
  }
  return false;
}

}  // namespace

Status FmtCommand::run(const Console& console) const {
  if (!check && !write && files.size() > 1)
    throw UsageError("only one file can be printed; `--check` and `--write` take many");
  Status status = Status::success;
  for (const std::string& file : files) {
    try {
      if (!lay_out_file(*this, file, console) && check) status = Status::bad_input;
    } catch (const gdl::InputError& error) {
      *console.err << error.what();
      status = Status::bad_input;
    }
  }
  return status;
}

}  // namespace ruletick::cli
