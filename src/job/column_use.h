#pragma once

#include "expr/syntax.h"
#include "input/spelling.h"

namespace windowcli {

// What a job's expressions do with a column. It settles whether 007, or a JSON string of digits, is a number.
struct ColumnUse {
  bool as_number = false;     // in arithmetic, or compared with a number
  bool as_text = false;       // in a function of text, or matched with a string
  bool is_ordered = false;    // other than against a number
  bool is_passed_on = false;  // in any other way that could show its spelling

  // The column is an argument of this call or cast.
  void add(const Node& parent);
  Spelling::Usage usage() const;
};

}  // namespace windowcli
