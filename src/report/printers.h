#pragma once

#include "dataflow/operator.h"
#include "format/table_writer.h"
#include "job/legend.h"

// The sinks behind --print. The legend and the rows must outlast them.
namespace windowcli {

[[gnu::cold]] std::unique_ptr<Sink> make_table_printer(const Legend& legend, RowSink& rows,
                                                       bool has_spare_thread);
// For results whose one value is their window's records.
[[gnu::cold]] std::unique_ptr<Sink> make_records_printer(const Legend& legend, RowSink& rows);
[[gnu::cold]] std::unique_ptr<Sink> make_stream_printer(const Legend& legend, RowSink& rows);
[[gnu::cold]] std::unique_ptr<Sink> make_firings_printer(const Legend& legend, RowSink& rows);

// For the result of a query or a join, whose rows are only their columns, and may repeat.
[[gnu::cold]] std::unique_ptr<Sink> make_query_table_printer(bool is_updating, bool leads_with_window,
                                                             RowSink& rows);
[[gnu::cold]] std::unique_ptr<Sink> make_query_stream_printer(const Legend& legend, RowSink& rows);

}  // namespace windowcli
