#include "sql/dialect.hpp"

namespace sqlore {
namespace {

constexpr std::string_view sqlite_rules =
    "- Dates are text: use date(x), strftime('%Y-%m', x), date('now', '-30 days') and "
    "julianday(a) - julianday(b). There is no NOW, DATE_TRUNC, EXTRACT, YEAR or INTERVAL.\n"
    "- Dividing two integers drops the fraction: write a * 1.0 / b.\n"
    "- Strings take 'single quotes'; names with spaces take \"double quotes\".\n"
    "- Use LIMIT n, LIKE (it ignores case), CAST(x AS type) and ||; not TOP, ILIKE or ::.";

constexpr std::string_view sqlite_system_tables[] = {"sqlite_*", "pragma_*",    "dbstat",
                                                     "bytecode", "tables_used", "fts3tokenize"};

constexpr std::string_view sqlite_table_functions[] = {"json_each", "json_tree", "jsonb_each",
                                                       "jsonb_tree"};

constexpr std::string_view sqlite_unsafe_functions[] = {
    "load_extension", "icu_load_collation", "fts3_tokenizer", "optimize",
    "rtreecheck",     "sqlite_log",         "readfile",       "writefile"};

constexpr Hint sqlite_name_hints[] = {
    {"now getdate sysdate curdate today", "Use datetime('now') or date('now')."},
    {"date_trunc datetrunc", "Use date(x, 'start of month') or strftime('%Y-%m', x)."},
    {"year month day hour date_part datepart",
     "For a part of a date use CAST(strftime('%Y', x) AS INTEGER), or '%m', '%d' or '%H'."},
    {"quarter", "For a quarter use (CAST(strftime('%m', x) AS INTEGER) + 2) / 3."},
    {"date_format to_char", "Format a date with strftime('%Y-%m-%d', x)."},
    {"to_date str_to_date", "Dates are text such as '2024-01-31'; use date(x)."},
    {"datediff date_diff timestampdiff age", "For days between use julianday(a) - julianday(b)."},
    {"dateadd date_add date_sub add_months interval", "Shift a date with date(x, '-30 days')."},
    {"nvl", "Use coalesce(a, b)."},
    {"len char_length", "Use length(x)."},
    {"left right", "Use substr(x, 1, n) or substr(x, -n)."},
    {"greatest least", "Use max(a, b) or min(a, b)."},
    {"charindex strpos locate position", "Use instr(text, part)."},
    {"array_agg listagg", "Use group_concat(x, ', ')."},
    {"stddev stddev_pop stdev variance", "The variance is avg(x * x) - avg(x) * avg(x)."},
    {"generate_series", "Make a series with WITH RECURSIVE."},
    {"unnest", "Expand a JSON array with json_each(x)."},
};

constexpr Hint sqlite_syntax_hints[] = {
    {"top fetch", "End the query with LIMIT n."},
    {"ilike", "Use LIKE, which ignores case."},
    {"interval", "Shift a date with date(x, '-30 days')."},
    {"::", "Use CAST(x AS type)."},
    {"extract", "For a part of a date use CAST(strftime('%Y', x) AS INTEGER)."},
    {"separator", "Use group_concat(x, ', ')."},
    {"qualify", "Filter on a window function in an outer query."},
    {"any", "Use IN, or compare with min() or max() of the subquery."},
};

constexpr Dialect sqlite{
    .name = "SQLite",
    .prompt_rules = sqlite_rules,
    .strings_as_names = true,
    .tcl_parameters = true,
    .ctes_see_each_other = true,
    .limit_after_values = false,
    .default_schema = "main",
    .system_tables = sqlite_system_tables,
    .table_functions = sqlite_table_functions,
    .unsafe_functions = sqlite_unsafe_functions,
    .name_hints = sqlite_name_hints,
    .syntax_hints = sqlite_syntax_hints,
};

constexpr Dialect generic{
    .name = "SQL",
    .prompt_rules = "- Write standard SQL.",
    .strings_as_names = true,
};

}  // namespace

const Dialect& sqlite_dialect() { return sqlite; }
const Dialect& generic_dialect() { return generic; }

}  // namespace sqlore
