#pragma once

#include <functional>
#include <memory>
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

// The entries of one kind, searchable.
template <typename Entry>
class Shelf {
 public:
  using Filter = std::function<bool(const Entry&)>;

  explicit Shelf(std::string name) : index_(std::move(name)) {}

  void add(std::shared_ptr<const Entry> entry, std::string gist, std::string_view words) {
    slots_.emplace(entry.get(), index_.add(std::move(gist), words));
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
                                                 const Filter& filter) const {
    std::vector<Found<Entry>> found;
    const auto passes = [&](Slot slot) { return filter(*entries_[slot]); };
    for (const Match& match : index_.search(probe, count, passes)) {
      found.push_back({entries_[match.slot], match});
    }
    return found;
  }

  // Every entry however badly it matches, in the order of adding.
  [[nodiscard]] std::vector<Found<Entry>> all(const Probe& probe) const {
    std::vector<Found<Entry>> found;
    for (const Match& match : index_.match_all(probe)) {
      if (entries_[match.slot]) found.push_back({entries_[match.slot], match});
    }
    return found;
  }

 private:
  HybridIndex index_;
  std::vector<std::shared_ptr<const Entry>> entries_;  // by slot; null once removed
  std::unordered_map<const Entry*, Slot> slots_;
};

}  // namespace sqlore
