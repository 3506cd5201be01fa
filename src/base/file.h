#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace windowcli {

using ByteSink = std::function<void(std::string_view)>;

// Whoever read our output has gone, which ends the run quietly.
struct ClosedPipe {};

// An open file whose every failure is an Error that names it.
class File {
 public:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  File& operator=(File&&) = delete;
  ~File();

  static File open(const std::string& path);
  // A file with no name, which is gone when it is closed.
  static File temporary();

  // Returns what is ready, and 0 at the end.
  size_t read_some(char* out, size_t size) const;
  size_t read_at(uint64_t offset, char* out, size_t size) const;
  void write(std::string_view bytes) const;
  void close();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }

 private:
  int descriptor_;
  std::string name_;
};

std::string read_file(const std::string& path);

// Fails now if write_file(path) could not begin, so that a long run is not wasted.
void check_writable(const std::string& path);
// Devices and pipes cannot be replaced, and a link to /dev/stdout must not be, even when it leads to a file.
bool is_written_in_place(const std::string& path);

// The next content of a file, which replaces it whole or not at all. A link is followed, and a file that was
// there keeps its owner, its group and its mode.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  // A new file, whose own folder need not be there until the commit. Errors call it `name`.
  AtomicFile(std::string path, const std::string& folder_of_draft, const std::string& name);
  AtomicFile(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) const;
  void commit();

 private:
  int create(const std::string& folder, const std::string& name);
  void copy_over_target() const;

  std::string target_;
  bool replaces_;
  std::string name_;
  File file_;
};

// Through a draft, unless it is written in place.
void write_file(const std::string& path, absl::FunctionRef<void(const ByteSink&)> write_content);
void write_file(const std::string& path, std::string_view content);

// Fails unless the path is an empty folder, or nothing in a folder that can be written.
void check_free_for_folder(const std::string& path);
// Writes these files, by name, all or none, and over no other.
using FolderContent = std::map<std::string, std::function<void(const ByteSink&)>>;
void write_folder(const std::string& path, const FolderContent& files);

// "-" stands for standard input.
bool is_same_file(const std::string& a, const std::string& b);

}  // namespace windowcli
