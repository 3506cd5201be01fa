find_package(doctest REQUIRED)
find_plain(rapidcheck rapidcheck.h librapidcheck-dev rapidcheck)
if(lacking)
  fail_for_lack_of(${lacking})
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp twin/*.cpp)
# Two units that take about as long. The first has the tests that include most of the product's own headers.
file(GLOB inner support/*.cpp command_line_test.cpp dataflow_test.cpp declared_types_test.cpp fast_paths_test.cpp
     flink_expressions_test.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP outer)
set_source_files_properties(${inner} PROPERTIES UNITY_GROUP inner)
add_executable(windowcli_tests ${sources})
target_include_directories(windowcli_tests PRIVATE .)
target_link_libraries(windowcli_tests PRIVATE windowcli_objects doctest::doctest dependency::rapidcheck)
target_compile_definitions(windowcli_tests PRIVATE
  WINDOWCLI_BINARY="$<TARGET_FILE:windowcli>" WINDOWCLI_ROOT="${PROJECT_SOURCE_DIR}" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# The tests spend their time in the product, so optimising them would only slow the build.
target_compile_options(windowcli_tests PRIVATE -O0 ${collector_flags})
set_target_properties(windowcli_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
add_test(NAME windowcli_tests COMMAND windowcli_tests)
