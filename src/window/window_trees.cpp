#include "window/window_trees.h"

#include "base/prefetch.h"

namespace windowcli {
namespace {

void widen_times(WindowTrees::Rows& rows, Tick earliest, Tick latest) {
  rows.earliest = std::min(rows.earliest, earliest);
  rows.latest = std::max(rows.latest, latest);
}

}  // namespace

int64_t WindowTrees::count_before(Root root, Moment start) const {
  int64_t count = 0;
  while (root != kEmpty) {
    const TreeNode& node = nodes_[root];
    if (node.start < start) count += nodes_[node.children[0]].size + 1;
    root = node.children[node.start < start ? 1 : 0];
  }
  return count;
}

bool WindowTrees::contains(Root root, Moment start) const {
  while (root != kEmpty && nodes_[root].start != start)
    root = nodes_[root].children[nodes_[root].start < start ? 1 : 0];
  return root != kEmpty;
}

Tick WindowTrees::start_at(Root root, int64_t index) const {
  while (true) {
    const TreeNode& node = nodes_[root];
    const int64_t before = nodes_[node.children[0]].size;
    if (index == before) return node.start;
    root = node.children[index > before ? 1 : 0];
    if (index > before) index -= before + 1;
  }
}

std::optional<WindowTrees::Entry> WindowTrees::last_through(Root root, Moment start) {
  Root found = kEmpty;
  for (Root at = root; at != kEmpty; at = nodes_[at].children[nodes_[at].start <= start ? 1 : 0]) {
    if (nodes_[at].start <= start) found = at;
    for (const Root child : nodes_[at].children) prefetch_memory(&nodes_[child]);  // a change will need both
  }
  if (found == kEmpty) return std::nullopt;
  for (; root != found; root = nodes_[root].children[nodes_[root].start <= start ? 1 : 0]) push_down(root);
  return static_cast<const Entry&>(nodes_[found]);
}

WindowTrees::Root WindowTrees::make_node(const Entry& entry) {
  if (free_.empty()) {
    free_.push_back(static_cast<Root>(nodes_.size()));
    nodes_.emplace_back();
  }
  const Root root = free_.back();
  free_.pop_back();
  random_ = random_ * 6364136223846793005U + 1442695040888963407U;  // Knuth's generator
  nodes_[root] = {entry, false, 1, {}, static_cast<uint32_t>(random_ >> 32)};
  return root;
}

WindowTrees::Root WindowTrees::insert_node(Root root, Root added) {
  if (root == kEmpty) return added;
  push_down(root);
  TreeNode& node = nodes_[root];
  const size_t side = node.start < nodes_[added].start ? 1 : 0;
  const Root child = node.children[side] = insert_node(node.children[side], added);
  const bool rotates = nodes_[child].priority > node.priority;
  if (rotates) node.children[side] = std::exchange(nodes_[child].children[1 - side], root);
  refresh(root);
  if (!rotates) return root;
  refresh(child);
  return child;
}

WindowTrees::Entry WindowTrees::take_first(Root& root) {
  push_down(root);
  TreeNode& node = nodes_[root];
  if (node.children[0] == kEmpty) {
    free_.push_back(std::exchange(root, node.children[1]));
    return static_cast<const Entry&>(node);
  }
  const Entry first = take_first(node.children[0]);
  refresh(root);
  return first;
}

void WindowTrees::add_within(Root root, const RangeAddition& addition, bool is_past_first,
                             bool is_before_last) {
  if (root == kEmpty) return;
  const auto add_to = [&](Rows& rows) {
    aggregates_.add(rows.slot, addition.row);
    widen_times(rows, addition.time, addition.time);
  };
  TreeNode& node = nodes_[root];
  const bool past_first = node.start >= addition.first;
  const bool before_last = node.start <= addition.last;
  if (past_first && before_last) {
    add_to(node.rows);
    node.is_changed = true;
  }
  if (node.is_leaf()) return;
  if (is_past_first && is_before_last) {
    add_to(pending_of(node));
  } else {
    if (past_first) add_within(node.children[0], addition, is_past_first, before_last);
    if (before_last) add_within(node.children[1], addition, past_first, is_before_last);
  }
  refresh(root);
}

void WindowTrees::visit_changed(Root root, Moment last, absl::FunctionRef<bool(const Entry&)> visit) {
  TreeNode& node = nodes_[root];
  const bool descends = node.has_change_below;
  if (descends) {
    push_down(root);
    visit_changed(node.children[0], last, visit);
  }
  if (node.is_changed && node.start <= last) node.is_changed = visit(node);
  if (!descends) return;
  if (node.start < last) visit_changed(node.children[1], last, visit);
  refresh(root);
}

WindowTrees::Rows& WindowTrees::pending_of(TreeNode& node) {
  if (!node.pending) node.pending = Rows{aggregates_.allocate()};
  node.has_change_below = true;
  return *node.pending;
}

void WindowTrees::push_down(Root root) {
  const std::optional<Rows> pending = std::exchange(nodes_[root].pending, std::nullopt);
  if (!pending) return;
  const auto merge_into = [&](Rows& rows) {
    aggregates_.merge(rows.slot, pending->slot);
    widen_times(rows, pending->earliest, pending->latest);
  };
  for (const Root child : nodes_[root].children) {
    if (child == kEmpty) continue;
    TreeNode& node = nodes_[child];
    merge_into(node.rows);
    node.is_changed = true;
    if (!node.is_leaf()) merge_into(pending_of(node));
  }
  aggregates_.release(pending->slot);
}

void WindowTrees::refresh(Root root) {
  TreeNode& node = nodes_[root];
  node.size = 1;
  node.has_change_below = node.pending.has_value();
  for (const Root child : node.children) {
    node.size += nodes_[child].size;
    node.has_change_below |= nodes_[child].is_changed || nodes_[child].has_change_below;
  }
}

}  // namespace windowcli
