cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES CXX)

find_package(passfuzz REQUIRED CONFIG)

# The dialect and the pass. With this flag, their edges guide the search.
add_library(example OBJECT Example.cpp)
target_link_libraries(example PUBLIC passfuzz::mlir)
target_compile_options(example PRIVATE -fsanitize=fuzzer-no-link)
set_target_properties(example PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Either load them into passfuzz...
add_library(ExamplePlugin MODULE Plugin.cpp)
target_link_libraries(ExamplePlugin PRIVATE example)

# ...or link a passfuzz of your own.
add_executable(example-fuzz example-fuzz.cpp)
target_link_libraries(example-fuzz PRIVATE example passfuzz::tools)

# For OSS-Fuzz and the like, a plain libFuzzer target.
add_executable(example-target example-target.cpp)
target_link_libraries(example-target PRIVATE example passfuzz::fuzz -fsanitize=fuzzer)
