#include "diagnose/input_profile.h"

#include <cmath>

#include "diagnose/epoch.h"
#include "input/spelling.h"
#include "job/join_settings.h"

namespace windowcli {
namespace {

double median_of_first(const Ticks& values) {
  constexpr size_t kMostValues = 1001;
  return quantile_of({values.begin(), values.begin() + std::min(std::ssize(values), ptrdiff_t{kMostValues})},
                     0.5);
}

double nearest_power_of_ten(double ratio) { return std::pow(10.0, std::round(std::log10(ratio))); }

std::optional<std::string> plain_key_of(const Plan& plan) {
  const Binding& binding = plan.binding();
  if (binding.keys.size() != (binding.partition_leads_keys ? 2 : 1)) return std::nullopt;
  const Node& key = *binding.keys.back().value;
  if (key.form != Node::Form::Column) return std::nullopt;
  return column_as_sql(binding.names[binding.position_of(key)]);
}

std::optional<int32_t> written_offset_of(const Plan& plan) {
  if (!plan.time_reader()) return std::nullopt;
  const std::optional<DateTime> first =
      parse_date_time(trim(plan.time_reader()->profile().first_date().text));
  return first ? first->offset : std::nullopt;
}

Legend legend_of_input(const Plan& plan) {
  if (!plan.job().has_joins()) return plan.legend();
  return {.times = plan.timing().times, .files = plan.binding().files, .time_name = "event time"};
}

TimeScale arrival_scale_of(const Plan& plan) {
  const Timing& timing = plan.timing();
  const bool is_date_time =
      plan.stamp_reader() && plan.stamp_reader()->reading().type.kind == Kind::Timestamp;
  const int decimals = timing.stamp_rule.tick_decimals + timing.stamp_unit_decimals;
  if (!is_date_time && plan.job().stamp_unit_decimals && plan.binding().stamp && decimals <= kNanoDigits)
    return {true, decimals, true, plan.job().zone};
  return {is_date_time, timing.stamp_rule.tick_decimals, timing.stamps.shows_offset, plan.job().zone};
}

}  // namespace

InputProfile::InputProfile(const Plan& plan, const Screen& screen, Extras extras)
    : job(plan.job()),
      legend(legend_of_input(plan)),
      request(plan.timing().request),
      rules(plan.rules()),
      arrival_scale(arrival_scale_of(plan)),
      has_stamps(plan.binding().stamp),
      has_times(plan.has_times()),
      unused_partition(plan.binding().unused_partition),
      column_names(plan.binding().header.data_names()),
      partition_leads_keys(plan.binding().partition_leads_keys),
      has_keys(job.has_joins() || legend.keys > (partition_leads_keys ? 1 : 0)),
      plain_key(plain_key_of(plan)),
      written_offset(written_offset_of(plan)),
      partition_names(plan.partitions().names()),
      plan_(plan),
      screen_(screen),
      extras_(extras),
      latest_times_(job.partitioning()) {
  legend.partitions = nullptr;
}

// The stamps' unit is found from their size, since a job that only orders by them need not say it.
void InputProfile::settle_clocks(const Block& block) {
  Ticks seen;
  for (size_t row = 0; row < block.size(); ++row) {
    if (rules.watermark.sees(block.kinds[row])) seen.push_back(block.times[row]);
  }
  const double time = seen.empty() ? 0 : median_of_first(seen);
  const double tick = std::pow(10.0, legend.times.decimals);
  if (legend.times.is_date_time) {
    second = tick;
  } else if (const std::optional<int> decimals = epoch_decimals_of(time / tick)) {
    second = tick * std::pow(10.0, *decimals);
  }
  if (!has_stamps) return;
  ticks_per_stamp = std::pow(10.0, legend.times.decimals - arrival_scale.decimals);
  const double stamp = median_of_first(block.stamps);
  if (!second || stamp <= 0 || !is_recent_epoch(time / *second)) return;
  constexpr double kMostDifference = 0.05;  // some years
  const double ratio = nearest_power_of_ten(time / stamp);
  shares_clock = stamp >= 1e9 && std::abs(stamp * ratio - time) < kMostDifference * time;
  if (shares_clock) ticks_per_stamp = ratio;
}

void InputProfile::settle_operands(const Block& block) {
  const Binding& binding = plan_.binding();
  const auto operand = [this](std::string sql, const ColumnReader& reader, double ticks) {
    const Reading& reading = reader.reading();
    return TimeOperand{std::move(sql), reading.type.kind == Kind::Timestamp,
                       reading.has_local_times && job.zone, ticks};
  };
  if (has_stamps) {
    stamp_operand = operand(column_as_sql(binding.names[*binding.stamp]), *plan_.stamp_reader(),
                            ticks_per_stamp * std::pow(10.0, plan_.timing().stamp_rule.tick_decimals));
  }
  if (binding.time) {
    const TimeRule& rule = plan_.timing().time_rule;
    time_operand = operand(binding.time_is_expression()
                               ? '(' + binding.time->location.text->sql + ')'
                               : column_as_sql(binding.names[binding.position_of(*binding.time)]),
                           *plan_.time_reader(), std::pow(10.0, rule.tick_decimals - rule.unit_decimals));
    return;
  }
  // A script computes its time, so the first row has to show how its one column is written.
  const std::vector<size_t>& reads = job.source().intake.time->reads;
  if (reads.size() != 1 || !binding.query_inputs[reads[0]] || !has_diff(block.kinds[0])) return;
  const size_t position = *binding.query_inputs[reads[0]];
  const std::string cell(trim(block.cells[position][0]));
  const std::string sql = column_as_sql(binding.names[position]);
  if (const double number = parse_number(cell) ? std::strtod(cell.c_str(), nullptr) : 0;
      number > 0 && block.times[0] > 0) {
    time_operand = {sql, false, false, nearest_power_of_ten(static_cast<double>(block.times[0]) / number)};
  } else if (const std::optional<DateTime> date = parse_date_time(cell)) {
    time_operand = {sql, true,
                    date->seconds - date->offset.value_or(0) !=
                        floor_div<Int128>(block.times[0], kPowersOfTen[legend.times.decimals])};
    written_offset = date->offset;
  }
}

std::string InputProfile::name() const {
  const std::string among_several = input_name(job);
  return among_several.empty() ? "the input" : among_several;
}

Tick InputProfile::time_at(double share) const {
  std::vector<Tick> times;
  for (const SeenRow& row : sample.items()) times.push_back(row.time);
  const auto rank = times.begin() + std::lround(share * static_cast<double>(times.size() - 1));
  std::nth_element(times.begin(), rank, times.end());
  return *rank;
}

Tick InputProfile::present() const {
  constexpr ptrdiff_t kRows = 9;
  std::vector<Tick> times;
  const std::vector<SeenRow>& items = sample.items();
  for (auto row = items.end() - std::min(kRows, std::ssize(items) / 4 + 1); row != items.end(); ++row)
    times.push_back(row->time);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace windowcli
