#pragma once

#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

namespace ruletick {

/// Each kind of index is its own `enum class`, so that one cannot pass for another.
template <class Id>
  requires std::is_enum_v<Id>
constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

/// The first `count` values of an index type.
template <class Id>
constexpr auto first_ids(std::size_t count) {
  return std::views::iota(std::size_t{0}, count) |
         std::views::transform([](std::size_t i) { return static_cast<Id>(i); });
}

/// A vector that only its own kind of index can subscript.
template <class Id, class T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;

  typename Base::reference operator[](Id id) { return Base::operator[](index(id)); }
  typename Base::const_reference operator[](Id id) const { return Base::operator[](index(id)); }

  Id add(T value) {
    this->push_back(std::move(value));
    return static_cast<Id>(this->size() - 1);
  }
  [[nodiscard]] Id next_id() const { return static_cast<Id>(this->size()); }
  [[nodiscard]] auto ids() const { return first_ids<Id>(this->size()); }
};

}  // namespace ruletick
