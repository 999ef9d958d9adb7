# passfuzz from the outside: as a libFuzzer target, with another mlir-opt, and installed.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(names fuzzer oss_fuzz opt_tool install contributing findings)
if(PASSFUZZ_COVERAGE STREQUAL "bolt")
  list(APPEND names counters)
endif()
foreach(name IN LISTS names)
  add_test(NAME package-${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(package-${name} PROPERTIES ENVIRONMENT
    "PASSFUZZ_BUILD=${PROJECT_BINARY_DIR};MLIR_BIN=${LLVM_TOOLS_BINARY_DIR};\
CXX=${CMAKE_CXX_COMPILER};CC=${CMAKE_C_COMPILER};PASSFUZZ_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
endforeach()

# Never built: it gives clang-tidy compile commands for what the tests build elsewhere.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/out-of-tree/*.cpp
  headers/*.cpp)
add_library(example-sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(example-sources PRIVATE passfuzz_fuzz)
passfuzz_compile(example-sources)
