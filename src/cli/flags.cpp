#include "cli/flags.h"

#include <array>

namespace windowcli {
namespace {

using O = Options;

// A pointer to a member of Settings converts to one of Options only when it is asked to.
template <class T, class Owner>
constexpr Flag::Target in(T Owner::*member) {
  return static_cast<T Options::*>(member);
}

constexpr auto kFlags = std::to_array<Flag>({
    {Group::Engine, "--engine", "NAME",
     "Whose rules to follow: pathway-0.16 (the default), pathway, flink, flink-sql, kafka-streams, spark, "
     "ibm-streams, thingworx or streamsets.",
     in(&O::engine)},

    {Group::Windows, "--tumbling", "SIZE",
     "Windows that follow each other: [0, SIZE), [SIZE, 2 SIZE) and so on.", in(&O::tumbling)},
    {Group::Windows, "--sliding,--hopping", "SIZE,HOP", "A window of SIZE begins every HOP.",
     in(&O::sliding)},
    {Group::Windows, "--session", "GAP", "Rows share a window until there is a GAP between them.",
     in(&O::session)},
    {Group::Windows, "--count-window", "N[,STEP]", "The last N rows, every STEP rows (by default, N).",
     in(&O::count_window)},
    {Group::Windows, "--lookback", "SIZE", "The last SIZE of time, whenever a row meets --when.",
     in(&O::lookback)},
    {Group::Windows, "--when", "COND", "The condition of --lookback.", in(&O::when)},
    {Group::Windows, "--origin", "TIME", "Where windows are aligned.", in(&O::origin)},

    {Group::Values, "--key", "COL[,COL]",
     "Separate windows for each key; NAME=EXPR computes one. Repeatable.", in(&O::keys)},
    {Group::Values, "--agg", "[NAME=]FUNC(EXPR)",
     "What to compute, as in total=sum(price). Repeatable. The default is count().", in(&O::aggregates)},
    {Group::Values, "--where", "COND", "Keep only these rows. COND and EXPR are Spark SQL.", in(&O::where)},
    {Group::Values, "--function", "NAME(ARG,...)=EXPR", "A function of your own. Repeatable.",
     in(&O::functions)},

    {Group::Timing, "--cutoff,--allowed-lateness,--grace,--discard-age", "D",
     "How long after its end a window takes rows.", in(&O::cutoff)},
    {Group::Timing, "--lag,--watermark-delay", "D", "The watermark is the largest event time less D.",
     in(&O::lag)},
    {Group::Timing, "--watermark", "COL", "Instead of --lag: this column gives the watermark after each row.",
     in(&O::watermark)},
    {Group::Timing, "--idle-timeout", "D",
     "Flink: a partition that is quiet this long in processing time stops holding the watermark.",
     in(&O::idle_timeout)},
    {Group::Timing, "--watermark-gap", "D", "IBM Streams: the least step of the watermark.",
     in(&O::watermark_gap)},
    {Group::Timing, "--emit", "updates|final",
     "Kafka Streams and Spark: send each change, or only a window's last result.", in(&O::emit)},
    {Group::Timing, "--delay", "D", "Pathway: hold a window's results until D after its start.",
     in(&O::delay)},
    {Group::Timing, "--no-keep-results", "", "Pathway: remove a result once its cutoff has passed.",
     in(&O::no_keep_results)},
    {Group::Timing, "--exactly-once", "", "Pathway: send each window once, at its end.",
     in(&O::exactly_once)},
    {Group::Timing, "--shift", "D", "Pathway: with --exactly-once, wait D longer.", in(&O::shift)},
    {Group::Timing, "--flush", "",
     "The end of input releases what is still held. The default is the engine's.", in(&O::flush)},
    {Group::Timing, "--no-flush", "", "It does not, as in a job that never ends.", in(&O::no_flush)},

    {Group::Time, "--event-time", "COL",
     "When each row happened; an expression also works. The default is event_time.", in(&O::event_time)},
    {Group::Time, "--processing-time", "COL",
     "When it arrived. Rows that share a value are one batch. The default is __time__.",
     in(&O::processing_time)},
    {Group::Time, "--ingestion-time", "COL", "When it entered the system, for --time-domain ingestion.",
     in(&O::ingestion_time)},
    {Group::Time, "--time-domain", "event|ingestion|processing", "Which time the windows are over.",
     in(&O::time_domain)},
    {Group::Time, "--batch", "SIZE",
     "Regroup the rows: all in one batch, N rows in each, or a duration such as 5s.", in(&O::batch)},
    {Group::Time, "--partition", "COL",
     "The source's partition. Its rows keep their order and, in some engines, a clock of their own.",
     in(&O::partition)},
    {Group::Time, "--partitions", "LIST", "Partitions that count even if they send nothing, by name: 0,1,2.",
     in(&O::partitions)},
    {Group::Time, "--time-unit", "s|ms|us|ns", "Numbers in time columns count this unit from 1970.",
     in(&O::time_unit)},
    {Group::Time, "--time-format", "FMT",
     "How date-times are written, as in '%d/%m/%Y %H:%M' or 'dd/MM/yyyy HH:mm'.", in(&O::time_format)},
    {Group::Time, "--timezone", "ZONE", "For printing, and for reading date-times that have no offset.",
     in(&O::timezone)},

    {Group::Input, "--input-format", "csv|markdown|jsonl", "Found from the content if not given.",
     in(&O::input_format)},
    {Group::Input, "--delimiter", "C", "Between the cells of CSV. Found if not given.", in(&O::delimiter)},
    {Group::Input, "--encoding", "E", "UTF-8, UTF-16 and Windows-1252 are found if not given.",
     in(&O::encoding)},
    {Group::Input, "--decimal", "point|comma",
     "The decimal mark, where 1,234 or 1.234 could be read in two ways.", in(&O::decimal)},
    {Group::Input, "--on-bad-row", "fail|skip",
     "Stop at a row that cannot be read (the default), or report it and go on.", in(&O::on_bad_row)},
    {Group::Input, "--live", "", "Read a pipe as it comes, and print each batch once it is complete.",
     in(&O::live)},
    {Group::Input, "--threads", "N", "The default is the machine's. It never changes the output.",
     in(&O::threads)},

    {Group::Replay, "--print", "table|stream|firings|records|dropped",
     "The final table (the default), its changes, each result as it is sent, the rows of each window, or the "
     "rows "
     "that came too late.",
     in(&O::print)},
    {Group::Replay, "--stream", "", "The same as --print stream.", in(&O::stream)},
    {Group::Replay, "--expect", "FILE",
     "Compare with a golden table instead of printing. Exit 1 if they differ.", in(&O::expect)},
    {Group::Replay, "--update", "", "Write the golden table.", in(&O::update)},
    {Group::Replay, "--tolerance", "X", "Let aggregates differ from the golden table by this fraction.",
     in(&O::tolerance)},
    {Group::Replay, "--fail-on-drop", "", "Exit 1 if any window refused a row.", in(&O::fail_on_drop)},

    {Group::Explain, "--row", "LINE", "Only the row on this line of the input.", in(&O::row)},
    {Group::Explain, "--window", "START", "Only the windows that start here.", in(&O::window)},

    {Group::Compare, "--with", "SETTINGS",
     "One more side: the settings so far, changed by these. Repeatable. Without it, every engine that has "
     "this kind of window.",
     in(&O::with)},
    {Group::Compare, "--stream", "", "Compare the update streams, not the final tables.", in(&O::stream)},

    {Group::Tune, "--vary", "cutoff|lag|shift",
     "The setting to choose. The default is lag where the engine has it, else cutoff.", in(&O::vary)},
    {Group::Tune, "--max-loss", "N[%]",
     "How many rows may be dropped, or what share of them. The default is 0.", in(&O::max_loss)},

    {Group::Export, "-o,--output", "DIR", "A new or empty folder, which is written whole or not at all.",
     in(&O::output)},

    {Group::Test, "--update", "", "Rewrite the expected output of the cases that differ, and no other byte.",
     in(&O::update)},
    {Group::Test, "--filter", "TEXT", "Only the cases with this in their heading or their page's path.",
     in(&O::filter)},
    {Group::Test, "--junit", "FILE", "Also write a JUnit report.", in(&O::junit)},

    {Group::Format, "--format", "markdown|csv|jsonl",
     "The default is for people, or goes by the extension of -o.", in(&O::format)},
    {Group::Output, "-o,--output", "FILE", "Write to a file, whole or not at all.", in(&O::output)},

    {Group::General, "--quiet,-q", "", "No notices and no progress bar.", in(&O::quiet)},
    {Group::General, "--color", "auto|always|never", "NO_COLOR is honoured.", in(&O::color)},
    {Group::General, "--help,-h", "", "Show this help.", in(&O::help)},
});

}  // namespace

std::string_view title_of(Group group) {
  switch (group) {
    case Group::Engine: return "Engine";
    case Group::Windows: return "Windows (give one kind)";
    case Group::Values: return "Keys and values";
    case Group::Timing: return "When results are sent, and rows are too late";
    case Group::Time: return "Times and partitions";
    case Group::Input: return "Input";
    case Group::General: return "General";
    case Group::Compare: return "Sides";
    case Group::Tune: return "Choice";
    case Group::Test: return "Cases";
    default: return "Output";
  }
}

std::span<const Flag> all_flags() { return kFlags; }

}  // namespace windowcli
