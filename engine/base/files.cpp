#include "base/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Error failure(std::string_view action, const fs::path& path,
              std::error_code cause = {errno, std::generic_category()}) {
  return {Code::file, fmt::format("cannot {} {}: {}", action, path.string(), cause.message())};
}

bool write_and_sync(const fs::path& path, std::string_view content) {
  const File file(std::fopen(path.c_str(), "wbxe"));
  return file &&
         (content.empty() || std::fwrite(content.data(), content.size(), 1, file.get()) == 1) &&
         std::fflush(file.get()) == 0 && ::fsync(::fileno(file.get())) == 0;
}

// A rename is durable only once its folder is.
void sync_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

}  // namespace

Result<std::string> read_file(const fs::path& path, std::size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return failure("read", path);
  std::string content;
  std::array<char, 65536> buffer;
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    content.append(buffer.data(), size);
    if (content.size() > max_bytes) {
      return Error{Code::too_large,
                   fmt::format("{} is larger than {} bytes", path.string(), max_bytes)};
    }
  }
  if (std::ferror(file.get()) != 0) return failure("read", path);
  return content;
}

Result<std::string> read_text_file(const fs::path& path, std::size_t max_bytes) {
  Result<std::string> bytes = read_file(path, max_bytes);
  if (!bytes) return bytes;
  std::string_view rest = *bytes;
  if (!is_utf8(rest) || rest.find('\0') != std::string_view::npos) {
    return Error{Code::file, fmt::format("{} is not UTF-8 text. Save it as UTF-8.", path.string())};
  }
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  return replace_all(rest, "\r\n", "\n");
}

Status write_file(const fs::path& path, std::string_view content) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code cause;
  fs::create_directories(folder, cause);
  if (cause) return failure("make the folder", folder, cause);

  // The leading dot hides it from readers of the folder.
  const fs::path temporary = folder / fmt::format(".{}.tmp", random_id());
  if (!write_and_sync(temporary, content) || std::rename(temporary.c_str(), path.c_str()) != 0) {
    Error error = failure("write", path);
    fs::remove(temporary, cause);
    return error;
  }
  sync_folder(folder);
  return Done{};
}

Status make_private_folder(const fs::path& path) {
  std::error_code cause;
  if (fs::exists(path / ".gitignore", cause)) return Done{};
  fs::create_directories(path, cause);
  if (!cause) fs::permissions(path, fs::perms::owner_all, cause);
  if (cause) return failure("make the folder", path, cause);
  return write_file(path / ".gitignore", "*\n");
}

}  // namespace sqlore
