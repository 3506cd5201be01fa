#include "base/ranges.h"
#include "export/join_project.h"
#include "export/writers.h"
#include "time/date_time.h"
#include "time/duration.h"

namespace windowcli {
namespace {

void collect_inputs(const Term& term, std::vector<const Term*>& columns) {
  const auto is_same = [&](const Term* known) { return known->text == term.text; };
  if (term.is_column() && none_of(columns, is_same)) columns.push_back(&term);
  for (const Term& argument : term.arguments) collect_inputs(argument, columns);
}

std::string column(std::string_view name) { return fmt::format("pw.this[\"{}\"]", name); }

class JobWriter {
 public:
  explicit JobWriter(ExportedJob& exported) : exported_(exported), request_(exported.request()) {}

  Placeholders write() {
    std::string steps;
    if (const std::optional<Term>& filter = exported_.filter)
      steps += fmt::format("    events = events.filter({})\n",
                           define("is_kept", *filter, "bool", python_condition_of(*filter)));
    const std::string grouping = as_lines(window_arguments(), "        ", ",");
    const std::string results = as_lines(reducers(), "        ", ",");
    if (!computed_.empty())
      steps += "    events = events.with_columns(\n" + as_lines(computed_, "        ", ",") + "    )\n";
    return {{"imports", imports(functions_ + results)},
            {"functions", functions_},
            {"steps", steps},
            {"grouping", grouping},
            {"results", results}};
  }

  // Gives the side its time, and its keys if they are computed, which it adds to `keys`. Times that count
  // from 1970 become timestamps if `needs_timestamps`.
  std::string write_side(std::string_view side, bool needs_timestamps, Names& keys) {
    std::string steps;
    if (const std::optional<Term>& filter = exported_.filter)
      steps += fmt::format("    {0} = {0}.filter({1})\n", side,
                           define(exported_.identifiers.like(fmt::format("{}_is_kept", side)), *filter,
                                  "bool", python_condition_of(*filter)));
    PythonValue time = python_of(exported_.time);
    Type type = exported_.time.type;
    if (needs_timestamps && !type.is_time()) {
      time.code = fmt::format("pw.DateTimeNaive(({}) * {})", time.code,
                              decimal_text(kPowersOfTen[kNanoDigits - request_.scale.decimals], 0));
      type = {Kind::Timestamp};
    }
    const std::string name = fmt::format("{}_time", side);
    const std::string value = time.code == exported_.time.text
                                  ? column(time.code)
                                  : define(exported_.identifiers.like(name + "_of"), exported_.time,
                                           python_type(type, time.is_nullable), time.code);
    computed_.push_back(name + '=' + (time.is_nullable ? fmt::format("pw.unwrap({})", value) : value));
    for (const ExportedJob::Key& key : exported_.keys) {
      const std::string code =
          operand(key.value, exported_.identifiers.like(fmt::format("{}_on", side))).code;
      keys.push_back(std::string(side) + code.substr(code.find('[')));
    }
    return steps +
           fmt::format("    {0} = {0}.with_columns(\n{1}    )\n", side, as_lines(computed_, "        ", ","));
  }

  // Which times meet.
  std::string reach() const {
    const JoinShape& shape = *request_.join;
    if (shape.kind == JoinShape::Kind::Window) return "pw.temporal." + window();
    return fmt::format("pw.temporal.interval({}, {})", duration(static_cast<Tick>(shape.low)),
                       duration(static_cast<Tick>(shape.high)));
  }

  void add_behavior(Names& arguments) const {
    Names settings;
    for (const auto& [name, value] : {std::pair("delay", request_.get(Setting::Delay)),
                                      {"cutoff", request_.get(Setting::Cutoff)},
                                      {"shift", request_.get(Setting::Shift)}}) {
      if (value) settings.push_back(fmt::format("{}={}", name, duration(*value)));
    }
    if (request_.has(Setting::NoKeepResults)) settings.emplace_back("keep_results=False");
    if (request_.has(Setting::ExactlyOnce) || !settings.empty())
      arguments.push_back(fmt::format("behavior=pw.temporal.{}_behavior({})",
                                      request_.has(Setting::ExactlyOnce) ? "exactly_once" : "common",
                                      join(settings, ", ")));
  }

  const std::string& functions() const { return functions_; }

  // An import too many would do no harm, so it is enough to look for each module's name.
  static std::string imports(const std::string& code) {
    Names standard;
    for (const auto& [module, use] :
         {std::pair("math", "math."), {"re", "re.fullmatch("}, {"statistics", "statistics."}}) {
      if (contains(code, use)) standard.emplace_back(module);
    }
    return as_lines(standard, "import ", "") + (standard.empty() ? "" : "\n") + "import pathway as pw\n" +
           (contains(code, "sql.") ? "import sql\n" : "");
  }

 private:
  struct Operand {
    std::string code;
    bool is_nullable;
  };

