cmake_minimum_required(VERSION 3.25)

# libFuzzer is part of Clang, so that is the default compiler.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_C_COMPILER NAMES clang-22 clang)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++)
endif()
project(passfuzz VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Coverage-guided differential fuzzer for MLIR passes")
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "passfuzz needs Clang for libFuzzer: run scripts/setup.sh")
endif()

option(PASSFUZZ_TESTS "Build the tests" ON)
option(PASSFUZZ_WERROR "Treat warnings as errors" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/passfuzz)
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib/passfuzz")
# One precompiled header serves libraries and executables, so both get -fPIC.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
add_link_options(-fuse-ld=lld)

find_program(CCACHE ccache)
if(CCACHE)
  # Without the last two, reading the precompiled header costs a second a file.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros
    CCACHE_DEPEND=1 CCACHE_INODECACHE=1 ${CCACHE})
endif()

find_package(absl REQUIRED CONFIG)
include(cmake/MLIR.cmake)
include(cmake/Layers.cmake)

# Each layer may use only those above it in this list.
passfuzz_layer(support LINK passfuzz_mlir absl::statusor absl::strings absl::time
  absl::random_distributions absl::flat_hash_map absl::flat_hash_set)
target_include_directories(passfuzz_support PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
passfuzz_layer(compat USES support)
passfuzz_layer(semantics USES support)
passfuzz_layer(generators USES semantics)
passfuzz_layer(mutators USES generators)
passfuzz_layer(dialects USES mutators)
passfuzz_layer(analyses USES dialects)
passfuzz_layer(oracle USES analyses compat)
passfuzz_layer(triage USES oracle mutators)
passfuzz_layer(fuzz USES triage)
passfuzz_layer(tools USES fuzz LINK absl::random_random)

# An MLIR that was built without its tests lacks these.
if(EXISTS ${LLVM_LIBRARY_DIR}/libMLIRVectorTestPasses.a)
  foreach(name AffineTransforms Arith GPU Linalg Math MemRef SCF Tensor TilingInterface Vector)
    target_link_libraries(passfuzz_dialects PUBLIC ${LLVM_LIBRARY_DIR}/libMLIR${name}TestPasses.a)
  endforeach()
  target_link_libraries(passfuzz_dialects PUBLIC ${LLVM_LIBRARY_DIR}/libMLIRTestTransformDialect.a)
  set_source_files_properties(dialects/test_passes/Link.cpp PROPERTIES
    COMPILE_DEFINITIONS PASSFUZZ_TEST_PASSES)
endif()

include(cmake/LibFuzzer.cmake)

# What an outside tool preloads, so that it starts only once.
add_library(fork-server MODULE support/platform/Preload.c support/platform/Snapshot.c
  support/platform/SymbolCache.c)
set_target_properties(fork-server PROPERTIES PREFIX "" OUTPUT_NAME ForkServer)
target_compile_options(fork-server PRIVATE -U_FORTIFY_SOURCE -fno-sanitize=all,fuzzer-no-link)
target_link_options(fork-server PRIVATE -fno-sanitize=all,fuzzer-no-link LINKER:-z,now)
target_link_libraries(fork-server PRIVATE ${CMAKE_DL_LIBS})

add_executable(passfuzz tools/main/passfuzz.cpp)
target_link_libraries(passfuzz PRIVATE passfuzz_tools)
# Each fork would otherwise look up the same symbols again.
target_link_options(passfuzz PRIVATE LINKER:-z,now)
passfuzz_compile(passfuzz)
add_dependencies(passfuzz coverage-hooks fork-server)
if(TARGET instrumented-mlir)
  add_dependencies(passfuzz instrumented-mlir)
endif()

add_executable(passfuzz-fuzzer tools/main/passfuzz-fuzzer.cpp)
target_link_libraries(passfuzz-fuzzer PRIVATE passfuzz_fuzz ${PASSFUZZ_FUZZING_ENGINE})
passfuzz_compile(passfuzz-fuzzer)

set_source_files_properties(oracle/Toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "PASSFUZZ_LLVM_TOOLS=\"${LLVM_TOOLS_BINARY_DIR}\";PASSFUZZ_LLVM_LIBRARIES=\"${LLVM_LIBRARY_DIR}\"")
set_source_files_properties(tools/Main.cpp PROPERTIES COMPILE_DEFINITIONS
  "PASSFUZZ_VERSION=\"${PROJECT_VERSION}\"")

include(cmake/Install.cmake)

if(PASSFUZZ_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
