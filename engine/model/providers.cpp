#include "model/providers.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/environment.hpp"

namespace sqlore::model {
namespace {

constexpr Provider providers[] = {
    {.name = "openai",
     .url = "https://api.openai.com/v1",
     .key_variable = "OPENAI_API_KEY",
     .wants_max_completion_tokens = true},
    {.name = "anthropic",
     .url = "https://api.anthropic.com",
     .key_variable = "ANTHROPIC_API_KEY",
     .protocol = Protocol::anthropic},
    {.name = "gemini",
     .url = "https://generativelanguage.googleapis.com/v1beta/openai",
     .key_variable = "GEMINI_API_KEY",
     .names_tool_results = true,
     .needs_plain_schemas = true,
     .needs_signed_calls = true},
    {.name = "mistral",
     .url = "https://api.mistral.ai/v1",
     .key_variable = "MISTRAL_API_KEY",
     .refuses_stream_options = true,
     .needs_nine_character_ids = true,
     .refuses_user_after_tool = true,
     .names_tool_results = true},
    {.name = "xai", .url = "https://api.x.ai/v1", .key_variable = "XAI_API_KEY"},
    {.name = "deepseek",
     .url = "https://api.deepseek.com",
     .key_variable = "DEEPSEEK_API_KEY",
     .needs_reasoning_with_calls = true},
    {.name = "ollama",
     .url = "http://127.0.0.1:11434",
     .key_variable = "OLLAMA_API_KEY",
     .protocol = Protocol::ollama,
     .start_command = "ollama serve"},
    {.name = "vllm",
     .url = "http://127.0.0.1:8000/v1",
     .key_variable = "VLLM_API_KEY",
     .start_command = "vllm serve MODEL --enable-auto-tool-choice --tool-call-parser PARSER"},
    {.name = "llamacpp",
     .url = "http://127.0.0.1:8080/v1",
     .key_variable = "LLAMA_API_KEY",
     .start_command = "llama-server --jinja -m MODEL.gguf"},
};

// OLLAMA_HOST may leave out the scheme, the host or the port, and may be an address to listen on.
std::string ollama_url(std::string_view setting) {
  const std::size_t scheme_end = setting.find("://");
  const bool has_scheme = scheme_end != std::string_view::npos;
  const std::string_view scheme = has_scheme ? setting.substr(0, scheme_end) : "http";
  const std::string_view rest = has_scheme ? setting.substr(scheme_end + 3) : setting;
  const std::string_view address = rest.substr(0, rest.find('/'));

  const std::size_t colon = address.ends_with(']') ? std::string_view::npos : address.rfind(':');
  std::string_view host = address.substr(0, colon);
  std::string_view port = address.substr(host.size());
  if (host.empty() || host == "0.0.0.0" || host == "[::]") host = "127.0.0.1";
  if (port.empty() && !has_scheme) port = ":11434";
  return fmt::format("{}://{}{}{}", scheme, host, port, rest.substr(address.size()));
}

std::string own_url(const Provider& provider) {
  const std::string host =
      provider.protocol == Protocol::ollama ? environment_variable("OLLAMA_HOST") : "";
  return host.empty() ? std::string(provider.url) : ollama_url(host);
}

}  // namespace

Result<const Provider*> find_provider(std::string_view name) {
  const std::string wanted = name == "llama.cpp" ? "llamacpp" : lower_ascii(name);
  std::vector<std::string> names;
  for (const Provider& provider : providers) {
    if (provider.name == wanted) return &provider;
    names.emplace_back(provider.name);
  }
  return Error{
      Code::configuration,
      fmt::format("unknown model provider '{}'. The providers are {}.", name, join(names, ", ")),
      nearest_names(name, names)};
}

std::string endpoint_url(const Provider& provider, std::string_view base, std::string_view path) {
  const std::string whole = base.empty() ? own_url(provider) : std::string(trim(base));
  const std::size_t query = std::min(whole.find('?'), whole.size());
  std::string_view root = std::string_view(whole).substr(0, query);
  const auto drop = [&root](std::string_view end) {
    const bool is_host = root.ends_with(fmt::format("/{}", end));
    if (root.ends_with(end) && !is_host) root.remove_suffix(end.size());
  };
  drop("/");
  drop(path);
  if (provider.protocol != Protocol::openai) drop("/v1");
  if (provider.protocol == Protocol::ollama) drop("/api");
  return fmt::format("{}{}{}", root, path, whole.substr(query));
}

}  // namespace sqlore::model
