include(dependencies.cmake)

# One library for each folder. A folder's headers are reached through a link of its own, so an
# include of a folder that is not listed after USES does not compile.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${headers}/${name} SYMBOLIC)
  list(TRANSFORM layer_USES PREPEND windowcli_)
  add_library(windowcli_${name} STATIC ${sources})
  target_include_directories(windowcli_${name} PUBLIC ${headers})
  target_link_libraries(windowcli_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
  if(layer_USES)
    target_precompile_headers(windowcli_${name} REUSE_FROM windowcli_base)
  endif()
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

add_layer(base LIBRARIES fmt::fmt absl::strings absl::flat_hash_map absl::flat_hash_set absl::btree
                         dependency::utf8proc Threads::Threads)
# Parsing these again for every file would take a third of the build.
target_precompile_headers(windowcli_base PRIVATE <algorithm> <chrono> <functional> <map> <memory> <optional> <set> <span>
  <string> <variant> <vector> <fmt/core.h> <absl/container/flat_hash_map.h> <absl/container/inlined_vector.h>)
add_layer(time USES base LIBRARIES absl::time)
add_layer(table USES time)
add_layer(input USES table LIBRARIES simdjson::simdjson dependency::fccp dependency::zlib dependency::zstd)
add_layer(expr USES table LIBRARIES simdjson::simdjson dependency::re2)
add_layer(aggregate USES table LIBRARIES dependency::boost)
add_layer(window USES aggregate)
add_layer(engine USES window)
add_layer(replay USES input expr engine)
add_layer(output USES replay)
add_layer(analysis USES output LIBRARIES dependency::boost)
add_layer(plot USES analysis)
embed(plot plot.css page.css page.js page.html)
add_layer(export USES output)
embed_folder(export templates)
add_layer(golden USES output)
add_layer(cli USES plot export golden LIBRARIES dependency::cli11)
target_compile_definitions(windowcli_cli PRIVATE WINDOWCLI_VERSION="${PROJECT_VERSION}")

add_executable(windowcli main.cpp)
target_link_libraries(windowcli PRIVATE windowcli_cli)
set_target_properties(windowcli PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(install.cmake)
