#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "knowledge/conversations.hpp"
#include "model/chat.hpp"

namespace sqlore {

// The messages of one turn: earlier turns, the question, and the model's steps so far.
class Transcript {
 public:
  Transcript(std::span<const StoredTurn> history, std::string_view question);

  // Without tools, a small model answers a bare question from its imagination. From now on each
  // question is put as a request for a query.
  void ask_for_queries() { asks_for_queries_ = true; }

  // A reply of the model and all that it was answered with.
  void add_step(std::vector<Message> step);

  // Drops the steps, and adds `advice` to the question.
  void start_over(std::string_view advice);

  // Sheds the least useful parts until it fits: old turns, the results of old steps, old steps,
  // and the last turn. The question and the result of the last step always stay.
  void fit(std::size_t tokens);

  [[nodiscard]] std::size_t tokens() const;
  [[nodiscard]] std::vector<Message> messages() const;

 private:
  using Exchange = std::vector<Message>;  // kept or dropped whole, so that every call has a result

  bool blank_an_old_result();

  std::vector<Exchange> history_;
  Message question_;
  std::vector<Exchange> steps_;
  bool asks_for_queries_ = false;
};

}  // namespace sqlore
