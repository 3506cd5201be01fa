#include "run/schema_inference.h"

#include "base/phrases.h"
#include "base/pipeline.h"
#include "job/column_scan.h"

namespace windowcli {
namespace {

// Date-times, and numbers that are named like times or are as large as seconds since 1970 now are.
Names columns_like_times(InputReader& table, const Spelling& spelling) {
  constexpr size_t kRowsLookedAt = 20;
  constexpr int kDigitsOfEpochSeconds = 10;
  const std::optional<Chunk>& chunk = table.peek();
  if (!chunk) return {};
  const std::vector<size_t> columns = table.header().columns_of(Field::Use::Data);
  const Cells cells = table.split(*chunk, columns);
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

// JSON shows every other type by itself, but not whether 0.1 is a double. --type overrules the file.
void declare_number_types(const ColumnTypes& types, Binding& binding) {
  for (const size_t position : binding.typed) {
    const auto type = types.find(binding.names[position]);
    if (type != types.end() && (type->second == "double" || type->second.starts_with("decimal(")))
      binding.declared.try_emplace(position, parse_declared_type("column=" + type->second).type);
  }
}

void keep_first_rows(Cells& cells, size_t most_rows) {
  if (cells.size() <= most_rows) return;
  cells.lines.resize(most_rows);
  for (TextColumn& column : cells.columns) column.resize(most_rows);
}

}  // namespace

SchemaInference::SchemaInference(const Job& job, const Needs& needs, Input& input,
                                 std::function<void()> on_progress)
    : job_(job), needs_(needs), input_(input), on_progress_(std::move(on_progress)) {}

InputReader SchemaInference::open(InferredSchema& schema) const {
  ReadOptions options = job_.read;
  options.wants_all_columns = needs_.records || job_.join;
  return {input_, options, schema.json_fields};
}

Binding SchemaInference::binding(InputReader& table) const {
  try {
    Binding bound(job_, needs_, table.header(), input_.names(), table.is_json());
    if (!job_.query) declare_number_types(input_.types(), bound);
    return bound;
  } catch (const UnknownColumn& unknown) {
    if (!unknown.is_time) throw;
    Names candidates;
    try {
      candidates = columns_like_times(table, spelling_of(job_, table.style()));
    } catch (const BrokenGuess&) {
      throw unknown;
    }
    if (candidates.empty()) throw;
    throw UnknownColumn(fmt::format("{}. Of these, {} {} like times", unknown.what(), listed(candidates),
                                    candidates.size() == 1 ? "looks" : "look"),
                        true);
  }
}

void SchemaInference::sample(const Chunk& chunk, size_t most_rows, const InputReader& table,
                             const Binding& binding, InferredSchema& schema) const {
  const Spelling spelling = spelling_of(job_, table.style());
  Cells cells = table.split(chunk, binding.wanted);
  keep_first_rows(cells, most_rows);
  schema.merge(observe_columns(cells, binding, spelling));
  if (binding.time_is_expression()) schema.merge(observe_computed_times(cells, binding, schema, spelling));
}

void SchemaInference::discover_fields(const Chunk& chunk, InferredSchema& schema) const {
  schema.json_fields.discover(chunk, job_.read.wanted_names, needs_.records || job_.join);
}

InferredSchema SchemaInference::observe_computed_times(const Cells& cells, const Binding& binding,
                                                       const InferredSchema& schema,
                                                       const Spelling& spelling) const {
  ColumnScan scan(binding, schema, spelling);
  const Expression time = scan.compile(*binding.time, Dialect::Exact, Demand::Value);
  Faults left_to_the_run;
  Arena arena;
  const std::vector<ColumnPtr> columns = scan.read(cells, left_to_the_run);
  Frame frame{cells.size(), columns, arena};
  const TextColumn text = as_text(*time.evaluate(frame), job_.zone.has_value(), arena);
  const Spelling of_times = scan.spelling_of_computed_times(time.type);
  InferredSchema seen;
  for (size_t row = 0; row < cells.size(); ++row)
    seen.computed_times.observe(text[row], cells.lines[row], of_times);
  return seen;
}

void SchemaInference::complete(InferredSchema& schema) const {
  if (InputReader table = open(schema); table.is_json()) {
    for_each_chunk(table, [&](const Chunk& chunk) { return [&, chunk] { discover_fields(chunk, schema); }; });
  }
  schema.columns.clear();
  schema.computed_times = {};
  schema.are_complete = true;
  // What an --event-time expression gives depends on the types of its columns, so it takes a pass of its own.
  for (const bool of_computed_times : {false, true}) {
    InputReader table = open(schema);
    const Binding bound = binding(table);
    if (of_computed_times && !bound.time_is_expression()) return;
    const Spelling spelling = spelling_of(job_, table.style());
    InferredSchema whole;
    for_each_chunk(table, [&](const Chunk& chunk) {
      const Cells cells = table.split(chunk, bound.wanted);
      return
          [&whole, seen = of_computed_times ? observe_computed_times(cells, bound, schema, spelling)
                                            : observe_columns(cells, bound, spelling)] { whole.merge(seen); };
    });
    schema.merge(whole);
  }
}

void SchemaInference::for_each_chunk(InputReader& table,
                                     absl::FunctionRef<std::function<void()>(const Chunk&)> work) const {
  run_pipeline(job_.threads, [&]() -> ParallelJob {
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
