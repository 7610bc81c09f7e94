#include "conversation.hpp"
#include "model/draft.hpp"
#include "model/event_splitter.hpp"

namespace sqlore::testing {
namespace {

using Framing = model::EventSplitter::Framing;

TEST(EventSplitter, FindsTheSameEventsWhereverTheBodyIsCut) {
  const struct {
    std::string_view body;
    std::vector<std::string> events;
    Framing framing = Framing::server_sent_events;
  } cases[] = {
      {"data: é\n\ndata:二\n\n", {"é", "二"}},
      {": wait\r\n\r\nevent: x\r\ndata:a\r\ndata:b\r\n\r\ndata: c", {"a\nb", "c"}},
      {"\xEF\xBB\xBF"
       "data: a\r\rdata\r\rid: 1\rnovel: 2\rdata: b\r\r",
       {"a", "b"}},
      {"\n: wait\n{\n\n \"data\": 1\n}\n", {"{\n\n \"data\": 1\n}"}},
      {"error:{}\n\n", {R"({"error":{}})"}},
      {"{}\r\n\n[1]", {"{}", "[1]"}, Framing::json_lines},
  };
  for (const auto& [body, expected, framing] : cases) {
    for (std::size_t size = 1; size <= body.size(); ++size) {
      model::EventSplitter splitter(framing);
      std::vector<std::string> found;
      for (std::size_t at = 0; at < body.size(); at += size) {
        std::ranges::copy(splitter.feed(body.substr(at, size)), std::back_inserter(found));
      }
      std::ranges::copy(splitter.finish(), std::back_inserter(found));
      EXPECT_EQ(found, expected) << body << " in pieces of " << size;
    }
  }
}

TEST(Draft, SeparatesReasoningWhereverTheTextIsCut) {
  const struct {
    std::string_view raw, text, thinking;
  } cases[] = {
      {"\n<think>a < b</th</think>\n\nSELECT 1", "SELECT 1", "a < b</th"},
      {"<think>never ends</thi", "", "never ends</thi"},
      {"<thin", "<thin", ""},
      {"SELECT '<think>a\n</think>'", "SELECT '<think>a\n</think>'", ""},
      {"SELECT '</think>'", "SELECT '</think>'", ""},
      {"opened by the template\n</think>\n\nSELECT 1", "SELECT 1", ""},
  };
  for (const auto& [raw, text, thinking] : cases) {
    for (std::size_t size = 1; size <= raw.size(); ++size) {
      std::string thought;
      model::Draft draft({}, [&](Channel channel, std::string_view piece) {
        if (channel == Channel::thinking) thought += piece;
      });
      for (std::size_t at = 0; at < raw.size(); at += size) draft.add_text(raw.substr(at, size));
      EXPECT_EQ(draft.finish().message.text, text) << raw;
      EXPECT_EQ(thought, thinking) << raw;
    }
  }
}

}  // namespace
}  // namespace sqlore::testing
