#include "base/make_as.h"
#include "dataflow/nodes.h"
#include "dataflow/row_operator.h"
#include "table/encoded_row.h"

namespace windowcli {
namespace {

class GroupOperator final : public RowOperator {
 public:
  GroupOperator(const GroupNode& node, Operator& next)
      : RowOperator(result_types(node), next),
        sets_(node.grouping_sets),
        is_last_(node.is_last),
        emits_by_batch_(node.emits_by_batch),
        aggregates_(node.aggregates, node.takes_retractions) {}

  void load(const BlockPtr& block, size_t begin, size_t end) override {
    RowOperator::load(block, begin, end);
    aggregates_.use(block);
    // Until the next block, an id stays its key's even if nothing holds it.
    intern_keys(*block, begin, end, sets_, keys_, ids_);
    first_row_ = begin;
    loaded_ = end - begin;
    if (emits_by_batch_ && block->keys.empty() && begin < end && groups_.empty()) changed_group(ids_[0]);
  }
  void end_batch() override {
    if (emits_by_batch_) {
      emit_groups();
      flush();
    }
    RowOperator::end_batch();
  }
  Subscription subscription() const override {
    return {.every_change = emits_by_batch_ || RowOperator::subscription().every_change};
  }
  void unload() override { aggregates_.use(nullptr); }

 private:
  struct Group {
    std::optional<Slot> slot;
    int64_t rows = 0;
    std::optional<std::string> emitted;  // encoded
    bool is_changed = false;
  };

  static std::vector<Type> result_types(const GroupNode& node) {
    std::vector<Type> types;
    types.reserve(node.aggregates.size());
    for (const AggregateCall& call : node.aggregates) types.push_back(call.result_type());
    return types;
  }

  Group& changed_group(KeyId key) {
    if (key >= groups_.size()) groups_.resize(size_t{key} * 2 + 1);
    Group& group = groups_[key];
    if (!group.slot) {
      group.slot = aggregates_.allocate();
      keys_.hold(key);
    }
    if (!std::exchange(group.is_changed, true)) changed_.push_back(key);
    return group;
  }

  void take(const Block& input, size_t row) override {
    for (size_t at = row - first_row_; at < ids_.size(); at += loaded_) {
      Group& group = changed_group(ids_[at]);
      const bool adds = input.kinds[row] == RowKind::Add;
      adds ? aggregates_.add(*group.slot, row) : aggregates_.retract(*group.slot, row);
      group.rows += adds ? 1 : -1;
    }
    if (!is_last_) emit_changes();
  }

  void emit_changes() override {
    if (!emits_by_batch_) emit_groups();
  }

  void emit_groups() {
    for (const KeyId key : changed_) {
      Group& group = groups_[key];
      group.is_changed = false;
      const bool stays = group.rows > 0 || emits_by_batch_;
      std::optional<std::string> result = stays ? std::optional(encoded_result(*group.slot)) : std::nullopt;
      if (result != group.emitted) {
        if (group.emitted) emit_result(RowKind::Retract, key, *group.emitted);
        if (result) emit_result(RowKind::Add, key, *result);
        group.emitted = std::move(result);
      }
      if (stays) continue;
      aggregates_.release(*std::exchange(group.slot, std::nullopt));
      keys_.release(key);
    }
    changed_.clear();
  }

  std::string encoded_result(Slot slot) {
    aggregates_.finish(slot, scratch_, arena_);
    std::string encoded;
    for (Column& column : scratch_) {
      append_encoded(encoded, column, 0);
      column.clear();
    }
    arena_.clear();
    return encoded;
  }

  void emit_result(RowKind kind, KeyId key, std::string_view encoded) {
    emit(kind, keys_.text(key), encoded, width());
  }

  GroupingSets sets_;
  bool is_last_;
  bool emits_by_batch_;
  AggregateStore aggregates_;
  KeyTable keys_;
  RawVector<KeyId> ids_;
  size_t first_row_ = 0;
  size_t loaded_ = 0;
  std::vector<Group> groups_;  // by key
  std::vector<KeyId> changed_;
  std::vector<Column> scratch_ = aggregates_.result_columns();
  Arena arena_;
};

}  // namespace

std::unique_ptr<Operator> make_operator(const GroupNode& node, Operator& next) {
  return make_as<Operator, GroupOperator>(node, next);
}

}  // namespace windowcli
