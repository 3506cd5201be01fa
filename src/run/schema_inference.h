#pragma once

#include <absl/functional/function_ref.h>

#include "input/input.h"
#include "job/inferred_schema.h"

namespace windowcli {

// Looks at rows to make guesses about them.
class SchemaInference {
 public:
  SchemaInference(const Job& job, const Needs& needs, Input& input, std::function<void()> on_progress);

  // Starts a pass over the input.
  InputReader open(InferredSchema& schema) const;
  // For a missing column of times, the error also lists those that look like times.
  Binding binding(InputReader& table) const;

  // Adds what the first rows of a chunk show.
  void sample(const Chunk& chunk, size_t most_rows, const InputReader& table, const Binding& binding,
              InferredSchema& schema) const;
  // Adds the JSON fields that a chunk shows.
  void discover_fields(const Chunk& chunk, InferredSchema& schema) const;
  // Replaces the guesses with what the whole input shows.
  void complete(InferredSchema& schema) const;

  // Runs `work` for each chunk on any thread, and what it returns in order on this one.
  void for_each_chunk(InputReader& table, absl::FunctionRef<std::function<void()>(const Chunk&)> work) const;

 private:
  InferredSchema observe_computed_times(const Cells& cells, const Binding& binding,
                                        const InferredSchema& schema, const Spelling& spelling) const;

  const Job& job_;
  Needs needs_;
  Input& input_;
  std::function<void()> on_progress_;
};

}  // namespace windowcli
