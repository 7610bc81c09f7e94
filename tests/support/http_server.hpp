#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace sqlore::testing {

struct ServedRequest {
  std::string method;
  std::string path;                            // decoded
  std::string target;                          // path and query as they were sent
  std::map<std::string, std::string> query;    // decoded
  std::map<std::string, std::string> headers;  // names in lower case
  std::string body;
  int client_port = 0;  // the same for requests over one connection
};

struct ServedResponse {
  enum class Ending {
    complete,
    stall,  // nothing more is sent, for as long as the server lives
    drop,   // the connection is closed in the middle of the body
  };

  int status = 200;
  std::map<std::string, std::string> headers;
  std::string body;
  std::vector<std::string> pieces;  // streamed one by one, after the body
  Ending ending = Ending::complete;
};

// A real HTTP server on a free loopback port. Calls of the handler never overlap.
class HttpServer {
 public:
  using Request = ServedRequest;
  using Response = ServedResponse;
  using Handler = std::function<Response(const Request&)>;

  explicit HttpServer(Handler handler);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  // Such as http://127.0.0.1:40123, with no slash at the end.
  [[nodiscard]] std::string url() const;

  // All that have arrived, in order.
  [[nodiscard]] std::vector<Request> requests() const;

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

// Gives the responses in order, and the last one from then on.
[[nodiscard]] HttpServer::Handler in_turn(std::vector<ServedResponse> responses);

}  // namespace sqlore::testing
