#include "search/vector_index.hpp"

#include <array>
#include <charconv>
#include <limits>
#include <numeric>

// hnswlib's own vector code reads past the end of a list of links when it prefetches.
#define NO_MANUAL_VECTORIZATION
#include <fmt/format.h>
#include <hnswlib/hnswlib.h>

#include "base/files.hpp"
#include "base/hash.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t links_per_node = 16;
constexpr std::size_t build_breadth = 100;
constexpr std::size_t search_breadth = 64;

// hnswlib trusts what it reads, so a file's name carries its width and a checksum of its content.
std::string name_for(const fs::path& file, std::size_t dimensions) {
  const auto bytes = read_file(file, std::numeric_limits<std::size_t>::max());
  return bytes ? fmt::format("{}-{}.hnsw", dimensions, short_hash(*bytes)) : std::string();
}

std::vector<fs::path> saved_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    if (entry.path().extension() == ".hnsw") files.push_back(entry.path());
  }
  return files;
}

#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
float cosine_distance(const void* left, const void* right, const void* dimensions) {
  const auto* a = static_cast<const float*>(left);
  const auto* b = static_cast<const float*>(right);
  const std::size_t size = *static_cast<const std::size_t*>(dimensions);
  // Separate sums are what lets the compiler use vector instructions.
  std::array<float, 16> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= size; i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < size; ++i) sums[0] += a[i] * b[i];
  return 1 - std::reduce(sums.begin(), sums.end());
}

struct CosineSpace : hnswlib::InnerProductSpace {
  using InnerProductSpace::InnerProductSpace;
  hnswlib::DISTFUNC<float> get_dist_func() override { return cosine_distance; }
};

struct KeyFilter : hnswlib::BaseFilterFunctor {
  explicit KeyFilter(const VectorIndex::Filter& filter) : passes(filter) {}
  bool operator()(hnswlib::labeltype key) override { return passes(key); }
  const VectorIndex::Filter& passes;
};

}  // namespace

struct VectorIndex::Graph {
  explicit Graph(std::size_t width)
      : dimensions(width), space(width), hnsw(&space, 64, links_per_node, build_breadth) {
    hnsw.setEf(search_breadth);
  }
  Graph(std::size_t width, const fs::path& file)
      : dimensions(width), space(width), hnsw(&space, file.string()) {
    hnsw.setEf(search_breadth);
    hnsw.level_generator_.seed(static_cast<std::uint32_t>(hnsw.cur_element_count));
  }

  std::size_t dimensions;
  CosineSpace space;
  hnswlib::HierarchicalNSW<float> hnsw;
};

VectorIndex::VectorIndex() = default;
VectorIndex::~VectorIndex() = default;
VectorIndex::VectorIndex(VectorIndex&&) noexcept = default;
VectorIndex& VectorIndex::operator=(VectorIndex&&) noexcept = default;

VectorIndex VectorIndex::load(const fs::path& folder) {
  VectorIndex index;
  for (const fs::path& file : saved_files(folder)) {
    const std::string name = file.filename().string();
    std::size_t dimensions = 0;
    std::from_chars(name.data(), name.data() + name.size(), dimensions);
    if (name != name_for(file, dimensions)) continue;
    try {
      index.graph_ = std::make_unique<Graph>(dimensions, file);
      break;
    } catch (const std::runtime_error&) {
      continue;  // another process replaced it just now
    }
  }
  return index;
}

Status VectorIndex::save(const fs::path& folder) const {
  if (!graph_) return Done{};
  std::error_code cause;
  fs::create_directories(folder, cause);
  const std::vector<fs::path> outdated = saved_files(folder);
  const fs::path temporary = folder / fmt::format(".{}.tmp", random_id());
  graph_->hnsw.saveIndex(temporary.string());

  // saveIndex reports no failure, as on a full disk.
  const bool whole = fs::file_size(temporary, cause) == graph_->hnsw.indexFileSize();
  const fs::path file = folder / name_for(temporary, graph_->dimensions);
  if (whole) fs::rename(temporary, file, cause);
  if (!whole || cause) {
    fs::remove(temporary, cause);
    return Error{Code::file, fmt::format("cannot write the index to {}", folder.string())};
  }
  for (const fs::path& old : outdated) {
    if (old != file) fs::remove(old, cause);
  }
  return Done{};
}

std::size_t VectorIndex::size() const { return graph_ ? graph_->hnsw.cur_element_count.load() : 0; }

std::size_t VectorIndex::dimensions() const { return graph_ ? graph_->dimensions : 0; }

void VectorIndex::add(Key key, std::span<const float> vector) {
  if (!graph_) graph_ = std::make_unique<Graph>(vector.size());
  if (size() == graph_->hnsw.getMaxElements()) graph_->hnsw.resizeIndex(size() + size() / 2 + 1);
  graph_->hnsw.addPoint(vector.data(), key);
}

std::span<const float> VectorIndex::vector_of(Key key) const {
  if (!graph_) return {};
  const auto found = graph_->hnsw.label_lookup_.find(key);
  if (found == graph_->hnsw.label_lookup_.end()) return {};
  return {reinterpret_cast<const float*>(graph_->hnsw.getDataByInternalId(found->second)),
          graph_->dimensions};
}

float VectorIndex::similarity(Key key, std::span<const float> vector) const {
  const std::span<const float> stored = vector_of(key);
  if (stored.empty() || stored.size() != vector.size()) return 0;
  return 1 - graph_->hnsw.fstdistfunc_(stored.data(), vector.data(), &graph_->dimensions);
}

std::vector<VectorIndex::Key> VectorIndex::nearest(std::span<const float> vector, std::size_t count,
                                                   const Filter& filter) const {
  std::vector<Key> keys;
  if (!graph_ || vector.size() != graph_->dimensions) return keys;
  KeyFilter key_filter(filter);
  for (auto found = graph_->hnsw.searchKnn(vector.data(), count, &key_filter); !found.empty();
       found.pop()) {
    keys.push_back(found.top().second);
  }
  return keys;
}

}  // namespace sqlore
