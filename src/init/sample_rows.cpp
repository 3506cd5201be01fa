#include "init/sample_rows.h"

#include <array>

#include "base/number.h"
#include "base/ranges.h"
#include "base/stable_order.h"
#include "time/date_time.h"

namespace windowcli {
namespace {

constexpr Tick kSampleStart = 1'704'067'200'000;  // 2024-01-01, in milliseconds
constexpr Tick kLongestSampleWindow = Tick{366} * 86'400'000;

// In sixths of a window. The fourth row also lies past the lag, and so the fifth is late.
constexpr std::array<Tick, 6> kSampleTimes = {1, 2, 4, 13, 3, 14};
constexpr Tick kFirstSixthPastLag = 13;
// How much further the later rows lie, for watermarks and joins that wait longer than they seem to.
constexpr std::array<Tick, 4> kSampleReaches = {1, 4, 64, 4096};
// The sixths by which another table's rows follow those of the first.
constexpr std::array<Tick, 5> kSampleShifts = {1, 0, 3, 6, -3};

// The ways in which a script may want its event time written.
enum class TimeSpelling { Sql, Iso, IsoUtc, IsoMillisUtc, Millis, Seconds, Micros, Nanos };
constexpr size_t kTimeSpellings = 8;
constexpr size_t kCountSpellings = 4;  // the last

std::string spell_sample_time(Tick millis, TimeSpelling spelling) {
  using enum TimeSpelling;
  if (spelling == Seconds) return std::to_string(millis / 1000);
  if (spelling >= Millis)
    return std::to_string(millis) + (spelling == Micros ? "000" : spelling == Nanos ? "000000" : "");
  std::string text;
  const auto nanos = static_cast<int32_t>(spelling == IsoMillisUtc ? 0 : millis % 1000 * 1'000'000);
  append_date_time(text, millis / 1000, nanos, spelling == Sql ? ' ' : 'T');
  if (spelling == IsoMillisUtc) text += fmt::format(".{:03}", millis % 1000);
  return spelling >= IsoUtc ? text + 'Z' : text;
}

const SqlType* declared_type_of(const Query& query, const Query::Source& source, const std::string& name) {
  for (const Statement& statement : query.script) {
    if (!is_same_table(statement.table.name.text, source.table)) continue;
    for (const ColumnDefinition& column : statement.table.columns) {
      if (column.name.text == name) return &column.declared;
    }
  }
  return nullptr;
}

std::string json_element(const std::string& value, const Type& type) {
  if (type.is_number() || type.kind == Kind::Bool) return value;
  std::string json;
  append_json_string(json, value);
  return json;
}

}  // namespace

SampleRows::SampleRows(const Job& job)
    : query_(*job.query), literals_(query_.script), window_(literals_.longest_interval()) {
  if (const Rules* rules = query_.first_rules(); rules != nullptr && rules->window.size > 1)
    window_ = rules->window.size;
  window_ = window_ == 0 ? 60'000 : std::min(window_, kLongestSampleWindow);
  for (const Query::Source& source : query_.sources) {
    lag_ = std::clamp(source.lag.value_or(0), lag_, kLongestSampleWindow);
    shift_dials_.push_back(add_dial(fields_.empty() ? 1 : kSampleShifts.size()));
    add_fields(source);
  }
  reach_dial_ = add_dial(kSampleReaches.size());
}

size_t SampleRows::add_dial(size_t settings) {
  dials_.push_back(settings);
  return dials_.size() - 1;
}

void SampleRows::add_fields(const Query::Source& source) {
  const std::vector<size_t> of_time = source.intake.time ? source.intake.time->reads : std::vector<size_t>();
  std::vector<Field>& fields = fields_.emplace_back();
  for (size_t i = 0; i < source.inputs.size(); ++i) {
    const Query::Input& input = source.inputs[i];
    const auto is_same = [&](const Field& field) { return field.name == input.name.text; };
    if (input.is_processing_time || any_of(fields, is_same)) continue;
    Field& field = fields.emplace_back(Field{input.name.text, input.type});
    if (input.type.kind == Kind::Timestamp || std::count(of_time.begin(), of_time.end(), i) > 0) {
      field.dial = add_dial(input.type.is_time()     ? 1
                            : input.type.is_number() ? kCountSpellings
                                                     : kTimeSpellings);
    } else {
      field.values = values_of(source, input);
      field.dial = add_dial(field.values.size());
      value_dials_.insert(field.dial);
    }
  }
  // The order of the declaration is the one that a reader knows.
  const auto is_declared_first = [&](const Field& a, const Field& b) {
    return std::less<>()(declared_type_of(query_, source, a.name), declared_type_of(query_, source, b.name));
  };
  sort_stably(fields, is_declared_first);
}

std::vector<Names> SampleRows::values_of(const Query::Source& source, const Query::Input& input) const {
  const SqlType* declared = declared_type_of(query_, source, input.name.text);
  if (declared != nullptr && declared->opaque == "TIME") return {{"09:00:00", "17:30:00"}};
  if (declared == nullptr || !declared->element) return plain_values(input.name.text, input.type);

  const Names keys = literals_.for_column(input.name.text, Node::Form::String);
  std::vector<Names> settings = plain_values(input.name.text, *declared->element);
  for (Names& values : settings) {
    for (std::string& value : values) {
      const std::string element = json_element(value, *declared->element);
      Names entries;
      for (const std::string& key : keys) entries.push_back(json_element(key, {Kind::Text}) + ':' + element);
      value =
          declared->opaque == "ARRAY" ? fmt::format("[{0},{0}]", element) : '{' + join(entries, ",") + '}';
    }
  }
  return settings;
}

// The same in every table, so that the keys of a join meet.
std::vector<Names> SampleRows::plain_values(const std::string& column, const Type& type) const {
  if (type.kind == Kind::Bool) return {{"true", "false"}, {"false", "true"}};
  if (type.is_time()) return {{"2024-01-01", "2024-01-02"}};
  std::vector<Names> settings;
  if (!type.is_number()) {
    settings = {{"a", "b"}};
    for (const std::string& text : literals_.for_column(column, Node::Form::String)) {
      const std::string value = replace_all(text, "%", "");  // of a LIKE
      if (!value.empty()) settings.push_back({value});
    }
    settings.insert(settings.end(), {{"1", "2"}, {"{}"}});
    return settings;
  }
  if (type.kind == Kind::Double || type.scale > 0) settings.push_back({"1.5", "2.5", "4", "1", "3.5", "2"});
  settings.push_back({"1", "2"});
  for (const std::string& text : literals_.for_column(column, Node::Form::Number)) {
    const auto whole = static_cast<int64_t>(std::min(parse_double(text).value_or(0), 1e18));
    settings.insert(settings.end(), {{std::to_string(whole + 1), std::to_string(whole + 2)},
                                     {text},
                                     {std::to_string(whole - 1), std::to_string(whole - 2)}});
  }
  settings.push_back({"0"});
  return settings;
}

Table SampleRows::table(size_t source, const Choice& choice) const {
  const bool reads_clock = any_of(query_.sources, [](const Query::Source& each) {
    return any_of(each.inputs, [](const Query::Input& input) { return input.is_processing_time; });
  });
  Table table;
  for (const Field& field : fields_[source]) table.headings.push_back({field.name, holds_of(field.type)});
  table.headings.push_back(
      {std::string(kDefaultProcessingTime), reads_clock ? Heading::Holds::Time : Heading::Holds::Number});

  const Tick sixth = window_ >= 6000 ? window_ / 6000 * 1000 : std::max<Tick>(window_ / 6, 1);
  const Tick shift = source == 0 ? 0 : kSampleShifts[choice[shift_dials_[source]]] * sixth;
  const Tick beyond = (window_ + lag_) * kSampleReaches[choice[reach_dial_]] + window_ - 12 * sixth;
  for (size_t row = 0; row < kSampleTimes.size(); ++row) {
    const Tick time = kSampleStart + shift + kSampleTimes[row] * sixth +
                      (kSampleTimes[row] >= kFirstSixthPastLag ? beyond : 0);
    Names& cells = table.rows.emplace_back();
    for (const Field& field : fields_[source]) {
      const size_t setting = choice[field.dial];
      const size_t spelling = setting + (field.type.is_number() ? kTimeSpellings - kCountSpellings : 0);
      cells.push_back(field.values.empty() ? spell_sample_time(time, static_cast<TimeSpelling>(spelling))
                                           : field.values[setting][row % field.values[setting].size()]);
    }
    const auto batch = static_cast<Tick>(row + 1);
    cells.push_back(reads_clock ? spell_sample_time(kSampleStart + 2 * batch * sixth, TimeSpelling::Sql)
                                : std::to_string(batch));
  }
  return table;
}

}  // namespace windowcli
