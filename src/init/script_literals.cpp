#include "init/script_literals.h"

#include "base/ranges.h"

namespace windowcli {

ScriptLiterals::ScriptLiterals(const std::vector<Statement>& script) {
  for (const Statement& statement : script) {
    if (statement.query) take(*statement.query);
  }
}

void ScriptLiterals::take(const Select& select) {
  for (const NodePtr& condition : {select.where, select.having}) take(condition);
  take(select.from);
  for (const Select::View& view : select.with) take(*view.query);
  for (const SelectPtr& subquery : select.subqueries) take(*subquery);
  for (const Select::Item& item : select.items) take(item.value);
}

void ScriptLiterals::take(const TableReference& from) {
  if (from.subquery) take(*from.subquery);
  if (from.window) {
    take(from.window->data);
    for (const auto& [parameter, length] : from.window->lengths) take(length);
  }
  if (!from.join) return;
  take(from.join->on);
  take(from.join->left);
  take(from.join->right);
}

void ScriptLiterals::take(const NodePtr& node) {
  if (!node) return;
  if (node->form == Node::Form::Interval && node->type.kind == Kind::Interval)
    longest_interval_ = std::max(longest_interval_, node->amount / 1000);
  for (const NodePtr& argument : node->arguments) {
    if (argument->form == Node::Form::String || argument->form == Node::Form::Number)
      collect_columns(*node, literals_.emplace_back(Literal{argument}).beside);
    take(argument);
  }
}

Names ScriptLiterals::for_column(const std::string& column, Node::Form form) const {
  constexpr size_t kMostTried = 8;
  const auto is_column = [&](const std::string& name) {
    return name == column || name.ends_with('.' + column);
  };
  Names texts;
  for (const bool is_beside : {true, false}) {
    for (const auto& [node, beside] : literals_) {
      if (texts.size() < kMostTried && node->form == form && any_of(beside, is_column) == is_beside &&
          std::count(texts.begin(), texts.end(), node->text) == 0)
        texts.push_back(node->text);
    }
  }
  return texts;
}

}  // namespace windowcli
