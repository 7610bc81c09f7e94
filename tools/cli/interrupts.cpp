#include "cli/interrupts.hpp"

#include <csignal>
#include <cstdlib>

#include <semaphore.h>

namespace sqlore::cli {
namespace {

// A handler may do next to nothing, so it only wakes a thread that may.
sem_t interrupted;

void on_interrupt(int /*signal*/) { ::sem_post(&interrupted); }

}  // namespace

Interrupts::Interrupts() {
  ::sem_init(&interrupted, 0, 0);
  watcher_ = std::jthread([this](const std::stop_token& ending) {
    while (true) {
      if (::sem_wait(&interrupted) != 0) continue;
      if (ending.stop_requested()) return;
      const std::lock_guard lock(mutex_);
      if (!source_.request_stop()) std::_Exit(exit_status);
    }
  });
  // Without SA_RESTART, so that waiting for a line of input is interrupted too.
  struct sigaction action = {};
  action.sa_handler = on_interrupt;
  ::sigaction(SIGINT, &action, nullptr);
}

Interrupts::~Interrupts() {
  (void)std::signal(SIGINT, SIG_DFL);
  watcher_.request_stop();
  ::sem_post(&interrupted);
}

std::stop_token Interrupts::token() {
  const std::lock_guard lock(mutex_);
  return source_.get_token();
}

void Interrupts::reset() {
  const std::lock_guard lock(mutex_);
  source_ = {};
}

}  // namespace sqlore::cli
