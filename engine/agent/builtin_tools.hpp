#pragma once

#include <string_view>
#include <vector>

#include "agent/workbench.hpp"
#include "context/retriever.hpp"
#include "feedback/lessons.hpp"
#include "tool/rows_view.hpp"
#include "tool/tool.hpp"

namespace sqlore {

// What the built-in tools of one turn work on. All of it must outlive them.
struct ToolScope {
  Workbench& workbench;
  Retriever& retriever;
  const Retrieved& found;  // for the question
  const ViewLimits& view;  // read at each call
  Lessons* proposed;       // what the model asks to save; null while learning is off
};

[[nodiscard]] std::vector<Tool> builtin_tools(const ToolScope& scope);

[[nodiscard]] bool is_builtin_tool(std::string_view name);

// Whether it only shows the schema or the knowledge.
[[nodiscard]] bool is_look_up_tool(std::string_view name);

}  // namespace sqlore
