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

// The settings of the groups up to `last`, as they would be typed.
std::string settings_text(const Options& options, Group last = Group::Time);
// As a shell would take it, on one line.
std::string shell_word(const std::string& value);

}  // namespace windowcli
