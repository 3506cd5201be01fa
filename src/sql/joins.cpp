#include "sql/joins.h"

#include <fmt/core.h>

#include "base/phrases.h"
#include "base/ranges.h"
#include "sql/analytics.h"
#include "sql/windows.h"

namespace windowcli {
namespace {

using JoinKind = JoinShape::Kind;
using JoinType = JoinShape::Type;

bool is_comparison(const Node& node) {
  return node.form == Node::Form::Call && is_one_of(node.text, {"=", "<>", "<", "<=", ">", ">="});
}

std::string type_words(JoinType type) {
  constexpr std::array kWords = {"inner", "left", "right", "full", "semi", "anti"};
  return kWords.at(static_cast<size_t>(type));
}

bool are_same_windows(const WindowRule& a, const WindowRule& b) {
  return std::tie(a.shape, a.size, a.hop, a.origin, a.steps) ==
             std::tie(b.shape, b.size, b.hop, b.origin, b.steps) &&
         !a.zone == !b.zone;
}

class JoinPlanner {
 public:
  JoinPlanner(WrittenJoin join, Variables& variables, Names& notices)
      : join_(std::move(join)), variables_(variables), notices_(notices) {
    shape_.type = join_.type;
  }

  Relation plan() {
    if (is_spark_) check_spark_sides();
    name_columns();
    for (const NodePtr& written : join_.on) both_.add_filter(both_.resolve(written), *written, variables_);
    if (join_.where != nullptr) take_from_where(*join_.where);
    for (const SqlFilter& part : std::exchange(both_.filters, {})) {
      const std::optional<Side> side = only_side_of(*part.condition);
      const bool is_true = part.condition->form == Node::Form::Boolean && part.condition->text == "true";
      if (side && !shape_.is_outer(*side) && !(join_.as_of && side == kRight)) {
        push_down(part, *side);
      } else if (!is_true) {
        conditions_.push_back(part);
      }
    }
    for (Relation& side : join_.sides) {
      settle_rank(side, variables_);
      settle_windows(side, variables_);
    }
    if (is_spark_) {
      plan_spark_join();
    } else if (join_.as_of) {
      plan_temporal_join();
    } else if (!plan_window_join() && !plan_interval_join()) {
      shape_.kind = JoinKind::Regular;
    }
    if (!is_spark_) take_keys_that_may_be_null();
    take_keys();
    if (shape_.kind == JoinKind::Regular && !is_spark_) note_primary_keys();
    if (join_.as_of) check_version_key();
    if (is_spark_ && !shape_.has_keys && shape_.kind != JoinKind::Window)
      join_.location.fail_as_engine_does("a join of two streams needs an equality between them");
    return assemble();
  }

 private:
  using Role = SqlColumn::Role;

  struct SideColumn {
    Side side;
    SqlColumn column;  // as its side has it
  };

  // Each column becomes a variable of the join, which is NULL in a padded row whatever its expression.
  void name_columns() {
    for (const Side side : kSides) {
      for (const SqlColumn& column : join_.sides[side].columns) {
        SqlColumn& joined = both_.columns.emplace_back(column);
        joined.value =
            variables_.add({variables_.type_of(*column.value), column.name}, column.value->location);
        inputs_[side].computed.push_back({column.value, joined.value});
        origins_.emplace(Variables::index_of(*joined.value), SideColumn{side, column});
        // In a subquery, its own names come first.
        joined.needs_table |= !shape_.emits_pairs() && side == kLeft &&
                              join_.sides[kRight].has_columns_of({Node::Form::Column, column.name});
      }
    }
    std::vector<SqlColumn> shared;
    for (const SqlName& name : join_.shared) shared.push_back(share(name));
    both_.columns.insert(both_.columns.begin(), shared.begin(), shared.end());
  }

