#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <system_error>

#include "base/error.h"
#include "base/phrases.h"

namespace windowcli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to(std::string_view action, std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  fail("cannot {} {}: {}", action, printable(name), cause);
}

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  return status;
}

fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int i = 0; i < kMostLinks && fs::is_symlink(path, ignored); ++i) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

// Devices and pipes cannot be replaced, and /dev/stdout must not be even when it leads to a file.
bool is_written_in_place(const std::string& path) {
  const auto status = status_of(path);
  return status && (!S_ISREG(status->st_mode) || path == "/dev/stdout" || path == "/dev/stderr" ||
                    path.starts_with("/dev/fd/"));
}

mode_t mode_for(const std::string& path) {
  if (const auto status = status_of(path)) return status->st_mode & 0777;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

// A draft beside its target. Ctrl-C waits until it has been renamed or removed.
class Draft {
 public:
  explicit Draft(const fs::path& target) : path_(folder_of(target) / ".windowcli-XXXXXX") {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &previous_mask_);
  }
  Draft(const Draft&) = delete;
  ~Draft() {
    unlink(path_.c_str());
    pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
  }

  int create() { return mkstemp(path_.data()); }
  const char* path() const { return path_.c_str(); }

 private:
  std::string path_;
  sigset_t previous_mask_{};
};

}  // namespace

File::~File() {
  if (descriptor_ > STDERR_FILENO) ::close(descriptor_);
}

File File::open(const std::string& path) {
  if (const auto status = status_of(path); status && S_ISDIR(status->st_mode)) {
    fail("{} is a folder, not a file", printable(path));
  }
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to("open", path);
  return {descriptor, path};
}

File File::temporary() {
  const char* variable = std::getenv("TMPDIR");
  const std::string folder = variable != nullptr && *variable != '\0' ? variable : "/tmp";
  const std::string name = fmt::format("a temporary file in {} (TMPDIR moves it)", folder);
  std::string path = folder + "/windowcli-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) fail_to("create", name);
  unlink(path.c_str());
  return {descriptor, name};
}

size_t File::read_some(char* out, size_t size) const {
  ssize_t count = 0;
  while ((count = ::read(descriptor_, out, size)) < 0) {
    if (errno != EINTR) fail_to("read", name_);
  }
  return count;
}

size_t File::read_at(uint64_t offset, char* out, size_t size) const {
  ssize_t count = 0;
  while ((count = pread(descriptor_, out, size, static_cast<off_t>(offset))) < 0) {
    if (errno != EINTR) fail_to("read", name_);
  }
  return count;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EPIPE) {
      throw ClosedPipe{};
    } else if (errno != EINTR) {
      fail_to("write", name_);
    }
  }
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("write", name_);
}

std::string read_file(const std::string& path) {
  const File file = File::open(path);
  std::string content;
  std::array<char, 1 << 14> buffer;
  while (const size_t count = file.read_some(buffer.data(), buffer.size()))
    content.append(buffer.data(), count);
  return content;
}

void check_writable(const std::string& path) {
  if (path.empty()) fail("cannot write a file with an empty name");
  const auto status = status_of(path);
  if (status && S_ISDIR(status->st_mode)) fail("cannot write {}: it is a folder", printable(path));
  if (status && access(path.c_str(), W_OK) != 0) fail_to("write", path);
  if (!is_written_in_place(path) && access(folder_of(follow_links(path)).c_str(), W_OK) != 0) {
    fail_to("write", path);
  }
}

void write_file(const std::string& path, const std::function<void(const ByteSink&)>& write_content) {
  check_writable(path);
  const auto write_to = [&](int descriptor) {
    if (descriptor < 0) fail_to("write", path);
    File file(descriptor, path);
    write_content([&](std::string_view bytes) { file.write(bytes); });
    file.close();
  };
  if (is_written_in_place(path)) return write_to(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));

  const fs::path target = follow_links(path);
  Draft draft(target);
  write_to(draft.create());
  if (chmod(draft.path(), mode_for(path)) != 0 || rename(draft.path(), target.c_str()) != 0)
    fail_to("write", path);
}

void write_file(const std::string& path, std::string_view content) {
  write_file(path, [&](const ByteSink& sink) { sink(content); });
}

bool is_same_file(const std::string& a, const std::string& b) {
  const auto first = status_of(a);
  const auto second = status_of(b);
  if (!first || !second) return fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
  return S_ISREG(first->st_mode) && first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

}  // namespace windowcli
