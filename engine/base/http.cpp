#include "base/http.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view cannot_reach = "cannot reach ";

template <auto release>
struct Release {
  void operator()(auto* handle) const { release(handle); }
};
using Easy = std::unique_ptr<CURL, Release<curl_easy_cleanup>>;
using Multi = std::unique_ptr<CURLM, Release<curl_multi_cleanup>>;
using HeaderList = std::unique_ptr<curl_slist, Release<curl_slist_free_all>>;

// Empty if the URL has no such part, or is no URL.
std::string url_part(const std::string& url, CURLUPart part) {
  if (url.find('\0') != std::string::npos) return {};
  const std::unique_ptr<CURLU, Release<curl_url_cleanup>> parsed(curl_url());
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parsed.get(), part, &text, 0) != CURLUE_OK) {
    return {};
  }
  return std::unique_ptr<char, Release<curl_free>>(text).get();
}

bool breaks_line(std::string_view text) {
  return text.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos;
}

Status check(const HttpRequest& request) {
  if (!is_http_url(request.url)) {
    return Error{Code::invalid_argument, "the URL is not a valid http:// or https:// address"};
  }
  if (request.method.empty() ||
      !std::ranges::all_of(request.method, [](char c) { return c >= 'A' && c <= 'Z'; })) {
    return Error{Code::invalid_argument, "an HTTP method is one word in capitals, such as GET"};
  }
  for (const auto& [name, value] : request.headers) {
    if (breaks_line(name) || breaks_line(value)) {
      return Error{Code::invalid_argument,
                   fmt::format("the HTTP header {} holds a line break", one_line(name))};
    }
  }
  return Done{};
}

const char* certificate_file() {
  for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    const char* file = std::getenv(variable);
    if (file != nullptr && *file != '\0') return file;
  }
  return nullptr;
}

