#include "compare/result_merge.h"

#include "base/ranges.h"
#include "base/sorter.h"
#include "table/packed_row.h"
#include "time/date_time.h"

namespace windowcli {
namespace {

// The end of input is a number even among date-times, and so comes last.
Moment billionths_in(std::string_view cell, Heading::Holds holds) {
  constexpr Moment kBillion = 1'000'000'000;
  if (const std::optional<int64_t> whole = parse_integer(cell)) return *whole * kBillion;
  const auto as_number = [cell]() -> std::optional<Moment> {
    const std::optional<Number> number = parse_number(cell);
    return number ? in_units(*number, kNanoDigits) : std::nullopt;
  };
  if (const std::optional<Moment> number = holds == Heading::Holds::Time ? std::nullopt : as_number())
    return *number;
  if (const std::optional<DateTime> time = parse_date_time(cell))
    return (time->seconds - time->offset.value_or(0)) * kBillion + time->nanos;
  return as_number().value_or(kNever);
}

struct ResultOrder {
  int sign = 0;
  size_t step = 0;  // in the lineup's order, the first at which they differ
};

ResultOrder order_of(const Lineup& lineup, const SideResult& a, const SideResult& b) {
  size_t step = 0;
  for (const size_t part : lineup.order) {
    if (!lineup.parts[part].is_time) {
      if (a.cell(part) != b.cell(part)) return {compare_cells(a.cell(part), b.cell(part)), step};
    } else if (a.time(part) != b.time(part)) {
      return {a.time(part) < b.time(part) ? -1 : 1, step};
    }
    ++step;
  }
  return {0, step};
}

bool is_spelled_alike(const Lineup& lineup, const SideResult& a, const SideResult& b) {
  return all_of(lineup.order,
                [&](size_t part) { return !lineup.parts[part].is_time || a.cell(part) == b.cell(part); });
}

class ResultCursor {
 public:
  ResultCursor(const Lineup& lineup, size_t side, const Spool& rows)
      : reader_(rows), results_(2, {lineup, side}) {
    next();
  }

  const SideResult* head() const { return has_head_ ? &results_[read_ % 2] : nullptr; }
  const SideResult* previous() const { return read_ > 1 ? &results_[(read_ - 1) % 2] : nullptr; }
  void next() {
    const SideResult* earlier = head();
    const std::optional<std::string_view> row = reader_.next();
    has_head_ = row.has_value();
    if (row) results_[++read_ % 2].read(*row, earlier);
  }

 private:
  SpoolReader reader_;
  std::vector<SideResult> results_;  // by turns
  size_t read_ = 0;
  bool has_head_ = false;
};

int compare_before_row_break(std::string_view a, std::string_view b) {
  return compare_rows(a.substr(0, a.find(kRowBreak)), b.substr(0, b.find(kRowBreak)));
}

// Sorts each stretch of results that agree in the first so many steps of the order.
Spool sorted_after(const Lineup& lineup, size_t side, size_t steps) {
  Spool sorted;
  Sorter sorter(compare_before_row_break);
  const Sorter::Visitor keep = [&](const Sorter::Rank& /*rank*/, std::string_view text) {
    sorted.append_record({}, text.substr(text.find(kRowBreak) + 1));
  };
  std::string text;
  for (ResultCursor cursor(lineup, side, *lineup.sides[side]->results); cursor.head() != nullptr;
       cursor.next()) {
    const SideResult& result = *cursor.head();
    if (cursor.previous() != nullptr && order_of(lineup, *cursor.previous(), result).step < steps)
      sorter.drain(keep);
    text.clear();
    for (const size_t part : std::span(lineup.order).subspan(steps)) {
      lineup.parts[part].is_time ? append_decimal(text, result.time(part), 0)
                                 : void(text += result.cell(part));
      text += kCellBreak;
    }
    const uint64_t rank = first_cell_rank(text);
    sorter.add({.third = rank}, text.append(1, kRowBreak).append(result.row()));
  }
  sorter.drain(keep);
  return sorted;
}

struct UnsortedSide {
  size_t side;
  size_t step;
};

std::optional<UnsortedSide> merge_while_sorted(const Lineup& lineup, std::vector<ResultCursor>& cursors,
                                               absl::FunctionRef<void(MergedResults)> visit) {
  std::vector<const SideResult*> together(cursors.size());
  while (true) {
    const SideResult* least = nullptr;
    size_t leader = 0;
    for (size_t side = 0; side < cursors.size(); ++side) {
      const SideResult* head = cursors[side].head();
      const int sign = head == nullptr ? 1 : least == nullptr ? -1 : order_of(lineup, *head, *least).sign;
      if (sign < 0) {
        std::fill_n(together.begin(), side, nullptr);
        least = head;
        leader = side;
      }
      const bool joins =
          sign < 0 || (sign == 0 && (lineup.ignores_spelling || is_spelled_alike(lineup, *head, *least)));
      together[side] = joins ? head : nullptr;
    }
    if (least == nullptr) return std::nullopt;
    // A side that steps back is then the least, so only that one needs checking.
    if (const SideResult* previous = cursors[leader].previous()) {
      const ResultOrder order = order_of(lineup, *previous, *least);
      if (order.sign > 0) return UnsortedSide{leader, order.step};
    }
    visit(together);
    for (size_t side = 0; side < cursors.size(); ++side) {
      if (together[side] != nullptr) cursors[side].next();
    }
  }
}

}  // namespace

SideResult::SideResult(const Lineup& lineup, size_t side)
    : lineup_(&lineup), side_(side), cells_(lineup.parts.size()), times_(lineup.parts.size(), kNever) {
  for (const Heading& heading : lineup.sides[side]->headings)
    parts_.push_back(heading.is_aggregate ? kIsValue : kIsLeftOut);
  for (size_t part = 0; part < lineup.parts.size(); ++part) {
    if (const std::optional<size_t> column = lineup.parts[part].sources[side]) parts_[*column] = part;
  }
}

void SideResult::read(std::string_view row, const SideResult* earlier) {
  row_ = row;
  values_.clear();
  const char* const first = row.data();
  for (const size_t part : parts_) {
    const std::string_view text = take_cell(row);
    if (part == kIsValue) values_.append(text).push_back(kCellBreak);
    if (part >= kIsLeftOut) continue;
    cells_[part] = {text.data() - first, text.size()};
    const Lineup::Part& column = lineup_->parts[part];
    if (!column.is_time) continue;
    times_[part] = earlier != nullptr && earlier->cell(part) == text
                       ? earlier->time(part)
                       : billionths_in(text, column.heading.holds) -
                             (column.role == Lineup::Role::End ? lineup_->paddings[side_] : 0);
  }
}

const SideResult& any_present(MergedResults results) {
  return **find_if(results, [](const SideResult* result) { return result != nullptr; });
}

void merge_results(const Lineup& lineup, absl::FunctionRef<void()> begin,
                   absl::FunctionRef<void(MergedResults)> visit) {
  std::map<size_t, Spool> sorted;  // by side
  while (true) {
    std::vector<ResultCursor> cursors;
    for (size_t side = 0; side < lineup.sides.size(); ++side)
      cursors.emplace_back(lineup, side,
                           sorted.contains(side) ? sorted.at(side) : *lineup.sides[side]->results);
    begin();
    const std::optional<UnsortedSide> unsorted = merge_while_sorted(lineup, cursors, visit);
    if (!unsorted) return;
    sorted.erase(unsorted->side);
    sorted.emplace(unsorted->side, sorted_after(lineup, unsorted->side, unsorted->step));
  }
}

}  // namespace windowcli
