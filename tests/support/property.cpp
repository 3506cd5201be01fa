#include "support/property.h"

#include <rapidcheck.h>

#include <cstdlib>

namespace windowcli::testing {

constexpr int kInputsForEachTried = 8;

bool is_thorough() {
  const char* wanted = std::getenv("THOROUGH");
  return wanted != nullptr && std::string_view(wanted) == "1";
}

int among_tried(int times) { return is_thorough() ? times : times / kInputsForEachTried / 2; }

int64_t draw(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

void expect(bool holds, const std::string& context) {
  if (!holds) throw std::runtime_error(context);
}

void expect_equal(const std::string& actual, const std::string& expected, const std::string& context) {
  if (actual != expected)
    throw std::runtime_error(context + "\nexpected:\n" + expected + "\ngot:\n" + actual);
}

void announce_seed() { rc::detail::configuration(); }

bool holds_for(int inputs, const std::function<void()>& property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = is_thorough() ? inputs : std::max(inputs / kInputsForEachTried, 1);
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), parameters);
  const bool holds = result.is<rc::detail::SuccessResult>();
  if (!holds)
    std::cerr << (result.is<rc::detail::FailureResult>() ? result.get<rc::detail::FailureResult>().description
                                                         : "the property gave up")
              << '\n';
  return holds;
}

}  // namespace windowcli::testing
