#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "context/prompt_template.hpp"
#include "context/schema.hpp"
#include "context/stored_values.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

struct Reason {
  float score = 0;
  std::string why;
  std::size_t tokens = 0;
};

template <typename Entry>
struct Chosen {
  std::shared_ptr<const Entry> entry;
  Reason reason;
};

struct ChosenTable {
  const KnownTable* table = nullptr;  // owned by Context::schema
  Reason reason;
};

// Entries of one layer that were left out for one reason.
struct LeftOut {
  std::string layer;
  std::string why;
  std::size_t count = 0;
  std::vector<std::string> names;  // the first few
};

// What a model is told about one question, and why. Each list is best first.
struct Context {
  std::shared_ptr<const Schema> schema;
  bool whole_schema = false;
  bool by_meaning = false;  // false: keywords alone chose

  std::vector<ChosenTable> tables;
  std::vector<FoundValue> values;
  std::vector<Chosen<Rule>> rules;
  std::vector<Chosen<Query>> queries;
  std::vector<Chosen<Learning>> learnings;
  std::vector<Chosen<Passage>> documents;
  std::vector<std::string> tools;
  std::vector<LeftOut> left_out;

  Prompt prompt;
  std::size_t tokens = 0;  // of the prompt; never more than the budget
  std::size_t budget = 0;

  void leave_out(std::string_view layer, std::string_view why, std::string_view name);
};

}  // namespace sqlore
