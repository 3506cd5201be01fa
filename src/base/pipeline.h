#pragma once

#include <absl/functional/function_ref.h>

#include <functional>

namespace windowcli {

// The part of a job that must run in order, on the calling thread.
using OrderedStep = std::function<void()>;
// The part that may run on any thread.
using ParallelJob = std::function<OrderedStep()>;

// Takes jobs from `next_job`, one at a time, until it returns an empty one, and runs them on `threads`
// threads, the caller's included. Steps and exceptions arrive in the order of their jobs, so the number
// of threads cannot be observed.
void run_pipeline(unsigned threads, absl::FunctionRef<ParallelJob()> next_job);

// Calls `work` with each number below `count`, on `threads` threads.
void run_in_parallel(unsigned threads, size_t count, absl::FunctionRef<void(size_t)> work);

}  // namespace windowcli
