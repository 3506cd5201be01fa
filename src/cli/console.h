#pragma once

#include "base/file.h"

namespace windowcli {

// What a command sees of the world, beside its files.
struct Console {
  ByteSink out;
  ByteSink err;
  bool in_is_terminal = false;
  bool out_is_terminal = false;
  bool err_is_terminal = false;
};

Console standard_console();

}  // namespace windowcli
