#include "search/vector_cache.hpp"

#include <cstring>
#include <numeric>

#include "base/files.hpp"

namespace sqlore {
namespace {

bool is_same_vector(const Embedding& vector, const std::string& stored_bytes) {
  if (vector.empty() || stored_bytes.size() != vector.size() * sizeof(float)) return false;
  Embedding stored(vector.size());
  std::memcpy(stored.data(), stored_bytes.data(), stored_bytes.size());
  // Hosted models round differently from call to call.
  return std::inner_product(vector.begin(), vector.end(), stored.begin(), 0.0F) > 0.98F;
}

}  // namespace

Result<std::filesystem::path> open_vector_cache(const std::filesystem::path& private_folder,
                                                Embedder& embedder, const Reporter& reporter,
                                                const std::stop_token& stop) {
  const std::string text = "monthly revenue";
  const auto embedded = embedder.embed({&text, 1}, stop);
  if (!embedded) return embedded.error();
  const Embedding& fingerprint = embedded->front();

  const std::filesystem::path folder = private_folder / "cache" / embedder.id();
  const auto stored = read_file(folder / "fingerprint", 1U << 20U);
  if (stored && is_same_vector(fingerprint, *stored)) return folder;
  if (stored) reporter.warn("the embedder has changed, so the index is being rebuilt");

  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  Status written = make_private_folder(private_folder);
  if (written) {
    written = write_file(folder / "fingerprint", {reinterpret_cast<const char*>(fingerprint.data()),
                                                  fingerprint.size() * sizeof(float)});
  }
  if (written) return folder;
  reporter.warn(written.error().message + ". The index will not be kept.");
  return std::filesystem::path();
}

}  // namespace sqlore
