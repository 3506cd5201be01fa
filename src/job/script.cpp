#include "job/script.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "base/stable_order.h"
#include "input/text_reader.h"

namespace windowcli {
namespace {

constexpr size_t kLongestScript = 4 << 20;

std::string script_text(const std::string& path) {
  Source source(File::open(path), false);
  TextReader text(source, decode(source, std::nullopt));
  while (text.read_more(1 << 14)) {
    if (text.lines().size() > kLongestScript)
      fail("{} is longer than the limit of {} MiB for a script", source.name(), kLongestScript >> 20);
  }
  const std::string_view lines = text.lines();
  return std::string(lines.substr(0, lines.size() - (text.added_line_end() ? 1 : 0)));
}

std::pair<std::string, std::string> name_and_file(const std::string& table) {
  const size_t equals = table.find('=');
  return {table.substr(0, equals), equals == std::string::npos ? "" : table.substr(equals + 1)};
}

// Case does not matter to Spark, and the parser has lowered the script's.
void lower_table_names(Job& job) {
  if (job.has(Setting::Query)) job.set(Setting::Query, ascii_lower(*job.text(Setting::Query)));
  Names tables = job.texts(Setting::Table);
  for (std::string& table : tables)
    table.replace(0, table.find('='), ascii_lower(name_and_file(table).first));
  if (!tables.empty()) job.set(Setting::Table, tables);
}

void check_tables(const Job& job) {
  for (const std::string& table : job.texts(Setting::Table)) {
    const auto [name, file] = name_and_file(table);
    if (file.empty()) fail("--table needs NAME=FILE, as in orders=orders.csv, not {}", quote(table));
    const Names& known = job.query->tables;
    if (none_of(known, [&, given = name](const std::string& each) { return is_same_table(each, given); }))
      fail("--table: {} has no table {}.{}", printable(*job.text(Setting::Sql)), quote(name),
           did_you_mean(name, known));
  }
}

void take_timing(const Query::Source& source, Job& job) {
  if (!source.options.runs_empty_batches) job.set_default(Setting::NoEmptyBatches, "");
  // Spark's --lag is for a column, and nothing here follows one.
  if (is_spark_script(job.query->dialect) && !source.watermark) job.erase(Setting::Lag);
  const bool is_overruled = job.has(Setting::Lag) || job.has(Setting::Watermark);
  const std::string origin = source.watermark ? source.watermark->value->location.describe() : "";
  if (source.lag && !is_overruled) job.set(Setting::Lag, duration_words(*source.lag), origin);
  if (source.watermark && !source.lag && !source.computed_watermark && !is_overruled)
    source.watermark->value->location.fail_unsupported("a watermark that the source makes",
                                                       "Give --lag, or its column with --watermark");
  // Without partitions or a join there is nothing for an idle source to stop holding back.
  const std::optional<Property>& idle = source.options.idle_timeout;
  if (idle && (job.has(Setting::Partition) || job.has_joins()) && !job.has(Setting::IdleTimeout))
    job.set(Setting::IdleTimeout, idle->value, idle->location.describe() + ": the idle timeout");
}

}  // namespace

bool is_said_by_script(Setting setting) {
  const SettingInfo::Topic topic = info_of(setting).topic;
  return topic == SettingInfo::Topic::Windows || topic == SettingInfo::Topic::Join ||
         (topic == SettingInfo::Topic::Values && setting != Setting::Function) ||
         setting == Setting::EventTime || setting == Setting::IngestionTime ||
         setting == Setting::TimeDomain || setting == Setting::Type;
}

void read_script(Job& job, const ScriptRequest::ColumnsOf& columns_of) {
  const bool is_spark = job.engine == &find_engine("spark");
  for (const Setting setting : job.given()) {
    if (is_said_by_script(setting) && !(is_spark && setting == Setting::Type))
      fail("{} has no place beside --sql, as the script says that", flag_of(setting));
  }
  const std::string path = *job.text(Setting::Sql);
  if (is_spark) lower_table_names(job);
  if (!job.query) {
    const Dialect dialect = is_spark ? Dialect::SparkScript : Dialect::Flink;
    const ScriptRequest request{dialect,
                                job.text(Setting::Query),
                                UserFunctions(job.texts(Setting::Function), dialect),
                                job.choice(Setting::Emit) == static_cast<size_t>(Emit::Updates),
                                job.has(Setting::Lag),
                                columns_of};
    job.query = std::make_shared<Query>(compile_script(printable(path), script_text(path), request));
  }
  check_tables(job);
  take_timing(job.source(), job);
  if (const Rules* rules = job.query->first_rules()) job.shape = rules->window.shape;
}

Names table_files(const Job& job, const std::string& table) {
  Names files;
  for (const std::string& given : job.texts(Setting::Table)) {
    if (auto [name, file] = name_and_file(given); is_same_table(name, table))
      files.push_back(std::move(file));
  }
  return files;
}

std::vector<size_t> order_of_inputs(const Job& job) {
  const Names& tables = job.texts(Setting::Table);
  // That of INPUT goes first.
  const auto turn_of = [&](size_t input) {
    for (size_t i = 0; i < tables.size(); ++i) {
      if (is_same_table(name_and_file(tables[i]).first, job.query->sources[input].table)) return i + 1;
    }
    return size_t{0};
  };
  return stable_order(job.other_inputs.size() + 1,
                      [&](size_t a, size_t b) { return turn_of(a) < turn_of(b); });
}

Names files_named(const JobSpec& spec) {
  Names files = spec.texts(Setting::Sql);
  if (spec.has(Setting::Join)) files.push_back(*spec.text(Setting::Join));
  for (const std::string& table : spec.texts(Setting::Table)) {
    if (std::string file = name_and_file(table).second; !file.empty()) files.push_back(std::move(file));
  }
  return files;
}

void require_windows(const Job& job, std::string_view purpose) {
  if (job.has_joins()) fail("the job has a join, so {}", purpose);
  if (!job.has_windows()) fail("no stage of the query waits for a watermark, so {}", purpose);
}

}  // namespace windowcli
