# A project that gets windowcli from a git URL and checks a golden case with it. `./dev fetch` builds it.
cmake_minimum_required(VERSION 3.22)
project(uses_windowcli NONE)

include(FetchContent)
FetchContent_Declare(windowcli GIT_REPOSITORY ${WINDOWCLI_URL} GIT_TAG ${WINDOWCLI_TAG})
FetchContent_MakeAvailable(windowcli)

enable_testing()
add_test(NAME main_job COMMAND windowcli test ${windowcli_SOURCE_DIR}/README.md)
if(TARGET windowcli_tests)
  message(FATAL_ERROR "windowcli's own tests must not be built here")
endif()
