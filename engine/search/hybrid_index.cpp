#include "search/hybrid_index.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "base/hash.hpp"

namespace sqlore {
namespace {

constexpr std::size_t embedding_batch = 128;

// Writing this many vectors takes as long as embedding one text again. Saving only when that pays
// makes the cost of one new document independent of the size of the index.
constexpr std::size_t writes_per_embedding = 500;

}  // namespace

bool is_related(const Match& match) { return match.meaning >= 0.35F || match.keywords >= 0.2F; }

float fused(const Match& match, const Probe& probe) {
  if (probe.embedding.empty()) return match.keywords;
  return probe.meaning_weight * match.meaning +
         (1 - probe.meaning_weight) * std::min(match.keywords, 1.0F);
}

Slot HybridIndex::add(std::string gist, std::span<const std::string> terms) {
  const Slot slot = keywords_.add(terms);
  const VectorIndex::Key key = keys_.emplace_back(hash_of(gist));
  slots_by_key_.emplace(key, slot);
  if (vectors_.vector_of(key).empty()) unembedded_.emplace(slot, std::move(gist));
  return slot;
}

void HybridIndex::remove(Slot slot) {
  keywords_.remove(slot);
  unembedded_.erase(slot);
  const auto [first, last] = slots_by_key_.equal_range(keys_[slot]);
  slots_by_key_.erase(
      std::find_if(first, last, [&](const auto& entry) { return entry.second == slot; }));
}

void HybridIndex::clear() {
  keywords_ = {};
  keys_.clear();
  slots_by_key_.clear();
  unembedded_.clear();
}

Status HybridIndex::embed(const EmbeddingJob& job) {
  if (is_embedded()) return Done{};
  if (!cache_read_ && !job.cache.empty()) vectors_ = VectorIndex::load(job.cache / name_);
  cache_read_ = true;
  Status embedded = embed_missing(job);
  std::erase_if(unembedded_,
                [&](const auto& entry) { return !vectors_.vector_of(keys_[entry.first]).empty(); });
  save_if_due(job);
  return embedded;
}

Status HybridIndex::embed_missing(const EmbeddingJob& job) {
  std::vector<std::string> missing;
  std::unordered_set<VectorIndex::Key> listed;
  for (const auto& [slot, gist] : unembedded_) {
    if (vectors_.vector_of(keys_[slot]).empty() && listed.insert(keys_[slot]).second) {
      missing.push_back(gist);
    }
  }
  for (std::size_t done = 0; done < missing.size();) {
    const auto texts =
        std::span(missing).subspan(done, std::min(embedding_batch, missing.size() - done));
    const auto embeddings = job.embedder.embed(texts, job.stop);
    if (!embeddings) return embeddings.error();
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const Embedding& embedding = (*embeddings)[i];
      if (vectors_.size() > 0 && embedding.size() != vectors_.dimensions()) {
        return Error{Code::model_failed,
                     fmt::format("the embedder gave a vector of {} numbers after ones of {}",
                                 embedding.size(), vectors_.dimensions())};
      }
      vectors_.add(hash_of(texts[i]), embedding);
    }
    done += texts.size();
    unsaved_ += texts.size();
    if (missing.size() > embedding_batch) {
      job.reporter.progress("Indexing " + name_, done, missing.size());
    }
  }
  return Done{};
}

void HybridIndex::save_if_due(const EmbeddingJob& job) {
  if (unsaved_ == 0 || unsaved_ * writes_per_embedding < vectors_.size()) return;
  unsaved_ = 0;
  // Vectors of removed documents are kept for a while: switching branches brings them back.
  if (vectors_.size() > 2 * size() + 1000) {
    VectorIndex in_use;
    for (const auto& [key, slot] : slots_by_key_) {
      const std::span<const float> vector = vectors_.vector_of(key);
      if (!vector.empty() && in_use.vector_of(key).empty()) in_use.add(key, vector);
    }
    vectors_ = std::move(in_use);
  }
  if (job.cache.empty()) return;
  if (const Status saved = vectors_.save(job.cache / name_); !saved) {
    job.reporter.warn(saved.error().message);
  }
}

Match HybridIndex::match(const Probe& probe, Slot slot, float keywords) const {
  Match match{.slot = slot, .meaning = meaning(probe, slot), .keywords = keywords};
  match.score = fused(match, probe);
  return match;
}

std::vector<Match> HybridIndex::match_each(const Probe& probe, std::span<const Slot> slots) const {
  std::vector<Match> matches;
  if (slots.empty()) return matches;
  const std::vector<float> keywords = keywords_.scores(probe.terms);
  for (const Slot slot : slots) matches.push_back(match(probe, slot, keywords[slot]));
  return matches;
}

std::vector<Slot> HybridIndex::slots_near(const Probe& probe, std::size_t count,
                                          const Filter& filter) const {
  std::vector<Slot> slots;
  if (size() == 0) return slots;
  const auto is_wanted = [&](VectorIndex::Key key) {
    const auto [first, last] = slots_by_key_.equal_range(key);
    return std::any_of(first, last, [&](const auto& entry) { return filter(entry.second); });
  };
  for (const VectorIndex::Key key : vectors_.nearest(probe.embedding, count, is_wanted)) {
    for (auto [entry, last] = slots_by_key_.equal_range(key); entry != last; ++entry) {
      if (filter(entry->second)) slots.push_back(entry->second);
    }
  }
  return slots;
}

std::vector<Match> HybridIndex::nearest(const Probe& probe, std::size_t count) const {
  std::vector<Match> matches;
  for (const Slot slot : slots_near(probe, count, [](Slot) { return true; })) {
    matches.push_back(match(probe, slot, 0));
  }
  std::ranges::sort(matches, std::greater{}, &Match::meaning);
  return matches;
}

std::vector<Match> HybridIndex::search(const Probe& probe, std::size_t count,
                                       const Filter& filter) const {
  // A document may be first in the fusion without being first by either measure.
  const std::size_t breadth = std::max<std::size_t>(2 * count, 32);
  const std::vector<float> keywords = keywords_.scores(probe.terms);

  std::vector<Slot> slots;
  for (Slot slot = 0; slot < keywords.size(); ++slot) {
    if (keywords[slot] > 0 && filter(slot)) slots.push_back(slot);
  }
  if (slots.size() > breadth) {
    std::ranges::nth_element(slots, slots.begin() + static_cast<std::ptrdiff_t>(breadth), {},
                             [&](Slot slot) { return std::pair(-keywords[slot], slot); });
    slots.resize(breadth);
  }

  std::ranges::copy(slots_near(probe, breadth, filter), std::back_inserter(slots));
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());

  std::vector<Match> matches;
  matches.reserve(slots.size());
  for (const Slot slot : slots) matches.push_back(match(probe, slot, keywords[slot]));
  std::ranges::stable_sort(matches, std::greater{}, &Match::score);
  if (matches.size() > count) matches.resize(count);
  return matches;
}

}  // namespace sqlore
