#include "base/make_as.h"
#include "dataflow/nodes.h"

namespace windowcli {
namespace {

class FirstRowOperator final : public MapOperator {
 public:
  using MapOperator::MapOperator;

  Subscription subscription() const override { return {.every_change = next_.subscription().every_change}; }

 private:
  BlockPtr map(const BlockPtr& input, size_t begin, size_t end) override {
    std::shared_ptr<Block> output = same_rows_as(input);
    output->columns = input->columns;
    intern_keys(*input, begin, end, {}, keys_, ids_);
    for (size_t row = begin; row < end; ++row) {
      const KeyId key = ids_[row - begin];
      if (!has_diff(input->kinds[row])) continue;
      if (key >= is_seen_.size()) is_seen_.resize(size_t{key} * 2 + 1);
      if (is_seen_[key]) {
        output->kinds[row] = RowKind::Filtered;
      } else {
        is_seen_[key] = true;
        keys_.hold(key);
      }
    }
    return output;
  }

  KeyTable keys_;
  RawVector<KeyId> ids_;
  std::vector<bool> is_seen_;  // by key
};

}  // namespace

std::unique_ptr<Operator> make_operator(const FirstRowNode& /*node*/, Operator& next) {
  return make_as<Operator, FirstRowOperator>(next);
}

}  // namespace windowcli
