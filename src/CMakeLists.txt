include(dependencies.cmake)

# Files are compiled together in units, so that each header is parsed and each template instantiated once for
# many files. A private name must therefore be unique in all of src.
#
# By default the hot files, which run for each row or result, make one unit and the cold ones another. With
# WINDOWCLI_UNIT_PER_FOLDER an edit rebuilds less, and the layers below are enforced.
if(WINDOWCLI_UNIT_PER_FOLDER)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(common_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(common_headers PRIVATE fmt::fmt absl::flat_hash_map Threads::Threads)
  target_precompile_headers(common_headers PRIVATE <algorithm> <chrono> <deque> <functional> <map> <memory> <optional>
    <set> <span> <string> <variant> <vector> <fmt/core.h> <absl/container/flat_hash_map.h> <absl/container/inlined_vector.h>)
endif()

function(add_to_unit unit heat layer)
  if(NOT TARGET ${unit})
    add_library(${unit} OBJECT)
    target_compile_options(${unit} PRIVATE ${collector_flags} "$<$<CONFIG:Release>:${${heat}_flags}>")
    set_target_properties(${unit} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    set_property(DIRECTORY APPEND PROPERTY ${heat}_objects $<TARGET_OBJECTS:${unit}>)
    if(WINDOWCLI_UNIT_PER_FOLDER)
      target_precompile_headers(${unit} REUSE_FROM common_headers)
    else()
      target_compile_options(${unit} PRIVATE -Wno-shadow) # it would warn of names in unrelated folders
    endif()
  endif()
  target_sources(${unit} PRIVATE ${ARGN})
  target_link_libraries(${unit} PRIVATE windowcli_${layer})
endfunction()

# One layer for each folder. A folder's headers are reached through a link of its own, so in a unit of its own, an
# include of a folder that is not listed after USES does not compile. HOT takes patterns of file names.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES;HOT")
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${headers}/${name} SYMBOLIC)
  list(TRANSFORM layer_USES PREPEND windowcli_)
  add_library(windowcli_${name} INTERFACE)
  target_include_directories(windowcli_${name} INTERFACE ${headers})
  target_link_libraries(windowcli_${name} INTERFACE ${layer_USES} ${layer_LIBRARIES})

  set(layer_COLD *)
  set(taken "")
  foreach(heat hot cold)
    string(TOUPPER ${heat} keyword)
    set(patterns ${layer_${keyword}})
    list(TRANSFORM patterns REPLACE "(.+)" "${name}/\\1.cpp")
    set(sources)
    if(patterns)
      file(GLOB sources CONFIGURE_DEPENDS ${patterns})
      list(REMOVE_ITEM sources "" ${taken})
    endif()
    list(APPEND taken ${sources})
    if(sources AND WINDOWCLI_UNIT_PER_FOLDER)
      add_to_unit(windowcli_${name}_${heat} ${heat} ${name} ${sources})
    elseif(sources)
      add_to_unit(windowcli_${heat} ${heat} ${name} ${sources})
    endif()
  endforeach()
endfunction()

# Lets a layer include FILE.inc, which is that file of its folder as a string literal.
function(embed layer)
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${layer}/${name})
    file(READ ${layer}/${name} content)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/${layer}/${name}.inc CONTENT "R\"embedded(@content@)embedded\"" @ONLY)
  endforeach()
endfunction()

# The same for a whole folder: FOLDER.inc lists {"path within it", "content"} for each file.
function(embed_folder layer folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/${folder} ${layer}/${folder}/*)
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${layer}/${folder}/${name})
    file(READ ${layer}/${folder}/${name} content)
    string(APPEND entries "{\"${name}\", R\"embedded(${content})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/${layer}/${folder}.inc CONTENT "@entries@" @ONLY)
endfunction()

add_layer(base HOT arena number sorter spool text
          LIBRARIES fmt::fmt absl::strings absl::flat_hash_map absl::flat_hash_set absl::btree dependency::utf8proc
                    Threads::Threads)
add_layer(time USES base HOT date_time *pattern time_scale timer_wheel zone LIBRARIES absl::time)
add_layer(table USES time HOT *)
add_layer(input USES table HOT byte_scan column_reader* csv encoding format json_lines json_patterns text_table types_line
          LIBRARIES simdjson::simdjson dependency::fccp dependency::archive dependency::zlib dependency::zstd
                    dependency::iconv)
add_layer(expr USES table HOT arithmetic cast dates json lift logic math patterns strings
          LIBRARIES simdjson::simdjson dependency::re2)
add_layer(aggregate USES table HOT aggregate_store exact_sum ranking run_tree sequence summing LIBRARIES dependency::boost)
add_layer(format USES table HOT table_writer)
add_layer(settings USES base)
add_layer(watermark USES table HOT *)
add_layer(window USES aggregate watermark HOT *)
add_layer(join USES window HOT *)
add_layer(dataflow USES join expr HOT group_operator join_operator join_results partition_tasks project_operator
          shard_filter source_operator window_operator)
add_layer(engine USES join settings)
add_layer(sql USES dataflow HOT row_bytes ticks)
add_layer(job USES input sql engine HOT block_builder partitions)
add_layer(run USES job HOT batcher retraction_matcher row_sorter)
add_layer(report USES run format HOT *printer* result_text)
add_layer(explain USES report)
add_layer(tune USES report HOT disorder lateness recording rescue_search trial_listeners LIBRARIES dependency::boost)
add_layer(diagnose USES tune HOT input_profile_rows sketches)
add_layer(compare USES report HOT contrast drop_log result_merge)
add_layer(plot USES explain)
embed(plot plot.css)
embed_folder(plot page)
add_layer(export USES report)
embed_folder(export templates)
add_layer(init USES report)
add_layer(golden USES format input)
add_layer(cases USES format LIBRARIES dependency::cmark)
add_layer(cli USES explain diagnose tune compare plot export init golden cases LIBRARIES dependency::cli11)
target_compile_definitions(windowcli_cli INTERFACE WINDOWCLI_VERSION="${PROJECT_VERSION}")

# Of the copies of an inline function the linker keeps the first, so the best optimised go first.
foreach(heat hot cold)
  get_directory_property(objects ${heat}_objects)
  list(APPEND all_objects ${objects})
endforeach()
add_library(windowcli_objects INTERFACE)
target_sources(windowcli_objects INTERFACE ${all_objects})
target_link_libraries(windowcli_objects INTERFACE windowcli_cli)

add_executable(windowcli main.cpp)
target_link_libraries(windowcli PRIVATE windowcli_objects)
set_target_properties(windowcli PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(WINDOWCLI_PORTABLE)
  include(portable/portable.cmake)
endif()
include(install.cmake)
