#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <stop_token>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/reporter.hpp"
#include "base/result.hpp"
#include "model/embedder.hpp"
#include "search/keyword_index.hpp"
#include "search/vector_index.hpp"

namespace sqlore {

// A question made ready once for every index.
struct Probe {
  std::vector<std::string> terms;
  Embedding embedding;  // empty: keywords alone decide
  float meaning_weight = 0.6F;
};

struct EmbeddingJob {
  Embedder& embedder;
  std::filesystem::path cache;  // for this embedder's vectors only; empty keeps nothing on disk
  const Reporter& reporter;
  std::stop_token stop;
};

struct Match {
  Slot slot = 0;
  float score = 0;     // the two below, fused; about 0 to 1
  float meaning = 0;   // cosine
  float keywords = 0;  // see KeywordIndex::scores
};

// Whether a match is close enough to be worth a model's attention.
[[nodiscard]] bool is_related(const Match& match);

// The score of a match with this meaning and these keywords.
[[nodiscard]] float fused(const Match& match, const Probe& probe);

// Keyword and vector search over the same documents. Vectors are keyed by the text that was
// embedded, so the saved graph is also the cache of embeddings. Const members are safe from
// several threads at once.
class HybridIndex {
 public:
  using Filter = std::function<bool(Slot)>;

  // `name` is what the documents are, as in "queries".
  explicit HybridIndex(std::string name) : name_(std::move(name)) {}

  // `gist` is embedded; `terms` are found by keyword.
  Slot add(std::string gist, std::span<const std::string> terms = {});
  void remove(Slot slot);

  // Forgets the documents and keeps their vectors.
  void clear();

  // Gives a vector to each document that has none, from the cache or else from the embedder. What
  // was finished before a failure is kept.
  Status embed(const EmbeddingJob& job);

  [[nodiscard]] bool is_embedded() const { return unembedded_.empty(); }
  [[nodiscard]] std::size_t size() const { return slots_by_key_.size(); }

  // Up to `count` documents that pass the filter, best first, ties by slot.
  [[nodiscard]] std::vector<Match> search(const Probe& probe, std::size_t count,
                                          const Filter& filter) const;

  // Up to `count` documents by meaning alone, best first.
  [[nodiscard]] std::vector<Match> nearest(const Probe& probe, std::size_t count) const;

  [[nodiscard]] float meaning(const Probe& probe, Slot slot) const {
    return vectors_.similarity(keys_[slot], probe.embedding);
  }

  // One match for each of `slots`, in their order.
  [[nodiscard]] std::vector<Match> match_each(const Probe& probe,
                                              std::span<const Slot> slots) const;

 private:
  [[nodiscard]] Match match(const Probe& probe, Slot slot, float keywords) const;
  [[nodiscard]] std::vector<Slot> slots_near(const Probe& probe, std::size_t count,
                                             const Filter& filter) const;
  Status embed_missing(const EmbeddingJob& job);
  void save_if_due(const EmbeddingJob& job);

  std::string name_;
  KeywordIndex keywords_;
  VectorIndex vectors_;
  std::vector<VectorIndex::Key> keys_;  // by slot
  std::unordered_multimap<VectorIndex::Key, Slot> slots_by_key_;
  std::map<Slot, std::string> unembedded_;
  std::size_t unsaved_ = 0;
  bool cache_read_ = false;
};

}  // namespace sqlore
