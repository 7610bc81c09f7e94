#include "knowledge/fields.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace sqlore {
namespace {

// `known` is in lower case.
bool is_spelling_of(std::string_view written, std::string_view known) {
  const auto skip_separators = [](std::string_view& key) {
    while (!key.empty() && (key[0] == '_' || key[0] == '-' || key[0] == ' ')) key.remove_prefix(1);
  };
  for (;; written.remove_prefix(1), known.remove_prefix(1)) {
    skip_separators(written);
    skip_separators(known);
    if (written.empty() || known.empty()) return written.empty() && known.empty();
    if (std::tolower(static_cast<unsigned char>(written[0])) != known[0]) return false;
  }
}

bool is_any_of(std::string_view written, Keys keys) {
  return std::ranges::any_of(keys, [&](auto key) { return is_spelling_of(written, key); });
}

const Json::object_t& members_of(const Json& value) {
  static const Json::object_t none;
  return value.is_object() ? value.get_ref<const Json::object_t&>() : none;
}

void append_items(const Json& value, std::vector<std::string>& items) {
  const auto keep = [&](std::string text) {
    if (!text.empty()) items.push_back(std::move(text));
  };
  if (value.is_string()) keep(as_text(value));
  for (const auto& [key, member] : members_of(value)) {
    keep(std::string(trim(fmt::format("{}: {}", key, as_text(member)))));
  }
  if (!value.is_array()) return;
  for (const Json& item : value) keep(as_text(item));
}

}  // namespace

std::vector<const Json*> values_of(const Json& object, Keys keys) {
  std::vector<const Json*> values;
  for (const std::string_view key : keys) {
    for (const auto& [written, value] : members_of(object)) {
      if (is_spelling_of(written, key) && !value.is_null()) values.push_back(&value);
    }
  }
  return values;
}

bool has_only(const Json& value, Keys keys) {
  const auto is_known = [&](const auto& member) { return is_any_of(member.first, keys); };
  return !members_of(value).empty() && std::ranges::all_of(members_of(value), is_known);
}

std::string as_text(const Json& value) {
  if (value.is_string()) return std::string(trim(value.get_ref<const std::string&>()));
  std::vector<std::string> lines;
  append_items(value, lines);
  return join(lines, "\n");
}

std::string text_of(const Json& object, Keys keys) {
  for (const Json* value : values_of(object, keys)) {
    if (std::string text = as_text(*value); !text.empty()) return text;
  }
  return {};
}

std::vector<std::string> list_of(const Json& object, Keys keys) {
  std::vector<std::string> items;
  for (const Json* value : values_of(object, keys)) append_items(*value, items);
  return items;
}

std::vector<std::string> as_names(const Json& value) {
  std::vector<std::string> names;
  if (!value.is_string()) {
    append_items(value, names);
    return names;
  }
  for (const std::string_view name : split(value.get_ref<const std::string&>(), ',')) {
    if (!trim(name).empty()) names.emplace_back(trim(name));
  }
  return names;
}

std::vector<std::string> names_of(const Json& object, Keys keys) {
  for (const Json* value : values_of(object, keys)) {
    if (std::vector<std::string> names = as_names(*value); !names.empty()) return names;
  }
  return {};
}

void for_each_item(const Json& collection, const std::function<bool(const Json&)>& is_entry,
                   const Visit& visit) {
  if (collection.is_array()) {
    for (std::size_t i = 0; i < collection.size(); ++i) {
      if (collection[i].is_array()) {
        for_each_item(collection[i], is_entry, visit);
      } else if (!collection[i].is_null()) {
        visit({collection[i], std::to_string(i)});
      }
    }
  } else if (collection.is_string() || (collection.is_object() && is_entry(collection))) {
    visit({collection, "0"});
  } else {
    for (const auto& [key, value] : members_of(collection)) visit({value, key, true});
  }
}

Source Reading::source_of(const Json& node) const {
  return {.file = file.path, .line = document.line_of(node)};
}

void Reading::report(const Json& node, std::string message) const {
  file.problems.push_back({file.path, document.line_of(node), std::move(message)});
}

void Reading::report_missing(const Json& node, std::string_view what) const {
  std::vector<std::string> keys;
  for (const auto& member : members_of(node)) keys.push_back(member.first);
  const std::string found = node.is_string() ? "it is plain text"
                            : keys.empty()   ? "it is empty"
                                             : "its keys are " + join(keys, ", ");
  report(node,
         fmt::format("skipped an entry that needs {}: {}", what, shorten(one_line(found), 200)));
}

bool Reading::understands(const Json& object) const {
  if (!versioned) return true;
  const std::string version = text_of(object, {"version"});
  if (version.find_first_not_of("0123456789") != std::string::npos ||
      std::strtoull(version.c_str(), nullptr, 10) <= format_version) {
    return true;
  }
  report(object, fmt::format("skipped: it has format version {}, and this sqlore reads version {}. "
                             "Upgrade sqlore.",
                             shorten(version, 20), format_version));
  return false;
}

void Reading::for_each_entry(Keys wrappers, Keys marks, const Visit& visit) const {
  const auto is_entry = [&](const Json& object) {
    return std::ranges::any_of(values_of(object, marks), &Json::is_string);
  };
  const auto always = [](const Json&) { return true; };
  for_each_item(document.root(), always, [&](const Item& top) {
    if (!understands(top.value)) return;
    // A wrapper may be empty, which YAML spells as null, and may stand beside a name for the file.
    const auto wraps = [&](const auto& member) {
      return is_any_of(member.first, wrappers) &&
             (member.second.is_structured() || (member.second.is_null() && !is_entry(top.value)));
    };
    if (std::ranges::none_of(members_of(top.value), wraps)) return visit(top);
    for (const Json* collection : values_of(top.value, wrappers)) {
      for_each_item(*collection, is_entry, [&](const Item& item) {
        if (understands(item.value)) visit(item);
      });
    }
  });
}

}  // namespace sqlore
