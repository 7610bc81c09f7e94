#include "model/default_model.hpp"

#include <array>
#include <chrono>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include "base/files.hpp"
#include "base/http.hpp"
#include "base/text.hpp"
#include "model/environment.hpp"

namespace sqlore::model {
namespace {

namespace fs = std::filesystem;

struct RemoteFile {
  std::string_view name;
  std::string_view remote_name;
  std::size_t size;
  std::string_view sha256;
};

constexpr std::string_view repository = "Xenova/all-MiniLM-L6-v2";
constexpr RemoteFile files[] = {
    {vocabulary_file, "vocab.txt", 231'508,
     "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
    {graph_file, "onnx/model_quantized.onnx", 22'972'370,
     "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"},
};

Result<fs::path> cache_folder() {
  if (const fs::path cache = environment_variable("XDG_CACHE_HOME"); cache.is_absolute()) {
    return cache / "sqlore";
  }
  if (const fs::path home = environment_variable("HOME"); !home.empty()) {
    return home / ".cache" / "sqlore";
  }
  return Error{Code::file, "there is no cache folder for the embedding model. Set XDG_CACHE_HOME."};
}

bool downloads_forbidden() {
  const std::string value = lower_ascii(environment_variable("HF_HUB_OFFLINE"));
  return value == "1" || value == "true" || value == "yes" || value == "on";
}

std::string url_of(const RemoteFile& file) {
  std::string hub = environment_variable("HF_ENDPOINT");
  if (hub.empty()) hub = "https://huggingface.co";
  if (hub.ends_with('/')) hub.pop_back();
  return fmt::format("{}/{}/resolve/main/{}", hub, repository, file.remote_name);
}

std::string sha256_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Error download_failure(std::string_view cause) {
  return {Code::network,
          fmt::format("cannot download the embedding model: {}. Try again when online, or set "
                      "embedder.folder to a copy, or embedder.provider to none.",
                      cause)};
}

Result<std::string> download(const RemoteFile& file,
                             const std::function<void(std::size_t)>& on_bytes,
                             const std::stop_token& stop) {
  std::string content;
  const HttpRequest request{.url = url_of(file),
                            .silence = std::chrono::seconds(20),
                            .max_body_bytes = file.size,
                            .follow_redirects = true,
                            .connect_timeout = std::chrono::seconds(4),
                            .on_body = [&](std::string_view piece) {
                              content += piece;
                              on_bytes(piece.size());
                              return true;
                            }};
  const Result<HttpResponse> response = send(request, stop);
  if (!response) {
    const Error& error = response.error();
    return error.code == Code::cancelled ? error : download_failure(error.message);
  }
  const std::string shown = printable_url(request.url);
  if (!response->ok()) {
    return download_failure(fmt::format("{} answered {}", shown, response->status));
  }
  if (sha256_of(content) != file.sha256) {
    return download_failure(fmt::format("{} does not have the expected SHA-256", shown));
  }
  return content;
}

}  // namespace

Result<fs::path> fetch_default_model(const Reporter& reporter, const std::stop_token& stop) {
  const Result<fs::path> cache = cache_folder();
  if (!cache) return cache.error();
  const fs::path folder = *cache / default_model_name;

  std::vector<RemoteFile> missing;
  std::size_t total = 0;
  for (const RemoteFile& file : files) {
    std::error_code absent;
    if (fs::file_size(folder / file.name, absent) == file.size) continue;
    missing.push_back(file);
    total += file.size;
  }
  if (!missing.empty() && downloads_forbidden()) return download_failure("HF_HUB_OFFLINE is set");

  std::size_t done = 0;
  const auto advance = [&](std::size_t bytes) {
    reporter.progress("Downloading the embedding model", done += bytes, total);
  };
  for (const RemoteFile& file : missing) {
    const Result<std::string> content = download(file, advance, stop);
    const Status saved = content ? write_file(folder / file.name, *content) : content.error();
    if (saved) continue;
    if (done > 0 && done < total) advance(total - done);  // ends the task, and its progress bar
    return saved.error();
  }
  return folder;
}

}  // namespace sqlore::model
