#include "sql/grouping.h"

#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/aggregates.h"
#include "sql/spark_windows.h"
#include "sql/windows.h"

namespace windowcli {
namespace {

bool is_group_window(const Node& node) {
  return node.form == Node::Form::Call && is_one_of(node.text, {"tumble", "hop", "session"}) &&
         !node.location.is_in_spark_script();
}

class GroupingPlanner {
 public:
  GroupingPlanner(const Location& at, Relation& input, Variables& variables)
      : at_(at), input_(input), variables_(variables) {}

  void plan(const std::vector<std::vector<NodePtr>>& group_by, const std::vector<NodePtr*>& above,
            const Names& names) {
    read_keys(group_by);
    is_spark_ ? start_spark_stage(above) : start_stage(above);
    add_keys();
    for (size_t i = 0; i < above.size(); ++i)
      *above[i] = rewrite(*above[i], i < names.size() ? names[i] : "");

    const bool is_windowed = stage_.kind == SqlStage::Kind::Window;
    stage_.title = is_windowed ? "aggregate in " + stage_.title : "aggregate with no window";
    input_.add_stage(std::move(stage_));
    input_.columns = std::move(output_);
    input_.is_updating = !is_windowed || variables_.emits_updates;
    if (!is_windowed) input_.forget_roles({Role::WindowStart, Role::WindowEnd, Role::WindowTime});
    input_.forget_roles({Role::EventTime, Role::ProcessingTime});
  }

 private:
  using Role = SqlColumn::Role;

  struct GroupKey {
    SqlColumn column;
    std::vector<bool> is_in_set;
    NodePtr result;  // what stands for it above

    bool is_always_grouped() const { return std::count(is_in_set.begin(), is_in_set.end(), false) == 0; }
  };

  void read_keys(const std::vector<std::vector<NodePtr>>& group_by) {
    sets_ = group_by.size();
    for (size_t set = 0; set < sets_; ++set) {
      for (const NodePtr& written : group_by[set]) {
        if (is_group_window(*written)) {
          if (group_window_ && group_window_ != written)
            written->location.fail_as_engine_does("a GROUP BY has only one window");
          group_window_ = written;
          continue;
        }
        const SqlColumn column = input_.column_for(written);
        read_key(column, set);
        for (const SqlColumn& field : input_.columns) {
          if (is_spark_ && field.is_field_of(column)) read_key(field, set);
        }
      }
    }
  }

  void read_key(const SqlColumn& column, size_t set) {
    GroupKey* key = find_key(*column.value);
    if (key == nullptr) key = &keys_.emplace_back(GroupKey{column, std::vector<bool>(sets_)});
    key->is_in_set[set] = true;
  }

  void start_spark_stage(const std::vector<NodePtr*>& above) {
    std::vector<SqlColumn> columns;
    for (const GroupKey& key : keys_) {
      const SqlColumn& column = columns.emplace_back(key.column);
      if (column.role != Role::Plain && !key.is_always_grouped())
        column.value->location.fail_unsupported(
            "a window or an event time that some grouping sets leave out");
    }
    std::vector<NodePtr> arguments;
    for (const NodePtr* written : above) collect_arguments(**written, false, arguments);
    SparkGrouping grouping = plan_spark_grouping(at_, columns, arguments, input_, variables_);
    stage_ = std::move(grouping.stage);
    if (!grouping.window) return;
    size_t place = *grouping.window;
    for (const NodePtr& result : {grouping.results.time, grouping.results.start, grouping.results.end})
      keys_[place++].result = result;
  }

  GroupKey* find_key(const Node& value) {
    for (GroupKey& key : keys_) {
      if (is_same_expression(*key.column.value, value)) return &key;
    }
    return nullptr;
  }

  GroupKey* find_bound(Role role) {
    for (GroupKey& key : keys_) {
      if (key.column.role == role && key.is_always_grouped()) return &key;
    }
    return nullptr;
  }

  void start_stage(const std::vector<NodePtr*>& above) {
    if (group_window_) return start_group_window();
    GroupKey* start = find_bound(Role::WindowStart);
    GroupKey* end = find_bound(Role::WindowEnd);
    if (start == nullptr || end == nullptr || input_.is_updating) {
      settle_windows(input_, variables_);
      stage_.kind = SqlStage::Kind::Group;
      return;
    }
    GroupKey* time = find_bound(Role::WindowTime);
    std::vector<NodePtr> others;
    for (const GroupKey& key : keys_) {
      if (&key != start && &key != end && &key != time) others.push_back(key.column.value);
    }
    std::vector<NodePtr> arguments;
    for (const NodePtr* written : above) collect_arguments(**written, false, arguments);
    stage_ = stage_by_window(start->column, end->column, others, arguments, input_, variables_);
    start->result = stage_.bounds ? stage_.bounds->start : stage_.keys[0].variable;
    end->result = stage_.bounds ? stage_.bounds->end : stage_.keys[1].variable;
    if (time != nullptr && stage_.bounds) time->result = stage_.bounds->time;
  }

