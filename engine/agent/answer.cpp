#include "agent/answer.hpp"

namespace sqlore {

std::string_view name_of(Answer::Outcome outcome) {
  switch (outcome) {
    case Answer::Outcome::answered:
      return "answered";
    case Answer::Outcome::no_answer:
      return "no_answer";
    case Answer::Outcome::needs_clarification:
      return "needs_clarification";
    case Answer::Outcome::error:
      break;
  }
  return "error";
}

std::string_view name_of(Answer::Origin origin) {
  if (origin == Answer::Origin::none) return {};
  return origin == Answer::Origin::verified ? "verified" : "model";
}

}  // namespace sqlore
