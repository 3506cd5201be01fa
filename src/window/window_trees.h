#pragma once

#include <absl/functional/function_ref.h>

#include "aggregate/aggregate_store.h"
#include "base/large_pages.h"

namespace windowcli {

// Sets of windows in order of their starts, where adding a row to a whole range of them takes logarithmic
// time.
//
// Each set is a treap. A row for all of a subtree waits at its top, as a partial aggregate, until something
// below is read or moved.
class WindowTrees {
 public:
  using Root = uint32_t;
  static constexpr Root kEmpty = 0;

  struct Rows {
    Slot slot = 0;
    Tick earliest = std::numeric_limits<Tick>::max();
    Tick latest = std::numeric_limits<Tick>::min();
  };
  struct Entry {
    Tick start = 0;
    Rows rows;
    bool is_changed = true;
  };

  explicit WindowTrees(AggregateStore& aggregates) : aggregates_(aggregates) {}

  int64_t count_before(Root root, Moment start) const;
  bool contains(Root root, Moment start) const;
  Tick start_at(Root root, int64_t index) const;
  std::optional<Entry> last_through(Root root, Moment start);

  // Takes over the slot. No window of the set may have that start.
  void insert(Root& root, const Entry& entry) { root = insert_node(root, make_node(entry)); }
  // The caller releases its slot.
  Entry take_first(Root& root);
  // To each window that starts from `first` through `last`.
  void add(Root root, Tick first, Tick last, uint32_t row, Tick time) {
    add_within(root, {first, last, row, time}, false, false);
  }
  // Visits the changed windows that start no later than `last`, in order. They stay changed if `visit` says
  // so.
  void visit_changed(Root root, Moment last, absl::FunctionRef<bool(const Entry&)> visit);

 private:
  // What a search reads comes first, and so mostly in one line of the cache.
  struct TreeNode : Entry {
    bool has_change_below = false;
    uint32_t size = 0;
    std::array<Root, 2> children{};
    uint32_t priority = 0;
    std::optional<Rows> pending;  // for all the windows below it

    bool is_leaf() const { return size == 1; }
  };
  struct RangeAddition {
    Tick first;
    Tick last;
    uint32_t row;
    Tick time;
  };

  Root make_node(const Entry& entry);
  Root insert_node(Root root, Root added);
  // The flags say which ends of the range the whole subtree is known to be within.
  void add_within(Root root, const RangeAddition& addition, bool is_past_first, bool is_before_last);
  Rows& pending_of(TreeNode& node);
  void push_down(Root root);
  void refresh(Root root);

  AggregateStore& aggregates_;
  LargeVector<TreeNode> nodes_{TreeNode{{.is_changed = false}}};  // the first stands for an empty subtree
  std::vector<Root> free_;
  uint64_t random_ = 0;
};

}  // namespace windowcli
