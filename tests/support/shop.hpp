#pragma once

#include <string>

#include "support/scratch.hpp"

namespace sqlore::testing {

// A scratch folder with shop.sqlite, in which `salaries` and `customers.ssn` are to be restricted.
class Shop : public Scratch {
 public:
  Shop();

  // Writes sqlore.yaml: the connection "shop" with those rules, and then `more`.
  void configure(const std::string& more = {}) const;
};

// Configuration lines for a model at `url`.
[[nodiscard]] std::string model_at(const std::string& url);

}  // namespace sqlore::testing
