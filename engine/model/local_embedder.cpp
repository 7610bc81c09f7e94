#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "model/default_model.hpp"
#include "model/embedders.hpp"
#include "model/wordpiece.hpp"

#ifdef __SANITIZE_ADDRESS__
// ONNX Runtime loses 32 bytes, once, when it looks at the processor.
extern "C" const char* __lsan_default_suppressions() { return "leak:cpuinfo_x86_linux_init"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
#endif

namespace sqlore::model {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_tokens = 256;
constexpr std::size_t max_vocabulary_bytes = 64U << 20U;
constexpr std::size_t texts_worth_a_thread = 8;

Ort::Env quiet_runtime() {
  Ort::Env runtime(ORT_LOGGING_LEVEL_FATAL, "sqlore");
  runtime.DisableTelemetryEvents();
  return runtime;
}

Ort::SessionOptions one_thread() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  return options;
}

// A loaded model. Like ONNX Runtime, it reports failure by throwing.
class Encoder {
 public:
  Encoder(const fs::path& graph, std::string vocabulary)
      : tokenizer_(std::move(vocabulary)),
        runtime_(quiet_runtime()),
        session_(runtime_, graph.c_str(), one_thread()),
        inputs_(session_.GetInputNames()),
        output_(session_.GetOutputNames().at(0)) {
    if (!tokenizer_.usable()) throw std::runtime_error("the vocabulary is not BERT's kind");
  }

  // One text a run: an int8 graph scales its activations over the whole batch, so padding or
  // neighbours would change the vector. Safe from any thread.
  Embedding encode(std::string_view text) {
    std::vector<std::int64_t> ids = tokenizer_.encode(text, max_tokens);
    std::vector<std::int64_t> ones(ids.size(), 1);
    std::vector<std::int64_t> zeros(ids.size(), 0);
    const std::array<std::int64_t, 2> shape{1, static_cast<std::int64_t>(ids.size())};

    std::vector<const char*> names;
    std::vector<Ort::Value> tensors;
    for (const std::string& name : inputs_) {
      auto& values = name == "input_ids" ? ids : name == "attention_mask" ? ones : zeros;
      names.push_back(name.c_str());
      tensors.push_back(Ort::Value::CreateTensor(memory_, values.data(), values.size(),
                                                 shape.data(), shape.size()));
    }
    const char* output = output_.c_str();
    return pool(session_.Run({}, names.data(), tensors.data(), names.size(), &output, 1).front());
  }

 private:
  // The direction of the mean over the tokens.
  static Embedding pool(const Ort::Value& states) {
    const auto layout = states.GetTensorTypeAndShapeInfo();
    const std::vector<std::int64_t> shape = layout.GetShape();
    Embedding sum;
    if (!shape.empty() && layout.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
      sum.resize(static_cast<std::size_t>(shape.back()));
      std::span values(states.GetTensorData<float>(), layout.GetElementCount());
      for (; !values.empty(); values = values.subspan(sum.size())) {
        std::ranges::transform(sum, values, sum.begin(), std::plus());
      }
    }
    if (!normalise(sum)) throw std::runtime_error("its first output is not a vector of floats");
    return sum;
  }

  WordPiece tokenizer_;
  Ort::Env runtime_;
  Ort::Session session_;
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  std::vector<std::string> inputs_;
  std::string output_;
};

// Runs `work` on the calling thread, and on as many more as `text_count` makes worthwhile.
void spread_over_cores(std::size_t text_count, const std::function<void()>& work) {
  const std::size_t threads =
      std::min<std::size_t>(std::thread::hardware_concurrency(), text_count / texts_worth_a_thread);
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < threads; ++i) others.emplace_back(work);
  work();
}

class LocalEmbedder final : public Embedder {
 public:
  LocalEmbedder(fs::path folder, std::string id) : folder_(std::move(folder)), id_(std::move(id)) {}

  [[nodiscard]] std::string id() const override { return id_; }

  Result<std::vector<Embedding>> embed(std::span<const std::string> texts,
                                       const std::stop_token& stop) override {
    std::vector<Embedding> vectors(texts.size());
    if (texts.empty()) return vectors;
    if (const Status loaded = load(); !loaded) return loaded.error();

    std::atomic<std::size_t> next = 0;
    std::atomic<bool> failed = false;
    Error error{};
    spread_over_cores(texts.size(), [&] {
      try {
        for (std::size_t i = next++; i < texts.size() && !stop.stop_requested(); i = next++) {
          vectors[i] = encoder_->encode(texts[i]);
        }
      } catch (const std::exception& cause) {
        if (!failed.exchange(true)) error = unusable(cause.what());
      }
    });
    if (stop.stop_requested()) return Error{Code::cancelled, "cancelled"};
    if (failed) return error;
    return vectors;
  }

 private:
  Status load() {
    const std::lock_guard lock(loading_);
    if (encoder_) return Done{};
    Result<std::string> vocabulary = read_file(folder_ / vocabulary_file, max_vocabulary_bytes);
    if (!vocabulary) return unusable(vocabulary.error().message);
    try {
      encoder_.emplace(folder_ / graph_file, *std::move(vocabulary));
    } catch (const std::exception& cause) {
      return unusable(cause.what());
    }
    return Done{};
  }

  [[nodiscard]] Error unusable(std::string_view cause) const {
    return {Code::model_failed,
            fmt::format(
                "cannot use the embedding model in {} ({}). {}", folder_.string(), one_line(cause),
                id_ == default_model_name ? "Delete that folder, and it is downloaded again."
                                          : "Set embedder.folder to a BERT-style sentence model.")};
  }

  fs::path folder_;
  std::string id_;
  std::mutex loading_;
  std::optional<Encoder> encoder_;
};

}  // namespace

std::unique_ptr<Embedder> make_local_embedder(fs::path folder, std::string id) {
  return std::make_unique<LocalEmbedder>(std::move(folder), std::move(id));
}

}  // namespace sqlore::model
