#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/result.hpp"

namespace sqlore {

// An HNSW graph of unit vectors under caller-chosen keys. Const members are safe from several
// threads at once.
class VectorIndex {
 public:
  using Key = std::uint64_t;
  using Filter = std::function<bool(Key)>;

  VectorIndex();
  ~VectorIndex();
  VectorIndex(VectorIndex&&) noexcept;
  VectorIndex& operator=(VectorIndex&&) noexcept;

  // What save left in `folder`. Empty if that is missing or damaged, since it is only a cache.
  [[nodiscard]] static VectorIndex load(const std::filesystem::path& folder);
  Status save(const std::filesystem::path& folder) const;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t dimensions() const;  // 0 until the first vector is added

  // `vector` must be as wide as those before it.
  void add(Key key, std::span<const float> vector);

  // Empty for an unknown key. Valid until the next add.
  [[nodiscard]] std::span<const float> vector_of(Key key) const;

  // 0 for an unknown key.
  [[nodiscard]] float similarity(Key key, std::span<const float> vector) const;

  // Up to `count` keys that pass the filter, in no order.
  [[nodiscard]] std::vector<Key> nearest(std::span<const float> vector, std::size_t count,
                                         const Filter& filter) const;

 private:
  struct Graph;
  std::unique_ptr<Graph> graph_;
};

}  // namespace sqlore
