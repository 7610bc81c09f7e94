#include "database/checker.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>

#include "base/text.hpp"
#include "database/diagnosis.hpp"
#include "sql/repair.hpp"

namespace sqlore {
namespace {

constexpr std::size_t max_sql_bytes = std::size_t{256} << 10U;
constexpr std::size_t max_nesting = 200;
constexpr std::size_t max_quoted_values = 200;  // each costs a dry run

class Checker {
 public:
  Checker(const Dialect& dialect, const SchemaSnapshot& snapshot, Session& session)
      : dialect_(dialect), snapshot_(snapshot), session_(session) {}

  Result<Approved> run(std::string_view sql, std::size_t max_rows) {
    Repaired query = repair_aliases(Tokens(trim(sql), dialect_));
    Result<Approved> approved = attempt(query.sql);
    if (!approved && approved.error().code == Code::unknown_column) {
      Result<Repaired> mended = mend_quoted_values(query, approved.error());
      if (!mended) return mended.error();
      query = *std::move(mended);
      approved = attempt(query.sql);
    }
    if (!approved) return approved;
    approved->repairs = std::move(query.notes);
    // After the dry run, so that no error speaks of a LIMIT that the author did not write. The
    // extra row shows whether there are more.
    approved->request.sql = paged(Tokens(approved->request.sql, dialect_),
                                  std::min<std::size_t>(max_rows, SIZE_MAX - 1) + 1);
    return approved;
  }

 private:
  Result<Approved> attempt(const std::string& sql) {
    const Tokens tokens(sql, dialect_);
    const Outline outline = outline_of(tokens);
    const auto explain = [&](const Fault& fault) {
      return Diagnosis(tokens, outline, snapshot_.policy, snapshot_.catalog).explain(fault);
    };
    Result<Guarded> guarded = guard(tokens, outline, snapshot_.policy);
    if (!guarded) return explain({guarded.error(), first_unknown_table(outline)});

    Request request{std::string(statement_text(Tokens(guarded->sql, dialect_))),
                    read_filter(outline, snapshot_.policy)};
    if (const auto fault = session_.dry_run(request)) return explain(*fault);
    return Approved{.authored = sql,
                    .tables = tables_of(outline),
                    .placeholders = placeholders_in(tokens),
                    .guarded = *std::move(guarded),
                    .request = std::move(request)};
  }

  // Makes a string of each double-quoted value that resolves to no column.
  Result<Repaired> mend_quoted_values(const Repaired& query, const Error& unmended) {
    const Tokens tokens(query.sql, dialect_);
    const std::vector<std::size_t> values = quoted_values(tokens);
    if (values.empty() || values.size() > max_quoted_values) return unmended;
    const auto as_string = [&](std::size_t i) {
      return Edit{i, i, enclose(tokens[i].value(), '\'')};
    };
    const auto attempt_keeping = [&](std::size_t kept) {
      std::vector<Edit> edits;
      for (const std::size_t i : values) {
        if (i != kept) edits.push_back(as_string(i));
      }
      return attempt(edited(tokens, std::move(edits)));
    };
    // With every other mistake ruled out, a failure below is due to the one word kept as a name.
    if (const auto all = attempt_keeping(tokens.size()); !all) return all.error();

    const Outline outline = outline_of(tokens);
    const Diagnosis diagnosis(tokens, outline, snapshot_.policy, snapshot_.catalog);
    std::vector<Edit> edits;
    std::vector<std::string> notes = query.notes;
    for (const std::size_t i : values) {
      const auto as_name = attempt_keeping(i);
      if (as_name) continue;
      if (as_name.error().code != Code::unknown_column ||
          diagnosis.resembles_column(tokens[i].value())) {
        return as_name.error();
      }
      edits.push_back(as_string(i));
      std::string note = fmt::format("Read {} as the string {}, since it names no column.",
                                     tokens[i].text, edits.back().text);
      if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
    }
    return Repaired{edited(tokens, std::move(edits)), std::move(notes)};
  }

  [[nodiscard]] std::string first_unknown_table(const Outline& outline) const {
    for (const TableReference& table : outline.tables) {
      if (snapshot_.policy.find(table) == nullptr &&
          std::ranges::count(dialect_.table_functions, lower_ascii(table.name)) == 0) {
        return table.written();
      }
    }
    return {};
  }

  [[nodiscard]] std::vector<std::string> tables_of(const Outline& outline) const {
    std::vector<std::string> names;
    std::set<const Table*> seen;
    for (const TableReference& reference : outline.tables) {
      const Table* table = snapshot_.catalog.find(reference.name);
      if (table != nullptr && seen.insert(table).second) names.push_back(table->name);
    }
    return names;
  }

  const Dialect& dialect_;
  const SchemaSnapshot& snapshot_;
  Session& session_;
};

}  // namespace

Status check_text(std::string_view sql, const Dialect& dialect) {
  if (sql.size() > max_sql_bytes) {
    return Error{Code::too_large,
                 fmt::format("The query is longer than {} bytes. Shorten it.", max_sql_bytes)};
  }
  const Tokens tokens(sql, dialect);
  if (tokens.depth() > max_nesting) {
    return Error{Code::too_large,
                 fmt::format("The query nests deeper than {} levels. Flatten it.", max_nesting)};
  }
  return require_single_read(tokens);
}

Result<Approved> approve(std::string_view sql, std::size_t max_rows, const Dialect& dialect,
                         const SchemaSnapshot& snapshot, Session& session) {
  return Checker(dialect, snapshot, session).run(sql, max_rows);
}

}  // namespace sqlore
