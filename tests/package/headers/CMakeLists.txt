cmake_minimum_required(VERSION 3.25)
project(headers LANGUAGES CXX)

find_package(passfuzz REQUIRED CONFIG)

# Every installed header compiles without the source tree.
file(GLOB_RECURSE headers RELATIVE ${CMAKE_PREFIX_PATH}/include ${CMAKE_PREFIX_PATH}/include/*.h)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${PROJECT_BINARY_DIR}/All.h ${headers})

add_library(headers OBJECT EntryPoints.cpp)
target_compile_options(headers PRIVATE -include ${PROJECT_BINARY_DIR}/All.h)
target_link_libraries(headers PRIVATE passfuzz::tools passfuzz::fuzz)
