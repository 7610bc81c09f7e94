#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/timing.hpp"
#include "database/rows.hpp"
#include "feedback/lessons.hpp"
#include "knowledge/folder.hpp"
#include "model/chat.hpp"

namespace sqlore {

struct Question {
  std::string text;
  std::string connection;    // empty: any
  std::string conversation;  // empty: a new one
};

// A step of a turn, as it happens. The views last only for the call.
struct Event {
  enum class Kind {
    thinking,     // a piece of the model's reasoning
    text,         // a piece of what it says
    query,        // SQL about to be checked and run
    query_ran,    // how many rows it gave
    query_error,  // why it did not run
    tool,         // the name and arguments of any other tool that it calls
    tool_error,
    reminder,  // why what it said was not taken for an answer
  };
  Kind kind;
  std::string_view text;
};
using OnEvent = std::function<void(const Event&)>;

struct Timings {
  Milliseconds retrieval{};
  Milliseconds model{};
  Milliseconds database{};
  Milliseconds total{};
};

struct Answer {
  enum class Outcome { answered, no_answer, needs_clarification, error };
  enum class Origin { none, verified, model };

  Outcome outcome = Outcome::no_answer;
  Origin origin = Origin::none;
  std::string turn;
  std::string conversation;
  std::string text;

  // The query that answered or, if none ran, the last that was tried.
  std::string sql;
  std::string connection;
  std::optional<Rows> rows;  // always straight from the database

  std::optional<Error> error;      // why there is no answer
  std::optional<Source> verified;  // the entry that answered
  std::vector<std::string> notes;  // repairs, and doubts that the user should know of
  std::vector<Attempt> attempts;
  std::vector<Saved> learned;

  std::size_t model_calls = 0;
  Usage usage;
  Timings timings;
};

[[nodiscard]] std::string_view name_of(Answer::Outcome outcome);
[[nodiscard]] std::string_view name_of(Answer::Origin origin);

}  // namespace sqlore
