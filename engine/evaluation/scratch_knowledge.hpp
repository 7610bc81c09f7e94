#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "evaluation/cases.hpp"

namespace sqlore {

// A copy of a knowledge folder that an evaluation may add to. It is removed when this is destroyed.
class ScratchKnowledge {
 public:
  ScratchKnowledge();
  ~ScratchKnowledge();
  ScratchKnowledge(const ScratchKnowledge&) = delete;
  ScratchKnowledge& operator=(const ScratchKnowledge&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // `original` need not exist.
  Status copy(const std::filesystem::path& original) const;

  // Each sentence of the cases' evidence and distractors becomes a rule, about no table.
  Status add_rules(std::span<const Case> cases) const;

  // These become verified queries, in place of those that were stored before.
  Status store_queries(std::span<const Case* const> cases) const;

 private:
  std::filesystem::path path_;
};

// Each on one line.
[[nodiscard]] std::vector<std::string> sentences_of(std::string_view text);

}  // namespace sqlore
