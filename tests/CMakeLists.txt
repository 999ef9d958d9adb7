find_package(GTest REQUIRED CONFIG)

add_subdirectory(package)
add_subdirectory(plugin)
add_subdirectory(dialect)
add_subdirectory(cli)

# passfuzz_unit_tests(NAME LAYER): one executable from tests/unit/NAME/*.cpp.
function(passfuzz_unit_tests name layer)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name}-tests ${sources})
  passfuzz_compile(${name}-tests)
  set_target_properties(${name}-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
    BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_include_directories(${name}-tests PRIVATE unit)
  target_compile_definitions(${name}-tests PRIVATE PASSFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}-tests PRIVATE passfuzz_${layer} passfuzz_dialects
    GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}-tests --gtest_brief=1)
endfunction()

passfuzz_unit_tests(support compat)
passfuzz_unit_tests(semantics semantics)
passfuzz_unit_tests(tosa-semantics semantics)
passfuzz_unit_tests(generators generators)
passfuzz_unit_tests(mutators mutators)
passfuzz_unit_tests(oracle oracle)
passfuzz_unit_tests(vector oracle)
passfuzz_unit_tests(llvm oracle)
passfuzz_unit_tests(triage triage)
passfuzz_unit_tests(fuzz fuzz)
passfuzz_unit_tests(tools tools)
add_executable(stateful-tool unit/StatefulTool.c)
target_compile_options(stateful-tool PRIVATE -U_FORTIFY_SOURCE -fno-sanitize=all,fuzzer-no-link)
target_link_options(stateful-tool PRIVATE -fno-sanitize=all,fuzzer-no-link)
set_source_files_properties(unit/support/ForkServerTest.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSFUZZ_STATEFUL_TOOL="$<TARGET_FILE:stateful-tool>")
add_dependencies(support-tests stateful-tool fork-server)
target_compile_definitions(fuzz-tests PRIVATE PASSFUZZ_COVERAGE="${PASSFUZZ_COVERAGE}"
  PASSFUZZ_PLANTED="$<TARGET_FILE:planted-passes>"
  PASSFUZZ_COUNTED="$<TARGET_FILE:counted-passes>"
  PASSFUZZ_HOOKS="$<TARGET_FILE:coverage-hooks>")
add_dependencies(fuzz-tests planted-passes counted-passes coverage-hooks)

# The faults in crashes/ are those of one release of MLIR.
if(LLVM_PACKAGE_VERSION VERSION_EQUAL 22.1.8)
  add_test(NAME crashes COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/crashes/replay_crashes.py
    $<TARGET_FILE:passfuzz> ${PROJECT_SOURCE_DIR} ${LLVM_TOOLS_BINARY_DIR})
else()
  set(why "The faults of MLIR 22.1.8 are not tested on ${LLVM_PACKAGE_VERSION}.")
  message(WARNING "${why}")
  add_test(NAME crashes COMMAND ${CMAKE_COMMAND} -E echo "${why}")
  set_tests_properties(crashes PROPERTIES SKIP_REGULAR_EXPRESSION "not tested")
endif()
