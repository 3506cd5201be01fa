#include <absl/container/flat_hash_map.h>

#include "base/make_as.h"
#include "base/prefetch.h"
#include "report/printers.h"
#include "report/result_text.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

// Prints how the table changed in each batch.
class StreamPrinter final : public BatchSink {
 public:
  StreamPrinter(const Legend& legend, RowSink& rows) : text_(legend), rows_(rows) {}

  void end_batch() override {
    if (changes_.empty()) return;
    std::sort(changes_.begin(), changes_.end(), [this](const Change& a, const Change& b) {
      if (a.window != b.window) return a.window < b.window;
      if (a.key_rank != b.key_rank) return a.key_rank < b.key_rank;
      return compare_rows(pool_[a.row].latest(), pool_[b.row].latest()) < 0;
    });
    write_endings();
    for (const Change& change : changes_) {
      Row& row = pool_[change.row];
      // A result that was emitted again as it was is no change.
      row.is_changed = !row.was_printed || !row.exists || row.printed() != row.latest();
      if (row.is_changed && row.was_printed)
        rows_.add_joined(text_.bounds(change.window), row.printed(), retracted_);
    }
    for (const Change& change : changes_) {
      Row& row = pool_[change.row];
      if (row.is_changed && row.exists) rows_.add_joined(text_.bounds(change.window), row.latest(), added_);
      row.note_printed();
      if (row.is_listed && !row.exists) listed_.erase(row.id);
      if (!row.is_listed || !row.exists) free_.push_back(change.row);
    }
    changes_.clear();
  }

 private:
  static constexpr size_t kLookAhead = 8;

  struct alignas(64) Row {
    RowId id;
    uint64_t key_rank;
    size_t key_size;
    std::array<std::string, 2>
        cells;  // the printed and the latest, by turns: a swap would copy short strings
    uint8_t turn = 0;
    bool was_printed = false;
    bool exists = false;
    bool is_changed = false;
    bool is_listed = false;

    std::string& printed() { return cells[turn ^ 1U]; }  // as the last batch left them
    std::string& latest() { return cells[turn]; }        // as they are now, if it is changed
    void note_printed() {
      turn ^= 1U;
      was_printed = exists;
      is_changed = false;
    }
  };
  struct Change {
    Window window;
    uint64_t key_rank;
    size_t row;
  };

  void write(const Block& results, size_t begin, size_t end) override {
    for (size_t at = begin; at < std::min(begin + kLookAhead, end); ++at)
      prefetch_row_of(results.result_keys[at].slot);
    const std::span<const std::string_view> cells = text_.cells(results, begin, end);
    for (size_t at = begin; at < end; ++at) {
      if (at + kLookAhead < end) prefetch_row_of(results.result_keys[at + kLookAhead].slot);
      const RowKind kind = results.kinds[at];
      if (kind == RowKind::Delete) {
        remove(results, at);
      } else if (kind == RowKind::Seal) {
        seal(RowId(results, at));
      } else if (kind != RowKind::Filtered) {
        Row& row = change(kind == RowKind::Add ? create(results, at) : row_of(results, at));
        row.latest() = cells[at - begin];
        row.exists = true;
        row.is_listed = kind == RowKind::Upsert;
      }
    }
  }

  void prefetch_row_of(size_t slot) const {
    if (slot >= last_by_slot_.size() || last_by_slot_[slot] >= pool_.size()) return;
    const Row& row = pool_[last_by_slot_[slot]];
    prefetch_memory(&row);
    prefetch_memory(&row.is_listed);
  }

  void remove(const Block& results, size_t at) {
    const auto found = listed_.find(RowId(results, at));
    if (found == listed_.end()) return;
    Row& row = change(found->second);
    row.latest().assign(results.keys[at]);  // enough to sort it by
    row.exists = false;
  }

  void seal(const RowId& id) {
    const auto entry = listed_.extract(id);
    if (!entry) return;
    pool_[entry.mapped()].is_listed = false;
    if (!pool_[entry.mapped()].is_changed) free_.push_back(entry.mapped());
  }

  size_t create(const Block& results, size_t at) {
    Row row{RowId(results, at), first_cell_rank(results.keys[at]), results.keys[at].size()};
    if (free_.empty()) {
      pool_.push_back(std::move(row));
      return pool_.size() - 1;
    }
    const size_t position = free_.back();
    free_.pop_back();
    pool_[position] = std::move(row);
    return position;
  }

  // Most results replace the one last emitted from the same slot, which spares a look into the hash map.
  size_t row_of(const Block& results, size_t at) {
    const size_t slot = results.result_keys[at].slot;
    if (slot >= last_by_slot_.size()) last_by_slot_.resize(slot * 2 + 1);
    size_t& last = last_by_slot_[slot];
    const bool is_same = last < pool_.size() && pool_[last].is_listed && pool_[last].exists &&
                         pool_[last].id == RowId(results, at);
    return is_same ? last : last = find_or_create(results, at);
  }

  size_t find_or_create(const Block& results, size_t at) {
    const auto [entry, is_new] = listed_.try_emplace(RowId(results, at));
    if (is_new) return entry->second = create(results, at);
    // Once a result is deleted, the id of its key may pass to another key within the same batch.
    Row& row = pool_[entry->second];
    if (row.exists || std::string_view(row.latest()).substr(0, row.key_size) == results.keys[at])
      return entry->second;
    row.is_listed = false;
    return entry->second = create(results, at);
  }

  Row& change(size_t position) {
    Row& row = pool_[position];
    if (!std::exchange(row.is_changed, true)) changes_.push_back({row.id.window, row.key_rank, position});
    return row;
  }

  // What follows the cells of each row of this batch.
  void write_endings() {
    added_.assign(1, kCellBreak);
    text_.legend().append_stamp(added_, stamp_);
    added_ += kCellBreak;
    retracted_.assign(added_).append("-1");
    added_ += '1';
  }

  ResultText text_;
  RowSink& rows_;
  std::vector<Row> pool_;
  std::vector<size_t> free_;
  absl::flat_hash_map<RowId, size_t> listed_;  // the rows that a later result may replace
  std::vector<size_t> last_by_slot_;
  std::vector<Change> changes_;
  std::string retracted_, added_;
};

}  // namespace

std::unique_ptr<Sink> make_stream_printer(const Legend& legend, RowSink& rows) {
  return make_as<Sink, StreamPrinter>(legend, rows);
}

}  // namespace windowcli
