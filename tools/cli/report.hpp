#pragma once

#include <span>
#include <string>

#include "base/json.hpp"
#include "base/result.hpp"
#include "cli/options.hpp"
#include "database/rows.hpp"

// How every command reports its result.
namespace sqlore::cli {

// 2 for wrong usage or configuration, 3 for a refusal, 130 after Ctrl-C, else 1.
[[nodiscard]] int exit_status_of(const Error& error);

// Both print to standard error and return the exit status. `fail` adds the JSON, if that is asked.
int print_error(const Error& error);
int fail(const Error& error, Options::Format format);

void print_json(const Json& json);
void print_notes(std::span<const std::string> notes);

// As a table or as CSV.
void print_rows(const Rows& rows, Options::Format format);

}  // namespace sqlore::cli
