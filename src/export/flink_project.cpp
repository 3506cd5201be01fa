#include "base/phrases.h"
#include "export/project.h"
#include "export/writers.h"

namespace windowcli {
namespace {

std::string flink_interval(Tick milliseconds) {
  constexpr Tick kDay = 86'400'000;
  for (const auto& [unit, size] : {std::pair<const char*, Tick>("SECOND", 1000),
                                   {"MINUTE", 60'000},
                                   {"HOUR", 3'600'000},
                                   {"DAY", kDay}}) {
    // Flink takes two digits unless it is told of more.
    const bool is_short = milliseconds < 60 * size;
    if (is_short && size == 1000) return fmt::format("INTERVAL '{}' SECOND", decimal_text(milliseconds, 3));
    if (is_short && milliseconds % size == 0)
      return fmt::format("INTERVAL '{}' {}", milliseconds / size, unit);
  }
  if (milliseconds / kDay > 999'999)
    fail("flink-sql has no interval as long as {} ms", with_commas(milliseconds));
  return fmt::format("INTERVAL '{} {:02}:{:02}:{:02}.{:03}' DAY({}) TO SECOND", milliseconds / kDay,
                     milliseconds / 3'600'000 % 24, milliseconds / 60'000 % 60, milliseconds / 1000 % 60,
                     milliseconds % 1000, std::max<size_t>(std::to_string(milliseconds / kDay).size(), 2));
}

std::string as_list(const Names& items, std::string_view indent) {
  return std::string(indent) + join(items, ",\n" + std::string(indent));
}

std::string window_of(const Blueprint& blueprint, const Names& keys, std::string_view table) {
  const Request& request = blueprint.request();
  if (request.is(WindowRule::Shape::Session)) {
    return fmt::format("SESSION(TABLE {}{}, DESCRIPTOR(rowtime), {})", table,
                       keys.empty() ? "" : " PARTITION BY (" + join(keys, ", ") + ")",
                       flink_interval(request.size));
  }
  const bool tumbles = request.hop == request.size;
  return fmt::format("{}(TABLE {}, DESCRIPTOR(rowtime), {}{}{})", tumbles ? "TUMBLE" : "HOP", table,
                     tumbles ? "" : flink_interval(request.hop) + ", ", flink_interval(request.size),
                     blueprint.offset() == 0 ? "" : ", " + flink_interval(blueprint.offset()));
}

std::string query_of(const Blueprint& blueprint) {
  Names keys;
  Names kept = {"*"};
  for (const Blueprint::Key& key : blueprint.keys) {
    keys.push_back(flink_name(key.name));
    if (key.is_computed()) kept.push_back(flink_sql_of(key.value) + " AS " + keys.back());
  }
  Names groups = {"window_start", "window_end", "window_time"};
  groups.insert(groups.end(), keys.begin(), keys.end());
  Names selected = groups;
  for (const Blueprint::Measure& measure : blueprint.measures) {
    selected.push_back(fmt::format(fmt::runtime(measure.recipe->flink),
                                   measure.argument ? flink_sql_of(*measure.argument) : "*",
                                   measure.fraction) +
                       " AS " + flink_name(measure.name));
  }
  std::string with;
  if (blueprint.filter || kept.size() > 1) {
    with = fmt::format("WITH kept AS (\n  SELECT {}\n  FROM events\n{})\n", join(kept, ", "),
                       blueprint.filter ? "  WHERE " + flink_sql_of(*blueprint.filter) + '\n' : "");
  }
  return fmt::format("{}SELECT\n{}\nFROM {}\nGROUP BY {}", with, as_list(selected, "  "),
                     window_of(blueprint, keys, with.empty() ? "events" : "kept"), join(groups, ", "));
}

// A table of text, and how the job's columns and times are made from it.
struct TextTable {
  using CellSql = std::function<std::string(const JobInput&)>;

  const Blueprint& blueprint;
  CellSql cell;

  std::string time_of(const Term& time) const {
    const std::string sql = flink_sql_of(time, [this](const Term& column) {
      const auto& inputs = blueprint.inputs;
      return flink_parse(
          cell(*std::find_if(inputs.begin(), inputs.end(),
                             [&](const JobInput& input) { return input.name == column.text; })),
          column.type);
    });
    return fmt::format("CAST({} AS TIMESTAMP(3))",
                       time.type.is_time() ? sql : fmt::format("TO_TIMESTAMP_LTZ({}, 3)", sql));
  }

  std::string watermark() const {
    const Tick lag = blueprint.request().lag.value_or(0);
    if (blueprint.watermark) return time_of(*blueprint.watermark);
    return lag == 0 ? "rowtime"
                    : fmt::format("rowtime {} {}", lag < 0 ? '+' : '-', flink_interval(std::abs(lag)));
  }

  std::string typed_columns() const {
    Names columns = {"rowtime"};
    for (const JobInput& input : blueprint.inputs)
      columns.push_back(flink_parse(cell(input), input.type) + " AS " + flink_name(input.name));
    return as_list(columns, "  ");
  }
};

Placeholders json_source(const Blueprint& blueprint) {
  const TextTable source{
      blueprint, [](const JobInput& input) {
        const auto steps = split(input.column, '.');
        const std::string flat = flink_json_value("line", {input.column});
        return steps.size() == 1 ? flat
                                 : fmt::format("COALESCE({}, {})",
                                               flink_json_value("line", {steps.begin(), steps.end()}), flat);
      }};
  return {{"source_cells", "  line STRING,\n"},       {"source_time", source.time_of(blueprint.time)},
          {"source_watermark", source.watermark()},   {"source_format", "  'format' = 'raw'"},
          {"source_columns", source.typed_columns()}, {"source_filter", ""}};
}

// Flink's CSV goes by position and knows no header, so the header is a row that must do no harm.
Placeholders csv_source(const Blueprint& blueprint) {
  const Names header = csv_columns(blueprint.job);
  const auto position = [&](const JobInput& input) {
    return fmt::format("cell_{}", std::find(header.begin(), header.end(), input.column) - header.begin() + 1);
  };
  const TextTable source{blueprint, [&](const JobInput& input) {
                           return input.type.kind == Kind::Text
                                      ? position(input)
                                      : fmt::format("NULLIF({}, {})", position(input),
                                                    flink_string(input.column));
                         }};
  Names cells;
  for (size_t i = 1; i <= header.size(); ++i) cells.push_back(fmt::format("cell_{} STRING", i));
  const std::string first = position(blueprint.inputs[0]);
  const std::string first_name = flink_string(blueprint.inputs[0].column);
  return {{"source_cells", as_lines(cells, "  ", ",")},
          {"source_time",
           fmt::format("CASE\n    WHEN {} = {} THEN TIMESTAMP '1970-01-01 00:00:00.000'\n    ELSE {}\n  END",
                       first, first_name, source.time_of(blueprint.time))},
          {"source_watermark", source.watermark()},
          {"source_format",
           fmt::format("  'format' = 'csv',\n  'csv.field-delimiter' = {},\n  'csv.null-literal' = ''",
                       flink_string(csv_delimiter(blueprint.job)))},
          {"source_columns", source.typed_columns()},
          {"source_filter", fmt::format("\nWHERE {} IS DISTINCT FROM {}", first, first_name)}};
}

std::string results_of(const Blueprint& blueprint) {
  const TimeScale& scale = blueprint.request().scale;
  const auto iso = [&](const std::string& name) {
    return fmt::format("REGEXP_REPLACE(REPLACE(CAST({0} AS STRING), ' ', 'T'), '\\.?0+$', ''){1} AS {0}",
                       name, scale.shows_offset || scale.zone ? " || 'Z'" : "");
  };
  Names columns;
  for (const std::string name : {"window_start", "window_end"})
    columns.push_back(
        scale.is_date_time
            ? iso(name)
            : fmt::format("EXTRACT(EPOCH FROM {0}) * 1000 + EXTRACT(MILLISECOND FROM {0}) AS {0}", name));
  for (const Blueprint::Key& key : blueprint.keys) columns.push_back(flink_name(key.name));
  for (const Blueprint::Measure& measure : blueprint.measures) {
    const bool is_timestamp = measure.is_time && measure.argument->type.kind == Kind::Timestamp;
    columns.push_back(is_timestamp ? iso(flink_name(measure.name)) : flink_name(measure.name));
  }
  return as_list(columns, "  ");
}

}  // namespace

Placeholders flink_placeholders(const Blueprint& blueprint) {
  const TextTable sample{blueprint, [](const JobInput& input) { return "cells." + flink_name(input.name); }};
  Names cells;
  for (const JobInput& input : blueprint.inputs) cells.push_back(flink_name(input.name) + " STRING");
  Names names = blueprint.result_names();
  std::transform(names.begin(), names.end(), names.begin(), flink_name);

  Placeholders values = reads_json(blueprint.job) ? json_source(blueprint) : csv_source(blueprint);
  values.insert(
      {{"query", query_of(blueprint)},
       {"results", results_of(blueprint)},
       {"result_names", join(names, ", ")},
       {"source_end",
        blueprint.job.rules().retention.flushes ? "" : ",\n  'source.monitor-interval' = '10s'"},
       {"sample_cells", join(cells, ", ")},
       {"sample_time", sample.time_of(blueprint.time)},
       {"sample_watermark", blueprint.watermark ? sample.watermark()
                                                : "CASE WHEN NOT is_row THEN " + sample.watermark() + " END"},
       {"sample_columns", sample.typed_columns()}});
  return values;
}

}  // namespace windowcli
