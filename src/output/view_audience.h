#pragma once

#include "output/destination.h"
#include "output/printers.h"
#include "output/table.h"

namespace windowcli {

// Sends one view of a replay to a sink of rows.
class ViewAudience final : public Audience {
 public:
  // Called each time that the run starts.
  using OpenSink = std::function<std::unique_ptr<RowSink>(Headings)>;

  ViewAudience(View view, OpenSink open_sink) : view_(view), open_sink_(std::move(open_sink)) {}

  Needs needs() const override { return needs_of(view_); }
  Listener& begin(const Job& job) override;
  void pause() override;
  void end(const Job& /*job*/, const Tally& /*tally*/) override { rows_->finish(); }

 private:
  View view_;
  OpenSink open_sink_;
  std::unique_ptr<RowSink> rows_;
  std::unique_ptr<Listener> printer_;
};

ViewAudience::OpenSink collect_into(Table& table);
ViewAudience::OpenSink write_to(Destination& destination, TableFormat format);

}  // namespace windowcli