  // Returns the call of it.
  std::string define(const std::string& name, const Term& term, const std::string& type,
                     const std::string& code) {
    std::vector<const Term*> inputs;
    collect_inputs(term, inputs);
    const Term any = column_term(exported_.inputs[0]);
    if (inputs.empty()) inputs.push_back(&any);
    Names parameters;
    Names arguments;
    for (const Term* input : inputs) {
      parameters.push_back(input->text + ": " + python_type(input->type, input->is_nullable));
      arguments.push_back(column(input->text));
    }
    functions_ += fmt::format("@pw.udf(deterministic=True)\ndef {}({}) -> {}:\n    return {}\n\n\n", name,
                              join(parameters, ", "), type, code);
    return fmt::format("{}({})", name, join(arguments, ", "));
  }

  Operand operand(const Term& term, const std::string& name) {
    if (term.is_column()) return {column(term.text), term.is_nullable};
    const auto [code, is_nullable] = python_of(term);
    computed_.push_back(
        name + '=' +
        define(exported_.identifiers.like(name + "_of"), term, python_type(term.type, is_nullable), code));
    return {column(name), is_nullable};
  }

  std::string duration(Tick ticks) const {
    if (!exported_.time.type.is_time()) return std::to_string(ticks);
    const std::string text =
        whole_duration_text(magnitude(ticks) * kPowersOfTen[kNanoDigits - request_.scale.decimals]);
    // To pandas, m could be a month.
    std::string spelled;
    for (size_t at = 0; at < text.size(); ++at)
      spelled += text[at] == 'd' ? "D" : text[at] == 'm' && text[at + 1] != 's' ? "min" : text.substr(at, 1);
    return fmt::format("pw.Duration(\"{}{}\")", ticks < 0 ? "-" : "", ticks == 0 ? "0s" : spelled);
  }

  std::string window() const {
    if (request_.is(WindowRule::Shape::Session))
      return fmt::format("session(max_gap={})", duration(request_.size));
    std::string origin;
    if (request_.has(Setting::Origin)) {
      const std::string time =
          TimeScale{true, request_.scale.decimals}.time_text(request_.or_zero(Setting::Origin));
      origin =
          ", origin=" + (exported_.time.type.is_time() ? fmt::format("pw.DateTimeNaive(\"{}\")", time)
                                                       : std::to_string(request_.or_zero(Setting::Origin)));
    }
    if (request_.hop == request_.size)
      return fmt::format("tumbling(duration={}{})", duration(request_.size), origin);
    return fmt::format("sliding(duration={}, hop={}{})", duration(request_.size), duration(request_.hop),
                       origin);
  }

  Names window_arguments() {
    const Operand time = operand(exported_.time, "rowtime");
    Names arguments = {time.is_nullable ? fmt::format("pw.unwrap({})", time.code) : time.code,
                       "window=pw.temporal." + window()};
    add_behavior(arguments);

    Names keys;
    for (const ExportedJob::Key& key : exported_.keys) keys.push_back(operand(key.value, key.name).code);
    if (!keys.empty())
      arguments.push_back("instance=" +
                          (keys.size() == 1 ? keys[0] : "pw.make_tuple(" + join(keys, ", ") + ")"));
    return arguments;
  }

  Names reducers() {
    Names results = {"window_start=pw.this._pw_window_start", "window_end=pw.this._pw_window_end"};
    const std::vector<ExportedJob::Key>& keys = exported_.keys;
    for (size_t i = 0; i < keys.size(); ++i)
      results.push_back(fmt::format("{}=pw.this._pw_instance{}", keys[i].name,
                                    keys.size() == 1 ? "" : fmt::format("[{}]", i)));
    for (const ExportedJob::Measure& measure : exported_.measures) {
      const ExportedJob::Recipe& recipe = *measure.recipe;
      std::optional<Term> argument = measure.argument;
      if (recipe.name == "count_if")
        argument = call_term("if", {Kind::BigInt}, {*argument, number_term("1"), number_term("0")});
      const Operand value = argument ? operand(*argument, exported_.identifiers.like(measure.name + "_term"))
                                     : Operand{"", false};
      const std::string_view spelling = value.is_nullable && !recipe.pathway_with_nulls.empty()
                                            ? recipe.pathway_with_nulls
                                            : recipe.pathway;
      results.push_back(measure.name + '=' +
                        fmt::format(fmt::runtime(spelling), value.code, measure.fraction));
    }
    return results;
  }

