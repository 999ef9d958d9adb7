# The dialect of examples/your-dialect, with planted faults that its tests do not
# show: as a plugin, and as an opt tool. Only sanitized-opt has a sanitizer runtime.
add_compile_options(-O0 -fno-sanitize=all,fuzzer-no-link)
add_link_options(-fno-sanitize=all,fuzzer-no-link)
set(CMAKE_BUILD_RPATH "")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/your-dialect example)

add_library(fx-planted OBJECT Planted.cpp)
target_link_libraries(fx-planted PUBLIC fx)

add_library(fx-plugin MODULE)
target_link_libraries(fx-plugin PRIVATE fx-planted)
set_target_properties(fx-plugin PROPERTIES PREFIX "" OUTPUT_NAME FxPlugin)
target_link_libraries(fx-opt PRIVATE fx-planted)

add_executable(sanitized-opt sanitized-opt.cpp)
target_link_libraries(sanitized-opt PRIVATE passfuzz_mlir)
set(sanitizers -fsanitize=address,signed-integer-overflow)
target_compile_options(sanitized-opt PRIVATE ${sanitizers} -fsanitize-coverage=inline-8bit-counters)
target_link_options(sanitized-opt PRIVATE ${sanitizers})

# A second dialect, with planted faults in the interfaces that analyses ask.
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
foreach(part dialect-decls dialect-defs op-decls op-defs)
  add_custom_command(OUTPUT ix-${part}.inc DEPENDS Ix.td
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen --gen-${part} ${includes}
      ${CMAKE_CURRENT_SOURCE_DIR}/Ix.td -o ix-${part}.inc)
  list(APPEND generated ix-${part}.inc)
endforeach()
add_library(ix-plugin MODULE Ix.cpp ${generated})
target_include_directories(ix-plugin SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${MLIR_INCLUDE_DIRS})
target_link_libraries(ix-plugin PRIVATE MLIR LLVM)
set_target_properties(ix-plugin PROPERTIES PREFIX "" OUTPUT_NAME IxPlugin)
