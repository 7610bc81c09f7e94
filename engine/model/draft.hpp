#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/chat.hpp"

namespace sqlore::model {

// A reply while it arrives, whatever the protocol.
class Draft {
 public:
  enum class Ending { none, complete, cut_off, filtered, aborted };

  static constexpr std::size_t max_calls = 256;

  Draft(const ChatRequest& request, OnPiece on_piece);

  // Reasoning between <think> tags at the start goes to add_thinking. Later tags are plain text,
  // since they may be data.
  void add_text(std::string_view piece);
  void add_thinking(std::string_view piece);

  // Replaces an id that is empty or already used in the conversation.
  ToolCall& add_call(std::string id, std::string name);

  // Without `replay`. Call once.
  [[nodiscard]] ChatReply finish();

  std::vector<ToolCall> calls;
  Usage usage;
  Ending ending = Ending::none;
  bool closed = false;  // the last event has come

 private:
  enum class Place { start, thought, after_thought, text };

  void flush_text();

  OnPiece on_piece_;
  std::set<std::string> used_ids_;
  Place place_ = Place::start;
  std::string held_;  // may turn out to be the start of a tag
  std::string text_;
};

// Passes pieces on through several attempts, without showing the same text twice.
class Echo {
 public:
  explicit Echo(OnPiece on_piece);

  void start_attempt();
  void pass(Channel channel, std::string_view piece);

 private:
  struct Stream {
    std::string shown;
    std::size_t matched = 0;  // how much of `shown` this attempt has repeated
  };

  OnPiece on_piece_;
  Stream text_;
  Stream thinking_;
};

}  // namespace sqlore::model
