#include "base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <optional>
#include <system_error>

#include "base/error.h"
#include "base/number.h"
#include "base/phrases.h"

namespace windowcli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftPrefix = ".windowcli-";

[[noreturn]] void fail_to(std::string_view action, std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  fail("cannot {} {}: {}", action, printable(name), cause);
}

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  return status;
}

fs::path without_last_slash(const fs::path& path) { return path.has_filename() ? path : path.parent_path(); }

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

// An entry of /dev/fd or /proc/PID/fd stands for a file that is open, and not for that file's name.
bool is_descriptor(const fs::path& path) {
  if (!all_digits(path.filename().native())) return false;
  std::error_code ignored;
  const fs::path folder = fs::canonical(folder_of(path), ignored);
  return folder == "/dev/fd" || (folder.native().starts_with("/proc/") && folder.filename() == "fd");
}

// Stops at a descriptor.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int i = 0; i < kMostLinks && fs::is_symlink(path, ignored) && !is_descriptor(path); ++i) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

// A descriptor of our own is shared and not opened again, so that what others write to it comes after.
File open_in_place(const std::string& path) {
  const fs::path target = follow_links(path);
  std::error_code ignored;
  const bool is_ours = is_descriptor(target) && fs::equivalent(folder_of(target), "/dev/fd", ignored);
  const auto number = static_cast<int>(parse_integer(target.filename().native()).value_or(-1));
  const int descriptor = is_ours ? fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                 : ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) fail_to("write", path);
  return {descriptor, path};
}

mode_t mode_for_new_file() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

// After a failed read or write. Another program may have left a pipe or a terminal in non-blocking mode.
bool waits_to_retry(int descriptor, int16_t event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted{descriptor, event, 0};
  return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

// Ctrl-C waits while this lasts.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &previous_);
  }
  HeldSignals(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

std::string writable_target(const std::string& path) {
  std::string target = follow_links(path);
  check_writable(path);
  return target;
}

// Where drafts must have names, a run that is killed leaves them behind.
bool is_folder_of_drafts_at_most(const fs::path& path) {
  std::error_code error;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (!entry->path().filename().native().starts_with(kDraftPrefix)) return false;
  }
  return !error;
}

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
    if (!waits_to_retry(descriptor_, POLLIN)) fail_to("read", name_);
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
    } else if (!waits_to_retry(descriptor_, POLLOUT)) {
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

bool is_written_in_place(const std::string& path) {
  const auto status = status_of(path);
  return status && (!S_ISREG(status->st_mode) || is_descriptor(follow_links(path)));
}

AtomicFile::AtomicFile(const std::string& path)
    : target_(writable_target(path)),
      replaces_(status_of(target_).has_value()),
      file_(create(folder_of(target_), path), path) {}

AtomicFile::AtomicFile(std::string path, const std::string& folder_of_draft, const std::string& name)
    : target_(std::move(path)), replaces_(false), file_(create(folder_of_draft, name), name) {}

AtomicFile::~AtomicFile() {
  if (!name_.empty()) unlink(name_.c_str());
}

// Where it can, the draft has no name until it is whole, so that not even a crash leaves it behind.
int AtomicFile::create(const std::string& folder, const std::string& name) {
  int descriptor = -1;
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0)
    descriptor = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
#endif
  if (descriptor >= 0) return descriptor;
  name_ = fs::path(folder) / fmt::format("{}XXXXXX", kDraftPrefix);
  descriptor = mkstemp(name_.data());
  if (descriptor < 0) fail_to("write", name);
  return descriptor;
}

