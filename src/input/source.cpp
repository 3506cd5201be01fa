#include "input/source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/make_as.h"
#include "base/phrases.h"

namespace windowcli {

class Source::Reader final : public ByteReader {
 public:
  explicit Reader(Source& source) : source_(source) {}
  size_t read(char* out, size_t size) override { return source_.read_next(out, size); }

 private:
  Source& source_;
};

Source::Source(File file, bool is_live)
    : file_(std::move(file)), name_(printable(file_.name())), is_live_(is_live) {
  struct stat status {};
  if (fstat(file_.descriptor(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
    types_ = take_types_line(file_);
    start_ = std::clamp<off_t>(lseek(file_.descriptor(), 0, SEEK_CUR), 0, status.st_size);
    size_ = status.st_size - start_;
  }
#ifdef F_SETPIPE_SZ
  if (S_ISFIFO(status.st_mode))
    fcntl(file_.descriptor(), F_SETPIPE_SZ, 1 << 20);  // fewer waits for the writer
#endif
}

std::unique_ptr<ByteReader> Source::read_from_start() {
  rewind();
  return make_as<ByteReader, Reader>(*this);
}

void Source::check_not_shrunk() const {
  struct stat status {};
  if (fstat(file_.descriptor(), &status) != 0 || static_cast<uint64_t>(status.st_size) >= start_ + *size_)
    return;
  fail("{} shrank while it was read, from {} bytes to {}. If it is a log that is rotated, read a copy", name_,
       with_commas(static_cast<int64_t>(start_ + *size_)), with_commas(status.st_size));
}

size_t Source::read_next(char* out, size_t size) {
  size_t count = 0;
  if (size_) {
    // Every pass must see the same bytes, even of a log that is still growing.
    count = file_.read_at(start_ + position_, out, std::min<uint64_t>(size, *size_ - position_));
    check_not_shrunk();
  } else if (position_ < spool_.size()) {
    count = spool_.read_at(position_, out, size);
  } else if (!has_ended_) {
    count = file_.read_some(out, size);
    has_ended_ = count == 0;
    if (!is_live_ || position_ < kKeptWhenLive) spool_.append({out, count});
  }
  position_ += count;
  return count;
}

}  // namespace windowcli
