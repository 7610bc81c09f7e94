#pragma once

#include <array>
#include <string_view>

namespace sqlore {

// The kinds of evidence for a table. One can be left out, to measure what it is worth.
enum class Signal {
  none,
  words,
  table_meaning,
  column_meaning,
  whole_schema,
  joins,
  inferred_keys,
  bridges,
  values,
  examples,
};

struct NamedSignal {
  Signal signal;
  std::string_view name;
};

inline constexpr std::array<NamedSignal, 9> all_signals{{{Signal::words, "words"},
                                                         {Signal::table_meaning, "table meaning"},
                                                         {Signal::column_meaning, "column meaning"},
                                                         {Signal::whole_schema, "whole schema"},
                                                         {Signal::joins, "joins"},
                                                         {Signal::inferred_keys, "inferred keys"},
                                                         {Signal::bridges, "bridges"},
                                                         {Signal::values, "values"},
                                                         {Signal::examples, "examples"}}};

}  // namespace sqlore
