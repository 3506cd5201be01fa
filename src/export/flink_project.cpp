#include "base/phrases.h"
#include "base/ranges.h"
#include "export/join_project.h"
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

std::string window_of(const ExportedJob& exported, const Names& keys, std::string_view table) {
  const Request& request = exported.request();
  if (request.is(WindowRule::Shape::Session)) {
    return fmt::format("SESSION(TABLE {}{}, DESCRIPTOR(rowtime), {})", table,
                       keys.empty() ? "" : " PARTITION BY (" + join(keys, ", ") + ")",
                       flink_interval(request.size));
  }
  const bool grows = request.has(Setting::Cumulate);
  const bool tumbles = request.hop == request.size && !grows;
  return fmt::format("{}(TABLE {}, DESCRIPTOR(rowtime), {}{}{})",
                     tumbles ? "TUMBLE"
                     : grows ? "CUMULATE"
                             : "HOP",
                     table, tumbles ? "" : flink_interval(request.hop) + ", ", flink_interval(request.size),
                     exported.offset() == 0 ? "" : ", " + flink_interval(exported.offset()));
}

std::string query_of(const ExportedJob& exported) {
  Names keys;
  Names kept = {"*"};
  for (const ExportedJob::Key& key : exported.keys) {
    keys.push_back(flink_name(key.name));
    if (key.is_computed()) kept.push_back(flink_sql_of(key.value) + " AS " + keys.back());
  }
  Names groups = {"window_start", "window_end", "window_time"};
  groups.insert(groups.end(), keys.begin(), keys.end());
  Names selected = groups;
  for (const ExportedJob::Measure& measure : exported.measures) {
    selected.push_back(fmt::format(fmt::runtime(measure.recipe->flink),
                                   measure.argument ? flink_sql_of(*measure.argument) : "*",
                                   measure.fraction) +
                       " AS " + flink_name(measure.name));
  }
  std::string with;
  if (exported.filter || kept.size() > 1) {
    with = fmt::format("WITH kept AS (\n  SELECT {}\n  FROM events\n{})\n", join(kept, ", "),
                       exported.filter ? "  WHERE " + flink_sql_of(*exported.filter) + '\n' : "");
  }
  const std::string aggregation =
      fmt::format("SELECT\n{}\nFROM {}\nGROUP BY {}", as_list(selected, "  "),
                  window_of(exported, keys, with.empty() ? "events" : "kept"), join(groups, ", "));
  if (!exported.projects_results()) return with + aggregation;

  Names results = groups;
  for (const ExportedJob::Key& result : exported.results)
    results.push_back((result.is_computed() ? flink_sql_of(result.value) + " AS " : "") +
                      flink_name(result.name));
  return fmt::format("{}SELECT\n{}\nFROM (\n  {}\n){}", with, as_list(results, "  "),
                     replace_all(aggregation, "\n", "\n  "),
                     exported.having ? "\nWHERE " + flink_sql_of(*exported.having) : "");
}

std::string epoch_millis_of(const std::string& timestamp) {
  return fmt::format("EXTRACT(EPOCH FROM {0}) * 1000 + EXTRACT(MILLISECOND FROM {0})", timestamp);
}

std::string session_zone_of(const Request& request) {
  const std::string name = request.window_zone ? request.window_zone->name() : "UTC";
  return is_letter(name[0]) ? name : "GMT" + name;
}

// A table of text, and how the job's columns and times are made from it.
struct TextTable {
  using CellSql = std::function<std::string(const JobInput&)>;

  const ExportedJob& exported;
  CellSql cell;

  std::string time_of(const Term& time) const {
    const std::string sql = flink_sql_of(time, [this](const Term& column) {
      const auto& inputs = exported.inputs;
      return flink_parse(
          cell(*find_if(inputs, [&](const JobInput& input) { return input.name == column.text; })),
          column.type);
    });
    // Only windows over an instant follow the session's zone.
    if (exported.request().window_zone)
      return fmt::format("TO_TIMESTAMP_LTZ({}, 3)", time.type.is_time() ? epoch_millis_of(sql) : sql);
    return fmt::format("CAST({} AS TIMESTAMP(3))",
                       time.type.is_time() ? sql : fmt::format("TO_TIMESTAMP_LTZ({}, 3)", sql));
  }

  std::string watermark() const {
    const Tick lag = exported.request().or_zero(Setting::Lag);
    if (exported.watermark) return time_of(*exported.watermark);
    return lag == 0 ? "rowtime"
                    : fmt::format("rowtime {} {}", lag < 0 ? '+' : '-', flink_interval(std::abs(lag)));
  }

