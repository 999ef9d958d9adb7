# Links libFuzzer in the two ways that passfuzz needs.

# `passfuzz run` forks its workers, and each enters libFuzzer by a call. Clang
# names that library in one of two ways.
foreach(suffix "-${CMAKE_SYSTEM_PROCESSOR}" "")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER}
      -print-file-name=libclang_rt.fuzzer_no_main${suffix}.a
    OUTPUT_VARIABLE libfuzzer_no_main OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS ${libfuzzer_no_main})
    break()
  endif()
endforeach()
if(NOT EXISTS ${libfuzzer_no_main})
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} has no libFuzzer: run scripts/setup.sh")
endif()
target_link_libraries(passfuzz_tools PUBLIC ${libfuzzer_no_main})

# Plugins that are built with -fsanitize=fuzzer-no-link need its hooks exported.
target_link_options(passfuzz_fuzz INTERFACE
  "LINKER:--export-dynamic-symbol=__sanitizer_cov_*,--export-dynamic-symbol=__sancov_*")

# In passfuzz-fuzzer, `main` is libFuzzer's own, or that of OSS-Fuzz's engine.
set(default_engine -fsanitize=fuzzer)
if(NOT "$ENV{LIB_FUZZING_ENGINE}" STREQUAL "")
  set(default_engine $ENV{LIB_FUZZING_ENGINE})
endif()
set(PASSFUZZ_FUZZING_ENGINE ${default_engine} CACHE STRING
  "What passfuzz-fuzzer links for its main: a flag or a library")

# Loaded before such a plugin, this lets a stock mlir-opt load it too.
add_library(coverage-hooks MODULE cmake/CoverageHooks.c)
set_target_properties(coverage-hooks PROPERTIES PREFIX "" OUTPUT_NAME CoverageHooks)
target_compile_options(coverage-hooks PRIVATE -fno-sanitize=all,fuzzer-no-link)
