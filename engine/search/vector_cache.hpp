#pragma once

#include <filesystem>
#include <stop_token>

#include "base/reporter.hpp"
#include "base/result.hpp"
#include "model/embedder.hpp"

namespace sqlore {

// The folder below `private_folder` for this embedder's vectors. A server may swap the model
// behind a name, so the folder is emptied if the embedder no longer gives the vectors it gave.
// Empty, after a warning, if nothing can be written there. Fails only if the embedder does.
[[nodiscard]] Result<std::filesystem::path> open_vector_cache(
    const std::filesystem::path& private_folder, Embedder& embedder, const Reporter& reporter,
    const std::stop_token& stop);

}  // namespace sqlore
