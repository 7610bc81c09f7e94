#include "base/http.hpp"

#include <gmock/gmock.h>

#include "support/http_server.hpp"
#include "support/results.hpp"

namespace sqlore::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Ending = ServedResponse::Ending;
using namespace std::chrono_literals;

TEST(Http, SendsMethodHeadersAndBody) {
  const HttpServer server(in_turn({{.status = 404, .headers = {{"X-Why", "gone"}}, .body = "no"}}));
  for (const std::string method : {"POST", "PUT", "PATCH", "DELETE"}) {
    const std::string body("a\0b", 3);
    const HttpResponse response = must(send({.method = method,
                                             .url = server.url() + "/p?q=" + url_encode("é &/"),
                                             .headers = {{"X-Key", "1"}},
                                             .body = body},
                                            {}));
    EXPECT_EQ(response.status, 404);
    EXPECT_EQ(response.body, "no");
    EXPECT_EQ(response.headers.at("x-why"), "gone");
    const ServedRequest seen = server.requests().back();
    EXPECT_EQ(seen.method, method);
    EXPECT_EQ(seen.query.at("q"), "é &/");
    EXPECT_EQ(seen.headers.at("x-key"), "1");
    EXPECT_EQ(seen.body, body);
  }
}

TEST(Http, ReusesItsConnection) {
  const HttpServer server(in_turn({{.body = "ok"}}));
  must(send({.url = server.url()}, {}));
  must(send({.url = server.url()}, {}));
  EXPECT_EQ(server.requests()[0].client_port, server.requests()[1].client_port);
}

TEST(Http, StreamsOnlyASuccessfulBody) {
  const HttpServer server(in_turn({{.pieces = {"a", "b"}}, {.status = 500, .body = "bad"}}));
  std::string streamed;
  const HttpRequest request{.url = server.url(), .on_body = [&](std::string_view piece) {
                              streamed += piece;
                              return true;
                            }};
  EXPECT_EQ(must(send(request, {})).body, "");
  EXPECT_EQ(must(send(request, {})).body, "bad");
  EXPECT_EQ(streamed, "ab");
}

TEST(Http, TheReaderCanEndOrCancelAStalledExchange) {
  const HttpServer server(in_turn({{.body = "a", .ending = Ending::stall}}));
  EXPECT_TRUE(must(send({.url = server.url(), .on_body = [](auto) { return false; }}, {})).ok());

  std::stop_source stop;
  const HttpRequest request{.url = server.url(),
                            .on_body = [&](auto) { return stop.request_stop(); }};
  EXPECT_EQ(error_of(send(request, stop.get_token())).code, Code::cancelled);
}

TEST(Http, FollowsRedirectsOnlyWhenAsked) {
  const HttpServer server([](const ServedRequest& request) -> ServedResponse {
    if (request.path == "/new") return {.body = "here"};
    return {.status = 302, .headers = {{"Location", "/new"}}, .body = "moved"};
  });
  EXPECT_EQ(must(send({.url = server.url()}, {})).status, 302);
  EXPECT_EQ(must(send({.url = server.url(), .follow_redirects = true}, {})).body, "here");
}

TEST(Http, NamesEachFailureWithoutTheSecretsOfTheUrl) {
  const struct {
    ServedResponse response;
    HttpRequest request;
    Code code;
  } cases[] = {
      {{.ending = Ending::stall}, {.silence = 50ms}, Code::timeout},
      {{.ending = Ending::stall}, {.timeout = 500ms}, Code::timeout},
      {{.body = "a", .ending = Ending::drop}, {}, Code::network},
      {{.body = "12345"}, {.max_body_bytes = 4}, Code::too_large},
      {{}, {.headers = {{"X-Key", "secret\r\nX-More: 1"}}}, Code::invalid_argument},
      {{}, {.method = "GET /other"}, Code::invalid_argument},
  };
  for (auto [response, request, code] : cases) {
    const HttpServer server(in_turn({response}));
    request.url = server.url().insert(7, "me:secret@") + "/p?key=secret";
    const Error error = error_of(send(request, {}));
    EXPECT_EQ(error.code, code) << error.message;
    EXPECT_THAT(error.message, Not(HasSubstr("secret")));
    EXPECT_FALSE(is_unreachable(error));
  }
}

TEST(Http, TellsThatAServerHasGone) {
  const std::string url = HttpServer(in_turn({{.body = "ok"}})).url();
  const Error error = error_of(send({.url = url}, {}));
  EXPECT_EQ(error.code, Code::network);
  EXPECT_TRUE(is_unreachable(error));
}

TEST(Http, ReadsUrls) {
  for (const char* url : {"", "localhost:80", "file:///notes.txt", "ftp://a.test", "http://"}) {
    EXPECT_FALSE(is_http_url(url)) << url;
  }
  EXPECT_EQ(printable_url("https://me:pw@a.test:8/v1?key=1#x"), "https://a.test:8/v1");
  EXPECT_TRUE(is_loopback_url("http://LOCALHOST:1"));
  EXPECT_TRUE(is_loopback_url("http://[::1]/"));
  EXPECT_FALSE(is_loopback_url("http://127.0.0.1.a.test/"));
  EXPECT_EQ(url_encode("a-Z_~. /é"), "a-Z_~.%20%2F%C3%A9");
  EXPECT_EQ(url_encode(""), "");
}

}  // namespace
}  // namespace sqlore::testing
