#include "job/binding.h"

#include <set>

#include "base/phrases.h"
#include "base/ranges.h"
#include "input/json_lines.h"
#include "input/kafka_dump.h"
#include "job/join_settings.h"

namespace windowcli {
namespace {

bool is_name_byte(char c) { return is_letter(c) || is_digit(c) || c == '_' || (c & 0x80) != 0; }

bool is_plain_name(std::string_view text) {
  return all_of(text, [](char c) { return is_name_byte(c) || c == ' ' || c == '.'; });
}

// Where EXPR begins in NAME=EXPR, or 0 if there is no name.
size_t after_name(std::string_view text) {
  const size_t equals = text.find_first_of("=(<>!'\"`");
  const bool has_name =
      equals != std::string_view::npos && text[equals] == '=' && !text.substr(equals).starts_with("==");
  return has_name && !trim(text.substr(0, equals)).empty() ? equals + 1 : 0;
}

// At the commas outside brackets and quotes.
Names split_list(std::string_view text) {
  Names items(1);
  int depth = 0;
  char mark = 0;
  for (const char c : text) {
    if (mark != 0 || contains("'\"`", c)) {
      mark = mark == 0 ? c : c == mark ? '\0' : mark;
    } else {
      depth += (c == '(') - (c == ')');
    }
    if (c == ',' && depth == 0 && mark == 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

// What stands between the outer brackets of a call.
std::string_view inside_call(std::string_view call) {
  const size_t open = call.find('(');
  return open != std::string_view::npos && call.ends_with(')')
             ? trim(call.substr(open + 1, call.size() - open - 2))
             : "";
}

// sum(value) gives sum_value.
std::string default_header(std::string_view call) {
  std::string header = ascii_lower(trim(call.substr(0, call.find('('))));
  bool needs_joint = true;
  std::string inside(inside_call(call));
  if (same_ignoring_case(inside.substr(0, 9), "distinct ")) inside.replace(0, 8, "distinct");
  for (const char c : inside) {
    if (is_name_byte(c) && needs_joint) header += '_';
    if (is_name_byte(c)) header += c;
    needs_joint = !is_name_byte(c);
  }
  return header;
}

bool is_aggregate_name(std::string_view name) {
  return any_of(aggregate_functions(), [&](const AggregateFunction& function) {
    return std::count(function.names.begin(), function.names.end(), name) > 0;
  });
}

bool is_aggregate(const Node& node) { return node.form == Node::Form::Call && is_aggregate_name(node.text); }

// "sum(value)", as flags are written.
std::string call_words(const Node& call) {
  Names arguments;
  for (const NodePtr& argument : call.arguments) arguments.push_back(sql_text(*argument));
  return fmt::format("{}({})", call.text, join(arguments, ", "));
}

bool holds_aggregate(const Node& node) {
  return is_aggregate(node) ||
         any_of(node.arguments, [](const NodePtr& each) { return holds_aggregate(*each); });
}

const AggregateFunction& find_aggregate(const Node& call) {
  Names known;
  Names signatures;
  for (const AggregateFunction& function : aggregate_functions()) {
    known.insert(known.end(), function.names.begin(), function.names.end());
    if (std::find(function.names.begin(), function.names.end(), call.text) == function.names.end()) continue;
    if (function.arguments.size() == call.arguments.size()) return function;
    signatures.emplace_back(function.signature);
  }
  if (!signatures.empty())
    call.location.fail(fmt::format("{} is called as {}", call.text, listed(signatures, "or")));
  call.location.fail(fmt::format("there is no aggregate {}.{} `windowcli functions` lists them",
                                 quote(call.text), did_you_mean(call.text, known)));
}

}  // namespace

class Binding::Binder {
 public:
  Binder(Binding& binding, const Job& job, const Header& header, const std::string& file)
      : binding_(binding), job_(job), header_(header), file_(file) {}

  void bind_stamp() {
    if (job_.has(Setting::ProcessingTime) || job_.batch_interval || header_.find(stamp_name_))
      binding_.stamp = want_typed(find(*column_node("--processing-time", stamp_name_), true));
  }

  void bind_query(const Query::Source& query, bool fields_are_optional) {
    for (const Query::Input& input : query.inputs) {
      Node column{Node::Form::Column, input.is_processing_time ? stamp_name_ : input.name.text,
                  input.name.location};
      if (job_.read.is_kcat() && input.metadata_key)
        column.text = kcat_field_for(*input.metadata_key).value_or(column.text);
      if (!header_.find(column.text) && header_.find(input.metadata_key.value_or("")))
        column.text = *input.metadata_key;
      const std::vector<size_t>& of_time =
          query.intake.time ? query.intake.time->reads : std::vector<size_t>();
      const bool may_be_absent = fields_are_optional && std::count(of_time.begin(), of_time.end(),
                                                                   binding_.query_inputs.size()) == 0;
      binding_.query_inputs.push_back(may_be_absent && !header_.find(column.text)
                                          ? std::nullopt
                                          : std::optional(want(find(column, false))));
    }
  }

  void bind_times() {
    if (job_.domain == TimeDomain::Event)
      binding_.time = use(term("--event-time", job_.texts(Setting::EventTime).front()), true, true);
    if (job_.has(Setting::IngestionTime)) {
      const NodePtr ingestion = column_node("--ingestion-time", *job_.text(Setting::IngestionTime));
      find(*ingestion, true);
      if (job_.domain == TimeDomain::Ingestion) binding_.time = use(ingestion, true, true);
    }
    const bool follows_batches = job_.engine->input.has_only_processing_time() && job_.regroups();
    if (job_.domain == TimeDomain::Processing && binding_.stamp && !follows_batches) {
      binding_.time = use(column_node("--processing-time", stamp_name_), true, true);
    }
  }

  void bind_types() {
    for (const auto& [name, type, may_be_absent] : job_.types) {
      if (may_be_absent && !header_.find(name)) continue;
      const size_t position = want_typed(find(*column_node("--type", name), false));
      if (binding_.declared.try_emplace(position, type).first->second != type)
        fail("--type gives column {} two types", quote(name));
    }
  }

  void bind_source() {
    if (job_.has(Setting::Watermark))
      binding_.watermark =
          want_typed(find(*column_node("--watermark", *job_.text(Setting::Watermark)), true));
    if (job_.has(Setting::Partition))
      binding_.partition = want(find(*column_node("--partition", *job_.text(Setting::Partition)), false));
  }

  // Where partitions run apart, each has results of its own.
  void put_partition_before_keys() {
    const auto is_partition = [this](const Key& key) {
      return key.value->form == Node::Form::Column && binding_.position_of(*key.value) == binding_.partition;
    };
    if (any_of(binding_.keys, is_partition)) return;
    binding_.keys.insert(
        binding_.keys.begin(),
        {job_.read.is_kcat() ? binding_.names[*binding_.partition] : *job_.text(Setting::Partition),
         use(column_node("--partition", *job_.text(Setting::Partition)), false)});
    binding_.partition_leads_keys = true;
  }

  void note_unused_partition() {
    for (size_t column = 0; column < header_.size() && !job_.has(Setting::Partition); ++column) {
      const std::string& name = header_[column].name;
      if (!wanted_.contains(column) && loose_name(name) == "partition") binding_.unused_partition = name;
    }
  }

  NodePtr condition(const std::string& flag, const std::optional<std::string>& text) {
    return text ? use(term(flag, *text), true) : nullptr;
  }

  void bind_keys(const std::string& text) {
    for (const std::string& item : is_column(text) ? Names{text} : split_list(text)) {
      const size_t begin = is_column(item) ? 0 : after_name(item);
      const NodePtr value = term("--key", item, begin);
      const std::string_view name = trim(begin == 0 ? item : std::string_view(item).substr(0, begin - 1));
      const bool is_plain_column = value->form == Node::Form::Column;
      const bool is_backquoted = is_plain_column && begin == 0 && name.starts_with('`');
      binding_.keys.push_back(
          {is_backquoted ? value->text : std::string(name), use(value, !is_plain_column)});
    }
  }

  void bind_join_key(const std::string& name) {
    binding_.keys.push_back({name, use(column_node("--on", name), false)});
  }

  // A join's result has all but when the rows came.
  void bind_record() {
    for (const size_t column : header_.columns_of(Field::Use::Data)) {
      const bool is_stamp =
          binding_.stamp && column == binding_.wanted[*binding_.stamp] && !read_.contains(column);
      if (!job_.join || (!is_stamp && header_[column].name != kDiffColumn))
        add_to_row(column, binding_.record_columns, binding_.record);
    }
  }

  void bind_aggregate(const std::string& text) {
    const size_t begin = after_name(text);
    const std::string_view written = trim(std::string_view(text).substr(begin));
    const std::string name(begin == 0 ? "" : trim(text.substr(0, begin - 1)));
    if (const NodePtr expression = result_expression(text, begin)) {
      binding_.results.push_back(
          {name.empty() ? std::string(written) : name, over_aggregates(expression, text)});
      binding_.results_are_aggregates = false;
    } else {
      const std::string title = name.empty() ? default_header(written) : name;
      binding_.results.push_back({title, add_aggregate(aggregate_call(text, begin), title, text)});
    }
  }

  void bind_having(const std::string& text) {
    binding_.having = over_aggregates(job_.functions.expand(parse_expression("--having", text)), text);
    binding_.results_are_aggregates = false;
  }

  // Null unless it is more than one aggregate: it has some inside it, or names earlier results.
  NodePtr result_expression(const std::string& text, size_t begin) const {
    const std::string_view written = trim(std::string_view(text).substr(begin));
    if (is_column(inside_call(written)) &&
        is_aggregate_name(ascii_lower(trim(written.substr(0, written.find('('))))))
      return nullptr;
    if (!contains(written, '(') && is_plain_name(written)) return nullptr;
    NodePtr expression;
    try {
      expression = job_.functions.expand(parse_expression("--agg", text, begin));
    } catch (const Error&) {
      return nullptr;  // aggregate_call() says why
    }
    Names columns;
    collect_columns(*expression, columns);
    const auto is_result = [this](const std::string& name) {
      return any_of(binding_.results, [&](const Key& result) { return result.header == name; });
    };
    const bool is_computed = holds_aggregate(*expression) || any_of(columns, is_result);
    const bool is_user_aggregate = expression->location.text->flag != "--agg";
    return is_computed && (!is_aggregate(*expression) || is_user_aggregate) ? expression : nullptr;
  }

  NodePtr over_aggregates(const NodePtr& node, const std::string& label) {
    if (is_aggregate(*node)) return add_aggregate(*node, call_words(*node), label);
    Node copy = *node;
    for (NodePtr& argument : copy.arguments) argument = over_aggregates(argument, label);
    return finish_node(std::move(copy));
  }

  NodePtr add_aggregate(const Node& call, const std::string& title, const std::string& label) {
    Aggregate aggregate{title, label, &find_aggregate(call)};
    for (const NodePtr& argument : call.arguments) {
      const AggregateFunction::Takes takes = aggregate.function->arguments[aggregate.arguments.size()];
      const Node& value = *aggregate.arguments.emplace_back(use(job_.functions.expand(argument), true));
      if (value.form != Node::Form::Column) continue;
      ColumnUse& column = binding_.uses[binding_.position_of(value)];
      column.as_number |= takes == AggregateFunction::Takes::Number;
      column.is_ordered |= takes == AggregateFunction::Takes::Comparable;
    }
    binding_.aggregates.push_back(std::move(aggregate));
    return finish_node(
        {Node::Form::Column, fmt::format("#{}", binding_.aggregates.size() - 1), call.location});
  }

  // A retraction repeats its row's values, and all else that the replay reads, but not when it came.
  void bind_retractions() {
    const std::optional<size_t> diffs = header_.find(kDiffColumn);
    if (!diffs) return;
    binding_.diff = want(*diffs);
    if (job_.engine->input.rows == InputRule::Rows::AppendOnly || job_.join) return;
    for (size_t column = 0; column < header_.size(); ++column) {
      const auto is = [&](const std::optional<size_t>& position) {
        return position && column == binding_.wanted[*position];
      };
      const bool is_about_arrival = column == *diffs || is(binding_.stamp) || is(binding_.partition);
      const bool is_value = header_[column].use != Field::Use::Hidden && !is_about_arrival;
      if (is_value || read_.contains(column))
        add_to_row(column, binding_.identity_columns, binding_.identity);
    }
  }

  size_t want(size_t column) {
    const auto [position, is_new] = wanted_.try_emplace(column, binding_.wanted.size());
    if (is_new) {
      binding_.wanted.push_back(column);
      binding_.names.push_back(column == kOtherJsonFields ? "" : header_[column].name);
      binding_.uses.emplace_back();
    }
    return position->second;
  }

  void bundle_other_fields_if_many() { bundles_fields_ = !job_.join && header_.size() > kMostFieldsApart; }

 private:
  void add_to_row(size_t column, std::vector<size_t>& columns, std::vector<size_t>& positions) {
    columns.push_back(column);
    if (bundles_fields_ && !wanted_.contains(column)) {
      binding_.other_fields = want(kOtherJsonFields);
    } else {
      positions.push_back(want(column));
    }
  }

  size_t want_typed(size_t column) {
    const size_t position = want(column);
    if (std::count(binding_.typed.begin(), binding_.typed.end(), position) == 0)
      binding_.typed.push_back(position);
    return position;
  }

  bool is_column(std::string_view name) const {
    const std::optional<size_t> column =
        is_plain_name(name) ? header_.find(trim(name)) : header_.find_exact(name);
    return column.has_value();
  }

  // A column's name wins over reading the text as an expression.
  NodePtr term(const std::string& flag, const std::string& text, size_t begin = 0) const {
    const std::string written(trim(std::string_view(text).substr(begin)));
    if (is_column(written)) return column_node(flag, written);
    try {
      return job_.functions.expand(parse_expression(flag, text, begin));
    } catch (const Error&) {
      const bool wants_column = flag == "--key" || flag == "--event-time";
      if (wants_column && is_plain_name(written)) return column_node(flag, written);
      throw;
    }
  }

  Node aggregate_call(const std::string& text, size_t begin) const {
    const std::string_view written = trim(std::string_view(text).substr(begin));
    const std::string inside(inside_call(written));
    const std::string name = ascii_lower(trim(written.substr(0, written.find('('))));
    const Location start{column_node("--agg", text)->location.text, begin};
    if (is_column(inside)) return {Node::Form::Call, name, start, {column_node("--agg", inside)}};
    if (!contains(written, '(') && is_plain_name(name)) return {Node::Form::Call, name, start};
    const NodePtr call = parse_expression("--agg", text, begin);
    if (call->form != Node::Form::Call ||
        call->location.offset != static_cast<size_t>(written.data() - text.data())) {
      call->location.fail("this needs an aggregate, as in total=sum(price * quantity)");
    }
    return *call;
  }

  NodePtr use(const NodePtr& node, bool is_typed, bool is_time = false) {
    if (node->form == Node::Form::Column) {
      const size_t column = find(*node, is_time);
      read_.insert(column);
      binding_.positions_[node->text] = is_typed ? want_typed(column) : want(column);
    }
    for (const NodePtr& argument : node->arguments) {
      use(argument, is_typed);
      if (argument->form == Node::Form::Column) binding_.uses[binding_.position_of(*argument)].add(*node);
    }
    return node;
  }

  size_t find(const Node& column, bool is_time) const {
    if (const std::optional<size_t> found = header_.find(column.text)) return *found;
    Names known = header_.data_names();
    const std::string suggestion = did_you_mean(column.text, known);
    for (std::string& name : known) name = quote(name);
    const std::string message =
        fmt::format("{} has no column {}.{} Its columns are {}{}", file_, quote(column.text), suggestion,
                    listed(known), job_.read.is_kcat() ? "" : kcat_hint(header_));
    if (column.location.text->sql != column.text)
      throw UnknownColumn(column.location.with_caret(message), false);
    throw UnknownColumn(fmt::format("{}: {}", column.location.text->flag, message), is_time);
  }

  Binding& binding_;
  const Job& job_;
  const Header& header_;
  const std::string& file_;
  std::map<size_t, size_t> wanted_;  // positions, by column of the header
  std::set<size_t> read_;
  bool bundles_fields_ = false;
  std::string stamp_name_ = job_.text(Setting::ProcessingTime).value_or(std::string(kDefaultProcessingTime));
};

Binding::Binding(const Job& job, const Needs& needs, const Header& input_header, FileNames input_files,
                 bool fields_are_optional)
    : files(std::move(input_files)), header(input_header) {
  const std::string role = input_name(job);
  const std::string file =
      role.empty() ? files.all().front() : fmt::format("{}, {},", role, files.all().front());
  Binder binder(*this, job, header, file);
  binder.bind_stamp();
  job.query ? binder.bind_query(job.source(), fields_are_optional) : binder.bind_times();
  binder.bind_source();
  source_where = binder.condition("--source-where", job.text(Setting::SourceWhere));
  where = binder.condition("--where", job.text(Setting::Where));
  when = binder.condition("--when", job.text(Setting::When));
  if (job.has_row_gaps) gap = binder.condition("--session", job.text(Setting::Session));
  for (const std::string& key : job.texts(Setting::Key)) binder.bind_keys(key);
  for (const std::string& key : join_keys_of(job)) binder.bind_join_key(key);
  if (job.partitioning() == Partitioning::RunApart) binder.put_partition_before_keys();
  for (const std::string& aggregate : job.texts(Setting::Aggregate)) binder.bind_aggregate(aggregate);
  if (const std::optional<std::string> text = job.text(Setting::Having)) binder.bind_having(*text);
  binder.note_unused_partition();
  binder.bind_types();
  if (fields_are_optional) binder.bundle_other_fields_if_many();
  binder.bind_retractions();
  if (needs.records || job.join) binder.bind_record();
}

Names names_mentioned(const Job& job) {
  Names names = {job.text(Setting::ProcessingTime).value_or(std::string(kDefaultProcessingTime)),
                 std::string(kDiffColumn)};
  const auto mention = [&](const std::string& text) {
    const std::string_view written = trim(std::string_view(text).substr(after_name(text)));
    names.emplace_back(contains(written, '(') ? inside_call(written) : written);
    names.push_back(text);
    try {
      collect_columns(*job.functions.expand(parse_expression("", std::string(written))), names);
    } catch (const Error&) {
      return;  // it may yet be the name of a column; if not, Binding reports this
    }
  };
  for (const Query::Input& input : job.query ? job.source().inputs : std::vector<Query::Input>()) {
    names.push_back(input.name.text);
    if (input.metadata_key) names.push_back(*input.metadata_key);
  }
  for (const std::optional<std::string>& text :
       {job.text(Setting::EventTime), job.text(Setting::Having), job.text(Setting::IngestionTime),
        job.text(Setting::Watermark), job.text(Setting::Partition), job.text(Setting::Where),
        job.text(Setting::When), job.text(Setting::SourceWhere),
        job.has_row_gaps ? job.text(Setting::Session) : std::nullopt}) {
    if (text) mention(*text);
    if (text && after_name(*text) > 0) mention('(' + *text + ')');  // here, = compares
  }
  for (const std::string& key : job.texts(Setting::Key)) {
    for (const std::string& item : split_list(key)) mention(item);
  }
  for (const std::string& aggregate : job.texts(Setting::Aggregate)) mention(aggregate);
  for (std::string& key : join_keys_of(job)) names.push_back(std::move(key));
  for (const DeclaredType& declared : job.types) names.push_back(declared.column);
  return names;
}

}  // namespace windowcli
