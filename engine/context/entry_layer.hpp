#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/tokens.hpp"
#include "context/context.hpp"
#include "context/entry_text.hpp"
#include "context/shelf.hpp"

namespace sqlore {

// "meaning 0.62, keywords 0.40", and then `more` if there is any.
[[nodiscard]] std::string explain(const Match& match, std::string_view more);

// The candidates of one layer, best first, and those of them that the budget has paid for.
template <typename Entry>
class EntryLayer {
 public:
  explicit EntryLayer(std::string_view name) : name_(name) {}

  void offer(const Found<Entry>& found) {
    std::string text = text_of(*found.entry);
    const std::size_t tokens = estimate_tokens(text);
    items_.push_back({found, std::move(text), tokens});
  }

  // Takes the best entries that fit and are not yet taken. Returns their cost.
  std::size_t take(std::size_t tokens) {
    std::size_t spent = 0;
    for (Item& item : items_) {
      if (item.taken || spent + item.tokens > tokens) continue;
      item.taken = true;
      spent += item.tokens;
    }
    return spent;
  }

  // Takes the entry that was offered last, if it fits. Returns its cost, or else 0.
  std::size_t take_last(std::size_t tokens) {
    Item& item = items_.back();
    item.taken = item.tokens <= tokens;
    return item.taken ? item.tokens : 0;
  }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool took_all() const { return std::ranges::all_of(items_, &Item::taken); }

  [[nodiscard]] std::string text() const { return text_in(items_); }

  // The same text whatever the question, if all were taken.
  [[nodiscard]] std::string text_in_folder_order() const {
    std::vector<Item> items = items_;
    std::ranges::sort(items, {}, [](const Item& item) {
      const Source& source = item.found.entry->source;
      return std::tie(source.file, source.line, item.found.match.slot);
    });
    return text_in(items);
  }

  void report(std::vector<Chosen<Entry>>& chosen, Context& context) const {
    for (const auto& [found, text, tokens, taken] : items_) {
      if (taken) {
        chosen.push_back(
            {found.entry, {found.match.score, explain(found.match, found.why), tokens}});
      } else {
        context.leave_out(name_, "over the budget", label_of(*found.entry));
      }
    }
  }

 private:
  struct Item {
    Found<Entry> found;
    std::string text;
    std::size_t tokens = 0;
    bool taken = false;
  };

  static std::string text_in(const std::vector<Item>& items) {
    std::string text;
    for (const Item& item : items) {
      if (item.taken) text += item.text;
    }
    return text;
  }

  std::string_view name_;
  std::vector<Item> items_;
};

}  // namespace sqlore
