#include "model/draft.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace sqlore::model {
namespace {

constexpr std::string_view open_tag = "<think>";
constexpr std::string_view close_tag = "</think>";

// The length of the longest end of `text` that is a start of `tag`.
std::size_t partial_tag(std::string_view text, std::string_view tag) {
  while (!text.ends_with(tag)) tag.remove_suffix(1);
  return tag.size();
}

void drop_leading_space(std::string& text) { text.erase(0, text.find_first_not_of(" \t\r\n")); }

// Some chat templates put the opening tag in the prompt, so only the closing one arrives.
std::string_view after_unopened_thought(std::string_view text) {
  const std::size_t close = text.find("\n</think>");
  if (close == std::string_view::npos || text.find(open_tag) < close) return text;
  return text.substr(close + 1 + close_tag.size());
}

}  // namespace

Draft::Draft(const ChatRequest& request, OnPiece on_piece) : on_piece_(std::move(on_piece)) {
  for (const Message& message : request.messages) {
    for (const ToolCall& call : message.calls) used_ids_.insert(call.id);
  }
}

void Draft::add_text(std::string_view piece) {
  held_ += piece;
  if (place_ == Place::start) {
    drop_leading_space(held_);
    if (held_.starts_with(open_tag)) {
      held_.erase(0, open_tag.size());
      place_ = Place::thought;
    } else if (!open_tag.starts_with(held_)) {
      place_ = Place::text;
    }
  }
  if (place_ == Place::thought) {
    const std::size_t close = held_.find(close_tag);
    const bool ends = close != std::string::npos;
    const std::size_t length = ends ? close : held_.size() - partial_tag(held_, close_tag);
    add_thinking(std::string_view(held_).substr(0, length));
    held_.erase(0, ends ? length + close_tag.size() : length);
    if (ends) place_ = Place::after_thought;
  }
  if (place_ == Place::after_thought) {
    drop_leading_space(held_);
    if (!held_.empty()) place_ = Place::text;
  }
  if (place_ == Place::text) flush_text();
}

void Draft::add_thinking(std::string_view piece) {
  if (!piece.empty()) on_piece_(Channel::thinking, piece);
}

void Draft::flush_text() {
  if (!held_.empty()) on_piece_(Channel::text, held_);
  text_ += std::exchange(held_, {});
}

ToolCall& Draft::add_call(std::string id, std::string name) {
  while (id.empty() || !used_ids_.insert(id).second) id = new_call_id();
  return calls.emplace_back(ToolCall{std::move(id), std::move(name)});
}

ChatReply Draft::finish() {
  if (place_ == Place::thought) {
    add_thinking(held_);
  } else {
    flush_text();
  }
  ChatReply reply{.message = {.role = Message::Role::assistant,
                              .text = std::string(trim(after_unopened_thought(text_)))},
                  .usage = usage,
                  .cut_off = ending == Ending::cut_off};
  if (reply.cut_off) return reply;
  for (ToolCall call : calls) {
    if (trim(call.arguments).empty()) call.arguments = "{}";
    if (!call.name.empty()) reply.message.calls.push_back(std::move(call));
  }
  return reply;
}

Echo::Echo(OnPiece on_piece) : on_piece_(std::move(on_piece)) {}

void Echo::start_attempt() { text_.matched = thinking_.matched = 0; }

void Echo::pass(Channel channel, std::string_view piece) {
  if (!on_piece_) return;
  auto& [shown, matched] = channel == Channel::text ? text_ : thinking_;
  const std::size_t overlap = std::min(piece.size(), shown.size() - matched);
  if (shown.compare(matched, overlap, piece.substr(0, overlap)) == 0) {
    shown += piece.substr(overlap);
    if (overlap < piece.size()) on_piece_(channel, piece.substr(overlap));
  } else {
    shown.replace(matched, std::string::npos, piece);
    on_piece_(channel, "\n" + shown);
  }
  matched += piece.size();
}

}  // namespace sqlore::model
