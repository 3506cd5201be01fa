#include "base/pipeline.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace windowcli {
namespace {

// A condition variable that polls before it sleeps. Most waits are for another thread to read one chunk,
// which takes less time than waking a core.
class PollingCondition {
 public:
  // Only with the lock held, or a waiter could miss it between its last look and its sleep.
  void notify_all() {
    ++notices_;
    sleepers_.notify_all();
  }

  void wait(std::unique_lock<std::mutex>& lock) {
    constexpr std::chrono::microseconds kPatience{200};
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    const auto is_notified = [this, seen = notices_.load()] { return notices_ != seen; };
    lock.unlock();
    while (!is_notified() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    lock.lock();
    sleepers_.wait(lock, is_notified);
  }

 private:
  std::atomic<uint64_t> notices_ = 0;
  std::condition_variable sleepers_;
};

class Pipeline {
 public:
  Pipeline(unsigned threads, absl::FunctionRef<ParallelJob()> next_job)
      : threads_(threads), next_job_(next_job), outcomes_(threads == 1 ? 1 : 4 * threads) {}
  Pipeline(const Pipeline&) = delete;

  ~Pipeline() {
    {
      const std::lock_guard lock(mutex_);
      exhausted_ = true;
      changed_.notify_all();
    }
    for (std::thread& helper : helpers_) helper.join();
  }

  void run(bool starts_helpers_at_once) {
    std::unique_lock lock(mutex_);
    if (starts_helpers_at_once) start_helpers();
    while (!exhausted_ || finished_ < started_) {
      std::optional<Outcome>& oldest = outcomes_[finished_ % outcomes_.size()];
      if (oldest) {
        finish(*std::exchange(oldest, std::nullopt), lock);
      } else if (can_start()) {
        work(lock);
      } else {
        changed_.wait(lock);
      }
    }
  }

 private:
  struct Outcome {
    OrderedStep step;
    std::exception_ptr error;
  };

  bool can_start() const { return !exhausted_ && !taking_ && started_ - finished_ < outcomes_.size(); }

  void work(std::unique_lock<std::mutex>& lock) {
    const size_t number = started_++;
    Outcome outcome;
    ParallelJob job;
    taking_ = true;
    unlocked(lock, outcome, [&] { job = next_job_(); });
    taking_ = false;
    exhausted_ |= !job;
    changed_.notify_all();
    if (job) unlocked(lock, outcome, [&] { outcome.step = std::exchange(job, nullptr)(); });
    outcomes_[number % outcomes_.size()] = std::move(outcome);
    changed_.notify_all();
  }

  template <class Action>
  static void unlocked(std::unique_lock<std::mutex>& lock, Outcome& outcome, const Action& action) {
    lock.unlock();
    try {
      action();
    } catch (...) {
      outcome.error = std::current_exception();
    }
    lock.lock();
  }

  void finish(Outcome outcome, std::unique_lock<std::mutex>& lock) {
    // Helpers start with the second job, so a small input never pays for a thread.
    if (++finished_ == 2 && !exhausted_) start_helpers();
    changed_.notify_all();
    lock.unlock();
    if (outcome.error) std::rethrow_exception(outcome.error);
    if (outcome.step) std::exchange(outcome.step, nullptr)();
    lock.lock();
  }

  void start_helpers() {
    try {
      while (helpers_.size() + 1 < threads_) helpers_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {
      return;  // the machine allows no more threads, and those that exist can do all the work
    }
  }

  void help() {
    std::unique_lock lock(mutex_);
    while (!exhausted_) {
      if (can_start()) {
        work(lock);
      } else {
        changed_.wait(lock);
      }
    }
  }

  const unsigned threads_;
  absl::FunctionRef<ParallelJob()> next_job_;
  std::mutex mutex_;
  PollingCondition changed_;
  std::vector<std::optional<Outcome>> outcomes_;  // a ring, by job number
  size_t started_ = 0;
  size_t finished_ = 0;
  bool taking_ = false;
  bool exhausted_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace

void run_pipeline(unsigned threads, absl::FunctionRef<ParallelJob()> next_job) {
  Pipeline(threads, next_job).run(false);
}

void run_in_parallel(unsigned threads, size_t count, absl::FunctionRef<void(size_t)> work) {
  size_t next = 0;
  const auto next_job = [&]() -> ParallelJob {
    if (next == count) return nullptr;
    return [&work, number = next++] {
      work(number);
      return OrderedStep();
    };
  };
  Pipeline(threads, next_job).run(count > 1);
}

}  // namespace windowcli
