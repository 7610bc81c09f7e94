#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace sqlore {

enum class Code {
  // The caller's mistakes.
  usage,
  configuration,
  invalid_argument,
  too_large,
  // The guard's refusals.
  not_read_only,
  multiple_statements,
  table_denied,
  column_hidden,
  // Mistakes in a query, which its author can mend.
  syntax,
  unknown_table,
  unknown_column,
  ambiguous_column,
  unknown_function,
  unbound_parameter,
  query_failed,
  // The chat model or the embedder.
  no_model,
  bad_key,
  quota_exhausted,
  context_overflow,
  tools_unsupported,
  model_failed,
  // Everything else.
  database_unavailable,
  tool_failed,
  file,
  network,
  timeout,
  cancelled,
};

// The enumerator's own spelling, as JSON output gives it.
[[nodiscard]] std::string_view name_of(Code code);

// Whether the guard forbade the query, as opposed to the query being wrong.
[[nodiscard]] bool is_refusal(Code code);

// Whether the query was wrong in a way that rewriting it can mend.
[[nodiscard]] bool is_query_mistake(Code code);

struct Error {
  Code code;
  std::string message;                  // the cause and, where there is one, the next step
  std::vector<std::string> candidates;  // names that may have been meant, best first

  // The message, followed by "Did you mean ...?" if there are candidates.
  [[nodiscard]] std::string describe() const;
};

// A value or the reason why there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  [[nodiscard]] bool ok() const { return state_.index() == 0; }
  explicit operator bool() const { return ok(); }

  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }
  [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

// For work that yields no value: `return Done{};`
struct Done {};
using Status = Result<Done>;

}  // namespace sqlore
