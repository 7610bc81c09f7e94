#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "agent/answer.hpp"
#include "context/context_builder.hpp"
#include "context/retriever.hpp"
#include "database/connections.hpp"
#include "knowledge/conversations.hpp"
#include "knowledge/folder.hpp"
#include "model/chat.hpp"
#include "tool/rows_view.hpp"
#include "tool/tool.hpp"

namespace sqlore {

struct AgentSettings {
  std::optional<ModelSettings> model;  // unset: verified answers only
  bool learn = true;
  std::size_t context_tokens = 12'000;  // of each whole request
  std::size_t max_steps = 10;
  std::size_t history_turns = 5;
  ContextSettings context;
  ViewLimits view;
};

// What an agent works with. All of it must outlive the agent.
struct AgentParts {
  const Connections& connections;
  Folder& folder;
  Retriever& retriever;
  const ContextBuilder& builder;
  Conversations& conversations;
  const std::vector<Tool>& custom_tools;
  const Reporter& reporter;
};

struct ContextOptions {
  std::string connection;
  std::optional<std::size_t> max_tables;
  std::optional<std::size_t> budget;  // for the prompt alone; unset: what a question would get
  std::optional<SchemaMode> schema;
  Signal without = Signal::none;
};

// Refuses a question that is blank, or longer than 10,000 characters.
Status check_question(std::string_view question);

// Takes a question through a whole turn. Safe from any thread.
class Agent {
 public:
  Agent(AgentSettings settings, AgentParts parts);

  // Every failure is an Answer too.
  [[nodiscard]] Answer ask(const Question& question, const OnEvent& on_event,
                           const std::stop_token& stop);

  // What the model would be told first.
  [[nodiscard]] Result<Context> context(std::string_view question, const ContextOptions& options,
                                        const std::stop_token& stop);

 private:
  struct Turn;

  Status take_turn(Turn& turn);
  [[nodiscard]] bool answer_from_verified(Turn& turn);
  Status answer_from_model(Turn& turn);
  void record(const Turn& turn);
  [[nodiscard]] Result<ChatModel*> model();
  [[nodiscard]] ContextRequest context_request() const;

  const AgentSettings settings_;
  const AgentParts parts_;
  const std::string rules_hash_ = parts_.connections.rules_hash();
  std::mutex model_mutex_;
  std::unique_ptr<ChatModel> model_;
  std::atomic<bool> model_takes_tools_;
};

}  // namespace sqlore