  SqlColumn share(const SqlName& name) {
    std::array<SqlColumn*, 2> columns = {};
    for (const Side side : kSides) {
      const Relation& relation = join_.sides[side];
      const size_t first = side == kLeft ? 0 : join_.sides[kLeft].columns.size();
      columns[side] = &both_.columns[first + (&relation.find({Node::Form::Column, name.text, name.location}) -
                                              relation.columns.data())];
    }
    const std::vector<NodePtr> values = {columns[kLeft]->value, columns[kRight]->value};
    both_.filters.push_back({call_node("=", name.location, values), name.text});
    SqlColumn column = *columns[shape_.type == JoinType::Right ? kRight : kLeft];
    column.table.clear();
    if (shape_.type == JoinType::Full)
      column = {.name = name.text, .value = call_node("coalesce", name.location, values)};
    for (SqlColumn* original : columns) original->needs_table = true;
    return column;
  }

  const SideColumn* origin_of(const Node& value) const {
    return value.form == Node::Form::Column ? &origins_.at(Variables::index_of(value)) : nullptr;
  }

  std::optional<Side> only_side_of(const Node& value) const {
    VariableSet read;
    collect_variables(value, read);
    // The left side's variables were made first.
    if (read.empty() || origins_.at(*read.begin()).side != origins_.at(*read.rbegin()).side)
      return std::nullopt;
    return origins_.at(*read.begin()).side;
  }

  // The same value in terms of its side.
  NodePtr below(const NodePtr& value) const {
    if (const SideColumn* origin = origin_of(*value)) return origin->column.value;
    return with_arguments(*value, [this](const NodePtr& argument) { return below(argument); });
  }

  void push_down(const SqlFilter& part, Side side) {
    join_.sides[side].filters.push_back({below(part.condition), part.text});
  }

  // Whether it is NULL whenever that side's columns are.
  bool is_null_with(const Node& value, Side side) const {
    if (const SideColumn* origin = origin_of(value)) return origin->side == side;
    const auto is_null = [&](const NodePtr& argument) { return is_null_with(*argument, side); };
    if (is_call(value, "in")) return is_null(value.arguments[0]);
    const bool is_strict = is_comparison(value) || value.form == Node::Form::Cast ||
                           is_one_of(value.text, {"+", "-", "*", "/", "%", "not", "like", "timestampadd"});
    return is_strict && any_of(value.arguments, is_null);
  }

  bool rejects_padding_of(const Node& condition, Side side) const {
    const auto rejects = [&](const NodePtr& part) { return rejects_padding_of(*part, side); };
    if (is_call(condition, "or")) return all_of(condition.arguments, rejects);
    if (is_call(condition, "and")) return any_of(condition.arguments, rejects);
    const bool is_not_null = is_call(condition, "not") && is_call(*condition.arguments[0], "isnull");
    return is_null_with(is_not_null ? *condition.arguments[0]->arguments[0] : condition, side);
  }

  // A WHERE that no padded row can meet makes the join an inner one, of which it is then the condition.
  void take_from_where(std::vector<NodePtr>& where) {
    Relation above{.columns = both_.columns};
    std::vector<NodePtr> taken;
    std::erase_if(where, [&](const NodePtr& written) {
      if (has_subquery(*written) || !both_.has_columns_of(*written)) return false;
      above.add_filter(above.resolve(written), *written, variables_);
      return taken.emplace_back(written) != nullptr;
    });
    std::array<bool, 2> is_outer = {shape_.is_outer(kLeft), shape_.is_outer(kRight)};
    for (const SqlFilter& part : above.filters) {
      for (const Side side : kSides) is_outer[side] &= !rejects_padding_of(*part.condition, other_side(side));
    }
    shape_.type = static_cast<JoinType>((is_outer[kLeft] ? 1 : 0) + (is_outer[kRight] ? 2 : 0));
    for (size_t i = 0; i < taken.size(); ++i) {
      const std::optional<Side> side = only_side_of(*above.filters[i].condition);
      if (shape_.type == JoinType::Inner) {
        both_.filters.push_back(above.filters[i]);
      } else if (side && !is_outer[other_side(*side)]) {
        push_down(above.filters[i], *side);
      } else {
        where.push_back(taken[i]);
      }
    }
  }

