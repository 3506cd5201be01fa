#include "base/make_as.h"
#include "dataflow/nodes.h"
#include "dataflow/row_operator.h"
#include "window/grid_assigner.h"

namespace windowcli {
namespace {

class WindowTableOperator final : public RowOperator {
 public:
  WindowTableOperator(const WindowTableNode& node, Operator& next)
      : RowOperator(node.row_types, next), keeps_lines_(node.keeps_lines), rules_{node.windows} {}

 private:
  void take(const Block& input, size_t row) override {
    const WindowRule& rule = rules_.window;
    const Tick time = rule.zone ? wall_time_of(*rule.zone, input.times[row]) : input.times[row];
    const Placement placement = grid_.place({input, static_cast<uint32_t>(row), time}, kBeforeAll);
    for (int64_t i = 0; i < placement.windows; ++i) {
      std::string_view encoded = input.columns[0]->values<std::string_view>()[row];
      emit(input.kinds[row], {}, encoded, width());
      output().windows.push_back(rule.nth(placement.first, i));
      if (!keeps_lines_) continue;
      output().lines.push_back(input.lines[row]);
      output().times.push_back(input.times[row]);
    }
  }

  bool keeps_lines_;
  Rules rules_;
  GridAssigner grid_{rules_};
};

}  // namespace

std::unique_ptr<Operator> make_operator(const WindowTableNode& node, Operator& next) {
  return make_as<Operator, WindowTableOperator>(node, next);
}

}  // namespace windowcli
