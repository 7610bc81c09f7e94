#include "model/chat.hpp"

#include <atomic>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "model/endpoint.hpp"
#include "model/fields.hpp"
#include "model/wire.hpp"

namespace sqlore {
namespace model {
namespace {

// One request and its streamed reply.
class Attempt {
 public:
  Attempt(const Wire& wire, const Endpoint& endpoint, const ChatRequest& request, Echo& echo)
      : endpoint_(endpoint),
        splitter_(wire.framing),
        draft_(request,
               [&echo](Channel channel, std::string_view piece) { echo.pass(channel, piece); }),
        reader_(wire.make_reader(draft_)) {
    echo.start_attempt();
  }

  std::optional<Failure> run(HttpRequest request, const std::stop_token& stop) {
    request.on_body = [this](std::string_view piece) { return read(splitter_.feed(piece)); };
    const Result<HttpResponse> response = send(request, stop);
    if (!response) return diagnose(response.error(), endpoint_);
    if (!response->ok()) return diagnose(*response, endpoint_);
    read(splitter_.finish());
    return failure_ ? failure_ : judge_ending();
  }

  ChatReply reply(const ModelSettings& settings) {
    ChatReply reply = draft_.finish();
    if (!reply.cut_off) reply.message.replay = seal_replay(reader_->replay(), settings);
    return reply;
  }

 private:
  [[nodiscard]] bool wants_more() const { return !failure_ && !draft_.closed; }

  bool read(const std::vector<std::string>& events) {
    for (const std::string& event : events) {
      if (wants_more()) read_event(event);
    }
    return wants_more();
  }

  void read_event(const std::string& text) {
    if (text == "[DONE]") {
      draft_.closed = true;
      if (understood_ && draft_.ending == Draft::Ending::none) {
        draft_.ending = Draft::Ending::complete;
      }
      return;
    }
    const Result<Json> parsed = parse_json(text);
    if (!parsed) {
      failure_ = understood_ ? broken_off() : not_understood(text, endpoint_);
      return;
    }
    const Json& event = parsed->is_array() && !parsed->empty() ? parsed->front() : *parsed;
    if (!member(event, "error").empty() || string_at(event, "object") == "error") {
      failure_ = diagnose(HttpResponse{.status = 200, .body = text}, endpoint_);
    } else if (reader_->read(event)) {
      understood_ = true;
    } else {
      stray_event_ = text;
    }
    if (draft_.calls.size() > Draft::max_calls) {
      failure_ = fault(fmt::format("made over {} tool calls in one reply. Use another model.",
                                   Draft::max_calls));
    }
  }

  [[nodiscard]] std::optional<Failure> judge_ending() const {
    switch (draft_.ending) {
      case Draft::Ending::complete:
      case Draft::Ending::cut_off:
        return std::nullopt;
      case Draft::Ending::filtered:
        return fault("declined to answer under its content policy. Reword the question.");
      default:
        return understood_ || stray_event_.empty() ? broken_off()
                                                   : not_understood(stray_event_, endpoint_);
    }
  }

  [[nodiscard]] Failure fault(std::string_view what) const {
    return {{Code::model_failed, fmt::format("the model {} {}", endpoint_.name, what)}};
  }

  [[nodiscard]] Failure broken_off() const {
    return {fault("broke off before the end of its reply. Try again later.").error, true};
  }

  const Endpoint& endpoint_;
  EventSplitter splitter_;
  Draft draft_;
  std::unique_ptr<ReplyReader> reader_;
  std::optional<Failure> failure_;
  bool understood_ = false;
  std::string stray_event_;
};

class RemoteChat final : public ChatModel {
 public:
  RemoteChat(const Wire& wire, Endpoint endpoint, ModelSettings settings, Reporter reporter)
      : wire_(wire),
        endpoint_(std::move(endpoint)),
        settings_(std::move(settings)),
        reporter_(std::move(reporter)) {}