void AtomicFile::write(std::string_view bytes) const {
  file_.write(bytes);
#ifdef SYNC_FILE_RANGE_WRITE
  // Before it renames over a file, Linux starts to send the new one to the disk. That is better begun early.
  if (replaces_) sync_file_range(file_.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void AtomicFile::commit() {
  const HeldSignals held;
  const auto old = status_of(target_);
  const auto has_its_owner = [&] {
    struct stat draft {};
    return fstat(file_.descriptor(), &draft) == 0 && draft.st_uid == old->st_uid &&
           draft.st_gid == old->st_gid;
  };
  if (old && !has_its_owner() && fchown(file_.descriptor(), old->st_uid, old->st_gid) != 0)
    return copy_over_target();
  if (fchmod(file_.descriptor(), old ? old->st_mode & 0777 : mode_for_new_file()) != 0)
    fail_to("write", file_.name());
  for (int attempt = 0; name_.empty(); ++attempt) {
    const std::string name = folder_of(target_) / fmt::format("{}{}-{}", kDraftPrefix, getpid(), attempt);
    const std::string link = fmt::format("/proc/self/fd/{}", file_.descriptor());
    if (linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) name_ = name;
    if (name_.empty() && errno != EEXIST) fail_to("write", file_.name());
  }
  file_.close();
  if (rename(name_.c_str(), target_.c_str()) != 0) fail_to("write", file_.name());
  name_.clear();
}

// Only root can give a file away. Room is claimed first, so that a full disk leaves the old content.
void AtomicFile::copy_over_target() const {
  File target(::open(target_.c_str(), O_WRONLY | O_CLOEXEC), file_.name());
  const off_t size = lseek(file_.descriptor(), 0, SEEK_END);
  if (target.descriptor() < 0) fail_to("write", target.name());
#ifdef FALLOC_FL_KEEP_SIZE
  if (fallocate(target.descriptor(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      (errno == ENOSPC || errno == EDQUOT))
    fail_to("write", target.name());
#endif
  std::array<char, 1 << 16> buffer;
  uint64_t copied = 0;
  for (size_t count = 1; count > 0; copied += count) {
    count = file_.read_at(copied, buffer.data(), buffer.size());
    target.write({buffer.data(), count});
  }
  if (ftruncate(target.descriptor(), size) != 0) fail_to("write", target.name());
  target.close();
}

void write_file(const std::string& path, absl::FunctionRef<void(const ByteSink&)> write_content) {
  if (is_written_in_place(path)) {
    check_writable(path);
    const File device = open_in_place(path);
    return write_content([&](std::string_view bytes) { device.write(bytes); });
  }
  AtomicFile draft(path);
  write_content([&](std::string_view bytes) { draft.write(bytes); });
  draft.commit();
}

void write_file(const std::string& path, std::string_view content) {
  write_file(path, [&](const ByteSink& sink) { sink(content); });
}

void check_free_for_folder(const std::string& path) {
  if (path.empty()) fail("cannot write a folder with an empty name");
  const fs::path target = without_last_slash(path);
  std::error_code ignored;
  const bool exists = fs::exists(fs::symlink_status(target, ignored));
  if (exists && !is_folder_of_drafts_at_most(target))
    fail("{} is already there, and is not an empty folder. Choose a new name", printable(path));
  if (access((exists ? target : folder_of(target)).c_str(), W_OK) != 0) fail_to("write", path);
}

void write_folder(const std::string& path, const FolderContent& files) {
  const HeldSignals held;
  check_free_for_folder(path);
  const fs::path target = without_last_slash(path);
  // A folder that is there stays the same folder, since a shell may be in it.
  const bool exists = fs::exists(target);
  const fs::path parent = folder_of(target);
  const fs::path folder = exists ? target : parent / fmt::format("{}{}", kDraftPrefix, getpid());
  std::deque<AtomicFile> drafts;
  for (const auto& [name, write_content] : files) {
    const AtomicFile& draft = drafts.emplace_back(folder / name, exists ? target : parent, target / name);
    write_content([&draft](std::string_view bytes) { draft.write(bytes); });
  }

  check_free_for_folder(path);
  if (!exists && mkdir(folder.c_str(), 0777) != 0) fail_to("write", path);
  try {
    for (AtomicFile& draft : drafts) draft.commit();
    if (!exists && rename(folder.c_str(), target.c_str()) != 0) fail_to("write", path);
  } catch (...) {
    std::error_code ignored;
    for (const auto& file : files) fs::remove(folder / file.first, ignored);
    if (!exists) fs::remove(folder, ignored);
    throw;
  }
}

bool is_same_file(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty()) return false;
  const auto first = status_of(a);
  const auto second = status_of(b);
  if (!first || !second) return fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
  return S_ISREG(first->st_mode) && first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

}  // namespace windowcli
