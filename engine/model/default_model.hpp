#pragma once

#include <filesystem>
#include <stop_token>
#include <string_view>

#include "base/reporter.hpp"
#include "base/result.hpp"

namespace sqlore::model {

inline constexpr std::string_view graph_file = "model.onnx";
inline constexpr std::string_view vocabulary_file = "vocab.txt";
inline constexpr std::string_view default_model_name = "all-MiniLM-L6-v2-int8";

// The folder in the user's cache that holds both files, after downloading any that is missing.
[[nodiscard]] Result<std::filesystem::path> fetch_default_model(const Reporter& reporter,
                                                                const std::stop_token& stop);

}  // namespace sqlore::model
