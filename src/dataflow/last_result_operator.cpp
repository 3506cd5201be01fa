#include <unordered_map>

#include "base/make_as.h"
#include "dataflow/nodes.h"
#include "dataflow/row_operator.h"

namespace windowcli {
namespace {

class LastResultOperator final : public RowOperator {
 public:
  LastResultOperator(const LastResultNode& node, Operator& next)
      : RowOperator(node.row_types, next), follows_filter_(node.follows_filter) {}

  Subscription subscription() const override {
    return {.every_change = follows_filter_ || RowOperator::subscription().every_change};
  }

 private:
  void take(const Block& input, size_t row) override {
    const RowKind kind = input.kinds[row];
    const std::string key(input.keys.empty() ? "" : input.keys[row]);
    if (kind == RowKind::Seal) last_.erase(key);
    if (kind != RowKind::Add && kind != RowKind::Upsert) return;
    const auto [entry, is_new] = last_.try_emplace(key);
    if (!is_new) emit_row(RowKind::Retract, key, entry->second);
    entry->second = input.columns[0]->values<std::string_view>()[row];
    emit_row(RowKind::Add, key, entry->second);
  }

  void emit_row(RowKind kind, std::string_view key, std::string_view encoded) {
    emit(kind, key, encoded, width());
  }

  bool follows_filter_;
  std::unordered_map<std::string, std::string> last_;  // encoded, by key, until its window expires
};

}  // namespace

std::unique_ptr<Operator> make_operator(const LastResultNode& node, Operator& next) {
  return make_as<Operator, LastResultOperator>(node, next);
}

}  // namespace windowcli
