#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "agent/transcript.hpp"
#include "context/context_builder.hpp"
#include "model/chat.hpp"
#include "tool/tool.hpp"

namespace sqlore {

// Makes the requests of one turn, each within one budget for the prompt, the tools' declarations
// and the messages together. The prompt stays the same for as long as it fits.
class RequestBuilder {
 public:
  // The references must outlive it. `context.budget` is that of a whole request.
  RequestBuilder(const ContextBuilder& builder, const Retrieved& found,
                 const ContextRequest& context, std::span<const Tool> tools);

  // Trims `transcript` if it must.
  [[nodiscard]] Result<ChatRequest> next(Transcript& transcript);

  // That of the last request.
  [[nodiscard]] const Context& context() const { return *context_; }

  // How many tokens the results of one step may take.
  [[nodiscard]] std::size_t room_for_results() const;

  // For when the model turns out to take less than was configured.
  void shrink();
  void drop_tools();

 private:
  [[nodiscard]] std::size_t room() const;

  const ContextBuilder& builder_;
  const Retrieved& found_;
  ContextRequest request_;
  std::vector<ToolDeclaration> tools_;
  std::optional<Context> context_;
  std::size_t last_size_ = 0;
};

}  // namespace sqlore
