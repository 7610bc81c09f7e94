#include "model/embedder.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "model/default_model.hpp"
#include "model/embedders.hpp"

namespace sqlore {
namespace {

constexpr std::size_t max_model_bytes = 2U << 30U;  // the limit of the ONNX format

Result<std::string> id_of_folder(const std::filesystem::path& folder) {
  std::string hashes;
  for (const std::string_view name : {model::vocabulary_file, model::graph_file}) {
    const Result<std::string> content = read_file(folder / name, max_model_bytes);
    if (!content) {
      return Error{Code::configuration,
                   fmt::format("{}. embedder.folder must hold {} and {}.", content.error().message,
                               model::graph_file, model::vocabulary_file)};
    }
    hashes += short_hash(*content);
  }
  return "local-" + short_hash(hashes);
}

}  // namespace

bool model::normalise(Embedding& vector) {
  double squares = 0;
  for (const double value : vector) squares += value * value;
  if (!std::isnormal(squares)) return false;
  const double length = std::sqrt(squares);
  for (float& value : vector) value = static_cast<float>(value / length);
  return true;
}

Result<std::unique_ptr<Embedder>> open_embedder(const EmbedderSettings& settings,
                                                const Reporter& reporter,
                                                const std::stop_token& stop) {
  using Provider = EmbedderSettings::Provider;
  if (settings.provider == Provider::none) return std::unique_ptr<Embedder>();
  if (settings.provider == Provider::openai) return model::open_remote_embedder(settings, reporter);
  if (!settings.folder.empty()) {
    const Result<std::string> id = id_of_folder(settings.folder);
    if (!id) return id.error();
    return model::make_local_embedder(settings.folder, *id);
  }
  const Result<std::filesystem::path> folder = model::fetch_default_model(reporter, stop);
  if (!folder) return folder.error();
  return model::make_local_embedder(*folder, std::string(model::default_model_name));
}

}  // namespace sqlore
