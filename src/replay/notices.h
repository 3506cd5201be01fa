#pragma once

#include "replay/sequencer.h"

// The lines on standard error that keep a run from losing or misreading anything in silence.
namespace windowcli {

// How the input and the settings were taken, where that may surprise.
Names input_notices(const Job& job, int64_t lines_skipped, const Arrivals& arrivals);
// The rows and results that are not in the output.
Names loss_notices(const Job& job, const Tally& tally);
// What the engine has to say about this run.
Names engine_notices(const Job& job, const Tally& tally);

// "[360, 370)", or with "]" for bounds that include their end.
std::string window_text(const Window& window, const Job& job);
// "event time", or whichever the windows are over.
std::string_view time_name(const Job& job);
// "batch 10", with the date and time if it counts from 1970.
std::string batch_text(Moment stamp, const Job& job);
// "partition 2 holds `clock` back, and has stood still since line 3 in batch 10"
std::string holder_text(const Clock::Source& holder, const Job& job, std::string_view clock);
// What was still held when the input ended, and what would have sent it.
std::optional<std::string> held_results_text(const Job& job, const Tally& tally);

}  // namespace windowcli
