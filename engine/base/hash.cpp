#include "base/hash.hpp"

#include <random>

#include <fmt/format.h>
#include <xxhash.h>

namespace sqlore {

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string short_hash(std::string_view bytes) {
  return fmt::format("{:012x}", hash_of(bytes) >> 16U);
}

std::string random_id() {
  std::random_device source;
  return fmt::format("{:06x}{:06x}", source() >> 8U, source() >> 8U);
}

}  // namespace sqlore
