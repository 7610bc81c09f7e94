#include "agent/request_builder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/tokens.hpp"

namespace sqlore {

RequestBuilder::RequestBuilder(const ContextBuilder& builder, const Retrieved& found,
                               const ContextRequest& context, std::span<const Tool> tools)
    : builder_(builder), found_(found), request_(context) {
  if (!request_.can_call_tools) return;
  for (const Tool& tool : tools) tools_.push_back(declaration_of(tool));
}

std::size_t RequestBuilder::room() const {
  std::size_t declared = 0;
  for (const ToolDeclaration& tool : tools_) {
    declared += estimate_tokens(tool.name + tool.description + tool.parameters);
  }
  return request_.budget - std::min(request_.budget, declared);
}

Result<ChatRequest> RequestBuilder::next(Transcript& transcript) {
  if (!request_.can_call_tools) transcript.ask_for_queries();
  // The prompt gives way to the messages, but only down to half of the room.
  const std::size_t all = room();
  transcript.fit(all - std::min(context_ ? context_->tokens : all, all / 2));
  const std::size_t for_prompt = all - std::min(all, transcript.tokens());

  if (!context_ || context_->tokens > for_prompt) {
    ContextRequest prompt = request_;
    prompt.budget = for_prompt;
    Result<Context> context = builder_.build(found_, prompt);
    if (!context && context.error().code == Code::usage) {
      return Error{Code::context_overflow,
                   fmt::format("the instructions, the tools and the question do not fit in {} "
                               "tokens. Raise limits.context_tokens or model.context_window.",
                               request_.budget)};
    }
    if (!context) return context.error();
    context_ = *std::move(context);
  }
  last_size_ = request_.budget - for_prompt + context_->tokens;
  return ChatRequest{context_->prompt.stable, context_->prompt.per_question, transcript.messages(),
                     tools_};
}

std::size_t RequestBuilder::room_for_results() const { return room() * 2 / 5; }

void RequestBuilder::shrink() { request_.budget = last_size_ * 2 / 3; }

void RequestBuilder::drop_tools() {
  request_.can_call_tools = false;
  tools_.clear();
  context_.reset();
}

}  // namespace sqlore
