#include "run/spark_schema.h"

#include <absl/functional/function_ref.h>

#include "base/pipeline.h"
#include "base/stable_order.h"
#include "job/inferred_schema.h"
#include "table/packed_row.h"
#include "table/sparse_row.h"

namespace windowcli {
namespace {

// The narrowest of Spark's types that holds the cells so far.
struct SparkColumnGuess {
  Type type;
  bool is_array = false;
  bool has_strings = false;

  void merge(const SparkColumnGuess& other) {
    // Spark leaves a string of JSON a string. That it reads as a time is still of use to a declared column.
    widen(other.has_strings && !other.type.is_time() ? Type{Kind::Text} : other.type);
    is_array |= other.is_array;
  }

  void widen(const Type& other) {
    const bool mix = (type.is_number() && other.is_number()) || (type.is_time() && other.is_time());
    if (other.kind == Kind::Null) return;
    if (!mix && type.kind != Kind::Null && type.kind != other.kind) return void(type = {Kind::Text});
    type = {std::max(type.kind, other.kind), std::max(type.scale, other.scale),
            type.shows_offset || other.shows_offset};
  }

  void observe(std::string_view cell, const Spelling& spelling) {
    if (cell.empty() || type.kind == Kind::Text) return;
    const bool is_json = spelling.style.nulls == CellStyle::Nulls::Json;
    is_array = is_json && cell.starts_with('[');
    if (const std::optional<int64_t> whole = parse_integer(cell.substr(cell.starts_with('+') ? 1 : 0)))
      return widen({fits<int32_t>(*whole) && !is_json ? Kind::Int : Kind::BigInt});
    if (all_digits(cell) && std::ssize(cell) <= kMaxDecimalDigits) return widen({Kind::Decimal});
    if (spelling.decimal_mark ? read_number(cell, *spelling.decimal_mark).has_value()
                              : parse_double(trim(cell)).has_value())
      return widen({Kind::Double});
    if (same_ignoring_case(cell, "true") || same_ignoring_case(cell, "false")) return widen({Kind::Bool});
    const std::optional<DateTime> time = read_date_time(cell, DateOrder::Unknown, spelling);
    if (!time || !time->has_time) return widen({time ? Kind::Date : Kind::Text});
    widen({Kind::Timestamp, second_decimals(*time) > 3 ? kMicroDigits : 3, time->offset.has_value()});
  }
};

// By column of the header.
using SparkColumnGuesses = absl::flat_hash_map<size_t, SparkColumnGuess>;

SparkColumnGuesses guesses_from(const Cells& cells, std::span<const size_t> wanted,
                                const Spelling& spelling) {
  SparkColumnGuesses guesses;
  const bool is_bundled = !wanted.empty() && wanted[0] == kOtherJsonFields;
  SparseCells sparse;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!is_bundled) {
      SparkColumnGuess& guess = guesses[wanted[i]];
      for (const std::string_view cell : cells.columns[i]) guess.observe(cell, spelling);
      guess.has_strings = cells.has_strings(i);
      continue;
    }
    for (const std::string_view bundle : cells.columns[i]) {
      unbundle_cells(bundle, sparse);
      for (const auto [column, cell] : sparse) {
        guesses[column].observe(cell_text(cell), spelling);
        guesses[column].has_strings = cells.has_strings(wanted.size() + column);
      }
    }
  }
  return guesses;
}

void take_flags(const Job& job, ColumnDefinition& column) {
  Type& type = column.declared.type;
  for (const DeclaredType& given : job.types) {
    if (!same_ignoring_case(given.column, column.name.text)) continue;
    type = given.type.kind == Kind::Timestamp
               ? Type{Kind::Timestamp, type.scale, type.shows_offset || type.is_number()}
               : given.type;
  }
  if (job.zone && (type.kind == Kind::Timestamp || type.kind == Kind::Text)) type.shows_offset = true;
}

// Calls `work` on any thread, and the step that it returns in order.
void look_through(InputReader& table, const Job& job, bool reads_all,
                  absl::FunctionRef<OrderedStep(const Chunk&)> work) {
  bool is_first = true;
  run_pipeline(reads_all ? job.threads : 1, [&]() -> ParallelJob {
    std::optional<Chunk> chunk =
        std::exchange(is_first, false) || reads_all ? table.next_chunk() : std::nullopt;
    if (!chunk) return nullptr;
    return [&work, taken = std::move(*chunk)] { return work(taken); };
  });
}

}  // namespace

std::vector<ColumnDefinition> infer_spark_schema(const Job& job, Input& input, bool reads_all) {
  reads_all = reads_all && !job.is_live();
  ReadOptions options = job.read;
  options.wants_all_columns = true;
  JsonFields fields;
  if (InputReader table(input, options, fields); table.is_json()) {
    look_through(table, job, reads_all,
                 [&](const Chunk& chunk) { return [&fields, chunk] { fields.discover(chunk, {}, true); }; });
  }
  InputReader table(input, options, fields);
  const Header& header = table.header();
  std::vector<size_t> wanted;
  for (size_t column = 0; column < header.size(); ++column) {
    const bool is_data = table.is_json() || header[column].use == Field::Use::Data;
    if (is_data && !is_one_of(header[column].name, {kDefaultProcessingTime, kDiffColumn}))
      wanted.push_back(column);
  }
  if (table.is_json())
    sort_stably(wanted, [&](size_t a, size_t b) { return header[a].name < header[b].name; });

  const Spelling spelling = spelling_of(job, table.style());
  const std::vector<size_t> read =
      table.is_json() && wanted.size() > kMostFieldsApart ? std::vector{kOtherJsonFields} : wanted;
  std::vector<SparkColumnGuess> all(header.size());
  look_through(table, job, reads_all, [&](const Chunk& chunk) {
    return [&all, seen = guesses_from(table.split(chunk, read), read, spelling)] {
      for (const auto& [column, guess] : seen) all[column].merge(guess);
    };
  });

  std::vector<ColumnDefinition> columns;
  for (const size_t i : wanted) {
    const Field& field = header[i];
    ColumnDefinition& column = columns.emplace_back(ColumnDefinition{{field.name}});
    const size_t dot = field.name.rfind('.');
    column.is_nested = table.is_json() && dot != std::string::npos && fields.find(field.name.substr(0, dot));
    if (field.use == Field::Use::Hidden) {
      column.declared.opaque = "ROW";
    } else if (all[i].is_array) {
      column.declared = {.opaque = "ARRAY", .element = Type{Kind::Text}};
    } else if (all[i].type.kind != Kind::Null) {
      column.declared.type = all[i].type;
      // The scale and the offset stay, for a script that declares the column.
      if (table.is_json() && all[i].type.is_time()) column.declared.type.kind = Kind::Text;
    }
    take_flags(job, column);
  }
  return columns;
}

}  // namespace windowcli
