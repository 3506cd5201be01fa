#pragma once

#include <optional>
#include <string>

#include "base/file.h"

namespace windowcli {

// Bytes kept for later: in memory while they are few, then in a temporary file.
class Spool {
 public:
  void append(std::string_view bytes);
  // Returns at least one byte unless `offset` is the end.
  size_t read_at(uint64_t offset, char* out, size_t size) const;
  void copy_to(const ByteSink& sink) const;
  uint64_t size() const { return spilled_ + tail_.size(); }

  // A record is text that SpoolReader gives back in one piece.
  void append_record(std::string_view head, std::string_view text);

 private:
  std::optional<File> file_;
  uint64_t spilled_ = 0;
  std::string tail_;
};

// Reads the records in a stretch of a spool.
class SpoolReader {
 public:
  SpoolReader(const Spool& spool, uint64_t begin, uint64_t end) : spool_(&spool), offset_(begin), end_(end) {}
  explicit SpoolReader(const Spool& spool) : SpoolReader(spool, 0, spool.size()) {}

  // The view lasts until the next call.
  std::optional<std::string_view> next();

 private:
  std::string_view take(size_t size);

  const Spool* spool_;
  uint64_t offset_;
  uint64_t end_;
  std::string buffer_;
  size_t used_ = 0;
};

}  // namespace windowcli
