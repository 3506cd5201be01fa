#include "sql/spark_filters.h"

#include "base/ranges.h"

namespace windowcli {
namespace {

using SqlFilters = std::vector<SqlFilter>;

bool has_part(const Node& whole, const Node& part) {
  return is_same_expression(whole, part) ||
         any_of(whole.arguments, [&](const NodePtr& each) { return has_part(*each, part); });
}

// The same value in other terms, or null if it reads a variable that `terms` has no word for.
NodePtr in_terms_of(const NodePtr& value, const std::vector<SqlStage::Key>& terms) {
  for (const SqlStage::Key& term : terms) {
    if (is_same_expression(*term.variable, *value)) return term.value;
  }
  bool is_whole = value->form != Node::Form::Column;
  const NodePtr result = with_arguments(*value, [&](const NodePtr& argument) {
    const NodePtr changed = in_terms_of(argument, terms);
    is_whole &= changed != nullptr;
    return changed ? changed : argument;
  });
  return is_whole ? result : nullptr;
}

// The conditions that hold whenever this one does, as far as Spark's simplification of AND, OR and NOT shows.
std::vector<NodePtr> implied_conditions(const NodePtr& condition, bool is_negated = false) {
  if (is_call(*condition, "not")) return implied_conditions(condition->arguments[0], !is_negated);
  if (!is_call(*condition, "and") && !is_call(*condition, "or"))
    return {is_negated ? call_node("not", condition->location, {condition}) : condition};
  std::vector<NodePtr> all = implied_conditions(condition->arguments[0], is_negated);
  for (size_t i = 1; i < condition->arguments.size(); ++i) {
    const std::vector<NodePtr> more = implied_conditions(condition->arguments[i], is_negated);
    if ((condition->text == "and") != is_negated) {
      all.insert(all.end(), more.begin(), more.end());
      continue;
    }
    std::erase_if(all, [&](const NodePtr& part) {
      return none_of(more, [&](const NodePtr& other) { return is_same_expression(*part, *other); });
    });
  }
  return all;
}

// The variables whose NULL is sure to make the value NULL.
void collect_strict_variables(const NodePtr& value, std::vector<NodePtr>& found) {
  if (value->form == Node::Form::Column) found.push_back(value);
  if (value->form == Node::Form::Call &&
      is_one_of(value->text, {"and",       "or",   "in",         "case",     "if",     "coalesce",
                              "nvl",       "nvl2", "ifnull",     "nullif",   "isnull", "isnotnull",
                              "isnan",     "<=>",  "equal_null", "greatest", "least",  "concat",
                              "concat_ws", "||",   "zeroifnull", "nanvl",    "$gap"}))
    return;
  for (const NodePtr& argument : value->arguments) collect_strict_variables(argument, found);
}

class FilterPusher {
 public:
  FilterPusher(Relation& result, const Variables& variables)
      : stages_(result.stages), result_(result), variables_(variables) {}

  void push(const std::vector<Planner::Scan>& scans) {
    for (size_t place = stages_.size(); place > 0; --place) {
      const SqlStage::Kind below = stages_[place - 1].kind;
      if (below == SqlStage::Kind::Join) {
        push_through_join(place - 1);
      } else if (below != SqlStage::Kind::JoinInput && below != SqlStage::Kind::Scan) {
        std::erase_if(filters_at(place),
                      [&](const SqlFilter& filter) { return moves_into(stages_[place - 1], filter); });
      }
    }
    if (none_of(stages_, [](const SqlStage& stage) { return stage.time; })) {
      for (SqlFilter& filter : filters_at(0)) filter.is_below_watermark = false;
      return;
    }
    split_at_watermark(scans[result_.scan], filters_at(0));
    for (size_t place = 0; place < stages_.size(); ++place) {
      if (stages_[place].kind == SqlStage::Kind::Scan)
        split_at_watermark(scans[stages_[place].scan], filters_at(place + 1));
    }
  }

 private:
  SqlFilters& filters_at(size_t place) {
    return place < stages_.size() ? stages_[place].filters : result_.filters;
  }

  NodePtr with_names(const NodePtr& value) const {
    if (value->form == Node::Form::Column)
      return finish_node({Node::Form::Column, variables_[*value].name, value->location});
    return with_arguments(*value, [this](const NodePtr& argument) { return with_names(argument); });
  }

  void add_inferred(const NodePtr& condition, SqlFilters& filters) const {
    if (none_of(filters,
                [&](const SqlFilter& known) { return is_same_expression(*known.condition, *condition); }))
      filters.push_back({condition, sql_text(*with_names(condition))});
  }

