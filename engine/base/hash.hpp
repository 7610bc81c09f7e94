#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sqlore {

// The same on every machine and in every release: file names are made from it.
[[nodiscard]] std::uint64_t hash_of(std::string_view bytes);

// Twelve hexadecimal digits of hash_of.
[[nodiscard]] std::string short_hash(std::string_view bytes);

// Twelve random hexadecimal digits.
[[nodiscard]] std::string random_id();

}  // namespace sqlore
