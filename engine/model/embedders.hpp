#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "model/embedder.hpp"

// The two kinds of embedder behind open_embedder.
namespace sqlore::model {

[[nodiscard]] std::unique_ptr<Embedder> make_local_embedder(std::filesystem::path folder,
                                                            std::string id);

[[nodiscard]] Result<std::unique_ptr<Embedder>> open_remote_embedder(
    const EmbedderSettings& settings, const Reporter& reporter);

// Scales to length one. False if the vector is empty, zero or not finite.
[[nodiscard]] bool normalise(Embedding& vector);

}  // namespace sqlore::model
