#pragma once

#include <memory>

namespace windowcli {

// As make_unique<Derived>, which would compile a unique_ptr of its own only to convert it.
template <class Base, class Derived, class... Arguments>
std::unique_ptr<Base> make_as(Arguments&&... arguments) {
  return std::unique_ptr<Base>(new Derived(std::forward<Arguments>(arguments)...));
}

}  // namespace windowcli
