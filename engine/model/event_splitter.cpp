#include "model/event_splitter.hpp"

#include <utility>

#include "base/text.hpp"

namespace sqlore::model {

std::vector<std::string> EventSplitter::feed(std::string_view piece) {
  for (const char c : piece) {
    const bool ends_crlf = std::exchange(after_carriage_return_, c == '\r') && c == '\n';
    if (c != '\r' && c != '\n') {
      line_ += c;
    } else if (!ends_crlf) {
      take_line(line_);
      line_.clear();
    }
  }
  return std::exchange(complete_, {});
}

std::vector<std::string> EventSplitter::finish() {
  take_line(line_);
  end_event();
  return std::exchange(complete_, {});
}

void EventSplitter::take_line(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  const std::string_view field = line.substr(0, line.find(':'));
  if (is_document_) {
    event_.append(line) += '\n';
  } else if (framing_ == Framing::json_lines) {
    event_ = line;
    end_event();
  } else if (trim(line).empty()) {
    end_event();
  } else if (field == "data") {
    event_.append(line.substr(field.size() + (line == field ? 0 : 1))) += '\n';
    seen_field_ = true;
  } else if (line.starts_with("error:")) {  // older llama.cpp servers
    event_.assign("{\"error\":").append(line.substr(field.size() + 1)) += '}';
  } else if (!seen_field_ && !field.empty() && field != "event" && field != "id" &&
             field != "retry") {
    is_document_ = true;
    event_.append(line) += '\n';
  }
}

void EventSplitter::end_event() {
  if (const std::string_view event = trim(event_); !event.empty()) complete_.emplace_back(event);
  event_.clear();
}

}  // namespace sqlore::model
