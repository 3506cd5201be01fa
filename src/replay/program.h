#pragma once

#include "expr/expression.h"
#include "input/column_reader.h"
#include "replay/guesses.h"

namespace windowcli {

// Compiles expressions against the guessed types of the columns, and reads those columns for them.
class Program {
 public:
  Program(const Query& query, const Guesses& guesses, Spelling spelling)
      : query_(query), guesses_(guesses), spelling_(std::move(spelling)) {}

  // `if_bare` is what is asked of a column that is the whole expression.
  Expression compile(const Node& node, Dialect dialect, Demand if_bare);
  ColumnReader reader_for(size_t position, Demand demand) const;
  // The reader of what an --event-time expression of this type gives.
  ColumnReader reader_for_computed_times(const Type& type) const;
  Spelling spelling_of_computed_times(const Type& type) const;

  // The columns of a Frame.
  std::vector<ColumnPtr> read(const Cells& cells, Faults& faults) const;

  const Spelling& spelling() const { return spelling_; }
  bool types_are_guessed() const { return !guesses_.are_complete; }

  struct Input {
    size_t position;
    Demand demand;
    ColumnReader reader;
  };
  const std::vector<Input>& inputs() const { return inputs_; }

 private:
  const Query& query_;
  const Guesses& guesses_;
  Spelling spelling_;
  std::vector<Input> inputs_;
};

// Computed values as cells. With `shows_offset`, a timestamp says that it is in UTC.
TextColumn as_text(const Column& values, bool shows_offset, Arena& arena);

}  // namespace windowcli
