#pragma once

#include "base/destination.h"
#include "format/table.h"
#include "report/join_losses.h"
#include "run/observer.h"
#include "table/sparse_row.h"

namespace windowcli {

// In the order of the choices of --print.
enum class View { Table, Stream, Firings, Records, Dropped };

// Writes one view of a run to a sink of rows.
class ViewObserver final : public Observer, private Listener {
 public:
  // Called each time that the run starts.
  using OpenSink = std::function<std::unique_ptr<RowSink>(Headings)>;

  ViewObserver(View view, OpenSink open_sink) : view_(view), open_sink_(std::move(open_sink)) {}

  Needs needs() const override;
  Receivers begin(const Plan& plan) override;
  void pause() override;
  void end(const Metrics& /*metrics*/) override { rows_->finish(); }

 private:
  // Dropped rows are events, not results.
  Interest interest() const override { return {.drops = true}; }
  void judged(const Verdict& verdict) override {
    rows_->add(with_nulls_written_out(verdict.block.records[verdict.row]));
  }

  View view_;
  OpenSink open_sink_;
  Legend legend_;
  std::unique_ptr<RowSink> rows_;
  std::unique_ptr<Sink> printer_;
  std::optional<JoinLossTable> losses_;
};

ViewObserver::OpenSink collect_into(Table& table);
ViewObserver::OpenSink write_to(Destination& destination, TableFormat format);

}  // namespace windowcli
