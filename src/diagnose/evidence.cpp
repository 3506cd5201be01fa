#include "diagnose/evidence.h"

#include <absl/functional/function_ref.h>

#include <array>

#include "base/phrases.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

// Of those that a TopCounts counts.
struct Attribution {
  std::string sentence;
  std::optional<TopCounts::Entry> culprit;
};

Attribution attribution_of(const TopCounts& tally, int64_t rows, std::string_view noun,
                           absl::FunctionRef<std::string(const TopCounts::Entry&)> name_of,
                           absl::FunctionRef<int64_t(const TopCounts::Entry&)> rows_sent, int64_t all_sent) {
  constexpr size_t kMostNamed = 3;
  const std::vector<TopCounts::Entry> ranked = tally.ranked();
  if (ranked.empty() && tally.knows_all()) return {};
  if (!tally.knows_all() && (ranked.empty() || ranked[0].rows * 100 < rows))
    return {fmt::format("They are spread over thousands of {}s.", noun)};
  const TopCounts::Entry& top = ranked[0];
  const int64_t sent = rows_sent(top);
  if (sent == all_sent) return {};
  if (top.rows * 2 > rows && Int128{top.rows} * all_sent * 2 >= Int128{sent} * rows * 3) {
    return {fmt::format("{} from {} {}, which sends {} of the rows.",
                        rows == 1          ? "It is"
                        : top.rows == rows ? "All are"
                                           : with_commas(top.rows) + " of them are",
                        noun, name_of(top), share_text(std::max(sent, top.rows), all_sent)),
            top};
  }
  Names parts;
  for (size_t i = 0; i < std::min(ranked.size(), kMostNamed); ++i)
    parts.push_back(fmt::format("{} has {}", name_of(ranked[i]), with_commas(ranked[i].rows)));
  if (ranked.size() > kMostNamed && tally.knows_all())
    parts.push_back(fmt::format("{} more {} the rest", ranked.size() - kMostNamed,
                                agreeing(std::ssize(ranked) - kMostNamed, "has", "have")));
  return {fmt::format("By {}: {}.", noun, listed(parts))};
}

std::string chart_of(const std::vector<SeenRow>& rows, int64_t all_rows) {
  constexpr int64_t kWidth = 50;
  constexpr std::string_view kMarks = "_.:=#";
  std::array<int64_t, kWidth> counts{};
  for (const SeenRow& row : rows) ++counts.at(std::min(row.position * kWidth / all_rows, kWidth - 1));
  const int64_t most = *std::max_element(counts.begin(), counts.end());
  std::string chart;
  for (const int64_t count : counts)
    chart += kMarks[ceil_div<int64_t>(count * (std::ssize(kMarks) - 1), most)];
  return chart;
}

}  // namespace

std::string share_text(int64_t part, int64_t whole) {
  int decimals = 0;
  const auto units = [&] {
    return round_div(part * kPowersOfTen[decimals + 2], std::max<int64_t>(whole, 1));
  };
  while (part > 0 && (units() < 10 || (part < whole && units() == kPowersOfTen[decimals + 2]))) ++decimals;
  return decimal_text(units(), decimals) + '%';
}

std::string_view agreeing(int64_t count, std::string_view singular, std::string_view plural) {
  return count == 1 ? singular : plural;
}

std::string Evidence::row(const SeenRow& arrival) const {
  return fmt::format("{} ({} {})", line(arrival.line), input_.legend.time_name, time(arrival.time));
}

std::string Evidence::rows(int64_t count) const {
  return fmt::format("{} ({})", counted(count, "row"), share_text(count, input_.rows));
}

std::string Evidence::key(std::string_view packed) const {
  if (input_.partition_leads_keys && !contains(packed, kCellBreak)) return "";
  if (input_.partition_leads_keys) take_cell(packed);
  return row_text(packed);
}

void Evidence::blame(const RowGroup& group, Finding& finding) const {
  const ThinnedSample<SeenRow>& sample = input_.sample;
  finding.line = group.first.line;
  const auto note = [&](const Attribution& whose) {
    if (!whose.sentence.empty()) finding.evidence.push_back(whose.sentence);
    if (whose.culprit) finding.line = whose.culprit->first_line;
  };
  // Hidden rows are not in the sample.
  const bool is_hidden = &group == &input_.too_old || &group == &input_.too_new || &group == &input_.ahead;
  const int64_t all_sent = sample.seen() + (is_hidden ? group.size() : 0);
  if (input_.partition_names.size() > 1) {
    const Attribution whose = attribution_of(
        group.partitions, group.size(), "partition",
        [](const TopCounts::Entry& entry) { return quote_if_needed(entry.name); },
        [&](const TopCounts::Entry& entry) {
          return sample.estimate([&](const SeenRow& each) { return each.partition == entry.id; }) +
                 (is_hidden ? entry.rows : 0);
        },
        all_sent);
    note(whose);
    if (whose.culprit) finding.partition = whose.culprit->name;
  }
  if (!input_.has_keys) return;
  const Attribution whose = attribution_of(
      group.keys, group.size(), "key",
      [this](const TopCounts::Entry& entry) { return quote(key(entry.name)); },
      [&](const TopCounts::Entry& entry) {
        return sample.estimate([&](const SeenRow& each) { return each.key == entry.id; }) +
               (is_hidden ? entry.rows : 0);
      },
      all_sent);
  note(whose);
  if (whose.culprit) finding.key = key(whose.culprit->name);
}

void Evidence::place_in_time(const RowGroup& group, Finding& finding) const {
  constexpr int64_t kFewestToChart = 10;
  const std::vector<SeenRow>& some = group.sample.items();
  if (group.size() < kFewestToChart) return;
  const SeenRow& from = some[some.size() / 20];
  const SeenRow& to = some[some.size() - 1 - some.size() / 20];
  const int64_t stretch = to.position - from.position + 1;
  const bool is_dense = group.size() * 2 > stretch && stretch * 5 < input_.rows * 3;
  // Rows may be out of order all the time, and by very little.
  if (stretch * 5 < input_.rows || (is_dense && &group != &input_.disordered)) {
    std::vector<double> times;
    times.reserve(some.size());
    for (const SeenRow& each : some) times.push_back(static_cast<double>(each.time));
    finding.evidence.push_back(fmt::format(
        "They came in one burst from about {}, and span {} of {}: an outage that ended, or a backlog that was replayed.",
        line(from.line), length(static_cast<Moment>(quantile_of(times, 1) - quantile_of(times, 0))),
        input_.legend.time_name));
  }
  finding.evidence.push_back(fmt::format("When they came: first row |{}| last", chart_of(some, input_.rows)));
}

}  // namespace windowcli
