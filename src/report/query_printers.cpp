#include <absl/container/flat_hash_map.h>

#include "base/make_as.h"
#include "base/sorter.h"
#include "report/printers.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

// From the first column on. Results come window by window, so each column's last time is kept as text.
class QueryRowText {
 public:
  const std::string& pack(const Block& block, size_t row, size_t first = 0) {
    times_.resize(block.columns.size());
    text_.clear();
    for (size_t i = first; i < block.columns.size(); ++i) {
      if (i > first) text_ += kCellBreak;
      const Column& column = *block.columns[i];
      if (column.type().kind != Kind::Timestamp || !column.has(row)) {
        append_packed_cell(text_, column, row);
        continue;
      }
      auto& [time, text] = times_[i];
      if (std::exchange(time, column.values<int64_t>()[row]) != time || text.empty())
        append_cell(text.assign(""), column, row);
      text_ += text;
    }
    return text_;
  }

 private:
  std::string text_;
  std::vector<std::pair<int64_t, std::string>> times_;
};

class QueryTablePrinter final : public Sink {
 public:
  QueryTablePrinter(bool is_updating, bool leads_with_window, RowSink& rows)
      : is_updating_(is_updating), leads_with_window_(leads_with_window), rows_(rows) {}

  Subscription subscription() const override { return {.settling = leads_with_window_}; }

  void settle() override { print_sorted(); }
  void finish(SourceStatus /*status*/) override {
    for (const auto& [row, count] : present_) {
      for (int64_t i = 0; i < count; ++i) sorter_.add({.third = first_cell_rank(row)}, row);
    }
    print_sorted();
  }

 private:
  void write(const Block& block, size_t begin, size_t end) override {
    if (leads_with_window_ && begin < end) bound_type_ = block.columns[0]->type();
    for (size_t row = begin; row < end; ++row) {
      if (!has_diff(block.kinds[row])) continue;
      const std::string& cells = text_.pack(block, row, leads_with_window_ ? 2 : 0);
      if (is_updating_) {
        const auto entry = present_.try_emplace(cells).first;
        if ((entry->second += block.kinds[row] == RowKind::Add ? 1 : -1) == 0) present_.erase(entry);
      } else {
        const auto bound = [&](size_t i) {
          return leads_with_window_ ? block.columns[i]->values<int64_t>()[row] : 0;
        };
        sorter_.add({bound(0), bound(1), first_cell_rank(cells)}, cells);
      }
    }
  }

  void print_sorted() {
    sorter_.drain([this](const Sorter::Rank& rank, std::string_view cells) {
      if (leads_with_window_ && bounds_ != Window{rank.first, rank.second}) {
        bounds_ = {rank.first, rank.second};
        bounds_text_.clear();
        for (const int64_t bound : {rank.first, rank.second}) {
          append_value(bounds_text_, bound_type_, bound);
          bounds_text_ += kCellBreak;
        }
      }
      rows_.add_joined(bounds_text_, cells, {});
    });
  }

  bool is_updating_;
  bool leads_with_window_;
  RowSink& rows_;
  QueryRowText text_;
  absl::flat_hash_map<std::string, int64_t> present_;  // how often, where rows can be retracted
  Sorter sorter_{compare_rows};
  Type bound_type_;
  std::optional<Window> bounds_;
  std::string bounds_text_;
};

// Prints the net change of each batch.
class QueryStreamPrinter final : public BatchSink {
 public:
  QueryStreamPrinter(const Legend& legend, RowSink& rows) : legend_(legend), rows_(rows) {}

  void end_batch() override {
    if (changes_.empty()) return;
    std::vector<const Changes::value_type*> sorted;
    sorted.reserve(changes_.size());
    for (const auto& change : changes_) sorted.push_back(&change);
    std::sort(sorted.begin(), sorted.end(), [](const auto* a, const auto* b) {
      return (a->second < 0) != (b->second < 0) ? a->second < 0 : compare_rows(a->first, b->first) < 0;
    });
    const std::string stamp = kCellBreak + legend_.stamp_text(stamp_) + kCellBreak;
    const std::array endings = {stamp + "-1", stamp + "1"};
    for (const auto* change : sorted) {
      for (int64_t i = 0; i < std::abs(change->second); ++i)
        rows_.add_joined({}, change->first, endings[change->second < 0 ? 0 : 1]);
    }
    changes_.clear();
  }

 private:
  using Changes = absl::flat_hash_map<std::string, int64_t>;

  void write(const Block& block, size_t begin, size_t end) override {
    for (size_t row = begin; row < end; ++row) {
      if (!has_diff(block.kinds[row])) continue;
      const auto entry = changes_.try_emplace(text_.pack(block, row)).first;
      if ((entry->second += block.kinds[row] == RowKind::Add ? 1 : -1) == 0) changes_.erase(entry);
    }
  }

  const Legend& legend_;
  RowSink& rows_;
  QueryRowText text_;
  Changes changes_;
};

}  // namespace

std::unique_ptr<Sink> make_query_table_printer(bool is_updating, bool leads_with_window, RowSink& rows) {
  return make_as<Sink, QueryTablePrinter>(is_updating, leads_with_window, rows);
}

std::unique_ptr<Sink> make_query_stream_printer(const Legend& legend, RowSink& rows) {
  return make_as<Sink, QueryStreamPrinter>(legend, rows);
}

}  // namespace windowcli
