# Deliberately wrong passes, and sound ones, for passfuzz and mlir-opt to load.
set(sources Blatant.cpp Blind.cpp BlindWalks.cpp Codegen.cpp Lowered.cpp MistakeWalks.cpp
  Mistakes.cpp Narrow.cpp OversightWalks.cpp Oversights.cpp Pairs.cpp Plugin.cpp Slips.cpp
  SlipsWalks.cpp Sound.cpp Subtle.cpp)
add_library(planted-passes MODULE ${sources})
passfuzz_compile(planted-passes)
target_link_libraries(planted-passes PRIVATE passfuzz_mlir)
set_target_properties(planted-passes PROPERTIES
  PREFIX "" OUTPUT_NAME PlantedPasses
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# The stock mlir-opt loads it too, and has no sanitizer runtime.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_options(planted-passes PRIVATE -fno-sanitize=all)
  target_link_options(planted-passes PRIVATE -fno-sanitize=all)
  set_target_properties(planted-passes PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()

# The same with edge counters, as docs/your-pass.md advises.
add_library(counted-passes MODULE ${sources})
target_link_libraries(counted-passes PRIVATE passfuzz_mlir)
target_compile_options(counted-passes PRIVATE -fsanitize=fuzzer-no-link)
set_target_properties(counted-passes PROPERTIES
  PREFIX "" OUTPUT_NAME CountedPasses EXPORT_COMPILE_COMMANDS OFF
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(pattern-log MODULE PatternLog.cpp)
target_link_libraries(pattern-log PRIVATE passfuzz_mlir)
target_compile_options(pattern-log PRIVATE -fno-sanitize=all,fuzzer-no-link)
target_link_options(pattern-log PRIVATE -fno-sanitize=all,fuzzer-no-link)
set_target_properties(pattern-log PROPERTIES
  PREFIX "" OUTPUT_NAME PatternLog
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