  void require_values(const NodePtr& strict, SqlFilters& filters) const {
    std::vector<NodePtr> read;
    collect_strict_variables(strict, read);
    for (const NodePtr& variable : read)
      add_inferred(call_node("not", strict->location, {call_node("isnull", strict->location, {variable})}),
                   filters);
  }

  static bool moves_into(SqlStage& stage, const SqlFilter& filter) {
    NodePtr condition = filter.condition;
    if (stage.passage) {
      std::vector<NodePtr> made;
      for (const SqlStage::Key& column : stage.computed) made.push_back(column.variable);
      if (stage.bounds) made = {stage.bounds->start, stage.bounds->end, stage.bounds->time};
      if (any_of(made, [&](const NodePtr& variable) { return has_part(*condition, *variable); }))
        return false;
    } else {
      if (stage.set_number || (stage.keys.empty() && !stage.bounds)) return false;
      condition = in_terms_of(condition, stage.keys);
    }
    if (condition) stage.filters.push_back({condition, filter.text});
    return condition != nullptr;
  }

  // Neither side has an aggregation, so all its stages see the same variables.
  void push_through_join(size_t place) {
    const SqlStage& join = stages_[place];
    const size_t scan =
        find_if(stages_, [](const SqlStage& stage) { return stage.kind == SqlStage::Kind::Scan; }) -
        stages_.begin();
    const std::array<std::span<SqlStage>, 2> sides = {std::span(stages_).first(scan),
                                                      std::span(stages_).subspan(scan + 1, place - scan - 1)};
    for (const Side side : kSides) {
      if (join.join.is_outer(other_side(side))) continue;
      SqlStage& input = sides[side].back();
      std::erase_if(filters_at(place + 1), [&](const SqlFilter& filter) {
        const NodePtr condition = in_terms_of(filter.condition, input.computed);
        if (condition) input.filters.push_back({condition, filter.text});
        return condition != nullptr;
      });
    }
    for (const Side side : kSides) {
      if (join.join.is_outer(side)) continue;
      SqlStage& input = sides[side].back();
      infer_from_other_side(sides[other_side(side)], input);
      for (const SqlStage::Key& key : input.keys) require_values(key.value, input.filters);
      std::vector<NodePtr> read;
      for (const SqlFilter& part : join.filters) collect_strict_variables(part.condition, read);
      for (const NodePtr& variable : read) {
        if (const NodePtr own = in_terms_of(variable, input.computed)) require_values(own, input.filters);
      }
    }
  }

  // What is asked of one side's key is asked of the other's.
  void infer_from_other_side(std::span<const SqlStage> other, SqlStage& input) const {
    std::vector<SqlStage::Key> equal;
    for (size_t i = 0; i < input.keys.size(); ++i) {
      const NodePtr& theirs = other.back().keys[i].value;
      if (theirs->form == Node::Form::Column && input.keys[i].value->form == Node::Form::Column)
        equal.push_back({input.keys[i].value, theirs});
    }
    for (const SqlStage& stage : other) {
      for (const SqlFilter& filter : stage.filters) {
        if (const NodePtr condition = in_terms_of(filter.condition, equal))
          add_inferred(condition, input.filters);
      }
    }
  }

  void split_at_watermark(const Planner::Scan& scan, SqlFilters& filters) const {
    const auto names_time = [&](const NodePtr& condition) { return has_part(*condition, *scan.event_time); };
    SqlFilters inferred;
    for (SqlFilter& filter : filters) {
      filter.is_below_watermark =
          scan.watermark && (filter.is_below_watermark || !names_time(filter.condition));
      if (!scan.watermark || filter.is_below_watermark) continue;
      for (const NodePtr& part : implied_conditions(filter.condition)) {
        if (!names_time(part)) {
          add_inferred(part, inferred);
        } else if (scan.event_time->form == Node::Form::Column) {
          require_values(part, inferred);
        }
      }
    }
    for (const SqlFilter& filter : inferred) {
      if (!names_time(filter.condition)) filters.push_back({filter.condition, filter.text, true});
    }
  }

  std::vector<SqlStage>& stages_;
  Relation& result_;
  const Variables& variables_;
};

}  // namespace

void push_filters_down(Relation& result, const std::vector<Planner::Scan>& scans,
                       const Variables& variables) {
  FilterPusher(result, variables).push(scans);
}

}  // namespace windowcli
