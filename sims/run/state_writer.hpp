#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>

#include "sims/run/states.hpp"

namespace ruletick::sims {

enum class StateFormat : std::uint8_t { rle, plaintext, generations, state };

/// As `--format` names them.
inline constexpr std::array state_format_names{"rle", "plaintext", "generations", "state"};

/// The format that a file's extension stands for, if any does.
std::optional<StateFormat> state_format_of(const std::filesystem::path& file);

/// `library` is the folder of the bundled simulations, which name the rule. Throws std::invalid_argument,
/// before it has written anything, if the format cannot hold the state.
void write_state(std::ostream& out, StateFormat format, const gdl::Program& program, const Snapshot& state,
                 const std::filesystem::path& library);

}  // namespace ruletick::sims
