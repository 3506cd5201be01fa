#include "base/spool.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace windowcli {
namespace {

constexpr size_t kMemoryLimit = 2 << 20;
constexpr size_t kReadSize = 64 << 10;

}  // namespace

void Spool::append(std::string_view bytes) {
  if (tail_.size() + bytes.size() <= (file_ ? kReadSize : kMemoryLimit)) {
    tail_ += bytes;
    return;
  }
  if (!file_) file_.emplace(File::temporary());
  file_->write(tail_);
  file_->write(bytes);
  spilled_ += tail_.size() + bytes.size();
  tail_.clear();
}

size_t Spool::read_at(uint64_t offset, char* out, size_t size) const {
  if (offset >= spilled_) return tail_.copy(out, size, offset - spilled_);
  const size_t count = file_->read_at(offset, out, std::min<uint64_t>(size, spilled_ - offset));
  if (count == 0 && size > 0) fail("{} was cut short", file_->name());
  return count;
}

void Spool::copy_to(const ByteSink& sink) const {
  std::string buffer(std::min<uint64_t>(spilled_, 4 * kReadSize), '\0');
  for (uint64_t offset = 0; offset < spilled_;) {
    const size_t count = read_at(offset, buffer.data(), buffer.size());
    sink({buffer.data(), count});
    offset += count;
  }
  sink(tail_);
}

void Spool::append_record(std::string_view head, std::string_view text) {
  const uint64_t size = head.size() + text.size();
  tail_.append(reinterpret_cast<const char*>(&size), sizeof size).append(head);
  append(text);
}

std::optional<std::string_view> SpoolReader::next() {
  if (used_ == buffer_.size() && offset_ == end_) return std::nullopt;
  uint64_t size = 0;
  std::memcpy(&size, take(sizeof size).data(), sizeof size);
  return take(size);
}

std::string_view SpoolReader::take(size_t size) {
  if (buffer_.size() - used_ < size) {
    buffer_.erase(0, std::exchange(used_, 0));
    size_t filled = buffer_.size();
    buffer_.resize(filled + std::min<uint64_t>(std::max(size, kReadSize), end_ - offset_));
    while (filled < buffer_.size()) {
      const size_t count = spool_->read_at(offset_, &buffer_[filled], buffer_.size() - filled);
      offset_ += count;
      filled += count;
    }
  }
  used_ += size;
  return std::string_view(buffer_).substr(used_ - size, size);
}

}  // namespace windowcli
