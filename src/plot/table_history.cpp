#include "plot/table_history.h"

#include "base/stable_order.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

constexpr size_t kMostResultsInATable = 40'000;

}  // namespace

class TableRecorder::Lines final : public RowSink {
 public:
  explicit Lines(TableRecorder& recorder) : recorder_(recorder) {}
  void add(std::string_view row) override { recorder_.add(row); }

 private:
  TableRecorder& recorder_;
};

TableRecorder::TableRecorder(const Plan& plan, const Scene& scene)
    : scene_(scene),
      legend_(plan.result_legend()),
      leads_with_window_(plan.job().query ? plan.job().query->leads_with_window : !plan.job().join),
      stream_(View::Stream, [this](const Headings& /*headings*/) { return std::make_unique<Lines>(*this); }),
      printer_(stream_.begin(plan).sink) {
  legend_.time_format.reset();  // bounds are read back as they were printed
}

void TableRecorder::load(const BlockPtr& block, size_t begin, size_t end) {
  if (printer_ != nullptr) printer_->load(block, begin, end);
}

void TableRecorder::process(size_t begin, size_t end, Moment watermark) {
  results_ += end - begin;
  if (results_ > kMostResultsInATable) printer_ = nullptr;
  if (printer_ != nullptr) printer_->process(begin, end, watermark);
}

void TableRecorder::unload() {
  if (printer_ != nullptr) printer_->unload();
}

void TableRecorder::advance_processing_time(Moment stamp) {
  if (printer_ != nullptr) printer_->advance_processing_time(stamp);
}

void TableRecorder::end_batch() {
  if (printer_ != nullptr) printer_->end_batch();
}

void TableRecorder::finish(SourceStatus status) {
  if (printer_ != nullptr) printer_->finish(status);
}

// The line ends with its stamp and its diff.
void TableRecorder::add(std::string_view line) {
  const std::string_view cells = line.substr(0, line.rfind(kCellBreak, line.rfind(kCellBreak) - 1));
  const size_t number = numbers_.try_emplace(std::string(cells), numbers_.size()).first->second;
  changes_.push_back({scene_.steps.back().stamp, number, line.ends_with("-1") ? -1 : 1});
}

TableHistory TableRecorder::history() const {
  TableHistory history{.headings = legend_.headings, .is_whole = printer_ != nullptr};
  if (!history.is_whole) return history;

  // Date-times are not in the order of their text.
  struct Entry {
    Window window;
    std::string_view cells;
    size_t number;
  };
  std::vector<Entry> entries;
  for (const auto& [row, number] : numbers_) {
    std::string_view rest = row;
    const auto bound = [&] {
      return leads_with_window_ ? legend_.read_bound(take_cell(rest)).value_or(0) : 0;
    };
    entries.push_back({{bound(), bound()}, row, number});
  }
  sort_stably(entries, [](const Entry& a, const Entry& b) {
    return a.window != b.window ? a.window < b.window : compare_rows(a.cells, b.cells) < 0;
  });
  std::vector<size_t> places(entries.size());
  for (const Entry& entry : entries) {
    places[entry.number] = history.rows.size();
    history.rows.push_back(short_cells(entry.cells));
  }
  history.changes = changes_;
  for (TableHistory::Change& change : history.changes) change.row = places[change.row];
  return history;
}

}  // namespace windowcli
