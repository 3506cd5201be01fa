#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>

// Seeded properties. The draws are rapidcheck's, so a failing input shrinks; only one file includes it.
namespace windowcli::testing {

// Whether THOROUGH=1 is in the environment. If not, a property tries an eighth of its inputs.
bool is_thorough();
// Of something that a property must meet so often among all its inputs: how often among those that are tried.
int among_tried(int times);

// From `low` through `high`.
int64_t draw(int64_t low, int64_t high);
inline bool one_in(int64_t chances) { return draw(1, chances) == chances; }
template <class T>
T pick(std::initializer_list<T> choices) {
  return choices.begin()[draw(0, std::ssize(choices) - 1)];
}

// Inside a property, these fail it and show `context`.
void expect(bool holds, const std::string& context);
void expect_equal(const std::string& actual, const std::string& expected, const std::string& context);

// Prints it, once. Otherwise the first property of each process does.
void announce_seed();
bool holds_for(int inputs, const std::function<void()>& property);

}  // namespace windowcli::testing
