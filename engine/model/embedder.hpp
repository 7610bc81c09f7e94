#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/reporter.hpp"
#include "base/result.hpp"

namespace sqlore {

// Of length one, so a dot product is a cosine.
using Embedding = std::vector<float>;

class Embedder {
 public:
  virtual ~Embedder() = default;

  // Differs whenever the vectors would. Safe as a file name.
  [[nodiscard]] virtual std::string id() const = 0;

  // One vector for each text, in order; a text's vector does not depend on its neighbours. Long
  // texts are cut. Safe from any thread.
  [[nodiscard]] virtual Result<std::vector<Embedding>> embed(std::span<const std::string> texts,
                                                             const std::stop_token& stop) = 0;
};

struct EmbedderSettings {
  enum class Provider { local, openai, none };
  Provider provider = Provider::local;

  // local: a folder with model.onnx and vocab.txt; empty for all-MiniLM-L6-v2 in the user's cache.
  std::filesystem::path folder;

  // openai: any compatible endpoint.
  std::string name;
  std::string url;
  std::string api_key;
  std::size_t dimensions = 0;  // 0: the model's own
};

// Null for Provider::none. Downloads the default model if it is not in the cache, and fails with
// Code::network if it cannot. The model itself is loaded by the first call of embed.
[[nodiscard]] Result<std::unique_ptr<Embedder>> open_embedder(const EmbedderSettings& settings,
                                                              const Reporter& reporter,
                                                              const std::stop_token& stop);

}  // namespace sqlore
