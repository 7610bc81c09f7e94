#include "base/result.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sqlore {

std::string_view name_of(Code code) {
  // clang-format off
  switch (code) {
    case Code::usage: return "usage";
    case Code::configuration: return "configuration";
    case Code::invalid_argument: return "invalid_argument";
    case Code::too_large: return "too_large";
    case Code::not_read_only: return "not_read_only";
    case Code::multiple_statements: return "multiple_statements";
    case Code::table_denied: return "table_denied";
    case Code::column_hidden: return "column_hidden";
    case Code::syntax: return "syntax";
    case Code::unknown_table: return "unknown_table";
    case Code::unknown_column: return "unknown_column";
    case Code::ambiguous_column: return "ambiguous_column";
    case Code::unknown_function: return "unknown_function";
    case Code::unbound_parameter: return "unbound_parameter";
    case Code::query_failed: return "query_failed";
    case Code::no_model: return "no_model";
    case Code::bad_key: return "bad_key";
    case Code::quota_exhausted: return "quota_exhausted";
    case Code::context_overflow: return "context_overflow";
    case Code::tools_unsupported: return "tools_unsupported";
    case Code::model_failed: return "model_failed";
    case Code::database_unavailable: return "database_unavailable";
    case Code::tool_failed: return "tool_failed";
    case Code::file: return "file";
    case Code::network: return "network";
    case Code::timeout: return "timeout";
    case Code::cancelled: return "cancelled";
  }
  // clang-format on
  return {};
}

bool is_refusal(Code code) { return code >= Code::not_read_only && code <= Code::column_hidden; }

bool is_query_mistake(Code code) { return code >= Code::syntax && code <= Code::query_failed; }

std::string Error::describe() const {
  if (candidates.empty()) return message;
  return fmt::format("{}{} Did you mean {}?", message, message.ends_with('.') ? "" : ".",
                     fmt::join(candidates, " or "));
}

}  // namespace sqlore
