#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "agent/agent.hpp"
#include "base/result.hpp"
#include "database/settings.hpp"
#include "model/embedder.hpp"
#include "tool/custom_tool.hpp"

namespace sqlore {

struct Config {
  std::filesystem::path knowledge = "knowledge";
  std::filesystem::path private_folder = ".sqlore";
  std::filesystem::path prompt;  // a template; empty for the default
  std::vector<ConnectionSettings> connections;
  QueryLimits limits;
  AgentSettings agent;
  EmbedderSettings embedder;
  std::vector<CustomToolSettings> tools;
};

// The options that every command takes. An empty one leaves the file's setting.
struct Overrides {
  std::filesystem::path config;  // empty: ./sqlore.yaml, which may be absent
  std::string db;
  std::filesystem::path knowledge;
  std::string model;  // PROVIDER:NAME
  std::string model_url;
  bool no_model = false;
  bool no_learn = false;
  bool folder_only = false;  // only `knowledge` is wanted, so no secret need be set
};

// Fails with Code::configuration, naming the file and line, or with Code::usage.
[[nodiscard]] Result<Config> load_config(const Overrides& overrides);

}  // namespace sqlore
