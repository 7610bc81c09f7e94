#include "sqlore/config_node.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace sqlore {
namespace {

template <typename Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

Json typed(const Json& value) {
  if (value.is_string()) {
    const Result<Json> parsed = parse_json(value.get_ref<const std::string&>());
    return parsed && (parsed->is_number() || parsed->is_boolean()) ? *parsed : value;
  }
  Json copy = value;
  if (copy.is_structured()) {
    for (Json& item : copy) item = typed(item);
  }
  return copy;
}

}  // namespace

bool ConfigNode::is_set() const { return value_ != nullptr && !value_->is_null(); }
bool ConfigNode::is_scalar() const { return is_set() && value_->is_string(); }
bool ConfigNode::is_list() const { return is_set() && value_->is_array(); }

ConfigNode ConfigNode::child(const Json* value, std::string_view key) const {
  return {*document_, value, path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key),
          std::string(key)};
}

void ConfigNode::allow_only(std::initializer_list<std::string> keys) const {
  std::set<std::string> seen;
  for (const ConfigNode& member : members()) {
    const std::string key = lower_ascii(member.key());
    if (!seen.insert(key).second) member.fail("is given twice");
    if (std::ranges::count(keys, key) > 0) continue;
    const std::vector<std::string> nearest = nearest_names(key, keys);
    member.fail(nearest.empty()
                    ? fmt::format("is not a known key. The keys here are: {}", join(keys, ", "))
                    : fmt::format("is not a known key. Did you mean {}?", nearest.front()));
  }
}

ConfigNode ConfigNode::operator[](std::string_view key) const {
  for (const ConfigNode& member : members()) {
    if (equals_ignoring_case(member.key(), key)) return member;
  }
  return child(nullptr, key);
}

std::vector<ConfigNode> ConfigNode::members() const {
  std::vector<ConfigNode> members;
  if (!is_set()) return members;
  if (!value_->is_object()) fail("must hold keys and values");
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    members.push_back(child(&*member, member.key()));
  }
  return members;
}

std::vector<ConfigNode> ConfigNode::items() const {
  if (!is_list()) return is_set() ? std::vector{*this} : std::vector<ConfigNode>();
  std::vector<ConfigNode> items;
  for (const Json& item : *value_) items.push_back(child(&item, std::to_string(items.size() + 1)));
  return items;
}

std::string ConfigNode::text() const {
  if (!is_set()) return {};
  if (!is_scalar()) fail("must be one value. Put it in quotes if it holds {, [ or a colon");
  return value_->get<std::string>();
}

std::string ConfigNode::expanded() const {
  std::string result = text();
  for (std::size_t at = 0; (at = result.find("${", at)) != std::string::npos;) {
    const std::size_t end = result.find('}', at);
    if (end == std::string::npos) fail("has a ${ with no closing }");
    const std::string name = result.substr(at + 2, end - at - 2);
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) fail(fmt::format("needs the environment variable {}. Set it.", name));
    result.replace(at, end + 1 - at, value);
    at += std::string_view(value).size();
  }
  return result;
}

std::vector<std::string> ConfigNode::names() const {
  std::vector<std::string> names;
  for (const ConfigNode& item : items()) {
    const std::string value = item.text();
    for (const std::string_view name :
         is_list() ? std::vector<std::string_view>{value} : split(value, ',')) {
      if (!trim(name).empty()) names.emplace_back(trim(name));
    }
  }
  return names;
}

std::string ConfigNode::as_json() const { return members().empty() ? "" : dump(typed(*value_)); }

void ConfigNode::read(bool& target) const {
  if (is_set()) target = choice({"false", "true", "no", "yes", "off", "on"}) % 2 == 1;
}

void ConfigNode::read(std::size_t& target, std::size_t least) const {
  constexpr std::size_t most = 1'000'000'000;
  if (!is_set()) return;
  const auto number = number_in<std::size_t>(trim(expanded()));
  if (!number || *number < least || *number > most) {
    fail(fmt::format("must be a whole number from {} to {}, not \"{}\"", least, most, text()));
  }
  target = *number;
}

void ConfigNode::read(std::optional<double>& target) const {
  if (!is_set()) return;
  target = number_in<double>(trim(expanded()));
  if (!target || !std::isfinite(*target)) fail(fmt::format("must be a number, not \"{}\"", text()));
}

void ConfigNode::read_seconds(std::chrono::milliseconds& target) const {
  std::optional<double> seconds;
  read(seconds);
  if (!seconds) return;
  if (*seconds < 0.001 || *seconds > 1e6) fail("must be from 0.001 to 1000000 seconds");
  target = std::chrono::milliseconds(std::llround(*seconds * 1000));
}

std::size_t ConfigNode::choice(std::initializer_list<std::string> choices) const {
  if (!is_set()) return 0;
  const auto* found = std::ranges::find(choices, lower_ascii(expanded()));
  if (found == choices.end()) {
    fail(fmt::format("must be one of {}, not \"{}\"", join(choices, ", "), text()));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

void ConfigNode::fail(std::string_view problem) const {
  const int line = value_ == nullptr ? 0 : document_->line_of(*value_);
  throw ConfigMistake(fmt::format("{}{} {}", line > 0 ? fmt::format("line {}: ", line) : "",
                                  path_.empty() ? "the file" : path_, problem));
}

}  // namespace sqlore
