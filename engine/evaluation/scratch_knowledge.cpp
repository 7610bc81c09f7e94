#include "evaluation/scratch_knowledge.hpp"

#include <cctype>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

namespace fs = std::filesystem;

ScratchKnowledge::ScratchKnowledge() {
  std::error_code ignored;
  path_ = fs::temp_directory_path(ignored) / ("sqlore-" + random_id());
}

ScratchKnowledge::~ScratchKnowledge() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Status ScratchKnowledge::copy(const fs::path& original) const {
  if (Status made = make_private_folder(path_); !made) return made;
  // Folders are made anew rather than copied: the original's may be read-only.
  std::error_code cause;
  if (!fs::exists(original, cause)) return Done{};
  fs::recursive_directory_iterator entry(original, fs::directory_options::follow_directory_symlink,
                                         cause);
  for (; !cause && entry != fs::recursive_directory_iterator(); entry.increment(cause)) {
    const fs::path target = path_ / entry->path().lexically_relative(original);
    std::error_code dangling;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_directory(dangling)) {
      fs::create_directories(target, cause);
    } else if (entry->is_regular_file(dangling)) {
      fs::copy_file(entry->path(), target, cause);
    }
    if (cause) break;
  }
  if (!cause) return Done{};
  return Error{Code::file, fmt::format("cannot copy {}: {}", original.string(), cause.message())};
}

Status ScratchKnowledge::add_rules(std::span<const Case> cases) const {
  std::set<std::string> rules;
  for (const Case& one : cases) {
    for (std::string& sentence : sentences_of(one.evidence + '\n' + one.distractors)) {
      rules.insert(std::move(sentence));
    }
  }
  return write_file(path_ / "business" / "question-set.json", dump({{"business_rules", rules}}));
}

Status ScratchKnowledge::store_queries(std::span<const Case* const> cases) const {
  Json queries = Json::array();
  std::set<std::pair<std::string, std::string>> stored;
  for (const Case* one : cases) {
    if (!stored.emplace(one->connection, question_key(one->question)).second) continue;
    // A name that is a number adds no word to search by.
    queries.push_back({{"name", std::to_string(1'000'000 + queries.size())},
                       {"connection", one->connection},
                       {"question", one->question},
                       {"sql", one->sql}});
  }
  return write_file(path_ / "queries" / "question-set.json", dump(queries));
}

std::vector<std::string> sentences_of(std::string_view text) {
  std::vector<std::string> sentences;
  for (const std::string_view raw : split(text, '\n')) {
    const std::string line = one_line(raw);
    std::size_t start = 0;
    for (std::size_t at = line.find(". "); at != std::string::npos; at = line.find(". ", at + 1)) {
      if (std::isupper(static_cast<unsigned char>(line[at + 2])) == 0) continue;
      sentences.push_back(line.substr(start, at + 1 - start));
      start = at + 2;
    }
    if (start < line.size()) sentences.push_back(line.substr(start));
  }
  return sentences;
}

}  // namespace sqlore
