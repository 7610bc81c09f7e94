#include "context/joins.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "search/words.hpp"
#include "sql/tokens.hpp"

namespace sqlore {
namespace {

using Origin = Join::Origin;

// Equal for customer_id, CustomerID and customers_id.
std::string key_of(std::string_view name) { return join(stems_of(name), ""); }

// Any table may have a number or a code, but an id is some one table's.
bool is_id(std::string_view word, std::string_view table_key) {
  if (word == "uuid") return true;
  if (!word.ends_with("id")) return false;
  word.remove_suffix(2);
  // id, pid, and stuid or studentid in students; not valid
  return word.size() <= 1 || table_key.starts_with(stem(std::string(word)));
}

bool is_key_word(std::string_view word) {
  return word == "code" || word == "key" || word == "no" || word == "number";
}

bool holds_text(const Column& column) {
  const std::string type = lower_ascii(column.type);
  return type.find("char") != std::string::npos || type.find("text") != std::string::npos;
}

bool can_be_compared(const Column& a, const Column& b) {
  return a.type.empty() || b.type.empty() || holds_text(a) == holds_text(b);
}

// The one column that identifies a row, by declaration or else by name.
const Column* identifier_of(const KnownTable& table) {
  const auto keys = std::ranges::count_if(table.columns, &Column::primary_key);
  if (keys > 1 || table.is_view) return nullptr;
  const std::string own_id = key_of(table.name) + "id";
  const auto found = std::ranges::find_if(table.columns, [&](const Column& column) {
    if (keys == 1) return column.primary_key;
    const std::string key = key_of(column.name);
    return key == "id" || key == own_id;
  });
  return found == table.columns.end() ? nullptr : &*found;
}

// "orders.customer_id" at the very end, or at the very start, of `text`.
std::vector<std::string_view> dotted_name(std::string_view text, bool at_end) {
  const auto is_part = [](char c) { return is_word_byte(c) || c == '.'; };
  text = trim(text);
  if (at_end) {
    text.remove_prefix(static_cast<std::size_t>(
        text.rend() - std::find_if_not(text.rbegin(), text.rend(), is_part)));
  } else {
    text = {text.begin(), std::ranges::find_if_not(text, is_part)};
    if (text.ends_with('.')) text.remove_suffix(1);
  }
  return split(text, '.');
}

class JoinFinder {
 public:
  JoinFinder(std::span<KnownTable> tables, std::size_t first) : tables_(tables), first_(first) {
    for (KnownTable& table : tables_) by_name_.emplace(fold_case(table.name), &table);
  }

  void add_declared(KnownTable& table) {
    for (const ForeignKey& key : table.foreign_keys) {
      for (std::size_t i = 0; i < key.columns.size(); ++i) {
        add(&table, key.columns[i], named(key.table), key.references[i], Origin::declared);
      }
    }
  }

  void add_noted(KnownTable& table) {
    for (const std::string_view note : table.relationships) {
      for (const std::string_view arrow : {"->", "→"}) {
        for (std::size_t at = note.find(arrow); at != std::string_view::npos;
             at = note.find(arrow, at + 1)) {
          const auto from = dotted_name(note.substr(0, at), true);
          const auto to = dotted_name(note.substr(at + arrow.size()), false);
          if (to.size() < 2) continue;
          add(from.size() < 2 ? &table : named(from[from.size() - 2]), from.back(),
              named(to[to.size() - 2]), to.back(), Origin::noted);
        }
      }
    }
  }

  // A column joins a table if it is named as that table's identifier is known elsewhere, and no
  // other table has a claim to the name.
  void add_inferred() {
    std::unordered_map<std::string, std::vector<Owner>> owners;
    for (KnownTable& table : tables_) {
      const Column* identifier = identifier_of(table);
      const std::vector<std::string> words = split_words(identifier ? identifier->name : "");
      if (words.empty()) continue;
      const std::string table_key = key_of(table.name);
      const bool is_bare =
          words.size() == 1 && (words[0] == "id" || words[0] == "uuid" || is_key_word(words[0]));
      const std::string key = (is_bare ? table_key : "") + key_of(identifier->name);
      const bool is_namesake = key.starts_with(table_key);
      if (is_id(words.back(), table_key) || (is_namesake && is_key_word(words.back()))) {
        owners[key].push_back({&table, identifier, is_namesake});
      }
    }
    for (KnownTable& table : tables_) {
      for (const Column& column : table.columns) {
        const auto found = owners.find(key_of(column.name));
        if (found == owners.end() ||
            std::ranges::count(table.joins, column.name, &Join::column) > 0) {
          continue;
        }
        const Owner* owner = sole_owner(found->second);
        if (owner != nullptr && owner->table != &table && can_be_compared(column, *owner->column)) {
          add(&table, column.name, owner->table, owner->column->name, Origin::inferred);
        }
      }
    }
  }

 private:
  struct Owner {
    KnownTable* table;
    const Column* column;
    bool is_namesake;  // customers, for customer_id
  };

  static const Owner* sole_owner(const std::vector<Owner>& owners) {
    if (owners.size() == 1) return &owners.front();
    if (std::ranges::count_if(owners, &Owner::is_namesake) != 1) return nullptr;
    return &*std::ranges::find_if(owners, &Owner::is_namesake);
  }

  [[nodiscard]] KnownTable* named(std::string_view name) const {
    const auto found = by_name_.find(fold_case(name));
    return found == by_name_.end() ? nullptr : found->second;
  }

  void add(KnownTable* from, std::string_view column, KnownTable* to, std::string_view target,
           Origin origin) {
    const Column* own = from != nullptr ? from->find(column) : nullptr;
    const Column* other = to != nullptr ? to->find(target) : nullptr;
    if (own == nullptr || other == nullptr) return;
    const std::size_t position = first_ + static_cast<std::size_t>(to - tables_.data());
    const bool is_known = std::ranges::any_of(from->joins, [&](const Join& join) {
      return join.column == own->name && join.table == position;
    });
    if (is_known) return;
    from->joins.push_back({own->name, position, to->name, other->name, origin});
    from->key_columns.insert(own->name);
    to->key_columns.insert(other->name);
  }

  std::span<KnownTable> tables_;
  std::size_t first_;
  std::unordered_map<std::string, KnownTable*> by_name_;
};

}  // namespace

void find_joins(std::span<KnownTable> tables, std::size_t first) {
  JoinFinder finder(tables, first);
  for (KnownTable& table : tables) finder.add_declared(table);
  for (KnownTable& table : tables) finder.add_noted(table);
  finder.add_inferred();
}

}  // namespace sqlore