  // Of a comparison of a value of each side: the left one and the right one.
  std::optional<std::array<NodePtr, 2>> operands_of(const Node& condition) const {
    if (!is_comparison(condition)) return std::nullopt;
    const std::optional<Side> first = only_side_of(*condition.arguments[0]);
    if (!first || only_side_of(*condition.arguments[1]) != other_side(*first)) return std::nullopt;
    return std::array{condition.arguments[*first], condition.arguments[other_side(*first)]};
  }

  bool plan_window_join() {
    const auto equality_of = [this](Role role) {
      return find_if(conditions_, [&](const SqlFilter& part) {
        const auto operands = operands_of(*part.condition);
        const auto has_role = [&](const NodePtr& value) {
          return origin_of(*value) != nullptr && origin_of(*value)->column.role == role;
        };
        return operands && part.condition->text == "=" && has_role((*operands)[kLeft]) &&
               has_role((*operands)[kRight]);
      });
    };
    if (equality_of(Role::WindowStart) == conditions_.end() ||
        equality_of(Role::WindowEnd) == conditions_.end())
      return false;
    if (!are_same_windows(join_.sides[kLeft].windows, join_.sides[kRight].windows)) {
      note_regular_join("its sides have different windows");
      return false;
    }
    for (const Role role : {Role::WindowStart, Role::WindowEnd}) {
      const auto equality = equality_of(role);
      for (const Side side : kSides) {
        std::optional<SqlStage::Bounds>& bounds = inputs_[side].bounds;
        (role == Role::WindowStart ? bounds.emplace().start : bounds->end) =
            below((*operands_of(*equality->condition))[side]);
      }
      conditions_.erase(equality);
    }
    shape_.kind = JoinKind::Window;
    shape_.windows = join_.sides[kLeft].windows;
    return true;
  }

  // The time attribute that is all that the value reads.
  const SideColumn* time_in(const Node& value) const {
    VariableSet read;
    collect_variables(value, read);
    const SideColumn* only = read.size() == 1 ? &origins_.at(*read.begin()) : nullptr;
    return only != nullptr && only->column.is_time_attribute() ? only : nullptr;
  }

