# passfuzz_layer(NAME [USES layer...] [LINK library...])
#
# Builds the sources under the current folder into `passfuzz_NAME`. Only the
# layers it USES, directly or not, are on its include path, so an include that
# points up the layer table does not compile.
function(passfuzz_layer name)
  cmake_parse_arguments(arg "" "" "USES;LINK" ${ARGN})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/${name}/main/[^/]*$")
  add_library(passfuzz_${name} STATIC ${sources})
  target_include_directories(passfuzz_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  list(TRANSFORM arg_USES PREPEND passfuzz_)
  target_link_libraries(passfuzz_${name} PUBLIC ${arg_USES} ${arg_LINK})
  passfuzz_compile(passfuzz_${name})
  set_property(DIRECTORY APPEND PROPERTY PASSFUZZ_LAYERS ${name})
endfunction()

# Gives a target the project's warnings and the precompiled MLIR headers.
function(passfuzz_compile target)
  target_compile_options(${target} PRIVATE ${PASSFUZZ_COMPILE_OPTIONS})
  target_precompile_headers(${target} REUSE_FROM passfuzz_pch)
endfunction()

set(PASSFUZZ_COMPILE_OPTIONS -Wall -Wextra -Wno-unused-parameter
  -Wno-missing-designated-field-initializers -Wno-missing-field-initializers
  -fno-exceptions -ffp-contract=off "SHELL:-Xclang -fno-pch-timestamp")
if(PASSFUZZ_WERROR)
  list(APPEND PASSFUZZ_COMPILE_OPTIONS -Werror)
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(passfuzz_pch OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(passfuzz_pch PRIVATE passfuzz_mlir)
target_compile_options(passfuzz_pch PRIVATE ${PASSFUZZ_COMPILE_OPTIONS})
target_precompile_headers(passfuzz_pch PRIVATE ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)