  std::string typed_columns() const {
    Names columns = {"rowtime"};
    for (const JobInput& input : exported.inputs)
      columns.push_back(flink_parse(cell(input), input.type) + " AS " + flink_name(input.name));
    return as_list(columns, "  ");
  }
};

// Flink makes a row of every line, and wants a time for each. One that holds no data gets a harmless time,
// and is then left out.
Placeholders source_of(const TextTable& source, const std::string& holds_no_data) {
  const auto unless_skipped = [&](const std::string& time) {
    return fmt::format("CASE\n    WHEN {} THEN {}\n    ELSE {}\n  END", holds_no_data,
                       source.exported.request().window_zone ? "TO_TIMESTAMP_LTZ(0, 3)"
                                                             : "TIMESTAMP '1970-01-01 00:00:00.000'",
                       time);
  };
  return {{"source_time", unless_skipped(source.time_of(source.exported.time))},
          {"source_watermark",
           source.exported.watermark ? unless_skipped(source.watermark()) : source.watermark()},
          {"source_columns", source.typed_columns()},
          {"source_filter", fmt::format("({}) IS NOT TRUE", holds_no_data)}};
}

Placeholders json_source(const ExportedJob& exported) {
  const TextTable source{exported, [](const JobInput& input) {
                           return fmt::format("JSON_FIELD(line, {})", flink_string(input.column));
                         }};
  Placeholders values = source_of(source, "NOT REGEXP(COALESCE(line, ''), '\\S')");
  values.insert({{"source_cells", "  line STRING,\n"}, {"source_format", "  'format' = 'raw'"}});
  return values;
}

// Flink's CSV goes by position and knows no header.
Placeholders csv_source(const ExportedJob& exported) {
  const Names header = csv_columns(exported.plan);
  Names cells;
  for (size_t i = 1; i <= header.size(); ++i) cells.push_back(fmt::format("cell_{}", i));
  const TextTable source{exported, [&](const JobInput& input) {
                           return fmt::format(
                               "cell_{}",
                               std::find(header.begin(), header.end(), input.column) - header.begin() + 1);
                         }};
  // A header in another order is taken for a row, and stops the job, since it has no time.
  Names is_header;
  for (const JobInput& input : exported.inputs)
    is_header.push_back(source.cell(input) + " = " + flink_string(input.column));
  Placeholders values = source_of(source, join(is_header, " AND "));
  values.insert({{"source_cells", as_lines(cells, "  ", " STRING,")},
                 {"source_format",
                  fmt::format("  'format' = 'csv',\n  'csv.field-delimiter' = {},\n  'csv.null-literal' = ''",
                              flink_string(csv_delimiter(exported.plan)))}});
  return values;
}

std::string as_iso(const std::string& name, const TimeScale& scale) {
  return fmt::format("REGEXP_REPLACE(REPLACE(CAST({0} AS STRING), ' ', 'T'), '\\.?0+$', ''){1} AS {0}", name,
                     scale.shows_offset || scale.zone ? " || 'Z'" : "");
}

Names presented_bounds(const TimeScale& scale) {
  Names columns;
  for (const std::string name : {"window_start", "window_end"})
    columns.push_back(scale.is_date_time ? as_iso(name, scale) : epoch_millis_of(name) + " AS " + name);
  return columns;
}

std::string results_of(const ExportedJob& exported) {
  const Timing& timing = exported.plan.timing();
  Names columns = presented_bounds(timing.bounds);
  for (const ExportedJob::Key& key : exported.keys) columns.push_back(flink_name(key.name));
  for (const ExportedJob::Key& result : exported.results) {
    const std::string name = flink_name(result.name);
    columns.push_back(result.value.type.kind == Kind::Timestamp ? as_iso(name, timing.times) : name);
  }
  return as_list(columns, "  ");
}

// `side` comes before the names of its table and its view.
Placeholders full_data_of(const ExportedJob& exported, const std::string& side) {
  Placeholders values = reads_json(exported.plan) ? json_source(exported) : csv_source(exported);
  values.insert(
      {{"side", side},
       {"source_end",
        exported.plan.rules().retention.flushes() ? "" : ",\n  'source.monitor-interval' = '10s'"}});
  return values;
}

std::string sample_table_of(const ExportedJob& exported, const std::string& side) {
  const TextTable sample{exported, [](const JobInput& input) { return flink_name(input.name); }};
  Names cells;
  for (const JobInput& input : exported.inputs) cells.push_back(sample.cell(input));
  return filled_template("parts/flink_sample.sql", {{"side", side},
                                                    {"sample_cells", as_lines(cells, "  ", " STRING,")},
                                                    {"sample_time", sample.time_of(exported.time)},
                                                    {"sample_watermark", sample.watermark()},
                                                    {"sample_columns", sample.typed_columns()}});
}

