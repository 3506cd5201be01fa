#pragma once

#include "cli/command.h"

namespace windowcli {

// One side of a comparison: the base settings, changed.
struct SideSettings {
  Options options;
  Names left_behind;  // the flags of the base that it does not take over
};

// The ways to apply `changes` to `base`, best first. Another engine inherits the settings that it has; if it
// refuses those together, the next way gives it a lag of 0, and the last leaves the base's timing behind.
std::vector<SideSettings> ways_to_change(const Options& base, const Options& changes);

// Reads the value of --with.
Options parse_changes(const std::string& text);

// The settings that bear on the result, as they would be typed.
std::string settings_text(const Options& options);

}  // namespace windowcli
