#include "report/view_observer.h"

#include "job/script.h"
#include "report/printers.h"

namespace windowcli {
namespace {

Headings headings_of(View view, const Legend& legend) {
  using Holds = Heading::Holds;
  Headings headings = legend.headings;
  const Heading stamp = time_heading(std::string(kDefaultProcessingTime), legend.stamps);
  const Headings& record = legend.record_headings;
  switch (view) {
    case View::Table: break;
    case View::Stream:
      headings.insert(headings.end(), {stamp, {std::string(kDiffColumn), Holds::Number}});
      break;
    case View::Firings:
      headings.insert(headings.end(), {stamp, {"timing"}, {"firing", Holds::Number}});
      break;
    case View::Dropped: return record;
    case View::Records: headings.resize(2); headings.insert(headings.end(), record.begin(), record.end());
  }
  return headings;
}

}  // namespace

Needs ViewObserver::needs() const {
  if (view_ == View::Records) return {Needs::Values::Records, true};
  if (view_ == View::Dropped) return {Needs::Values::None, true};
  return {.reach = view_ == View::Firings ? Needs::Reach::WindowResults : Needs::Reach::End};
}

Observer::Receivers ViewObserver::begin(const Plan& plan) {
  printer_.reset();
  legend_ = plan.result_legend();
  const Query* query = plan.job().query.get();
  if (view_ == View::Firings || view_ == View::Records)
    require_windows(plan.job(), "it has no firings or records");
  if (view_ == View::Dropped && plan.job().has_joins()) {
    losses_.emplace(legend_);
    rows_ = open_sink_(losses_->headings());
    return {.joins = &losses_->writing_to(*rows_)};
  }
  rows_ = open_sink_(headings_of(view_, legend_));
  const bool has_plain_rows = query != nullptr || plan.job().join;
  switch (view_) {
    case View::Table:
      printer_ = !has_plain_rows
                     ? make_table_printer(legend_, *rows_, plan.job().threads > 1 && !plan.job().is_live())
                 : query != nullptr
                     ? make_query_table_printer(query->is_updating, query->leads_with_window, *rows_)
                     : make_query_table_printer(plan.timing().join->retracts(), false, *rows_);
      break;
    case View::Stream:
      printer_ =
          has_plain_rows ? make_query_stream_printer(legend_, *rows_) : make_stream_printer(legend_, *rows_);
      break;
    case View::Firings: printer_ = make_firings_printer(legend_, *rows_); break;
    case View::Records:
      legend_.headings.resize(2 + legend_.keys);
      legend_.headings.push_back({"records"});
      printer_ = make_records_printer(legend_, *rows_);
      break;
    case View::Dropped: return {.listener = this};
  }
  return {.sink = printer_.get()};
}

void ViewObserver::pause() {
  if (rows_) rows_->flush();
}

ViewObserver::OpenSink collect_into(Table& table) {
  return [&table](Headings headings) {
    table = {std::move(headings)};
    return std::make_unique<TableCollector>(table);
  };
}

ViewObserver::OpenSink write_to(Destination& destination, TableFormat format) {
  return [&destination, format](Headings headings) {
    return make_table_writer(format, std::move(headings), destination.begin(), destination.is_live());
  };
}

}  // namespace windowcli
