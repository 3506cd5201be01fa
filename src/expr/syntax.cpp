#include "expr/syntax.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

// Functions that call each other twice double at every level.
constexpr int64_t kLargestExpression = 200'000;

}  // namespace

void Location::fail(std::string_view message) const { throw Error(with_caret(message)); }

void Location::fail_as_engine_does(std::string_view cause) const {
  fail(fmt::format("{} refuses this too: {}", engine_of(text->dialect), cause));
}

void Location::fail_unsupported(std::string_view what, std::string_view way_out) const {
  throw Unsupported(with_caret(
      fmt::format("windowcli cannot run this: {}{}{}", what, way_out.empty() ? "" : ". ", way_out)));
}

std::string Location::describe() const {
  if (!text->is_script) return text->flag;
  const std::string_view before = std::string_view(text->sql).substr(0, offset);
  const std::string_view in_line = before.substr(before.rfind('\n') + 1);
  return fmt::format("{}, line {}, column {}", text->flag, std::count(before.begin(), before.end(), '\n') + 1,
                     std::ssize(in_line) - count_if(in_line, is_continuation_byte) + 1);
}

std::string Location::with_caret(std::string_view message) const {
  constexpr size_t kContext = 60;
  std::string_view sql = text->sql;
  size_t at = offset;
  if (text->is_script) {
    const size_t line = sql.substr(0, offset).rfind('\n') + 1;
    const size_t first = std::min(sql.find_first_not_of(" \t", line), offset);
    sql = sql.substr(first, sql.find_first_of("\r\n", offset) - first);
    at -= first;
  }
  size_t begin = at > kContext ? at - kContext : 0;
  size_t end = std::min(at + kContext, sql.size());
  while (begin > 0 && is_continuation_byte(sql[begin])) --begin;
  while (end < sql.size() && is_continuation_byte(sql[end])) ++end;
  const std::string before = (begin > 0 ? "..." : "") + printable(sql.substr(begin, at - begin));
  return fmt::format("{}: {}\n  {}{}{}\n  {}^", describe(), message, before,
                     printable(sql.substr(at, end - at)), end < sql.size() ? "..." : "",
                     std::string(display_width(before), ' '));
}

NodePtr finish_node(Node node) {
  node.depth = 1;
  node.size = 1;
  for (const NodePtr& argument : node.arguments) {
    node.depth = std::max(node.depth, argument->depth + 1);
    node.size += argument->size;
  }
  // The leaves and the comparison at the bottom are not nesting.
  if (node.depth > kDeepestExpression + 2) {
    node.location.fail(
        fmt::format("the expression is nested deeper than the limit of {}", kDeepestExpression));
  }
  if (node.size > kLargestExpression) {
    node.location.fail(
        fmt::format("the expression has more parts than the limit of {}", with_commas(kLargestExpression)));
  }
  return std::make_shared<Node>(std::move(node));
}

NodePtr call_node(std::string_view name, const Location& at, std::vector<NodePtr> arguments) {
  return finish_node({Node::Form::Call, std::string(name), at, std::move(arguments)});
}

NodePtr column_node(const std::string& flag, const std::string& name) {
  return finish_node(
      {Node::Form::Column, name, {std::make_shared<Location::Text>(Location::Text{flag, name})}});
}

void collect_columns(const Node& node, Names& names) {
  if (node.form == Node::Form::Column && std::find(names.begin(), names.end(), node.text) == names.end()) {
    names.push_back(node.text);
  }
  for (const NodePtr& argument : node.arguments) collect_columns(*argument, names);
}

}  // namespace windowcli
