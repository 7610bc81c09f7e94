#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "search/hybrid_index.hpp"

namespace sqlore {

template <typename Entry>
struct Found {
  std::shared_ptr<const Entry> entry;
  Match match;
  std::string why;  // a reason besides the match
};

template <typename Entry>
void sort_by_score(std::vector<Found<Entry>>& found) {
  std::ranges::stable_sort(found, std::greater{},
                           [](const Found<Entry>& one) { return one.match.score; });
}

// The entries of one kind, searchable.
template <typename Entry>
class Shelf {
 public:
  using Filter = std::function<bool(const Entry&)>;

  explicit Shelf(std::string name) : index_(std::move(name)) {}

  void add(std::shared_ptr<const Entry> entry, std::string gist,
           std::span<const std::string> terms) {
    slots_.emplace(entry.get(), index_.add(std::move(gist), terms));
    entries_.push_back(std::move(entry));
  }

  // False if it was not there.
  bool remove(const Entry& entry) {
    const auto node = slots_.extract(&entry);
    if (node.empty()) return false;
    index_.remove(node.mapped());
    entries_[node.mapped()] = nullptr;
    return true;
  }

  [[nodiscard]] HybridIndex& index() { return index_; }
  [[nodiscard]] std::size_t size() const { return slots_.size(); }

  // Best first.
  [[nodiscard]] std::vector<Found<Entry>> search(const Probe& probe, std::size_t count,
                                                 const Filter& filter = anything) const {
    return entries_of(
        index_.search(probe, count, [&](Slot slot) { return filter(*entries_[slot]); }));
  }

  // These entries, which must be on the shelf, however badly they match. In the same order.
  [[nodiscard]] std::vector<Found<Entry>> score(const Probe& probe,
                                                std::span<const Entry* const> entries) const {
    std::vector<Slot> slots;
    for (const Entry* entry : entries) slots.push_back(slots_.at(entry));
    return entries_of(index_.match_each(probe, slots));
  }

  [[nodiscard]] std::vector<const Entry*> entries() const {
    std::vector<const Entry*> present;
    for (const auto& entry : entries_) {
      if (entry) present.push_back(entry.get());
    }
    return present;
  }

 private:
  static bool anything(const Entry& /*entry*/) { return true; }

  [[nodiscard]] std::vector<Found<Entry>> entries_of(const std::vector<Match>& matches) const {
    std::vector<Found<Entry>> found;
    found.reserve(matches.size());
    for (const Match& match : matches) found.push_back({entries_[match.slot], match});
    return found;
  }

  HybridIndex index_;
  std::vector<std::shared_ptr<const Entry>> entries_;  // by slot; null once removed
  std::unordered_map<const Entry*, Slot> slots_;
};

}  // namespace sqlore
