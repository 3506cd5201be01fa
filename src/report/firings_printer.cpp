#include "base/error.h"
#include "base/make_as.h"
#include "base/sorter.h"
#include "report/printers.h"
#include "report/result_text.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

std::string_view name_of(Pane::Timing timing) {
  return timing == Pane::Timing::Early ? "early" : timing == Pane::Timing::OnTime ? "on_time" : "late";
}

// Prints each result as it is emitted, sorted within its batch.
class FiringsPrinter final : public BatchSink {
 public:
  FiringsPrinter(const Legend& legend, RowSink& rows) : text_(legend), rows_(rows) {}

  Subscription subscription() const override { return {.every_change = true, .panes = true}; }

  void end_batch() override {
    if (!std::exchange(has_firings_, false)) return;
    batch_.drain([this](const Sorter::Rank& rank, std::string_view cells) {
      const size_t timing = cells.rfind(kCellBreak);
      const size_t number = cells.rfind(kCellBreak, timing - 1);
      std::string& row = text_.begin_row({rank.first, rank.second}).append(cells.substr(0, number + 1));
      text_.legend().append_stamp(row, stamp_);
      rows_.add(row.append(cells.substr(timing)).append(cells.substr(number, timing - number)));
    });
  }

 private:
  void write(const Block& results, size_t begin, size_t end) override {
    const std::span<const std::string_view> cells = text_.cells(results, begin, end);
    for (size_t row = begin; row < end; ++row) {
      if (results.kinds[row] != RowKind::Add && results.kinds[row] != RowKind::Upsert) continue;
      // The index comes before the timing here, because it comes first in the order.
      cells_ = cells[row - begin];
      cells_ += fmt::format("{0}{1}{0}{2}", kCellBreak, results.panes[row].index,
                            name_of(results.panes[row].timing));
      batch_.add({results.windows[row].start, results.windows[row].end, first_cell_rank(cells_)}, cells_);
      has_firings_ = true;
    }
  }

  ResultText text_;
  RowSink& rows_;
  Sorter batch_{compare_rows};
  bool has_firings_ = false;
  std::string cells_;
};

}  // namespace

std::unique_ptr<Sink> make_firings_printer(const Legend& legend, RowSink& rows) {
  return make_as<Sink, FiringsPrinter>(legend, rows);
}

}  // namespace windowcli
