#pragma once

#include <mutex>
#include <stop_token>
#include <thread>

namespace sqlore::cli {

// Turns Ctrl-C into a stop request, while it lives. A second Ctrl-C for the same piece of work
// ends the process. Only one may exist.
class Interrupts {
 public:
  static constexpr int exit_status = 130;

  Interrupts();
  ~Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;

  [[nodiscard]] std::stop_token token();

  // Starts the next piece of work, which earlier interrupts do not stop.
  void reset();

 private:
  std::mutex mutex_;
  std::stop_source source_;
  std::jthread watcher_;
};

}  // namespace sqlore::cli
