#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace sqlore {

// A document's number in an index: 0 for the first added, and never reused.
using Slot = std::uint32_t;

// BM25 over postings held in memory.
class KeywordIndex {
 public:
  Slot add(std::span<const std::string> terms);
  void remove(Slot slot);

  // A score for every slot: 0 with no term in common, and about 1 with all of `terms`, so that
  // scores of different questions and indexes can be compared.
  [[nodiscard]] std::vector<float> scores(std::span<const std::string> terms) const;

 private:
  struct Posting {
    Slot slot;
    std::uint32_t count;
  };
  using Postings = std::vector<Posting>;  // ordered by slot

  std::unordered_map<std::string, Postings> postings_;
  std::vector<std::vector<Postings*>> postings_of_;
  std::vector<std::uint32_t> lengths_;
  std::size_t documents_ = 0;
  std::size_t total_length_ = 0;
};

}  // namespace sqlore
