#include "replay/run.h"

#include <set>

#include "base/phrases.h"
#include "replay/notices.h"
#include "replay/row_sorter.h"
#include "replay/sequencer.h"
#include "replay/survey.h"

namespace windowcli {
namespace {

// Enough to make a wrong guess rare, and too few to delay the start.
constexpr size_t kSampleRows = 500;
constexpr int kChunksWithNoNewPartition = 3;

class Run {
 public:
  Run(const Plan& plan, Source& source, Audience& audience, const std::function<void()>& on_progress)
      : plan_(plan),
        source_(source),
        audience_(audience),
        survey_(plan, audience.needs(), source, on_progress) {}

  // Each failure that a guess may have caused improves the guesses, until none is left to blame.
  Report run() {
    while (true) {
      try {
        if (std::exchange(needs_survey_, false)) survey_.complete(guesses_);
        if (std::optional<Report> report = attempt()) return std::move(*report);
      } catch (const OutOfOrder&) {
        guesses_.rows_are_in_order = false;
      } catch (const NewPartition&) {
        guesses_.first_rows_show_all_partitions = false;
        guesses_.partitions.reset();
      } catch (const BrokenGuess& broken) {
        take_back(broken);
      } catch (const BadRow& doubt) {
        if (!ask_for_survey()) throw Error(doubt.describe(source_.name()));
      } catch (const UnknownColumn&) {
        if (!is_json_ || !ask_for_survey()) throw;
      } catch (const ValueError& error) {
        if (ask_for_survey() || (has_started_ && ask_for_sorting())) continue;
        throw Error(error.line > 0 ? BadRow{error.line, "", error.what()}.describe(source_.name())
                                   : error.what());
      }
    }
  }

 private:
  bool ask_for_survey() {
    needs_survey_ = !guesses_.are_complete && !plan_.is_live;
    return needs_survey_;
  }

  bool ask_for_sorting() { return !plan_.is_live && std::exchange(guesses_.rows_are_in_order, false); }

  void take_back(const BrokenGuess& broken) {
    if (ask_for_survey()) return;
    const std::string fault = broken.row.describe(source_.name());
    if (!live_chunk_ || std::exchange(last_broken_, fault) == fault) throw Error(fault);
    if (!source_.can_start_over()) {
      fail("{}. With --live, columns can change only in the first {} MiB", fault,
           Source::kKeptWhenLive >> 20);
    }
    if (is_json_) survey_.discover_fields(*live_chunk_, guesses_);
  }

  // The partitions of the rows that are not bad: of all, or as a guess, until no more seem to come.
  Names find_partitions(TableReader& table, const Job& job) const {
    const auto parse = [&](const Chunk& chunk) {
      return job.parse(table.format().split(chunk, job.query().wanted)).block;
    };
    Partitions found;
    if (guesses_.first_rows_show_all_partitions && guesses_.rows_are_in_order) {
      std::optional<Chunk> chunk;
      for (int quiet = 0; quiet < kChunksWithNoNewPartition && (chunk = table.next_chunk());) {
        const size_t known = found.names().size();
        found.identify(parse(*chunk)->partition_names);
        quiet = found.names().size() == known ? quiet + 1 : 0;
      }
    } else {
      survey_.for_each_chunk(table, [&](const Chunk& chunk) {
        return [&found, block = parse(chunk)] { found.identify(block->partition_names); };
      });
    }
    return found.names();
  }

  // Nothing if it only learned about the input.
  std::optional<Report> attempt() {
    has_started_ = false;
    TableReader table = survey_.open(guesses_);
    is_json_ = table.is_json();
    const Query query = survey_.query(table);
    if (!guesses_.are_complete && table.peek())
      survey_.sample(*table.peek(), kSampleRows, table, query, guesses_);
    if (live_chunk_) survey_.sample(*live_chunk_, std::numeric_limits<size_t>::max(), table, query, guesses_);
    Job job(plan_, audience_.needs(), query, guesses_, spelling_of(plan_, table.format().style));

    if (plan_.counts_partitions_first()) {
      if (!guesses_.partitions) {
        guesses_.partitions = find_partitions(table, job);
        return std::nullopt;
      }
      job.partitions().add(*guesses_.partitions);
    }

    Listener& listener = audience_.begin(job);
    const Listener::Interest interest = listener.interest();
    const bool order_matters =
        query.stamp && (interest.every_result || interest.every_step || interest.arrivals ||
                        plan_.regroups() || job.takes_corrections() || !ignores_arrival_order(job.rules()));
    const bool sorts = order_matters && !guesses_.rows_are_in_order;
    const auto core = Replayer::make(
        job.rules(), job.traffic(), [&job] { return job.make_accumulators(); }, listener);
    BadRows bad_rows(source_.name(), plan_.skips_bad_rows,
                     [this](const BadRow& row) { audience_.skipped(row); });
    Sequencer sequencer(job, *core, bad_rows, sorts || !order_matters || plan_.is_live);
    has_started_ = true;
    if (plan_.is_live) {
      feed_live(table, job, sequencer, bad_rows);
    } else if (sorts) {
      feed_sorted(table, job, sequencer, bad_rows);
    } else {
      feed_as_it_comes(table, job, sequencer);
    }

    Report report{sequencer.finish(), sequencer.arrivals().has_odd_stamps};
    audience_.end(job, report.tally);
    report.notices = input_notices(job, table.lines_skipped(), sequencer.arrivals());
    for (const Names& more : {bad_rows.notices(), engine_notices(job, report.tally)})
      report.notices.insert(report.notices.end(), more.begin(), more.end());
    report.loss_notices = loss_notices(job, report.tally);
    return report;
  }

