#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sqlore::model {

// Cuts a response body, which arrives in arbitrary pieces, into its events.
class EventSplitter {
 public:
  enum class Framing {
    server_sent_events,  // a body that is anything else is one event
    json_lines,
  };

  explicit EventSplitter(Framing framing) : framing_(framing) {}

  // The events that `piece` completes.
  [[nodiscard]] std::vector<std::string> feed(std::string_view piece);

  // What is left once the body has ended in good order.
  [[nodiscard]] std::vector<std::string> finish();

 private:
  void take_line(std::string_view line);
  void end_event();

  Framing framing_;
  std::string line_;
  std::string event_;
  std::vector<std::string> complete_;
  bool after_carriage_return_ = false;
  bool seen_field_ = false;
  bool is_document_ = false;
};

}  // namespace sqlore::model
