#pragma once

#include <absl/functional/function_ref.h>

#include <set>

#include "sql/query.h"

namespace windowcli {

// A query while it is planned. What each stage makes is a variable, and so is each column of the source. A
// column of a view is only an expression over those, and is computed where it is first needed, if at all.

// Names the variables, and knows their types. In an expression, a variable is a column named #1, #2 and so
// on.
class Variables {
 public:
  struct Variable {
    Type type;
    std::string name;  // for people
    std::optional<Query::Input> input;
  };

  NodePtr add(Variable variable, const Location& at);
  const Variable& operator[](const Node& variable) const { return all_[index_of(variable)]; }
  const Variable& operator[](size_t index) const { return all_[index]; }
  static size_t index_of(const Node& variable);
  // Fails on an expression that has none.
  Type type_of(const Node& value) const;

  Dialect dialect = Dialect::Flink;
  std::optional<Zone> zone;
  bool emits_updates = false;  // Spark's update mode

 private:
  std::vector<Variable> all_;
};

using VariableSet = std::set<size_t>;
void collect_variables(const Node& value, VariableSet& found);

// A column, as the query names it.
struct SqlColumn {
  // Spark's window is a ROW whose own value is its last instant. It has one of the last two roles.
  enum class Role {
    Plain,
    EventTime,
    ProcessingTime,
    WindowStart,
    WindowEnd,
    WindowTime,
    WindowWithNoWatermark
  };

  std::string table;
  std::string name;
  NodePtr value;
  Role role = Role::Plain;
  SqlType declared;             // all but its `type`, which is the value's
  bool is_nested = false;       // see ColumnDefinition
  bool is_measure = false;      // it is not part of what tells the rows apart
  bool needs_table = false;     // its bare name means another column, as after USING
  bool may_be_padding = false;  // an outer join can make it NULL

  bool is_field_of(const SqlColumn& row) const {
    return row.declared.opaque == "ROW" && is_nested && table == row.table &&
           name.starts_with(row.name + '.');
  }
  bool is_window() const { return role >= Role::WindowTime && declared.opaque == "ROW"; }
  bool is_time_attribute() const {
    return role == Role::EventTime || role == Role::ProcessingTime || role == Role::WindowTime;
  }
};

struct SqlFilter {
  NodePtr condition;
  std::string text;
  bool is_below_watermark = false;
};

// One operator, with what it takes from each row.
struct SqlStage {
  // With joins the stages are a tree in postfix order: the left side's, which end in a JoinInput; a Scan and
  // the right side's, which end in another; and the Join.
  enum class Kind {
    Window,
    WindowTable,
    Group,
    TopN,
    FirstRow,
    Projection,
    LastResult,
    Scan,
    JoinInput,
    Join
  };
  struct Key {
    NodePtr value;
    NodePtr variable;
  };
  struct Aggregate {
    AggregateCall call;  // but for the places and types of its arguments
    std::vector<NodePtr> arguments;
    NodePtr variable;
  };
  // Whole rows pass through, and with them every variable that is needed later.
  struct Passage {
    std::vector<SortItem> order;
    RowSelection selection;
    NodePtr number;  // the variable for each row's rank
  };
  struct Bounds {
    NodePtr start, end, time;
  };

  Kind kind = Kind::Window;
  std::string title;
  std::vector<SqlFilter> filters;
  NodePtr time;
  SqlColumn::Role time_role = SqlColumn::Role::Plain;
  std::vector<Key> keys;
  std::vector<Key> computed;  // of a projection, or of a join's input
  GroupingSets grouping_sets;
  NodePtr set_number;
  std::vector<Aggregate> aggregates;
  std::optional<Passage> passage;
  bool takes_retractions = false;
  bool follows_filter = false;  // see LastResultNode

  WindowRule windows;
  NodePtr gap;  // of Spark's sessions, as an interval
  LatenessRule lateness;
  bool is_due_at_last_tick = false;  // as each of Flink's windows is
  std::string caveat;
  std::optional<Bounds> bounds;
  // Its rows have their windows already, as keys. `time` is then their end, and each waits in a window of one
  // tick, the one at which that end is due.
  std::optional<WindowRule> given_windows;

  size_t scan = 0;
  Side side = kLeft;
  NodePtr own_condition;  // of a join's input: a row that fails it is padded at once
  std::string own_condition_text;
  JoinShape join;  // its `filters` are the rest of its condition
};

// A window table function. What becomes of it depends on what reads it.
struct PendingWindows {
  std::string title;
  WindowRule rule;
  SqlColumn time;
  std::vector<NodePtr> partition;
  SqlStage::Bounds bounds;
  size_t filters_below = 0;
  NodePtr gap;
};

// A ROW_NUMBER, which needs the limit that a later filter sets.
struct PendingRank {
  Location location;
  std::vector<SqlColumn> partition;
  std::vector<SortItem> order;
  std::string order_text;
  SqlColumn::Role order_role = SqlColumn::Role::Plain;  // if it has one value
  NodePtr number;
  size_t filters_below = 0;
};

struct Relation {
  size_t scan = 0;  // at which its first stage begins
  std::vector<SqlColumn> columns;
  std::vector<SqlStage> stages;
  std::vector<SqlFilter> filters;  // since the last stage
  std::optional<PendingWindows> pending_windows;
  std::optional<PendingRank> pending_rank;
  WindowRule windows;       // that the columns with a window's role are of
  NodePtr processing_time;  // for as long as the source's rows pass through
  bool is_updating = false;

  // Fails unless exactly one has this name.
  const SqlColumn& find(const Node& name) const;
  // The first that has it, or null.
  const SqlColumn* lookup(const Node& name) const;
  // Whether it has every column that the expression names.
  bool has_columns_of(const Node& written) const;
  // The expression over variables. Fails on an aggregate or an OVER in it.
  NodePtr resolve(const NodePtr& written) const;
  // The same as a column, which keeps its role if the expression is only its name.
  SqlColumn column_for(const NodePtr& written) const;
  void add_filter(const NodePtr& condition, const Node& written, const Variables& variables);
  // The stage takes the first so many filters, by default all.
  void add_stage(SqlStage stage, std::optional<size_t> filter_count = std::nullopt);
  void forget_roles(std::initializer_list<SqlColumn::Role> roles);
};

bool is_same_expression(const Node& a, const Node& b);
bool is_call(const Node& node, std::string_view name);
bool has_subquery(const Node& written);
// Adds the parts of an AND, or else the whole.
void collect_conjuncts(const NodePtr& condition, std::vector<NodePtr>& parts);
NodePtr cast_node(const NodePtr& value, const Type& type);
NodePtr number_node(int64_t value, const Location& at);
// A copy with other arguments.
NodePtr with_arguments(const Node& node, absl::FunctionRef<NodePtr(const NodePtr&)> change);

}  // namespace windowcli
