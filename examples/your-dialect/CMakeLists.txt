# An ordinary MLIR project: nothing here depends on passfuzz.
cmake_minimum_required(VERSION 3.25)
project(fx LANGUAGES C CXX)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_STANDARD 17)
  find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
endif()

foreach(part dialect enum typedef attrdef op)
  foreach(kind decls defs)
    list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
    add_custom_command(OUTPUT ${part}-${kind}.inc DEPENDS Fx.td
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen --gen-${part}-${kind} ${includes}
        ${CMAKE_CURRENT_SOURCE_DIR}/Fx.td -o ${part}-${kind}.inc)
    list(APPEND generated ${part}-${kind}.inc)
  endforeach()
endforeach()

add_library(fx STATIC Dialect.cpp Passes.cpp ${generated})
target_include_directories(fx PUBLIC .)
target_include_directories(fx SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR} ${MLIR_INCLUDE_DIRS})
target_link_libraries(fx PUBLIC MLIR LLVM)
set_target_properties(fx PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(fx-opt fx-opt.cpp)
target_link_libraries(fx-opt PRIVATE fx)
