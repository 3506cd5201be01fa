#include "dataflow/operator_chain.h"

namespace windowcli {
namespace {

// Stands in where the rows are wanted by nobody, or only by a tap.
class Drain final : public Sink {
 public:
  Subscription subscription() const override { return {}; }

 private:
  void write(const Block& /*block*/, size_t /*begin*/, size_t /*end*/) override {}
};

class Tap final : public Relay {
 public:
  Tap(size_t number, Listener& listener, Operator& next)
      : Relay(next), number_(number), listener_(listener) {}

  Subscription subscription() const override { return {.every_change = true}; }
  void load(const BlockPtr& block, size_t begin, size_t end) override {
    block_ = block.get();
    next_.load(block, begin, end);
  }
  void process(size_t begin, size_t end, Moment watermark) override {
    for (size_t row = begin; row < end; ++row) listener_.passed(number_, *block_, row);
    next_.process(begin, end, watermark);
  }
  void unload() override { next_.unload(); }

 private:
  size_t number_;
  Listener& listener_;
  const Block* block_ = nullptr;
};

}  // namespace

OperatorChain::OperatorChain(Listener& tap_listener, Operator* sink)
    : tap_listener_(tap_listener), head_(sink), drain_(std::make_unique<Drain>()) {}

void OperatorChain::put_in_front(const OperatorNode& node, WindowOperator::Wiring windows) {
  if (const auto* window = std::get_if<WindowNode>(&node)) {
    windows.next = head_;
    std::unique_ptr<WindowOperator> made = WindowOperator::make(*window, windows);
    windows_.push_back(made.get());
    return put_in_front(std::move(made));
  }
  if (const auto* tap = std::get_if<TapNode>(&node); tap != nullptr && tap_listener_.interest().taps)
    return put_in_front(std::make_unique<Tap>(tap->number, tap_listener_, head()));
  std::visit(
      [this](const auto& step) {
        if constexpr (requires { make_operator(step, head()); }) put_in_front(make_operator(step, head()));
      },
      node);
}

}  // namespace windowcli