  // The columns that the aggregates read.
  void collect_arguments(const Node& written, bool is_inside, std::vector<NodePtr>& found) const {
    if (is_inside && written.form == Node::Form::Column) found.push_back(input_.find(written).value);
    const bool has_over = is_call(written, kOverCall);
    for (const NodePtr& argument : has_over ? written.arguments[0]->arguments : written.arguments)
      collect_arguments(*argument, is_inside || is_aggregate_call(written), found);
    if (has_over) collect_arguments(*written.arguments[1], is_inside, found);
  }

  void start_group_window() {
    const Node& call = *group_window_;
    if (input_.pending_windows)
      call.location.fail_unsupported("windows over those of a table function, with no GROUP BY between");
    const Names parameters =
        call.text == "hop" ? Names{"slide", "size"} : Names{call.text == "tumble" ? "size" : "gap"};
    if (call.arguments.size() != parameters.size() + 1)
      call.location.fail_as_engine_does(fmt::format("in GROUP BY, {} takes a time attribute and its {}",
                                                    ascii_upper(call.text), listed(parameters)));
    std::map<std::string, NodePtr> lengths;
    for (size_t i = 0; i < parameters.size(); ++i) lengths[parameters[i]] = call.arguments[i + 1];
    stage_ =
        stage_of(plan_windows({call.text, call.location}, call.arguments[0], lengths, input_, variables_));
    // Flink does not take these windows' bounds for a window in a later GROUP BY or ranking.
    for (GroupKey& key : keys_) key.column.role = Role::Plain;
  }

  void add_keys() {
    GroupingSets sets(sets_ > 1 ? sets_ : 0, std::vector<bool>(stage_.keys.size(), true));
    for (GroupKey& key : keys_) {
      if (key.result) continue;
      key.result = variables_.add({variables_.type_of(*key.column.value), key.column.name}, at_);
      stage_.keys.push_back({key.column.value, key.result});
      for (size_t set = 0; set < sets.size(); ++set) sets[set].push_back(key.is_in_set[set]);
    }
    stage_.grouping_sets = std::move(sets);
    if (sets_ > 1) stage_.set_number = variables_.add({{Kind::BigInt}, "grouping set"}, at_);
  }

  // Adds a column to the output, under a name that no script can write.
  NodePtr expose(SqlColumn column, const Node& written) {
    column.table.clear();
    column.is_nested = false;
    column.name = fmt::format("{}{}{}", sql_text(written), '\0', output_.size());
    output_.push_back(column);
    return finish_node({Node::Form::Column, column.name, written.location});
  }

  void expose_fields(const SqlColumn& row, const std::string& name) {
    for (const GroupKey& key : keys_) {
      if (key.column.is_field_of(row))
        output_.push_back({.name = name + key.column.name.substr(row.name.size()),
                           .value = key.result,
                           .declared = key.column.declared,
                           .is_nested = true});
    }
  }

  NodePtr rewrite(const NodePtr& written, const std::string& name = {}) {
    const Node& node = *written;
    if (is_call(node, kOverCall)) {
      const auto inner = [this](const NodePtr& argument) { return rewrite(argument); };
      return call_node(kOverCall, node.location,
                       {with_arguments(*node.arguments[0], inner), rewrite(node.arguments[1])});
    }
    if (is_aggregate_call(node))
      return expose({.value = aggregates_.plan(node, name), .is_measure = true}, node);
    if (is_call(node, "grouping") || is_call(node, "grouping_id"))
      return expose({.value = grouping_bits(node)}, node);
    if (const std::optional<SqlColumn> bound = group_window_bound(node)) return expose(*bound, node);
    if (is_plain(node)) {
      if (const GroupKey* key = find_key(*input_.column_for(written).value)) {
        SqlColumn column = key->column;
        column.value = key->result;
        column.is_measure = false;
        if (column.is_window() && node.form != Node::Form::Column)
          node.location.fail_as_engine_does(
              "window_time cannot stand beside its GROUP BY. Put the aggregation in a subquery");
        NodePtr exposed = expose(column, node);
        expose_fields(column, exposed->text);
        return exposed;
      }
    }
    if (node.form == Node::Form::Column &&
        input_.lookup({Node::Form::Column, "new " + node.text, node.location}) != nullptr)
      node.location.fail_as_engine_does(fmt::format(
          "{} is the inner window here, which is not in GROUP BY. Give that another name", quote(node.text)));
    if (node.form == Node::Form::Column)
      node.location.fail_as_engine_does(
          fmt::format("{} is not in GROUP BY. Add it there, or put it in an aggregate", quote(node.text)));
    return with_arguments(node, [this](const NodePtr& argument) { return rewrite(argument); });
  }