std::string flink_side(const ExportedJoin& exported, Side side) {
  const ExportedJob& job = exported.sides[side];
  std::string events = fmt::format("{}_events", name_of(side));
  if (!exported.has_windows() && !job.filter) return events;
  return fmt::format("(\n  SELECT * FROM {}\n{})",
                     exported.has_windows() ? window_of(job, {}, events) : events,
                     job.filter ? "  WHERE " + flink_sql_of(*job.filter) + '\n' : "");
}

std::string flink_join_query(const ExportedJoin& exported, const Names& shown) {
  const auto& [left, right] = exported.sides;
  Names conditions;
  Names columns;
  for (size_t i = 0; i < left.keys.size(); ++i)
    conditions.push_back(flink_sql_of(left.keys[i].value) + " = " + flink_sql_of(right.keys[i].value));
  if (exported.has_windows()) {
    for (const char* bound : {"window_start", "window_end"}) {
      conditions.push_back(fmt::format("l.{0} = r.{0}", bound));
      columns.push_back(fmt::format("COALESCE(l.{0}, r.{0}) AS {0}", bound));
    }
  } else {
    const auto shifted = [](Moment bound) {
      return fmt::format("l.rowtime {} {}", bound < 0 ? '-' : '+',
                         flink_interval(std::abs(static_cast<Tick>(bound))));
    };
    conditions.push_back(fmt::format("r.rowtime BETWEEN {} AND {}", shifted(exported.shape().low),
                                     shifted(exported.shape().high)));
  }
  columns.insert(columns.end(), shown.begin(), shown.end());
  constexpr std::array kJoins = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
  return fmt::format("SELECT\n{}\nFROM {} AS l\n{} {} AS r\n  ON {}", as_list(columns, "  "),
                     flink_side(exported, kLeft), kJoins.at(static_cast<size_t>(exported.shape().type)),
                     flink_side(exported, kRight), join(conditions, "\n  AND "));
}

}  // namespace

FolderContent flink_join_files(const ExportedJoin& exported, Placeholders values) {
  Names shown = exported.shown;
  std::transform(shown.begin(), shown.end(), shown.begin(), flink_name);
  Names results =
      exported.has_windows() ? presented_bounds(exported.sides[kLeft].plan.timing().bounds) : Names();
  results.insert(results.end(), shown.begin(), shown.end());
  values.insert({{"query", flink_join_query(exported, shown)},
                 {"results", as_list(results, "  ")},
                 {"sample_tables", sample_table_of(exported.sides[kLeft], "left_") + '\n' +
                                       sample_table_of(exported.sides[kRight], "right_")}});
  FolderContent files = filled_templates("flink_join/", values);
  for (const char* path : {"flink/Functions.java.in", "flink/requirements.txt.in", "script/real_flink.py",
                           "script/ScriptJob.java"})
    borrow_template(path, values, files);
  for (const Side side : kSides) {
    const std::string name(name_of(side));
    files[name + ".sql"] =
        [text = filled_template("flink/source.sql.in", full_data_of(exported.sides[side], name + '_'))](
            const ByteSink& out) { out(text); };
  }
  return files;
}

Placeholders flink_placeholders(const ExportedJob& exported) {
  const TextTable sample{exported, [](const JobInput& input) { return "cells." + flink_name(input.name); }};
  Names cells;
  for (const JobInput& input : exported.inputs) cells.push_back(flink_name(input.name) + " STRING");
  Names names = exported.result_names();
  std::transform(names.begin(), names.end(), names.begin(), flink_name);

  Placeholders values = full_data_of(exported, "");
  values.insert(
      {{"query", query_of(exported)},
       {"results", results_of(exported)},
       {"zone", python_string(session_zone_of(exported.request()))},
       // A zone's wall clock shows some times twice.
       {"watermark_as_key", exported.request().window_zone ? "EPOCH_MILLIS(CURRENT_WATERMARK({}))"
                                                           : "CAST(CURRENT_WATERMARK({}) AS STRING)"},
       {"result_names", join(names, ", ")},
       {"sample_cells", join(cells, ", ")},
       {"sample_time", sample.time_of(exported.time)},
       {"sample_watermark",
        exported.watermark ? sample.watermark() : "CASE WHEN NOT is_row THEN " + sample.watermark() + " END"},
       {"sample_columns", sample.typed_columns()}});
  return values;
}

}  // namespace windowcli