  ExportedJob& exported_;
  const Request& request_;
  std::string functions_;
  Names computed_;
};

std::string parser_of(const JobInput& input) {
  if (input.zone) return fmt::format("lambda text: sql.timestamp(text, {})", python_string(*input.zone));
  if (input.type.is_time()) return "sql.timestamp";
  return input.type.kind == Kind::Bool ? "sql.boolean" : python_type(input.type, false);
}

std::string bound_of(const ExportedJob& exported) {
  const TimeScale& scale = exported.request().scale;
  if (exported.time.type.is_time()) return "iso(value)";
  if (scale.is_date_time)
    return fmt::format("iso(pw.DateTimeNaive(value * {}))",
                       decimal_text(kPowersOfTen[kNanoDigits - scale.decimals], 0));
  return scale.decimals == 0
             ? "str(value)"
             : fmt::format("format(sql.exact(value).scaleb(-{}).normalize(), \"f\")", scale.decimals);
}

std::string schema_fields(const ExportedJob& exported) {
  Names fields;
  for (const JobInput& input : exported.inputs)
    fields.push_back(input.name + ": " + python_type(input.type, input.is_nullable));
  return as_lines(fields, "    ", "");
}

Names pathway_sources(const ExportedJob& exported) {
  Names columns;
  for (const JobInput& input : exported.inputs)
    columns.push_back(fmt::format("\"{}\": Source({}, {}{})", input.name, python_string(input.column),
                                  parser_of(input), input.is_nullable ? ", optional=True" : ""));
  return columns;
}

Names quoted_csv_header(const Plan& plan) {
  Names header = reads_json(plan) ? Names() : csv_columns(plan);
  std::transform(header.begin(), header.end(), header.begin(), python_string);
  return header;
}

Placeholders pathway_times(const ExportedJob& exported) {
  const TimeScale& scale = exported.plan.timing().times;
  const bool counts_ticks = !exported.time.type.is_time() && (scale.is_date_time || scale.decimals > 0);
  return {{"unit", counts_ticks ? fmt::format("    # Times and durations count steps of {}, "
                                              "since floats would blur the bounds.\n",
                                              scale.duration_text(1))
                                : ""},
          {"utc_mark", scale.shows_offset || scale.zone ? "Z" : ""},
          {"bound", bound_of(exported)},
          {"mode", exported.plan.rules().retention.flushes() ? "static" : "streaming"}};
}

}  // namespace

Placeholders pathway_placeholders(ExportedJob& exported) {
  const Names header = quoted_csv_header(exported.plan);
  Placeholders values = JobWriter(exported).write();
  values.merge(pathway_times(exported));
  values.insert({{"fields", schema_fields(exported)},
                 {"columns", as_lines(pathway_sources(exported), "    ", ",")},
                 {"csv_header", header.empty() ? "[]" : "[\n" + as_lines(header, "    ", ",") + ']'},
                 {"delimiter", python_string(csv_delimiter(exported.plan))}});
  return values;
}

FolderContent pathway_join_files(ExportedJoin& exported, Placeholders values) {
  // If either side has timestamps, durations and bounds are spelt as for those.
  const Side leader = exported.sides[kRight].time.type.is_time() ? kRight : kLeft;
  std::array writers = {JobWriter(exported.sides[kLeft]), JobWriter(exported.sides[kRight])};
  std::array<Names, 2> keys;
  for (const Side side : kSides) {
    const ExportedJob& job = exported.sides[side];
    values["steps"] +=
        writers[side].write_side(name_of(side), exported.sides[leader].time.type.is_time(), keys[side]);
    values["functions"] += writers[side].functions();
    values[side == kLeft ? "left_fields" : "right_fields"] = schema_fields(job);
    values["sides"] +=
        fmt::format("{} = Side(\n    columns={{\n{}    }},\n    csv_header=[{}],\n    delimiter={},\n)\n",
                    side == kLeft ? "LEFT" : "RIGHT", as_lines(pathway_sources(job), "        ", ","),
                    join(quoted_csv_header(job.plan), ", "), python_string(csv_delimiter(job.plan)));
  }
  Names arguments = {"right", "left.left_time", "right.right_time", writers[leader].reach()};
  for (size_t i = 0; i < keys[kLeft].size(); ++i)
    arguments.push_back(keys[kLeft][i] + " == " + keys[kRight][i]);
  writers[leader].add_behavior(arguments);
  constexpr std::array kModes = {"INNER", "LEFT", "RIGHT", "OUTER"};
  arguments.push_back(
      fmt::format("how=pw.JoinMode.{}", kModes.at(static_cast<size_t>(exported.shape().type))));

  Names results;
  for (const char* bound : {"window_start", "window_end"}) {
    if (exported.has_windows())
      results.push_back(fmt::format("{0}=pw.coalesce(pw.left._pw_{0}, pw.right._pw_{0})", bound));
  }
  for (const std::string& name : exported.shown)
    results.push_back(
        fmt::format("{0}={1}[\"{0}\"]", name, name_of(name.starts_with("left") ? kLeft : kRight)));

  values.merge(pathway_times(exported.sides[leader]));
  const TimeScale& shown = exported.sides[kLeft].plan.timing().times;
  values["utc_mark"] = shown.shows_offset || shown.zone ? "Z" : "";
  values.insert({{"imports", JobWriter::imports(values["functions"])},
                 {"kind", exported.has_windows() ? "window" : "interval"},
                 {"arguments", as_lines(arguments, "        ", ",")},
                 {"results", as_lines(results, "        ", ",")}});
  FolderContent files = filled_templates("pathway_join/", values);
  for (const char* path : {"pathway/sql.py.in", "pathway/requirements.txt.in"})
    borrow_template(path, values, files);
  return files;
}

}  // namespace windowcli