  // Whether it could be a key: it reads a column, and has nothing that is only known of a group.
  static bool is_plain(const Node& node) {
    bool reads_column = false;
    return is_plain(node, reads_column) && reads_column;
  }
  static bool is_plain(const Node& node, bool& reads_column) {
    reads_column |= node.form == Node::Form::Column || is_call(node, "proctime");
    if (node.form == Node::Form::Call && (is_aggregate_call(node) || node.text == kOverCall ||
                                          node.text.starts_with("grouping") || bound_of(node)))
      return false;
    return all_of(node.arguments, [&](const NodePtr& argument) { return is_plain(*argument, reads_column); });
  }

  // Of TUMBLE_START and its kin: the window function, and which bound.
  static std::optional<std::pair<std::string, std::string>> bound_of(const Node& node) {
    const size_t joint = node.text.find('_');
    if (node.form != Node::Form::Call || joint == std::string::npos) return std::nullopt;
    std::pair parts(node.text.substr(0, joint), node.text.substr(joint + 1));
    const bool is_known = is_one_of(parts.first, {"tumble", "hop", "session"}) &&
                          is_one_of(parts.second, {"start", "end", "rowtime", "proctime"});
    return is_known ? std::optional(std::move(parts)) : std::nullopt;
  }

  std::optional<SqlColumn> group_window_bound(const Node& node) const {
    const auto parts = bound_of(node);
    if (!parts) return std::nullopt;
    const auto are_same = [this](const NodePtr& a, const NodePtr& b) {
      return is_same_expression(*input_.resolve(a), *input_.resolve(b));
    };
    if (!group_window_ || group_window_->text != parts->first ||
        !std::equal(node.arguments.begin(), node.arguments.end(), group_window_->arguments.begin(),
                    group_window_->arguments.end(), are_same)) {
      node.location.fail_as_engine_does(fmt::format("{} needs a {} with the same arguments in GROUP BY",
                                                    ascii_upper(node.text), ascii_upper(parts->first)));
    }
    const SqlStage::Bounds& bounds = *stage_.bounds;
    if (parts->second == "proctime" && stage_.time_role != Role::ProcessingTime)
      node.location.fail_unsupported("the processing time of a window by event time");
    if (parts->second == "start" || parts->second == "end")
      return SqlColumn{.value = parts->second == "start" ? bounds.start : bounds.end};
    return SqlColumn{.value = bounds.time, .role = Role::WindowTime};
  }

  // One bit for each argument, which is set where the row's grouping set leaves it out.
  NodePtr grouping_bits(const Node& call) {
    const Location& at = call.location;
    if (call.arguments.empty() || call.arguments.size() > 62)
      at.fail_as_engine_does("GROUPING takes some of the values in GROUP BY");
    std::vector<int64_t> bits(sets_);
    for (const NodePtr& argument : call.arguments) {
      const GroupKey* key = find_key(*input_.column_for(argument).value);
      if (key == nullptr) argument->location.fail_as_engine_does("GROUPING takes only what is in GROUP BY");
      for (size_t set = 0; set < sets_; ++set) bits[set] = bits[set] * 2 + (key->is_in_set[set] ? 0 : 1);
    }
    if (sets_ == 1) return cast_node(number_node(0, at), {Kind::BigInt});
    std::vector<NodePtr> branches;
    for (size_t set = 0; set < sets_; ++set) {
      if (set + 1 < sets_)
        branches.push_back(
            call_node("=", at, {stage_.set_number, number_node(static_cast<int64_t>(set), at)}));
      branches.push_back(number_node(bits[set], at));
    }
    return cast_node(call_node("case", at, branches), {Kind::BigInt});
  }

  const Location& at_;
  Relation& input_;
  Variables& variables_;
  const bool is_spark_ = is_spark_script(variables_.dialect);
  size_t sets_ = 0;
  std::vector<GroupKey> keys_;
  NodePtr group_window_;
  SqlStage stage_;
  AggregatePlanner aggregates_{input_, stage_, variables_};
  std::vector<SqlColumn> output_;
};

}  // namespace

void plan_grouping(const Location& at, const std::vector<std::vector<NodePtr>>& group_by,
                   const std::vector<NodePtr*>& above, const Names& names, Relation& input,
                   Variables& variables) {
  GroupingPlanner(at, input, variables).plan(group_by, above, names);
}

}  // namespace windowcli