  void feed_as_it_comes(TableReader& table, const Job& job, Sequencer& sequencer) const {
    survey_.for_each_chunk(table, [&](const Chunk& chunk) {
      return [&sequencer, rows = job.parse(table.format().split(chunk, job.query().wanted))] {
        sequencer.feed(rows);
      };
    });
  }

  void feed_sorted(TableReader& table, const Job& job, Sequencer& sequencer, BadRows& bad_rows) const {
    RowSorter sorter(job.query().wanted.size());
    Partitions partitions;
    PartitionOrder order;
    survey_.for_each_chunk(table, [&](const Chunk& chunk) {
      auto cells = std::make_shared<Cells>(table.format().split(chunk, job.query().wanted));
      return [&, cells, stamps = job.read_stamps(*cells)]() mutable {
        for (const BadRow& row : cells->bad_rows) bad_rows.report(row);
        if (const std::optional<size_t> column = job.query().partition)
          order.raise(stamps, partitions.identify(cells->columns[*column]));
        sorter.add(*cells, stamps);
      };
    });
    sorter.drain([&](Cells cells) { sequencer.feed(job.parse(std::move(cells))); });
  }

  void feed_live(TableReader& table, const Job& job, Sequencer& sequencer, BadRows& bad_rows) {
    Tick latest = std::numeric_limits<Tick>::min();
    std::set<std::string> partitions_at_latest;  // whose rows are raised to it
    while ((live_chunk_ = table.next_chunk())) {
      // Row by row, so that what is printed before a bad row does not depend on how the pipe was cut.
      const Cells cells = table.format().split(*live_chunk_, job.query().wanted);
      auto bad = cells.bad_rows.begin();
      for (size_t row = 0; row < cells.size(); ++row) {
        for (; bad != cells.bad_rows.end() && bad->line < cells.lines[row]; ++bad) bad_rows.report(*bad);
        const ParsedRows parsed = job.parse(cells.copy_row(row));
        const Ticks& stamps = parsed.block->stamps;
        const TextColumn& partitions = parsed.block->partition_names;
        const bool is_raised =
            !partitions.empty() && partitions_at_latest.contains(std::string(partitions[0]));
        if (!stamps.empty() && stamps[0] < latest && !is_raised) {
          bad_rows.report({cells.lines[row], job.query().names[*job.query().stamp],
                           fmt::format("{} steps back, and a batch that is printed cannot be changed. "
                                       "Without --live the rows are sorted",
                                       quote(cells.columns[*job.query().stamp][row]))});
          continue;
        }
        if (!stamps.empty() && stamps[0] > latest) {
          latest = stamps[0];
          partitions_at_latest.clear();
        }
        if (!partitions.empty()) partitions_at_latest.emplace(partitions[0]);
        sequencer.feed(parsed);
      }
      for (; bad != cells.bad_rows.end(); ++bad) bad_rows.report(*bad);
      audience_.pause();
    }
  }

  const Plan& plan_;
  Source& source_;
  Audience& audience_;
  Survey survey_;
  Guesses guesses_;
  bool needs_survey_ = false;
  bool is_json_ = false;
  bool has_started_ = false;         // rows have reached the core
  std::optional<Chunk> live_chunk_;  // the one being read, to learn from if it breaks a guess
  std::string last_broken_;
};

}  // namespace

Report run_replay(const Plan& plan, Source& source, Audience& audience,
                  const std::function<void()>& on_progress) {
  return Run(plan, source, audience, on_progress).run();
}

}  // namespace windowcli