  // What the value adds to its time attribute, in milliseconds.
  Tick shift_of(const Node& value) const {
    // Two times of different lengths of month, day and hour.
    constexpr std::array<int64_t, 2> kProbes = {0, 1'706'708'096'789'000};
    const Type type = variables_.type_of(*time_in(value)->column.value);
    const Expression compiled = compile(
        value, variables_.dialect, [&](const Node& /*time*/) { return column_expression(type, 0); },
        variables_.zone);
    const auto times = std::make_shared<Column>(type, 0);
    for (const int64_t probe : kProbes) times->push(probe);
    const std::vector<ColumnPtr> columns = {times};
    Arena arena;
    Frame frame{kProbes.size(), columns, arena};
    const ColumnPtr shifted = compiled.evaluate(frame);
    if (compiled.type.kind != Kind::Timestamp || !shifted->has(0) || !shifted->has(1) ||
        shifted->values<int64_t>()[0] != shifted->values<int64_t>()[1] - kProbes[1])
      value.location.fail_unsupported("a bound of a join that is not a time plus or minus a fixed interval");
    return shifted->values<int64_t>()[0] / 1000;
  }

  bool plan_interval_join() {
    std::vector<SqlFilter> rest;
    std::vector<Moment> lows;
    std::vector<Moment> highs;
    std::array<const SideColumn*, 2> times = {};
    for (const SqlFilter& part : conditions_) {
      const Node& condition = *part.condition;
      const auto operands = operands_of(condition);
      const bool are_times =
          operands && time_in(*(*operands)[kLeft]) != nullptr && time_in(*(*operands)[kRight]) != nullptr;
      const bool are_bare = are_times && origin_of(*(*operands)[kLeft]) != nullptr &&
                            origin_of(*(*operands)[kRight]) != nullptr;
      if (!are_times || condition.text == "<>" || (condition.text == "=" && !are_bare)) {
        rest.push_back(part);
        continue;
      }
      for (const Side side : kSides) times[side] = time_in(*(*operands)[side]);
      const Moment bound = Moment{shift_of(*(*operands)[kLeft])} - shift_of(*(*operands)[kRight]);
      const int strictness = condition.text.ends_with('=') ? 0 : 1;
      const bool right_is_greater =
          condition.text.starts_with('>') == (condition.arguments[0] == (*operands)[kRight]);
      if (condition.text == "=" || right_is_greater) lows.push_back(bound + strictness);
      if (condition.text == "=" || !right_is_greater) highs.push_back(bound - strictness);
    }
    if (times[kLeft] == nullptr || !shape_.emits_pairs()) return false;
    if (lows.size() != 1 || highs.size() != 1) {
      note_regular_join("its times need exactly one lower and one upper bound to make it an interval join");
      return false;
    }
    if (join_.sides[kLeft].is_updating || join_.sides[kRight].is_updating)
      join_.location.fail_as_engine_does("an interval join takes only rows that never change");
    follow_times(times[kLeft]->column, times[kRight]->column, "an interval join");
    conditions_ = std::move(rest);
    shape_.low = lows[0];
    shape_.high = highs[0];
    return true;
  }

  // Spark has one watermark for all its operators, which only a single join is sure to see as its own.
  void check_spark_sides() const {
    if (variables_.emits_updates)
      join_.location.fail_as_engine_does(
          "a join of two streams has no update mode. Leave out --emit updates");
    for (const Relation& side : join_.sides) {
      const auto keeps_state = [](const SqlStage& stage) { return !stage.passage; };
      if (any_of(side.stages, keeps_state))
        join_.location.fail_unsupported("a join above an aggregation or another join");
      if (side.pending_windows && side.pending_windows->gap)
        join_.location.fail_unsupported("a join of sessions");
    }
  }

  void plan_spark_join() {
    take_own_conditions();
    if (plan_spark_window_join()) return;
    shape_.low = kBeforeAll;
    shape_.high = kNever;
    std::array<const SqlColumn*, 2> times = {};
    std::vector<SqlFilter> rest;
    for (const SqlFilter& part : conditions_) {
      if (!take_spark_bound(*part.condition, times)) rest.push_back(part);
    }
    const auto has_watermark = [&](Side side) {
      return times[side] != nullptr && times[side]->is_time_attribute();
    };
    // Spark checks the join as it is written.
    const bool can_pad = join_.type == JoinType::Left ? has_watermark(kRight) && is_finite(shape_.high)
                                                      : has_watermark(kLeft) && is_finite(shape_.low);
    if (join_.type != JoinType::Inner && !can_pad &&
        !(join_.type == JoinType::Full && has_watermark(kLeft) && has_watermark(kRight) &&
          is_finite(shape_.high)))
      join_.location.fail_as_engine_does(
          "an outer join needs a watermark on the side that can be missing, and a bound on how much later its rows can be");
    shape_.kind = has_watermark(kLeft) && has_watermark(kRight) ? JoinKind::Interval : JoinKind::Regular;
    if (shape_.kind == JoinKind::Interval) conditions_ = std::move(rest);
    if (shape_.kind == JoinKind::Regular)
      note_regular_join("its condition bounds no two times that have watermarks");
    for (const Side side : kSides) {
      const std::vector<SqlColumn>& columns = join_.sides[side].columns;
      const auto time =
          find_if(columns, [](const SqlColumn& column) { return column.role == Role::EventTime; });
      if (time == columns.end()) continue;
      inputs_[side].time = time->value;
      inputs_[side].time_role = time->role;
      inputs_[side].title = time->name;
    }
  }

  // What is left of one side alone is about an outer side, whose rows Spark tests before it stores them.
  void take_own_conditions() {
    std::erase_if(conditions_, [this](const SqlFilter& part) {
      const std::optional<Side> side = only_side_of(*part.condition);
      if (!side) return false;
      NodePtr& own = inputs_[*side].own_condition;
      own = own ? call_node("and", own->location, {own, below(part.condition)}) : below(part.condition);
      inputs_[*side].own_condition_text +=
          (inputs_[*side].own_condition_text.empty() ? "" : " AND ") + part.text;
      return true;
    });
  }

  bool plan_spark_window_join() {
    for (auto part = conditions_.begin(); part != conditions_.end(); ++part) {
      const auto operands = operands_of(*part->condition);
      const auto is_window = [this](const NodePtr& value) {
        return origin_of(*value) != nullptr && origin_of(*value)->column.is_window();
      };
      if (!operands || part->condition->text != "=" || !is_window((*operands)[kLeft]) ||
          !is_window((*operands)[kRight]))
        continue;
      if (!are_same_windows(join_.sides[kLeft].windows, join_.sides[kRight].windows))
        part->condition->location.fail_unsupported("a join of different windows");
      for (const Side side : kSides) {
        const Node& window = *(*operands)[side];
        // Its fields are the next two columns.
        const auto field = [&](size_t i) {
          return origins_.at(Variables::index_of(window) + i).column.value;
        };
        inputs_[side].bounds = {field(1), field(2)};
        inputs_[side].time_role = origin_of(window)->column.role;
      }
      if (join_.type != JoinType::Inner && inputs_[kLeft].time_role != Role::WindowTime &&
          inputs_[kRight].time_role != Role::WindowTime)
        join_.location.fail_as_engine_does(
            "an outer join needs a watermark, to know when a row has no partner");
      conditions_.erase(part);
      shape_.kind = JoinKind::Window;
      shape_.windows = join_.sides[kLeft].windows;
      return true;
    }
    return false;
  }

  // Narrows the interval, if the condition compares a time of each side. `times` are those of earlier bounds.
  bool take_spark_bound(const Node& condition, std::array<const SqlColumn*, 2>& times) {
    const auto operands = operands_of(condition);
    if (!operands || condition.text == "<>") return false;
    std::array<SqlColumn*, 2> own = {};
    for (const Side side : kSides) {
      VariableSet read;
      collect_variables(*(*operands)[side], read);
      own[side] = &origins_.at(*read.begin()).column;
      if (read.size() != 1 || variables_[*read.begin()].type.kind != Kind::Timestamp) return false;
    }
    for (const Side side : kSides) *own[side] = join_.with_given_watermark(*own[side], join_.sides[side]);
    if (!own[kLeft]->is_time_attribute() && !own[kRight]->is_time_attribute()) return false;
    if (condition.text == "=")
      condition.location.fail_unsupported("a join of equal event times", "Write BETWEEN");
    const bool have_watermarks = own[kLeft]->is_time_attribute() && own[kRight]->is_time_attribute();
    if (!have_watermarks && times[kLeft] != nullptr && times[kLeft]->is_time_attribute() &&
        times[kRight]->is_time_attribute())
      return false;
    times = {own[kLeft], own[kRight]};
    const Moment bound =
        have_watermarks ? Moment{shift_of(*(*operands)[kLeft])} - shift_of(*(*operands)[kRight]) : 0;
    const int strictness = condition.text.ends_with('=') ? 0 : 1;
    if (condition.text.starts_with('>') == (condition.arguments[0] == (*operands)[kRight])) {
      shape_.low = std::max(shape_.low, bound + strictness);
    } else {
      shape_.high = std::min(shape_.high, bound - strictness);
    }
    return have_watermarks;
  }

  void note_regular_join(std::string_view reason) {
    notices_.push_back(fmt::format("{}: this is a regular join, which keeps every row for ever: {}",
                                   join_.location.describe(), reason));
  }

  void follow_times(const SqlColumn& left, const SqlColumn& right, std::string_view kind) {
    if (left.role == Role::ProcessingTime || right.role == Role::ProcessingTime)
      join_.location.fail_unsupported(fmt::format("{} by processing time", kind));
    if (variables_.type_of(*left.value).shows_offset != variables_.type_of(*right.value).shows_offset)
      join_.location.fail_as_engine_does(
          fmt::format("the times of {} must both be TIMESTAMP, or both TIMESTAMP_LTZ", kind));
    for (const Side side : kSides) {
      const SqlColumn& time = side == kLeft ? left : right;
      inputs_[side].time = time.value;
      inputs_[side].time_role = time.role;
      inputs_[side].title = time.name;
    }
  }

  void plan_temporal_join() {
    const Location& at = join_.as_of->location;
    const SqlColumn time = join_.sides[kLeft].column_for(join_.as_of);
    if (time.role == Role::ProcessingTime)
      at.fail_unsupported("a lookup join, or a temporal join by processing time");
    if (!time.is_time_attribute())
      at.fail_unsupported(
          fmt::format("FOR SYSTEM_TIME AS OF {}, which is no time attribute", quote(time.name)),
          "Give its table a WATERMARK FOR it, and pass it on unchanged");
    require_time_attribute(time, at, join_.sides[kLeft], "FOR SYSTEM_TIME AS OF");
    if (shape_.is_outer(kRight))
      join_.location.fail_as_engine_does("a temporal join is an inner or a left join");
    const std::vector<SqlColumn>& columns = join_.sides[kRight].columns;
    const auto version_time =
        find_if(columns, [](const SqlColumn& column) { return column.role == Role::EventTime; });
    if (version_time == columns.end() || join_.version_key.empty())
      at.fail_as_engine_does(
          "the right side of a temporal join needs a PRIMARY KEY and a WATERMARK, or to be a view that keeps the last row of each key");
    const auto is_constant = [](const NodePtr& part) { return part->form == Node::Form::Boolean; };
    if (all_of(join_.on, is_constant) && join_.shared.empty())
      join_.location.fail_as_engine_does("the key of a temporal join must be in its ON, and not in WHERE");
    // Flink would retract a key's version when the next one fails the condition.
    if (const Relation& versions = join_.sides[kRight]; versions.is_updating && !versions.filters.empty())
      join_.location.fail_unsupported(
          "a temporal join with a filter above the view that keeps the last row of each key",
          "Put the condition in the join's ON");
    follow_times(time, *version_time, "a temporal join");
    shape_.kind = JoinKind::Temporal;
  }

  void check_version_key() const {
    for (const NodePtr& part : join_.version_key) {
      if (none_of(right_keys_, [&](const NodePtr& key) { return is_same_expression(*key, *part); }))
        join_.location.fail_as_engine_does(
            "the condition of a temporal join must have an equality for each column of the right side's primary key");
    }
  }

  // To Flink, IS NOT DISTINCT FROM is a key too, and an interval join's timers go by key. The condition
  // stays.
  void take_keys_that_may_be_null() {
    for (size_t i = 0, written = conditions_.size(); i < written; ++i) {
      const Node* test = conditions_[i].condition.get();
      if (is_call(*test, "not") && is_call(*test->arguments[0], "not"))
        test = test->arguments[0]->arguments[0].get();
      if (!is_call(*test, "<=>") || !operands_of(*call_node("=", test->location, test->arguments))) continue;
      const Type type = variables_.type_of(*test->arguments[0]);
      if (type != variables_.type_of(*test->arguments[1]) || (type.kind != Kind::Text && !type.is_whole()))
        continue;
      const auto never_null = [](const NodePtr& value) {
        const Location& at = value->location;
        const NodePtr marked = call_node(
            "concat", at, {finish_node({Node::Form::String, "=", at}), cast_node(value, {Kind::Text})});
        return call_node("coalesce", at, {marked, finish_node({Node::Form::String, "NULL", at})});
      };
      conditions_.push_back(
          {call_node("=", test->location, {never_null(test->arguments[0]), never_null(test->arguments[1])}),
           conditions_[i].text});
    }
  }

  void note_primary_keys() {
    if (!join_.has_side_with_primary_key) return;
    notices_.push_back(fmt::format(
        "{}: Flink stores one row for each PRIMARY KEY in this join, and windowcli all. They differ if the input repeats a key",
        join_.location.describe()));
  }

  // Keys are compared as they print, so both must have one type.
  void take_keys() {
    std::erase_if(conditions_, [this](const SqlFilter& part) {
      const auto operands = operands_of(*part.condition);
      if (!operands || part.condition->text != "=") return false;
      const Location& at = part.condition->location;
      const std::array<Type, 2> types = {variables_.type_of(*(*operands)[kLeft]),
                                         variables_.type_of(*(*operands)[kRight])};
      const bool print_alike =
          types[kLeft] == types[kRight] || (types[kLeft].is_whole() && types[kRight].is_whole());
      const bool have_common_type =
          types[kLeft].kind == types[kRight].kind || (types[kLeft].is_number() && types[kRight].is_number());
      if (!is_spark_ && (!have_common_type || types[kLeft].shows_offset != types[kRight].shows_offset))
        return false;
      const Type common =
          variables_.type_of(*call_node("coalesce", at, {(*operands)[kLeft], (*operands)[kRight]}));
      for (const Side side : kSides) {
        const NodePtr value = below((*operands)[side]);
        const SideColumn* origin = origin_of(*(*operands)[side]);
        inputs_[side].keys.push_back(
            {print_alike || types[side] == common ? value : cast_node(value, common),
             variables_.add({common, origin != nullptr ? origin->column.name : part.text}, at)});
      }
      right_keys_.push_back(below((*operands)[kRight]));
      return true;
    });
    shape_.has_keys = !right_keys_.empty();
  }

  std::string title() const {
    constexpr std::array kKinds = {"interval", "window", "regular", "temporal"};
    return fmt::format("{} {} join", type_words(shape_.type), kKinds.at(static_cast<size_t>(shape_.kind)));
  }

  Relation assemble() {
    Relation joined{
        .scan = join_.sides[kLeft].scan, .columns = std::move(both_.columns), .windows = shape_.windows};
    for (const Side side : kSides) {
      Relation& relation = join_.sides[side];
      inputs_[side].side = side;
      inputs_[side].join = shape_;
      relation.add_stage(std::move(inputs_[side]));
      if (side == kRight) joined.stages.push_back({.kind = SqlStage::Kind::Scan, .scan = relation.scan});
      joined.stages.insert(joined.stages.end(), relation.stages.begin(), relation.stages.end());
    }
    joined.stages.push_back(
        {.kind = SqlStage::Kind::Join, .title = title(), .filters = std::move(conditions_), .join = shape_});
    if (!shape_.emits_pairs()) {
      joined.columns.resize(join_.sides[kLeft].columns.size());
      for (size_t i = 0; i < joined.columns.size(); ++i)
        joined.columns[i].needs_table = join_.sides[kLeft].columns[i].needs_table;
    }
    if (shape_.kind != JoinKind::Window) joined.forget_roles({Role::WindowStart, Role::WindowEnd});
    if (shape_.kind == JoinKind::Window && is_spark_) joined.forget_roles({Role::EventTime});
    joined.forget_roles({Role::ProcessingTime});
    for (SqlColumn& column : joined.columns) {
      const SideColumn* origin = origin_of(*column.value);
      column.may_be_padding |= origin != nullptr && shape_.is_outer(other_side(origin->side));
      if (is_spark_) {
        if (origin != nullptr && shape_.kind != JoinKind::Window) column.role = origin->column.role;
      } else if (shape_.kind == JoinKind::Regular ||
                 (shape_.kind == JoinKind::Temporal && origin != nullptr && origin->side == kRight))
        column.role = Role::Plain;
    }
    joined.is_updating = !is_spark_ && shape_.kind == JoinKind::Regular &&
                         (join_.sides[kLeft].is_updating || join_.sides[kRight].is_updating ||
                          shape_.is_outer(kLeft) || shape_.is_outer(kRight));
    return joined;
  }

  WrittenJoin join_;
  Variables& variables_;
  Names& notices_;
  const bool is_spark_ = is_spark_script(variables_.dialect);
  JoinShape shape_;
  Relation both_;
  std::map<size_t, SideColumn> origins_;  // by variable
  std::vector<SqlFilter> conditions_;     // that nothing has taken yet
  std::vector<NodePtr> right_keys_;
  std::array<SqlStage, 2> inputs_ = {SqlStage{SqlStage::Kind::JoinInput},
                                     SqlStage{SqlStage::Kind::JoinInput}};
};

}  // namespace

Relation plan_join(WrittenJoin join, Variables& variables, Names& notices) {
  return JoinPlanner(std::move(join), variables, notices).plan();
}

}  // namespace windowcli
