#pragma once

#include <cstddef>
#include <span>
#include <stop_token>

#include "agent/answer.hpp"
#include "agent/request_builder.hpp"
#include "agent/transcript.hpp"
#include "agent/workbench.hpp"
#include "model/chat.hpp"
#include "tool/rows_view.hpp"
#include "tool/tool.hpp"

namespace sqlore {

// What one turn's loop works with. All of it must outlive the loop.
struct LoopParts {
  ChatModel& model;
  RequestBuilder& requests;
  Transcript& transcript;
  Workbench& workbench;
  std::span<const Tool> tools;
  ViewLimits& view;  // the tools read it; the loop sets its tokens before each call
  const OnEvent& on_event;
  std::stop_token stop;
};

struct LoopResult {
  // The query that answered, if there is no doubt which did. Null for an answer without one.
  const Success* answering = nullptr;
  bool lacks_tools = false;  // the model turned out to take none
};

// Lets the model call tools until it answers, asks back, repeats itself or runs out of steps, and
// fills in `answer` whichever way it ends.
LoopResult run_loop(const LoopParts& parts, std::size_t max_steps, Answer& answer);

}  // namespace sqlore
