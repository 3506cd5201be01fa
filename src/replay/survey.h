#pragma once

#include "replay/guesses.h"

namespace windowcli {

// Looks at rows to make guesses about them.
class Survey {
 public:
  Survey(const Plan& plan, const Needs& needs, Source& source, std::function<void()> on_progress);

  // Starts a pass over the input.
  TableReader open(Guesses& guesses) const;
  // For a missing column of times, the error also lists those that look like times.
  Query query(TableReader& table) const;

  // Adds what the first rows of a chunk show.
  void sample(const Chunk& chunk, size_t most_rows, const TableReader& table, const Query& query,
              Guesses& guesses) const;
  // Adds the JSON fields that a chunk shows.
  void discover_fields(const Chunk& chunk, Guesses& guesses) const;
  // Replaces the guesses with what the whole input shows.
  void complete(Guesses& guesses) const;

  // Runs `work` for each chunk on any thread, and what it returns in order on this one.
  void for_each_chunk(TableReader& table,
                      const std::function<std::function<void()>(const Chunk&)>& work) const;

 private:
  Guesses observe_computed_times(const Cells& cells, const Query& query, const Guesses& guesses,
                                 const Spelling& spelling) const;

  const Plan& plan_;
  Needs needs_;
  Source& source_;
  std::function<void()> on_progress_;
};

}  // namespace windowcli
