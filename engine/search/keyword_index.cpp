#include "search/keyword_index.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>

namespace sqlore {
namespace {

constexpr float k1 = 1.2F;
constexpr float b = 0.75F;

// A new folder has so few documents that every word in it would look common.
constexpr float imagined_documents = 10;

float rarity(std::size_t holders, std::size_t documents) {
  const auto with = static_cast<float>(std::max<std::size_t>(holders, 1));
  const float without = static_cast<float>(documents) + imagined_documents - with;
  return std::log(1 + (without + 0.5F) / (with + 0.5F));
}

}  // namespace

Slot KeywordIndex::add(std::span<const std::string> terms) {
  const auto slot = static_cast<Slot>(lengths_.size());
  std::vector<Postings*>& own = postings_of_.emplace_back();
  for (const std::string& term : terms) {
    Postings& postings = postings_[term];
    if (postings.empty() || postings.back().slot != slot) {
      postings.push_back({slot, 0});
      own.push_back(&postings);
    }
    ++postings.back().count;
  }
  lengths_.push_back(static_cast<std::uint32_t>(terms.size()));
  total_length_ += terms.size();
  ++documents_;
  return slot;
}

void KeywordIndex::remove(Slot slot) {
  for (Postings* postings : postings_of_[slot]) {
    postings->erase(std::ranges::lower_bound(*postings, slot, {}, &Posting::slot));
  }
  postings_of_[slot] = std::vector<Postings*>();
  total_length_ -= lengths_[slot];
  --documents_;
}

std::vector<float> KeywordIndex::scores(std::span<const std::string> terms) const {
  std::vector<float> scores(lengths_.size());
  if (total_length_ == 0) return scores;

  std::vector<std::pair<const Postings*, float>> weighted;
  float attainable = 0;
  for (const std::string& term : std::set<std::string>(terms.begin(), terms.end())) {
    const auto found = postings_.find(term);
    const bool known = found != postings_.end();
    const float weight = rarity(known ? found->second.size() : 0, documents_);
    attainable += weight;
    if (known) weighted.emplace_back(&found->second, weight);
  }

  const float per_word =
      k1 * b * static_cast<float>(documents_) / static_cast<float>(total_length_);
  for (const auto& [postings, weight] : weighted) {
    const float share = weight * (k1 + 1) / attainable;
    for (const Posting& posting : *postings) {
      const auto count = static_cast<float>(posting.count);
      const auto length = static_cast<float>(lengths_[posting.slot]);
      scores[posting.slot] += share * count / (count + k1 * (1 - b) + per_word * length);
    }
  }
  return scores;
}

}  // namespace sqlore
