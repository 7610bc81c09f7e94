#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "model/embedders.hpp"
#include "model/endpoint.hpp"
#include "model/fields.hpp"

namespace sqlore::model {
namespace {

constexpr int retries = 3;

// A token is at least a byte, so these keep within OpenAI's limits on an input and on a request.
constexpr std::size_t max_text_bytes = 8000;
constexpr std::size_t max_batch = 32;

constexpr std::size_t min_text_bytes = 128;

// In the order of the inputs; empty unless there is exactly one usable vector for each.
std::vector<Embedding> read_vectors(const Json& data, std::size_t count) {
  if (!data.is_array() || data.size() != count) return {};
  std::vector<Embedding> vectors(count);
  for (std::size_t position = 0; position < count; ++position) {
    const Json& item = data[position];
    const std::size_t index = item.contains("index") ? count_at(item, "index") : position;
    if (index >= count || !vectors[index].empty()) return {};
    for (const Json& value : member(item, "embedding")) {
      if (!value.is_number()) return {};
      vectors[index].push_back(value.get<float>());
    }
    if (!normalise(vectors[index])) return {};
  }
  return vectors;
}

class RemoteEmbedder final : public Embedder {
 public:
  RemoteEmbedder(Endpoint endpoint, std::size_t dimensions, Reporter reporter)
      : endpoint_(std::move(endpoint)), dimensions_(dimensions), reporter_(std::move(reporter)) {}

  [[nodiscard]] std::string id() const override {
    return "remote-" + short_hash(fmt::format("{}\n{}\n{}", printable_url(endpoint_.url),
                                              endpoint_.name, dimensions_));
  }

  Result<std::vector<Embedding>> embed(std::span<const std::string> texts,
                                       const std::stop_token& stop) override {
    std::vector<Embedding> vectors;
    while (vectors.size() < texts.size()) {
      if (const Status done = embed_some(texts.subspan(vectors.size()), vectors, stop); !done) {
        return done.error();
      }
    }
    return vectors;
  }

 private:
  // What one request asks of the server.
  struct Demand {
    std::size_t count;
    std::size_t text_bytes;
    bool dimensions;
  };

  // Embeds at least the first text. Servers do not publish their limits, so a refused request is
  // made smaller until it passes.
  Status embed_some(std::span<const std::string> texts, std::vector<Embedding>& vectors,
                    const std::stop_token& stop) {
    Demand demand{std::min(texts.size(), batch_.load()), max_text_bytes,
                  dimensions_ != 0 && !refuses_dimensions_};
    bool too_many = false;
    while (const std::optional<Failure> failure = with_retries(
               [&] { return post(texts, demand, vectors, stop); }, retries, reporter_, stop)) {
      if (failure->objection.empty()) return failure->error;
      const bool too_long = failure->error.code == Code::context_overflow;
      const bool last_suspect = demand.count == 1 && !too_long;
      const std::size_t sent_bytes = std::min(demand.text_bytes, texts.front().size());
      if (demand.dimensions && (failure->objects_to("dimension") || last_suspect)) {
        demand = {std::min(texts.size(), batch_.load()), max_text_bytes, false};
        too_many = false;
      } else if (demand.count > 1) {
        demand.count /= 2;
        too_many = !too_long;
      } else if (sent_bytes > min_text_bytes) {
        demand.text_bytes = sent_bytes / 2;
        too_many = false;
      } else {
        return failure->error;
      }
    }
    if (too_many) batch_ = demand.count;
    if (dimensions_ != 0 && !demand.dimensions && !refuses_dimensions_.exchange(true)) {
      reporter_.warn(fmt::format("{} refuses embedder.dimensions, so its own width of {} is used.",
                                 endpoint_.name, width_.load()));
    }
    return Done{};
  }

  [[nodiscard]] std::string write_body(std::span<const std::string> texts,
                                       const Demand& demand) const {
    Json body{{"model", endpoint_.name}};
    for (const std::string& text : texts.first(demand.count)) {
      const std::string_view input = prefix_of(text, demand.text_bytes);
      body["input"].push_back(trim(input).empty() ? "." : input);  // blank input is refused
    }
    if (demand.dimensions) body["dimensions"] = dimensions_;
    return dump(body);
  }

  std::optional<Failure> post(std::span<const std::string> texts, const Demand& demand,
                              std::vector<Embedding>& vectors, const std::stop_token& stop) {
    const Result<HttpResponse> response =
        send(request_to(endpoint_, write_body(texts, demand)), stop);
    if (!response) return diagnose(response.error(), endpoint_);
    const Json body = object_from(response->body);
    if (!response->ok() || !member(body, "error").empty()) return diagnose(*response, endpoint_);

    std::vector<Embedding> batch = read_vectors(member(body, "data"), demand.count);
    if (batch.empty()) return not_understood(response->body, endpoint_);
    std::size_t unknown = 0;
    width_.compare_exchange_strong(unknown, batch.front().size());
    if (std::ranges::any_of(batch, [this](const Embedding& v) { return v.size() != width_; })) {
      return Failure{{Code::model_failed,
                      fmt::format("{} gave vectors of different widths. Check that embedder.url "
                                  "serves one model under that name.",
                                  endpoint_.name)}};
    }
    std::ranges::move(batch, std::back_inserter(vectors));
    return std::nullopt;
  }

  Endpoint endpoint_;
  std::size_t dimensions_;
  Reporter reporter_;
  std::atomic<std::size_t> batch_ = max_batch;
  std::atomic<std::size_t> width_ = 0;
  std::atomic<bool> refuses_dimensions_ = false;
};

}  // namespace

Result<std::unique_ptr<Embedder>> open_remote_embedder(const EmbedderSettings& settings,
                                                       const Reporter& reporter) {
  Result<Endpoint> endpoint =
      resolve({*find_provider("openai"), "embedder", settings.name, settings.url, settings.api_key},
              "/embeddings", reporter);
  if (!endpoint) return endpoint.error();
  return std::unique_ptr<Embedder>(
      std::make_unique<RemoteEmbedder>(*std::move(endpoint), settings.dimensions, reporter));
}

}  // namespace sqlore::model
