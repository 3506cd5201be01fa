cmake_minimum_required(VERSION 3.22)
project(windowcli VERSION 0.1.0 LANGUAGES NONE
        DESCRIPTION "Replay a table through event-time windows as a stream engine would")

set(WINDOWCLI_PREBUILT "" CACHE PATH "For a wheel: an unpacked tarball whose binary it takes, so that nothing is compiled")
if(SKBUILD AND WINDOWCLI_PREBUILT)
  install(PROGRAMS ${WINDOWCLI_PREBUILT}/bin/windowcli DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(FILES ${WINDOWCLI_PREBUILT}/share/doc/windowcli/third-party-licences
          DESTINATION ${SKBUILD_METADATA_DIR}/licenses OPTIONAL)
  return()
endif()

include(src/packages.cmake)
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE)
  fail_for_lack_of(g++ ${all_packages})
endif()
enable_language(CXX)

option(WINDOWCLI_TESTS "Build the tests" OFF)
option(WINDOWCLI_FUZZERS "Build the fuzzers, which need clang" OFF)
option(WINDOWCLI_UNIT_PER_FOLDER "Compile each folder apart: slower from clean, quicker after an edit" OFF)
option(WINDOWCLI_WERROR "Treat compiler warnings as errors" OFF)
set(WINDOWCLI_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON) # the standard library knows 128-bit integers only with these

# Fused multiply-add would change the last digit of a result from one machine to the next, and arm64's
# unsigned char the order of some text.
add_compile_options(-ffp-contract=off -fsigned-char -pipe)
# Warnings, and fmt's check of each format string, are for those who change the code. They slow the build by a tenth.
if(WINDOWCLI_WERROR OR WINDOWCLI_UNIT_PER_FOLDER OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
else()
  add_compile_definitions(FMT_CONSTEVAL=)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ sees these in the code of std::string and of Abseil.
  add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-maybe-uninitialized -Wno-psabi)
endif()
if(WINDOWCLI_WERROR)
  add_compile_options(-Werror)
endif()
if(WINDOWCLI_SANITIZE)
  add_compile_options(-fsanitize=${WINDOWCLI_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS WINDOWCLI_SANITIZED)
  add_link_options(-fsanitize=${WINDOWCLI_SANITIZE})
endif()

include(src/build_speed.cmake)
add_subdirectory(src)
if(WINDOWCLI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WINDOWCLI_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
