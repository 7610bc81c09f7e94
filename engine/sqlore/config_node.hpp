#pragma once

#include <chrono>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "knowledge/document.hpp"

namespace sqlore {

// Thrown by ConfigNode, so that reading a setting takes one line. load_config catches it.
struct ConfigMistake : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One value of the configuration file, which may be absent. Keys match in any letter case.
class ConfigNode {
 public:
  explicit ConfigNode(const Document& document) : ConfigNode(document, &document.root(), {}, {}) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_set() const;
  [[nodiscard]] bool is_scalar() const;
  [[nodiscard]] bool is_list() const;

  // Names the nearest known key for one that is not.
  void allow_only(std::initializer_list<std::string> keys) const;

  [[nodiscard]] ConfigNode operator[](std::string_view key) const;
  [[nodiscard]] std::vector<ConfigNode> members() const;
  [[nodiscard]] std::vector<ConfigNode> items() const;  // a lone value is a list of one

  // Empty if absent.
  [[nodiscard]] std::string text() const;
  // With each ${NAME} replaced from the environment.
  [[nodiscard]] std::string expanded() const;
  // A list, or one text with commas.
  [[nodiscard]] std::vector<std::string> names() const;
  // With numbers and booleans as such, for passing on.
  [[nodiscard]] std::string as_json() const;

  // These leave `target` as it is if the value is absent.
  void read(bool& target) const;
  void read(std::size_t& target, std::size_t least = 1) const;
  void read(std::optional<double>& target) const;
  void read_seconds(std::chrono::milliseconds& target) const;

  // The position of the value among `choices`; 0 if absent.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string> choices) const;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  ConfigNode(const Document& document, const Json* value, std::string path, std::string key)
      : document_(&document), value_(value), path_(std::move(path)), key_(std::move(key)) {}
  [[nodiscard]] ConfigNode child(const Json* value, std::string_view key) const;

  const Document* document_;
  const Json* value_;  // null if absent
  std::string path_;
  std::string key_;
};

}  // namespace sqlore
