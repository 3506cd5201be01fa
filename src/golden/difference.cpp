#include "golden/difference.h"

#include <cmath>
#include <map>
#include <span>

#include "base/error.h"
#include "base/phrases.h"
#include "base/stable_order.h"
#include "format/text_layout.h"
#include "table/packed_row.h"
#include "time/date_time.h"

namespace windowcli {
namespace {

using Holds = Heading::Holds;

constexpr size_t kMostDifferencesShown = 40;

// One spelling for each value.
std::string canonical(std::string_view cell, Holds holds) {
  if (const std::optional<Number> number = holds == Holds::Number ? parse_number(trim(cell)) : std::nullopt;
      number && !number->truncated) {
    return fmt::format("{}e{}", decimal_text(number->digits, 0), number->exponent);
  }
  if (const std::optional<DateTime> time = holds == Holds::Time ? parse_date_time(cell) : std::nullopt) {
    return fmt::format("{}.{}", time->seconds - time->offset.value_or(0), time->nanos);
  }
  return holds == Holds::Boolean ? ascii_lower(cell) : replace_all(cell_text(cell), "\r\n", "\n");
}

// A row of one table, of the other, or of both.
struct Pair {
  const Names* expected = nullptr;
  const Names* actual = nullptr;

  const Names& either() const { return expected != nullptr ? *expected : *actual; }
};

class TableDifference {
 public:
  TableDifference(const Headings& headings, double tolerance) : headings_(headings), tolerance_(tolerance) {}

  // Equal rows are paired first, then those that differ only in their aggregates.
  std::vector<Pair> differing(const Table& expected, const Table& actual) const {
    std::vector<Pair> pairs;
    for (const Names& row : expected.rows) pairs.push_back({&row});
    std::vector<const Names*> unpaired;
    for (const Names& row : actual.rows) unpaired.push_back(&row);
    pair_up(pairs, unpaired, true);
    pair_up(pairs, unpaired, false);
    for (const Names* row : unpaired) pairs.push_back({nullptr, row});
    std::erase_if(pairs, [this](const Pair& pair) { return agrees(pair); });
    sort_stably(pairs, [](const Pair& a, const Pair& b) {
      return compare_rows(pack(a.either()), pack(b.either())) < 0;
    });
    return pairs;
  }

  bool agrees(const Pair& pair, size_t column) const {
    const std::string& expected = (*pair.expected)[column];
    const std::string& actual = (*pair.actual)[column];
    const Heading& heading = headings_[column];
    if (canonical(expected, heading.holds) == canonical(actual, heading.holds)) return true;
    if (tolerance_ == 0 || !heading.is_aggregate || heading.holds != Holds::Number) return false;
    const double a = parse_double(trim(expected)).value_or(NAN);
    const double b = parse_double(actual).value_or(NAN);
    return std::isfinite(a - b) && std::abs(a - b) <= tolerance_ * std::max(std::abs(a), std::abs(b));
  }

 private:
  bool agrees(const Pair& pair) const {
    if (pair.expected == nullptr || pair.actual == nullptr) return false;
    for (size_t column = 0; column < headings_.size(); ++column) {
      if (!agrees(pair, column)) return false;
    }
    return true;
  }

  std::string signature(const Names& row, bool with_aggregates) const {
    std::string text;
    for (size_t column = 0; column < headings_.size(); ++column) {
      if (with_aggregates || !headings_[column].is_aggregate)
        text.append(canonical(row[column], headings_[column].holds)).push_back(kCellBreak);
    }
    return text;
  }

  void pair_up(std::vector<Pair>& pairs, std::vector<const Names*>& unpaired, bool with_aggregates) const {
    std::multimap<std::string, Pair*> waiting;
    for (Pair& pair : pairs) {
      if (pair.actual == nullptr) waiting.emplace(signature(*pair.expected, with_aggregates), &pair);
    }
    std::erase_if(unpaired, [&](const Names* row) {
      const std::string wanted = signature(*row, with_aggregates);
      const auto found = waiting.lower_bound(wanted);
      if (found == waiting.end() || found->first != wanted) return false;
      found->second->actual = row;
      waiting.erase(found);
      return true;
    });
  }

  const Headings& headings_;
  double tolerance_;
};

Names names_of(const Headings& headings) {
  Names names;
  for (const Heading& heading : headings) names.push_back(printable(heading.name));
  return names;
}

}  // namespace

std::optional<std::string> describe_difference(const Table& expected, const Table& actual, double tolerance,
                                               const Palette& palette) {
  const Names columns = names_of(actual.headings);
  if (names_of(expected.headings) != columns) {
    return fmt::format("the columns differ\n{}\n{}\n",
                       palette.red("- expected: " + join(names_of(expected.headings), ", ")),
                       palette.green("+ got:      " + join(columns, ", ")));
  }
  const TableDifference comparison(actual.headings, tolerance);
  const std::vector<Pair> pairs = comparison.differing(expected, actual);
  if (pairs.empty()) return std::nullopt;

  std::vector<Names> lines = {columns};
  std::string marks = " ";
  for (const Pair& pair : std::span(pairs).first(std::min(pairs.size(), kMostDifferencesShown))) {
    const bool is_changed = pair.expected != nullptr && pair.actual != nullptr;
    marks += is_changed ? '~' : pair.expected != nullptr ? '-' : '+';
    Names& cells = lines.emplace_back();
    for (size_t column = 0; column < columns.size(); ++column) {
      cells.push_back(printable(cell_text(pair.either()[column])));
      if (is_changed && !comparison.agrees(pair, column))
        cells.back() = fmt::format("[{} -> {}]", cells.back(), printable(cell_text((*pair.actual)[column])));
    }
  }
  std::string text =
      fmt::format("{} (- only expected, + only got, ~ [expected -> got])\n",
                  counted(std::ssize(pairs), "row") + (pairs.size() == 1 ? " differs" : " differ"));
  const Names aligned = align_columns(lines);
  for (size_t i = 0; i < aligned.size(); ++i) {
    const std::string line = fmt::format("{} {}", marks[i], aligned[i]);
    text += (marks[i] == '-'   ? palette.red(line)
             : marks[i] == '+' ? palette.green(line)
             : i > 0           ? palette.yellow(line)
                               : line) +
            '\n';
  }
  if (pairs.size() > kMostDifferencesShown)
    text += fmt::format("  and {} more\n", with_commas(std::ssize(pairs) - kMostDifferencesShown));
  return text;
}

}  // namespace windowcli
