#include "window/trigger_tree.h"

#include <array>

#include "base/ranges.h"
#include "base/text.h"

namespace windowcli {

std::string_view name_of(TriggerTree::Kind kind) {
  constexpr std::array<std::string_view, 10> kNames = {
      "DefaultTrigger", "AfterCount", "AfterProcessingTime", "AfterWatermark", "Repeatedly",
      "AfterAny",       "AfterAll",   "AfterEach",           "OrFinally",      "Never"};
  return kNames.at(static_cast<size_t>(kind));
}

bool TriggerTree::can_finish(size_t node) const {
  const std::vector<size_t>& parts = nodes[node].parts;
  switch (nodes[node].kind) {
    case Kind::Default:
    case Kind::Repeatedly: return false;
    case Kind::AfterWatermark: return parts.size() < 2;
    case Kind::AfterEach: return all_of(parts, [this](size_t part) { return can_finish(part); });
    default: return true;
  }
}

bool TriggerTree::fires_once(size_t node) const {
  const Kind kind = nodes[node].kind;
  return kind == Kind::AfterCount || kind == Kind::AfterProcessingTime || kind == Kind::AfterAny ||
         kind == Kind::AfterAll || (kind == Kind::AfterWatermark && nodes[node].parts.empty());
}

std::string TriggerTree::text(size_t node) const {
  const Node& self = nodes[node];
  Names arguments;
  for (const size_t part : self.parts) {
    if (nodes[part].kind == Kind::Never) continue;
    const char* keyword = self.kind != Kind::AfterWatermark ? "" : part == self.parts[0] ? "early=" : "late=";
    arguments.push_back(keyword + text(part));
  }
  return std::string(name_of(self.kind)) + '(' + self.argument + join(arguments, ", ") + ')';
}

}  // namespace windowcli
