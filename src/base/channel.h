#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace windowcli {

// A queue from one thread to another, which holds only so much.
template <class T>
class Channel {
 public:
  explicit Channel(size_t capacity) : capacity_(capacity) {}

  // Waits for room. Returns false if the channel is closed.
  bool send(T item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_closed_ || items_.size() < capacity_; });
    if (is_closed_) return false;
    items_.push_back(std::move(item));
    lock.unlock();
    changed_.notify_one();
    return true;
  }

  // Waits for an item. Returns nothing if the channel is closed.
  std::optional<T> receive() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_closed_ || !items_.empty(); });
    if (is_closed_) return std::nullopt;
    std::optional<T> item = std::move(items_.front());
    items_.pop_front();
    lock.unlock();
    changed_.notify_one();
    return item;
  }

  // From either end. What has not been received is lost.
  void close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

 private:
  size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<T> items_;
  bool is_closed_ = false;
};

}  // namespace windowcli
