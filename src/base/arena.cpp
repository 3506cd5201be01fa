#include "base/arena.h"

#include "base/short_copy.h"

namespace windowcli {

std::string_view Arena::copy(std::string_view text) {
  char* begin = allocate(text.size());
  copy_text(text, begin);
  return {begin, text.size()};
}

void Arena::clear() {
  if (pages_.empty()) return;
  pages_.erase(pages_.begin(), pages_.end() - 1);
  next_ = pages_[0].data();
  room_ = pages_[0].size() - kReadPadding;
  size_ = room_;
}

void Arena::adopt(Arena other) {
  claim(other.size_);
  for (std::vector<char>& page : other.pages_) pages_.push_back(std::move(page));
}

void Arena::claim(size_t bytes) {
  if (size_ + bytes > limit_) throw ArenaIsFull();
  size_ += bytes;
}

void Arena::grow(size_t wanted) {
  page_size_ = std::min<size_t>(page_size_ * 2, 1 << 18);
  claim(std::max(wanted, page_size_));
  room_ = std::max(wanted, page_size_);
  next_ = pages_.emplace_back(room_ + kReadPadding).data();
}

}  // namespace windowcli
