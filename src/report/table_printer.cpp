#include <absl/container/flat_hash_map.h>

#include "base/make_as.h"
#include "base/queued_sorter.h"
#include "report/printers.h"
#include "report/result_text.h"
#include "table/packed_row.h"
#include "table/sparse_row.h"

namespace windowcli {
namespace {

// Keeps each result until it can no longer change, then sorts it into place.
class TablePrinter final : public Sink {
 public:
  enum class Shows { Values, Records };

  TablePrinter(const Legend& legend, Shows shows, RowSink& rows, bool has_spare_thread)
      : text_(legend), rows_(rows), sorter_(compare_rows, printing(shows), has_spare_thread) {}

  Subscription subscription() const override { return {.settling = true}; }

  void settle() override { sorter_.drain(); }
  void finish(SourceStatus /*status*/) override {
    for (const auto& [id, cells] : open_) add(id.window, cells);
    sorter_.finish();
  }

 private:
  void write(const Block& results, size_t begin, size_t end) override {
    const std::span<const std::string_view> cells = text_.cells(results, begin, end);
    for (size_t row = begin; row < end; ++row) {
      const RowKind kind = results.kinds[row];
      if (kind == RowKind::Add) {
        add(results.windows[row], cells[row - begin]);
      } else if (kind == RowKind::Upsert) {
        open_[RowId(results, row)] = cells[row - begin];
      } else if (kind == RowKind::Filtered) {
        continue;
      } else if (const auto entry = open_.extract(RowId(results, row)); entry && kind == RowKind::Seal) {
        add(results.windows[row], entry.mapped());
      }
    }
  }

  void add(const Window& window, std::string_view cells) {
    sorter_.add({window.start, window.end, first_cell_rank(cells)}, cells);
  }

  Sorter::Visitor printing(Shows shows) {
    return [this, shows](const Sorter::Rank& rank, std::string_view cells) {
      if (shows == Shows::Records) return print_records({rank.first, rank.second}, cells);
      rows_.add_joined(text_.bounds({rank.first, rank.second}), cells, {});
    };
  }

  void print_records(const Window& window, std::string_view cells) {
    const Legend& legend = text_.legend();
    for (size_t key = 0; key < legend.keys; ++key) take_cell(cells);
    if (cells.empty())
      return rows_.add(text_.begin_row(window).append(legend.record_headings.size() - 1, kCellBreak));
    cells.remove_suffix(1);
    for (const std::string_view record : split(cells, kRowBreak))
      rows_.add_joined(text_.bounds(window), with_nulls_written_out(record), {});
  }

  ResultText text_;  // its bounds are for the sorter's thread, and its cells for the caller's
  RowSink& rows_;
  absl::flat_hash_map<RowId, std::string> open_;
  QueuedSorter sorter_;  // last, as its thread uses the rest
};

}  // namespace

std::unique_ptr<Sink> make_table_printer(const Legend& legend, RowSink& rows, bool has_spare_thread) {
  return make_as<Sink, TablePrinter>(legend, TablePrinter::Shows::Values, rows, has_spare_thread);
}

std::unique_ptr<Sink> make_records_printer(const Legend& legend, RowSink& rows) {
  return make_as<Sink, TablePrinter>(legend, TablePrinter::Shows::Records, rows, false);
}

}  // namespace windowcli
