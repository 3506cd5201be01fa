#include "output/view_audience.h"

namespace windowcli {

Listener& ViewAudience::begin(const Job& job) {
  printer_.reset();
  rows_ = open_sink_(headings_of(view_, job));
  printer_ = make_printer(view_, job, *rows_);
  return *printer_;
}

void ViewAudience::pause() {
  if (rows_) rows_->flush();
}

ViewAudience collecting_audience(View view, Table& table) {
  return {view, [&table](Headings headings) {
            table = {std::move(headings)};
            return std::make_unique<TableCollector>(table);
          }};
}

}  // namespace windowcli
