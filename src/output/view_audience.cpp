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

ViewAudience::OpenSink collect_into(Table& table) {
  return [&table](Headings headings) {
    table = {std::move(headings)};
    return std::make_unique<TableCollector>(table);
  };
}

ViewAudience::OpenSink write_to(Destination& destination, TableFormat format) {
  return [&destination, format](Headings headings) {
    return make_table_writer(format, std::move(headings), destination.begin(), destination.is_live());
  };
}

}  // namespace windowcli
