#include "report/trigger_text.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"
#include "window/trigger_tree.h"

namespace windowcli {
namespace {

class ConditionText {
 public:
  ConditionText(const Legend& legend, const Window& window) : legend_(legend), window_(window) {}

  std::string met(const TriggerCondition& condition) const {
    const size_t node = condition.node;
    switch (condition.kind) {
      case Is::Rows: return fmt::format("{} has seen {}", label(node), counted(condition.value, "row"));
      case Is::Timer:
        return fmt::format("this batch is past {}, the timer of {}", legend_.stamp_text(condition.value),
                           label(node));
      case Is::WindowEnd:
        return fmt::format("the watermark has reached {}, which {} waits for",
                           legend_.times.time_text(window_.end), name_of(tree_.nodes[node].kind));
      case Is::FiredBefore: return fmt::format("{} has fired before and stays done", label(node));
      default: break;
    }
    Names parts;
    for (const TriggerCondition& part : condition.parts) parts.push_back(met(part));
    return join(parts, ", and ");
  }

  std::string awaited(const TriggerCondition& condition) const {
    const size_t node = condition.node;
    switch (condition.kind) {
      case Is::Rows:
        return fmt::format("{} sees {}", label(node),
                           counted(tree_.nodes[node].count - condition.value, "more row"));
      case Is::Timer:
        return fmt::format("a batch is past {}, the timer of {}", legend_.stamp_text(condition.value),
                           label(node));
      case Is::FirstRow: return fmt::format("the timer that the next row sets for {} runs out", label(node));
      case Is::WindowEnd:
        return window_ == kAllTime ? "the input ends"
                                   : "the watermark reaches " + legend_.times.time_text(window_.end);
      default: break;
    }
    Names parts;
    for (const TriggerCondition& part : condition.parts)
      parts.push_back(part.parts.empty() ? awaited(part) : '(' + awaited(part) + ')');
    return join(parts, condition.kind == Is::AllOf ? ", and " : ", or ");
  }

 private:
  using Is = TriggerCondition::Kind;

  // Parts that read alike are numbered from the left.
  std::string label(size_t node) const {
    const auto words = [this](size_t of) {
      constexpr std::array<const char*, 3> kPhases = {"", "the early ", "the late "};
      return kPhases.at(static_cast<size_t>(tree_.nodes[of].phase)) + tree_.text(of);
    };
    const std::string own = words(node);
    size_t alike = 0;
    size_t number = 0;
    for (size_t other = 0; other < tree_.nodes.size(); ++other) {
      alike += tree_.nodes[other].kind == tree_.nodes[node].kind && words(other) == own ? 1 : 0;
      if (other == node) number = alike;
    }
    return alike == 1 ? own : fmt::format("{} number {}", own, number);
  }

  const Legend& legend_;
  const TriggerTree& tree_ = *legend_.trigger.tree;
  Window window_;
};

bool is_met_at_window_end(const TriggerCondition& condition) {
  return condition.kind == TriggerCondition::Kind::WindowEnd ||
         (condition.kind == TriggerCondition::Kind::AnyOf && any_of(condition.parts, is_met_at_window_end));
}

}  // namespace

std::string pane_text(const Firing& firing) {
  constexpr std::array<std::string_view, 3> kTimings = {"early", "on time", "late"};
  return fmt::format("pane {}, {}{}", firing.pane.index, kTimings.at(static_cast<size_t>(firing.pane.timing)),
                     firing.has_new_rows ? "" : ", with no new rows");
}

std::string trigger_cause(const Firing& firing, const Legend& legend) {
  return ConditionText(legend, firing.window).met(*firing.met);
}

std::string trigger_wait(const Hold& hold, const Legend& legend) {
  TriggerCondition condition = *hold.awaited;
  if (condition.kind == TriggerCondition::Kind::AllOf) condition = {.parts = {*hold.awaited}};
  std::string text = ConditionText(legend, hold.window).awaited(condition);
  if (is_met_at_window_end(condition)) return text;
  if (!text.empty()) text += ", or ";
  if (hold.window == kAllTime) return text + "the input ends";
  return fmt::format("{}the window expires at {}", text, legend.times.time_text(hold.deadline.watermark()));
}

}  // namespace windowcli
