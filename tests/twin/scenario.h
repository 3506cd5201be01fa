#pragma once

#include <optional>
#include <string>
#include <vector>

namespace windowcli::testing {

struct Event {
  int64_t time = 0;
  std::string key;
  std::optional<int64_t> value;
  int64_t stamp = 0;
  int64_t id = 0;
  int diff = 1;
  int64_t line = 0;

  // The rows that --where keeps, and that meet --when.
  bool is_kept() const { return value != 7; }
  bool is_trigger() const { return !value; }
};
using Events = std::vector<Event>;

// A small random table, and settings that its engine takes.
struct Scenario {
  enum class Shape { Grid, Session, Count, Lookback };
  using Setting = std::optional<int64_t>;

  std::string engine;
  Shape shape = Shape::Grid;
  int64_t size = 1;
  int64_t hop = 1;
  Setting origin, delay, cutoff, shift, lag, watermark_gap;
  bool no_keep_results = false;
  bool exactly_once = false;
  std::optional<std::string> emit;
  std::optional<bool> flush;
  bool is_keyed = false;
  bool is_filtered = false;
  bool has_corrections = false;
  Events events;  // in order of arrival

  bool is_pathway() const { return engine.starts_with("pathway"); }
  bool keeps(const Event& event) const { return !is_filtered || event.is_kept(); }
  std::string key_of(const Event& event) const { return is_keyed ? event.key : ""; }
  std::vector<Events> batches() const;

  std::string flags() const;
  // In order of line.
  std::string csv() const;
  std::string text() const { return flags() + '\n' + csv(); }
};

const std::vector<std::string>& engine_names();
Scenario draw_scenario(const std::string& engine);
Scenario draw_scenario();

}  // namespace windowcli::testing
