#include "knowledge/storage.hpp"

#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_slug_bytes = 40;

std::string slug_of(std::string_view label) {
  std::string words = fold_for_search(prefix_of(label, 10 * max_slug_bytes));
  for (char& c : words) {
    if ((c < 'a' || c > 'z') && (c < '0' || c > '9')) c = ' ';
  }
  words = one_line(words);
  if (words.size() > max_slug_bytes) {
    words.resize(std::min(words.rfind(' ', max_slug_bytes), max_slug_bytes));
  }
  return words.empty() ? "entry" : fmt::to_string(fmt::join(split(words, ' '), "-"));
}

std::string in_style_of(std::string_view original, std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  const bool crlf = original.find("\r\n") != std::string_view::npos;
  return fmt::format("{}{}", original.starts_with(mark) ? mark : "",
                     fmt::join(split(text, '\n'), crlf ? "\r\n" : "\n"));
}

bool is_file(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

Status rewrite(const fs::path& path, std::string_view text) {
  std::error_code cause;
  const fs::path target = fs::canonical(path, cause);
  const Result<std::string> original = read_file(path, std::numeric_limits<std::size_t>::max());
  if (!original) return original.error();
  const fs::perms permissions = fs::status(path, cause).permissions();
  Status written = write_file(target, in_style_of(*original, text));
  if (written) fs::permissions(target, permissions, cause);
  return written;
}

}  // namespace

std::string path_for(std::string_view subfolder, std::string_view label,
                     std::string_view connection, std::string_view identity, int attempt) {
  return fmt::format("{}/{}-{}{}.json", subfolder, slug_of(label),
                     short_hash(fmt::format("{}\n{}", connection, identity)),
                     attempt == 1 ? "" : fmt::format("-{}", attempt));
}

bool is_taken(const fs::path& root, const std::string& path) {
  std::error_code missing;
  return fs::exists(fs::symlink_status(root / path, missing));
}

KnowledgeFile load_file(const fs::path& root, const std::string& path) {
  return parse_file(path, is_file(root / path) ? read_text(root, path).text : "");
}

Status remove_entries(const fs::path& root, const std::string& path, const Unwanted& unwanted) {
  if (!is_file(root / path)) return Done{};
  const FileText read = read_text(root, path);
  if (read.problem) return Error{Code::file, read.problem->describe()};
  const std::string rest = without_entries(path, read.text, unwanted);
  if (rest == read.text) return Done{};
  if (!trim(rest).empty()) return rewrite(root / path, rest);
  std::error_code cause;
  fs::remove(root / path, cause);
  if (cause) return Error{Code::file, fmt::format("cannot remove {}: {}", path, cause.message())};
  return Done{};
}

}  // namespace sqlore
