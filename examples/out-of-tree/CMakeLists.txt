cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES CXX)

find_package(passfuzz REQUIRED CONFIG)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The dialect and its passes. With this flag, their edges guide the search.
add_library(example OBJECT Example.cpp)
target_link_libraries(example PUBLIC passfuzz::mlir)
target_compile_options(example PRIVATE -fsanitize=fuzzer-no-link)

# What passfuzz is told of them.
add_library(model OBJECT Analysis.cpp Model.cpp)
target_link_libraries(model PUBLIC passfuzz::headers)

# Either load them into passfuzz. mlir-opt can load the first plugin too.
add_library(ExamplePlugin SHARED Plugin.cpp)
target_link_libraries(ExamplePlugin PRIVATE example)
add_library(ExampleModel MODULE ModelPlugin.cpp)
target_link_libraries(ExampleModel PRIVATE model ExamplePlugin)

# Or link a passfuzz of your own.
add_executable(example-fuzz example-fuzz.cpp)
target_link_libraries(example-fuzz PRIVATE example model passfuzz::tools)

# For OSS-Fuzz and the like, a plain libFuzzer target.
add_executable(example-target example-target.cpp)
target_link_libraries(example-target PRIVATE example model passfuzz::fuzz -fsanitize=fuzzer)
