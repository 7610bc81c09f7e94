#include "support/http_server.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include <httplib.h>

#include "base/text.hpp"

namespace sqlore::testing {

class HttpServer::Running {
 public:
  explicit Running(Handler handler) : handler_(std::move(handler)) {
    const auto serve = [this](const httplib::Request& in, httplib::Response& out) {
      write(answer(in), out);
    };
    server_.Get(".*", serve).Post(".*", serve).Put(".*", serve).Patch(".*", serve);
    server_.Delete(".*", serve);
    server_.set_tcp_nodelay(true);
    server_.set_socket_options([](auto) {});  // the default lets two servers share a port
    port_ = server_.bind_to_any_port("127.0.0.1");
    if (port_ < 0) throw std::runtime_error("cannot listen on a loopback port");
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }

  ~Running() {
    stopping_ = true;
    stopping_.notify_all();
    server_.stop();
  }

  [[nodiscard]] int port() const { return port_; }

  [[nodiscard]] std::vector<Request> requests() const {
    const std::lock_guard lock(mutex_);
    return requests_;
  }

 private:
  Response answer(const httplib::Request& in) {
    Request request{.method = in.method,
                    .path = in.path,
                    .target = in.target,
                    .query = {in.params.begin(), in.params.end()},
                    .body = in.body,
                    .client_port = in.remote_port};
    for (const auto& [name, value] : in.headers) request.headers[lower_ascii(name)] = value;
    const std::lock_guard lock(mutex_);
    requests_.push_back(request);
    return handler_(request);
  }

  void write(Response response, httplib::Response& out) {
    out.status = response.status;
    std::string type = "application/json";
    for (const auto& [name, value] : response.headers) {
      if (equals_ignoring_case(name, "content-type")) {
        type = value;
      } else {
        out.set_header(name, value);
      }
    }
    if (response.pieces.empty() && response.ending == Response::Ending::complete) {
      out.set_content(std::move(response.body), type);
      return;
    }
    response.pieces.insert(response.pieces.begin(), std::move(response.body));
    out.set_chunked_content_provider(
        type, [this, response = std::move(response)](std::size_t, httplib::DataSink& sink) {
          for (const std::string& piece : response.pieces) {
            if (!piece.empty() && !sink.write(piece.data(), piece.size())) return false;
          }
          if (response.ending == Response::Ending::stall) stopping_.wait(false);
          if (response.ending != Response::Ending::complete) return false;
          sink.done();
          return true;
        });
  }

  Handler handler_;
  mutable std::recursive_mutex mutex_;  // the handler may ask for requests()
  std::vector<Request> requests_;
  std::atomic<bool> stopping_ = false;
  httplib::Server server_;
  int port_ = 0;
  std::jthread thread_;
};

HttpServer::HttpServer(Handler handler) : running_(std::make_unique<Running>(std::move(handler))) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  return "http://127.0.0.1:" + std::to_string(running_->port());
}

std::vector<ServedRequest> HttpServer::requests() const { return running_->requests(); }

HttpServer::Handler in_turn(std::vector<ServedResponse> responses) {
  return [responses = std::move(responses), next = std::size_t{0}](const ServedRequest&) mutable {
    return responses.at(std::min(next++, responses.size() - 1));
  };
}

}  // namespace sqlore::testing
