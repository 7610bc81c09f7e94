#include "knowledge/listing.hpp"

#include <algorithm>
#include <cerrno>
#include <memory>
#include <set>
#include <system_error>

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "base/text.hpp"
#include "knowledge/file.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t second_ns = 1'000'000'000;

struct CloseFolder {
  void operator()(DIR* folder) const { ::closedir(folder); }
};

bool is_passed_over(std::string_view name) {
  constexpr std::string_view extensions[] = {".bak", ".orig", ".rej", ".swp", ".swo",
                                             ".tmp", ".old",  ".png", ".jpg", ".jpeg",
                                             ".gif", ".webp", ".svg", ".ico"};
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         (name.starts_with('#') && name.ends_with('#')) || name == "Thumbs.db" ||
         name == "desktop.ini" || name == "__MACOSX" ||
         std::ranges::any_of(extensions,
                             [&](auto known) { return equals_ignoring_case(extension, known); });
}

Stamp stamp_of(const struct stat& status) {
  // Clamped, as a program may set any date.
  const auto ns = [](const timespec& time) {
    return std::clamp<std::int64_t>(time.tv_sec, -9 * second_ns, 9 * second_ns) * second_ns +
           time.tv_nsec;
  };
  return {status.st_ino, status.st_size, ns(status.st_mtim), ns(status.st_ctim)};
}

class Walk {
 public:
  explicit Walk(const fs::path& root) : root_(root) {}

  std::vector<Listed> run() && {
    std::error_code cause;
    Folders holders;
    for (fs::path folder = fs::canonical(root_, cause); !cause; folder = folder.parent_path()) {
      struct stat status{};
      if (::stat(folder.c_str(), &status) == 0) holders.emplace(status.st_dev, status.st_ino);
      if (!folder.has_relative_path()) break;
    }
    for (fs::directory_iterator entry(root_, cause), end; !cause && entry != end;
         entry.increment(cause)) {
      met_ = holders;
      visit_top(*entry);
    }
    if (cause && cause != std::errc::no_such_file_or_directory) refuse(root_.string(), cause);
    return std::move(files_);
  }

 private:
  using Folders = std::set<std::pair<dev_t, ino_t>>;

  void visit_top(const fs::directory_entry& entry) {
    static const std::vector<std::string> known(std::begin(subfolders), std::end(subfolders));
    const std::string name = entry.path().filename().string();
    std::error_code ignored;
    if (is_passed_over(name) || !entry.is_directory(ignored)) return;
    if (std::ranges::count(known, lower_ascii(name)) > 0) return visit_folder(name);
    if (const std::vector<std::string> meant = nearest_names(name, known); !meant.empty()) {
      files_.push_back(
          {name, {}, fmt::format("this folder is not read. Did you mean {}/?", meant[0])});
    }
  }

  void visit_folder(const std::string& path) {
    std::vector<std::string> inner;
    read_folder(path, inner);
    // Sorted, so that a folder with two names is always read under the same one.
    std::ranges::sort(inner);
    for (const std::string& folder : inner) visit_folder(folder);
  }

  // POSIX calls, since this runs for every question and std::filesystem has no change time.
  void read_folder(const std::string& path, std::vector<std::string>& inner) {
    const std::unique_ptr<DIR, CloseFolder> folder(::opendir((root_ / path).c_str()));
    struct stat status{};
    if (!folder || ::fstat(::dirfd(folder.get()), &status) != 0) return refuse(path);
    if (!met_.emplace(status.st_dev, status.st_ino).second) return;
    while (const dirent* entry = ::readdir(folder.get())) {
      if (is_passed_over(entry->d_name)) continue;
      std::string child = path + '/' + entry->d_name;
      if (::fstatat(::dirfd(folder.get()), entry->d_name, &status, 0) != 0) {
        // Without a link, a missing file was deleted a moment ago.
        if (errno != ENOENT || entry->d_type == DT_LNK) refuse(child);
      } else if (S_ISDIR(status.st_mode)) {
        inner.push_back(std::move(child));
      } else if (S_ISREG(status.st_mode)) {
        files_.push_back({std::move(child), stamp_of(status)});
      } else {
        files_.push_back({std::move(child), {}, "it is not a regular file"});
      }
    }
  }

  void refuse(const std::string& path, std::error_code cause = {errno, std::generic_category()}) {
    files_.push_back({path, {}, "cannot read it: " + cause.message()});
  }

  const fs::path& root_;
  Folders met_;
  std::vector<Listed> files_;
};

}  // namespace

bool Stamp::is_settled(std::int64_t now_ns) const {
  // Kernels stamp files from a clock that ticks every few milliseconds. File systems that keep
  // whole seconds tick as slowly as every two.
  const std::int64_t tick = changed_ns % second_ns == 0 ? 3 * second_ns : second_ns / 20;
  return changed_ns + tick < now_ns;
}

std::vector<Listed> list_files(const fs::path& root) { return Walk(root).run(); }

}  // namespace sqlore
