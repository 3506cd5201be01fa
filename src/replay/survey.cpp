#include "replay/survey.h"

#include "base/phrases.h"
#include "base/pipeline.h"
#include "replay/program.h"

namespace windowcli {
namespace {

// Date-times, and numbers that are named like times or are as large as seconds since 1970 now are.
Names columns_like_times(TableReader& table, const Spelling& spelling) {
  constexpr size_t kRowsLookedAt = 20;
  constexpr int kDigitsOfEpochSeconds = 10;
  const std::optional<Chunk>& chunk = table.peek();
  if (!chunk) return {};
  const std::vector<size_t> columns = table.header().columns_of(Field::Use::Data);
  const Cells cells = table.format().split(*chunk, columns);
  Names names;
  for (size_t i = 0; i < columns.size(); ++i) {
    ColumnProfile profile;
    for (size_t row = 0; row < std::min(cells.size(), kRowsLookedAt); ++row)
      profile.observe(cells.columns[i][row], cells.lines[row], spelling);
    const std::string& name = table.header()[columns[i]].name;
    const std::string loose = loose_name(name);
    const bool is_named_so =
        contains(loose, "time") || contains(loose, "date") || is_one_of(loose, {"t", "ts", "at", "when"});
    const bool is_large = count_digits(profile.first_number().text) >= kDigitsOfEpochSeconds;
    if (!profile.first_text() &&
        (profile.first_date() || (profile.first_number() && (is_named_so || is_large))))
      names.push_back(quote(name));
  }
  return names;
}

void keep_first_rows(Cells& cells, size_t most_rows) {
  if (cells.size() <= most_rows) return;
  cells.lines.resize(most_rows);
  for (TextColumn& column : cells.columns) column.resize(most_rows);
}

}  // namespace

Survey::Survey(const Plan& plan, const Needs& needs, Source& source, std::function<void()> on_progress)
    : plan_(plan), needs_(needs), source_(source), on_progress_(std::move(on_progress)) {}

TableReader Survey::open(Guesses& guesses) const {
  ReadOptions options = plan_.read;
  options.wants_all_columns = needs_.records;
  return {source_, options, guesses.json_fields};
}

Query Survey::query(TableReader& table) const {
  try {
    return {plan_, needs_, table.header(), source_.name()};
  } catch (const UnknownColumn& unknown) {
    if (!unknown.is_time) throw;
    Names candidates;
    try {
      candidates = columns_like_times(table, spelling_of(plan_, table.format().style));
    } catch (const BrokenGuess&) {
      throw unknown;
    }
    if (candidates.empty()) throw;
    throw UnknownColumn(fmt::format("{}. Of these, {} {} like times", unknown.what(), listed(candidates),
                                    candidates.size() == 1 ? "looks" : "look"),
                        true);
  }
}

void Survey::sample(const Chunk& chunk, size_t most_rows, const TableReader& table, const Query& query,
                    Guesses& guesses) const {
  const Spelling spelling = spelling_of(plan_, table.format().style);
  Cells cells = table.format().split(chunk, query.wanted);
  keep_first_rows(cells, most_rows);
  guesses.merge(observe_columns(cells, query, spelling));
  if (query.time_is_expression()) guesses.merge(observe_computed_times(cells, query, guesses, spelling));
}

void Survey::discover_fields(const Chunk& chunk, Guesses& guesses) const {
  guesses.json_fields.discover(chunk, plan_.read.wanted_names, needs_.records);
}

Guesses Survey::observe_computed_times(const Cells& cells, const Query& query, const Guesses& guesses,
                                       const Spelling& spelling) const {
  Program program(query, guesses, spelling);
  const Expression time = program.compile(*query.time, Dialect::Exact, Demand::Value);
  Faults left_to_the_run;
  Arena arena;
  const std::vector<ColumnPtr> columns = program.read(cells, left_to_the_run);
  Frame frame{cells.size(), columns, arena};
  const TextColumn text = as_text(*time.evaluate(frame), plan_.zone.has_value(), arena);
  const Spelling of_times = program.spelling_of_computed_times(time.type);
  Guesses seen;
  for (size_t row = 0; row < cells.size(); ++row)
    seen.computed_times.observe(text[row], cells.lines[row], of_times);
  return seen;
}

void Survey::complete(Guesses& guesses) const {
  if (TableReader table = open(guesses); table.is_json()) {
    for_each_chunk(table,
                   [&](const Chunk& chunk) { return [&, chunk] { discover_fields(chunk, guesses); }; });
  }
  guesses.columns.clear();
  guesses.computed_times = {};
  guesses.are_complete = true;
  // What an --event-time expression gives depends on the types of its columns, so it takes a pass of its own.
  for (const bool of_computed_times : {false, true}) {
    TableReader table = open(guesses);
    const Query bound = query(table);
    if (of_computed_times && !bound.time_is_expression()) return;
    const Spelling spelling = spelling_of(plan_, table.format().style);
    Guesses whole;
    for_each_chunk(table, [&](const Chunk& chunk) {
      const Cells cells = table.format().split(chunk, bound.wanted);
      return
          [&whole, seen = of_computed_times ? observe_computed_times(cells, bound, guesses, spelling)
                                            : observe_columns(cells, bound, spelling)] { whole.merge(seen); };
    });
    guesses.merge(whole);
  }
}

void Survey::for_each_chunk(TableReader& table,
                            const std::function<std::function<void()>(const Chunk&)>& work) const {
  run_pipeline(plan_.threads, [&]() -> ParallelJob {
    std::optional<Chunk> chunk = table.next_chunk();
    if (!chunk) return nullptr;
    return [&, taken = std::move(*chunk)]() -> OrderedStep {
      return [this, step = work(taken)] {
        step();
        if (on_progress_) on_progress_();
      };
    };
  });
}

}  // namespace windowcli
