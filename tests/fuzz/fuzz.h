#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.h"

// Each fuzzer defines this. An Error is a refusal, and so no fault.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

// NOLINTNEXTLINE(misc-definitions-in-headers, readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const windowcli::Error&) {
    return 0;
  }
  return 0;
}
