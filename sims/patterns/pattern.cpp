#include "sims/patterns/pattern.hpp"

#include <array>

#include <absl/strings/ascii.h>

#include "sims/patterns/formats.hpp"

namespace ruletick::sims {
namespace {

using Reader = Pattern (*)(Lines);

struct Foreign {
  std::string_view start;
  const char* message;
  const char* help;
};

constexpr std::array foreign_files{
    Foreign{"\x1F\x8B", "the file is compressed with gzip", "unpack it with `gunzip`"},
    Foreign{"PK\x03\x04", "the file is a zip archive", "unpack it, and name the pattern inside"},
    Foreign{"\xFF\xFE", "the file is in UTF-16", "save it as UTF-8"},
    Foreign{"\xFE\xFF", "the file is in UTF-16", "save it as UTF-8"},
    Foreign{"#MCell", "MCell files (.mcl) are not supported", "open it in Golly and save it as RLE"},
    Foreign{"@RULE", "the file is a Golly rule table, not a pattern", ""},
};

void refuse_foreign(const gdl::Source& source) {
  const auto refuse = [&](const char* message, const char* help) {
    throw gdl::InputError(
        gdl::Diagnostic{.place = {.file = source.name()}, .message = message, .help = help});
  };
  const std::string_view text = trimmed(source.text());
  for (const Foreign& foreign : foreign_files) {
    if (text.starts_with(foreign.start)) refuse(foreign.message, foreign.help);
  }
  if (text.empty()) refuse("the file is empty", "");
  if (text.substr(0, text.find('\n')).find('\0') != std::string_view::npos)
    refuse("the file is not UTF-8 text", "a pattern is a text file, such as RLE");
  if (looks_like_rules(source)) refuse("the file holds rules, not a pattern", "");
}

/// RLE needs no header, but then a `$` or a closing `!` must give it away.
bool has_run_marks(Lines lines) {
  for (; !lines.done(); lines.advance(), lines.skip_comments()) {
    if (!lines.line().starts_with('!') && lines.line().find_first_of("$!") != std::string_view::npos)
      return true;
  }
  return false;
}

Reader reader_for(Lines lines) {
  const std::string_view first = lines.line();
  if (first.starts_with("[M2]")) return read_macrocell;
  if (first.starts_with('!')) return read_plaintext;

  bool has_life_tags = false;
  for (; lines.line().starts_with('#'); lines.advance()) {
    const std::string comment = absl::AsciiStrToLower(std::string(lines.line()));
    if (after_tag(comment, "#life") == "1.06") return read_life_106;
    has_life_tags = has_life_tags || after_tag(comment, "#life") == "1.05" || after_tag(comment, "#p") ||
                    after_tag(comment, "#r");
  }
  const std::string_view data = lines.line();
  if (is_rle_header(data)) return read_rle;
  if (data.empty() && !has_life_tags) lines.fail(first, "the file holds only comments");
  const bool is_picture = only(data, ".O*");
  const bool is_numbers = !data.empty() && only(data, "0123456789+- \t");
  if (!is_picture && !is_numbers && has_run_marks(lines)) return read_rle;
  if (has_life_tags) return read_life_105;
  if (data.find_first_of("0123456789+-") == 0) return read_classroom;
  if (only(data.substr(0, 2), ".O*oX") || data.starts_with('!')) return read_plaintext;
  lines.fail(data, "this is not the start of a pattern in any known format",
             "the formats are RLE, plaintext, Life 1.05, Life 1.06, macrocell, and a number of generations "
             "above rows of 0 and 1");
}

}  // namespace

Pattern read_pattern(const gdl::Source& source) {
  refuse_foreign(source);
  const Lines lines(source);
  return reader_for(lines)(lines);
}

bool looks_like_rules(const gdl::Source& source) { return Lines(source).line().find_first_of(";(") == 0; }

}  // namespace ruletick::sims