// One request on its way. The multi interface is used because its wait can be interrupted.
class Exchange {
 public:
  Exchange(const HttpRequest& request, CURLM* multi) : request_(request), multi_(multi) {
    set_transport();
    set_message();
    curl_multi_add_handle(multi_, easy_.get());
  }
  ~Exchange() { curl_multi_remove_handle(multi_, easy_.get()); }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  Result<HttpResponse> run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_); });
    while (!stop.stop_requested()) {
      int running = 0;
      const CURLMcode state = curl_multi_perform(multi_, &running);
      if (state != CURLM_OK) return failure(Code::network, curl_multi_strerror(state));
      if (!deliver()) return finish();
      if (running == 0) return outcome();

      const auto left = std::chrono::ceil<std::chrono::milliseconds>(last_byte_ + request_.silence -
                                                                     Clock::now());
      if (left.count() <= 0) {
        const std::chrono::duration<double> silence = request_.silence;
        return failure(Code::timeout, fmt::format("nothing came for {:g} s", silence.count()));
      }
      curl_multi_poll(multi_, nullptr, 0, static_cast<int>(std::min(left.count(), 1000L)), nullptr);
    }
    return Error{Code::cancelled, "cancelled"};
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(easy_.get(), option, value); }

  void set_transport() {
    set(CURLOPT_URL, request_.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // cancelling does not wait for a name lookup
    set(CURLOPT_FOLLOWLOCATION, request_.follow_redirects ? 1L : 0L);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(request_.connect_timeout.count()));
    if (const char* file = certificate_file()) set(CURLOPT_CAINFO, file);
    if (is_loopback_url(request_.url)) set(CURLOPT_PROXY, "");
    set(CURLOPT_HEADERFUNCTION, &Exchange::on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &Exchange::on_data);
    set(CURLOPT_WRITEDATA, this);
  }

  void set_message() {
    const std::string& method = request_.method;
    if (method == "POST" || method == "PUT" || method == "PATCH" || !request_.body.empty()) {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
      set(CURLOPT_POSTFIELDS, request_.body.data());
    }
    if (method == "HEAD") set(CURLOPT_NOBODY, 1L);
    if (method != "POST") set(CURLOPT_CUSTOMREQUEST, method.c_str());
    set(CURLOPT_USERAGENT, "sqlore");
    add_header("Expect:");
    for (const auto& [name, value] : request_.headers) {
      add_header(value.empty() ? name + ";" : fmt::format("{}: {}", name, value));
    }
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  void add_header(const std::string& line) {
    headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
  }

  static std::size_t on_header(char*, std::size_t, std::size_t size, void* self) {
    static_cast<Exchange*>(self)->last_byte_ = Clock::now();
    return size;
  }

  static std::size_t on_data(char* data, std::size_t, std::size_t size, void* self) {
    Exchange& exchange = *static_cast<Exchange*>(self);
    exchange.last_byte_ = Clock::now();
    exchange.received_ += size;
    if (exchange.received_ > exchange.request_.max_body_bytes) return CURL_WRITEFUNC_ERROR;
    exchange.response_.body.append(data, size);
    return size;
  }

  // Runs outside curl's callbacks, so on_body may do anything. False if it has had enough.
  bool deliver() {
    long status = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    response_.status = static_cast<int>(status);
    if (!request_.on_body || !response_.ok() || response_.body.empty()) return true;
    const bool wants_more = request_.on_body(std::exchange(response_.body, {}));
    last_byte_ = Clock::now();
    return wants_more;
  }

  Result<HttpResponse> outcome() {
    int queued = 0;
    const CURLMsg* done = curl_multi_info_read(multi_, &queued);
    const CURLcode code = done != nullptr ? done->data.result : CURLE_FAILED_INIT;
    if (received_ > request_.max_body_bytes) {
      return failure(Code::too_large,
                     fmt::format("the response is larger than {} bytes", request_.max_body_bytes));
    }
    if (code == CURLE_OK) return finish();
    long sent = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_REQUEST_SIZE, &sent);
    if (sent == 0 || code == CURLE_COULDNT_CONNECT) {
      return Error{Code::network, fmt::format("{}{}: {}", cannot_reach, printable_url(request_.url),
                                              curl_easy_strerror(code))};
    }
    return failure(code == CURLE_OPERATION_TIMEDOUT ? Code::timeout : Code::network,
                   curl_easy_strerror(code));
  }

  HttpResponse finish() {
    curl_header* header = nullptr;
    while ((header = curl_easy_nextheader(easy_.get(), CURLH_HEADER, -1, header)) != nullptr) {
      response_.headers[lower_ascii(header->name)] = header->value;
    }
    return std::move(response_);
  }

  [[nodiscard]] Error failure(Code code, std::string_view cause) const {
    return {code, fmt::format("the request to {} failed: {}", printable_url(request_.url), cause)};
  }

  const HttpRequest& request_;
  CURLM* multi_;
  HeaderList headers_;
  Easy easy_{curl_easy_init()};
  HttpResponse response_;
  std::size_t received_ = 0;
  Clock::time_point last_byte_ = Clock::now();
};

}  // namespace

Result<HttpResponse> send(const HttpRequest& request, const std::stop_token& stop) {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (const Status valid = check(request); !valid) return valid.error();

  // A multi handle keeps connections open for the thread's next request. It is taken out while in
  // use, since on_body may send a request of its own.
  thread_local Multi idle;
  Multi multi = idle ? std::move(idle) : Multi(curl_multi_init());
  Result<HttpResponse> response = Exchange(request, multi.get()).run(stop);
  idle = std::move(multi);
  return response;
}

bool is_unreachable(const Error& error) { return error.message.starts_with(cannot_reach); }

std::string printable_url(const std::string& url) {
  const std::string port = url_part(url, CURLUPART_PORT);
  return fmt::format("{}://{}{}{}{}", url_part(url, CURLUPART_SCHEME),
                     url_part(url, CURLUPART_HOST), port.empty() ? "" : ":", port,
                     url_part(url, CURLUPART_PATH));
}

bool is_http_url(const std::string& url) {
  const std::string scheme = url_part(url, CURLUPART_SCHEME);
  return scheme == "http" || scheme == "https";
}

bool is_loopback_url(const std::string& url) {
  const std::string host = lower_ascii(url_part(url, CURLUPART_HOST));
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

std::string url_encode(std::string_view text) {
  if (text.empty()) return {};  // curl takes a length of zero to mean "measure it"
  return std::unique_ptr<char, Release<curl_free>>(
             curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())))
      .get();
}

}  // namespace sqlore