  Result<ChatReply> chat(const ChatRequest& request, const OnPiece& on_piece,
                         const std::stop_token& stop) override {
    Echo echo(on_piece);
    ChatReply reply{};
    for (unsigned workarounds = proven_workarounds_;;) {
      HttpRequest post = request_to(endpoint_, write_body(request, workarounds));
      post.silence = settings_.timeout;
      const auto try_once = [&] {
        Attempt attempt(wire_, endpoint_, request, echo);
        std::optional<Failure> outcome = attempt.run(post, stop);
        if (!outcome) reply = attempt.reply(settings_);
        return outcome;
      };
      std::optional<Failure> failure = with_retries(try_once, settings_.retries, reporter_, stop);
      if (!failure) {
        proven_workarounds_ |= workarounds;
        return reply;
      }
      workarounds |= workarounds_for(*failure);
      if (write_body(request, workarounds) != post.body) continue;
      // With no tools to take away, the caller has no way round this.
      if (failure->error.code == Code::tools_unsupported && request.tools.empty()) {
        failure->error.code = Code::model_failed;
      }
      return failure->error;
    }
  }

 private:
  // A set of workarounds has one bit for each of the wire's.
  [[nodiscard]] unsigned workarounds_for(const Failure& failure) const {
    unsigned set = 0;
    if (failure.error.code != Code::model_failed) return set;
    for (std::size_t i = 0; i < wire_.workarounds.size(); ++i) {
      const Workaround& workaround = wire_.workarounds[i];
      if (failure.objects_to(workaround.subject) && failure.objects_to(workaround.complaint)) {
        set |= 1U << i;
      }
    }
    return set;
  }

  [[nodiscard]] std::string write_body(const ChatRequest& request, unsigned workarounds) const {
    Json body = wire_.write(request, settings_, *endpoint_.provider);
    for (std::size_t i = 0; i < wire_.workarounds.size(); ++i) {
      if ((workarounds & (1U << i)) != 0) wire_.workarounds[i].apply(body);
    }
    if (!settings_.options.empty()) body.merge_patch(object_from(settings_.options));
    return dump(body);
  }

  const Wire& wire_;
  Endpoint endpoint_;
  ModelSettings settings_;
  Reporter reporter_;
  std::atomic<unsigned> proven_workarounds_ = 0;
};

const Wire& wire_of(Protocol protocol) {
  if (protocol == Protocol::anthropic) return anthropic_wire;
  return protocol == Protocol::ollama ? ollama_wire : openai_wire;
}

}  // namespace
}  // namespace model

std::string new_call_id() { return random_id().substr(0, 9); }

Usage& Usage::operator+=(const Usage& other) {
  prompt_tokens += other.prompt_tokens;
  completion_tokens += other.completion_tokens;
  cache_read_input_tokens += other.cache_read_input_tokens;
  cache_write_input_tokens += other.cache_write_input_tokens;
  thought_tokens += other.thought_tokens;
  return *this;
}

Result<std::unique_ptr<ChatModel>> open_chat_model(const ModelSettings& settings,
                                                   const Reporter& reporter) {
  const Result<const model::Provider*> provider = model::find_provider(settings.provider);
  if (!provider) return provider.error();
  if (!settings.options.empty()) {
    const Result<Json> options = parse_json(settings.options);
    if (!options || !options->is_object()) {
      return Error{Code::configuration, "model.options must map names to values."};
    }
  }
  const model::Wire& wire = model::wire_of((*provider)->protocol);
  Result<model::Endpoint> endpoint = model::resolve(
      {*provider, "model", settings.name, settings.url, settings.api_key}, wire.path, reporter);
  if (!endpoint) return endpoint.error();
  return std::unique_ptr<ChatModel>(
      std::make_unique<model::RemoteChat>(wire, *std::move(endpoint), settings, reporter));
}

}  // namespace sqlore
