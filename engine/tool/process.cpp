#include "tool/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sqlore {
namespace {

class Pipe {
 public:
  Pipe() {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) ends_ = {-1, -1};
  }
  ~Pipe() {
    close_end(0);
    close_end(1);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  [[nodiscard]] int reader() const { return ends_[0]; }
  [[nodiscard]] int writer() const { return ends_[1]; }
  void close_writer() { close_end(1); }

  // One read, which must not block. Closes the pipe at its end.
  void read_into(std::string& text) {
    std::array<char, 16384> buffer;
    const ssize_t size = ::read(reader(), buffer.data(), buffer.size());
    if (size > 0) text.append(buffer.data(), static_cast<std::size_t>(size));
    if (size == 0) close_end(0);
  }

 private:
  void close_end(std::size_t end) {
    if (ends_[end] >= 0) ::close(ends_[end]);
    ends_[end] = -1;
  }
  std::array<int, 2> ends_{};
};

// The child leads its own process group, so that one signal reaches all that it starts.
Result<pid_t> start(const Command& command, const Pipe& output, const Pipe& errors) {
  std::vector<char*> arguments;
  arguments.reserve(command.arguments.size() + 1);
  for (const std::string& argument : command.arguments) {
    arguments.push_back(const_cast<char*>(argument.c_str()));
  }
  arguments.push_back(nullptr);

  Pipe failure;  // closed by a successful exec; else it carries errno
  const pid_t child = ::fork();
  if (child == 0) {
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::setpgid(0, 0);
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    ::dup2(output.writer(), STDOUT_FILENO);
    ::dup2(errors.writer(), STDERR_FILENO);
    if (::chdir(command.folder.c_str()) == 0) ::execvp(arguments[0], arguments.data());
    const int cause = errno;
    ::_exit(::write(failure.writer(), &cause, sizeof cause) < 0 ? 126 : 127);
  }
  int cause = errno;
  failure.close_writer();
  if (child > 0 && ::read(failure.reader(), &cause, sizeof cause) <= 0) return child;
  if (child > 0) ::waitpid(child, nullptr, 0);
  return Error{Code::tool_failed, fmt::format("cannot run {}: {}", command.arguments.front(),
                                              std::generic_category().message(cause))};
}

}  // namespace

Result<CommandOutput> run_command(const Command& command, const std::stop_token& stop) {
  Pipe output;
  Pipe errors;
  const Result<pid_t> child = start(command, output, errors);
  if (!child) return child.error();
  output.close_writer();
  errors.close_writer();

  const auto deadline = std::chrono::steady_clock::now() + command.timeout;
  const std::string& program = command.arguments.front();
  CommandOutput result;
  std::optional<Error> failure;
  while (!failure) {
    const bool open = output.reader() >= 0 || errors.reader() >= 0;
    if (int status = 0; !open && ::waitpid(*child, &status, WNOHANG) != 0) {
      result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      return result;
    }
    std::array<pollfd, 2> pipes{{{output.reader(), POLLIN}, {errors.reader(), POLLIN}}};
    ::poll(pipes.data(), pipes.size(), open ? 20 : 1);
    if (pipes[0].revents != 0) output.read_into(result.output);
    if (pipes[1].revents != 0) errors.read_into(result.errors);

    if (stop.stop_requested()) {
      failure = Error{Code::cancelled, "cancelled"};
    } else if (std::chrono::steady_clock::now() > deadline) {
      failure = Error{Code::timeout,
                      fmt::format("{} did not finish in {} ms", program, command.timeout.count())};
    } else if (result.output.size() + result.errors.size() > command.max_output_bytes) {
      failure = Error{Code::too_large, fmt::format("{} printed more than {} bytes", program,
                                                   command.max_output_bytes)};
    }
  }
  ::kill(-*child, SIGKILL);
  ::waitpid(*child, nullptr, 0);
  return *failure;
}

}  // namespace sqlore
