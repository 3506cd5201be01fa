#include "base/make_as.h"
#include "dataflow/nodes.h"
#include "dataflow/row_operator.h"
#include "table/encoded_row.h"

namespace windowcli {
namespace {

class UnnestOperator final : public RowOperator {
 public:
  UnnestOperator(const UnnestNode& node, Operator& next)
      : RowOperator(output_types(node), next), results_(node.result_types.size()) {}

 private:
  static std::vector<Type> output_types(const UnnestNode& node) {
    std::vector<Type> types = node.result_types;
    types.insert(types.end(), node.row_types.begin(), node.row_types.end());
    types.push_back({Kind::BigInt});
    return types;
  }

  void take(const Block& input, size_t row) override {
    result_.clear();
    for (size_t i = 0; i < results_; ++i) append_encoded(result_, *input.columns[i], row);
    std::string_view rows = input.columns[results_]->values<std::string_view>()[row];
    for (int64_t number = 1; !rows.empty(); ++number) {
      std::string_view result = result_;
      emit(RowKind::Add, input.keys[row], result, results_);
      for (size_t i = results_; i + 1 < width(); ++i) take_encoded(rows, output_column(i), output().arena);
      output_column(width() - 1).push(number);
      output().windows.push_back(input.windows[row]);
    }
  }

  size_t results_;
  std::string result_;
};

}  // namespace

std::unique_ptr<Operator> make_operator(const UnnestNode& node, Operator& next) {
  return make_as<Operator, UnnestOperator>(node, next);
}

}  // namespace windowcli
