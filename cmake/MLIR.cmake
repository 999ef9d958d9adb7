# Finds MLIR and defines `passfuzz_mlir`, the one target through which every
# layer sees it. All that the build knows of MLIR's version is here.

set(PASSFUZZ_MLIR_MAJOR 22)
find_package(MLIR REQUIRED CONFIG
  HINTS /usr/lib/llvm-${PASSFUZZ_MLIR_MAJOR}/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL PASSFUZZ_MLIR_MAJOR)
  message(FATAL_ERROR
    "passfuzz builds against MLIR ${PASSFUZZ_MLIR_MAJOR}, but ${MLIR_DIR} holds "
    "MLIR ${LLVM_PACKAGE_VERSION}. To fuzz the passes of that version, build with "
    "MLIR ${PASSFUZZ_MLIR_MAJOR} and give its mlir-opt to --opt-tool.")
endif()

set(PASSFUZZ_COVERAGE bolt CACHE STRING "Source of edge coverage: bolt, sancov or none")
set_property(CACHE PASSFUZZ_COVERAGE PROPERTY STRINGS bolt sancov none)
if(NOT PASSFUZZ_COVERAGE MATCHES "^(bolt|sancov|none)$")
  message(FATAL_ERROR "PASSFUZZ_COVERAGE is '${PASSFUZZ_COVERAGE}': use bolt, sancov or none")
endif()
option(PASSFUZZ_STATIC_MLIR "Link MLIR's archives even if there is a libMLIR.so" OFF)
if(NOT TARGET MLIR)
  set(PASSFUZZ_STATIC_MLIR ON)
endif()

add_library(passfuzz_mlir INTERFACE)
target_include_directories(passfuzz_mlir SYSTEM INTERFACE
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})

# MLIR's headers must be read as they were when it was built.
if(LLVM_ENABLE_ASSERTIONS)
  target_compile_options(passfuzz_mlir INTERFACE -UNDEBUG)
else()
  target_compile_definitions(passfuzz_mlir INTERFACE $<$<NOT:$<CONFIG:Release>>:NDEBUG>)
endif()
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(passfuzz_mlir INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

if(PASSFUZZ_STATIC_MLIR)
  set(llvm_libraries LLVM)
  if(NOT LLVM_LINK_LLVM_DYLIB)
    llvm_map_components_to_libnames(llvm_libraries
      asmparser mcdisassembler native object orcjit symbolize)
  endif()
  # A process may hold one copy of MLIR, so plugins use the executable's.
  set(is_executable $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  foreach(library MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRRegisterAllPasses
      MLIRBuiltinToLLVMIRTranslation MLIRLLVMToLLVMIRTranslation MLIRParser MLIRPluginsLib
      ${llvm_libraries})
    target_link_libraries(passfuzz_mlir INTERFACE $<${is_executable}:${library}>)
  endforeach()
  target_link_options(passfuzz_mlir INTERFACE $<${is_executable}:-rdynamic>)
else()
  target_link_libraries(passfuzz_mlir INTERFACE MLIR LLVM)
endif()

if(PASSFUZZ_COVERAGE STREQUAL "sancov")
  set(sample MLIR)
  if(PASSFUZZ_STATIC_MLIR)
    set(sample MLIRTransforms)
  endif()
  get_target_property(sample ${sample} LOCATION)
  file(STRINGS ${sample} counters LIMIT_COUNT 1 REGEX "__sancov_cntrs")
  if(NOT counters)
    message(FATAL_ERROR "${sample} has no edge counters. Build MLIR with "
      "-fsanitize=fuzzer-no-link, or set PASSFUZZ_COVERAGE to bolt or none.")
  endif()
elseif(PASSFUZZ_COVERAGE STREQUAL "bolt")
  file(GLOB mlir_archives ${LLVM_LIBRARY_DIR}/libMLIR*.a)
  list(FILTER mlir_archives EXCLUDE REGEX
    "libMLIR[^/]*(Test|CAPI|JitRunner|Lsp|TableGen|Tblgen|SparseTensorRuntime|PDLL|Reduce|Query|MlirOptMain)[^/]*$")
  if(PASSFUZZ_STATIC_MLIR OR NOT mlir_archives
      OR NOT EXISTS ${LLVM_TOOLS_BINARY_DIR}/llvm-bolt
      OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    message(FATAL_ERROR "PASSFUZZ_COVERAGE=bolt needs x86-64, libMLIR.so, MLIR's archives "
      "and ${LLVM_TOOLS_BINARY_DIR}/llvm-bolt. Run scripts/setup.sh, or use sancov or none.")
  endif()
  # The instrumented library has libMLIR's soname, so pass plugins bind to it.
  get_target_property(mlir_soname MLIR IMPORTED_SONAME_RELWITHDEBINFO)
  if(NOT mlir_soname)
    set(mlir_soname libMLIR.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
  endif()
  set(PASSFUZZ_INSTRUMENTED_MLIR ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${mlir_soname})
  set(relinked ${PROJECT_BINARY_DIR}/bolt/${mlir_soname})
  set(runtime ${PROJECT_BINARY_DIR}/bolt/libruntime.a)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bolt ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  add_custom_command(OUTPUT ${PASSFUZZ_INSTRUMENTED_MLIR}
    COMMAND ${CMAKE_C_COMPILER} -O2 -fPIC -c ${PROJECT_SOURCE_DIR}/cmake/BoltRuntime.c
      -o ${runtime}.o
    COMMAND ${CMAKE_AR} rcs ${runtime} ${runtime}.o
    COMMAND ${CMAKE_CXX_COMPILER} -shared -fuse-ld=lld -o ${relinked}
      -Wl,--whole-archive ${mlir_archives} -Wl,--no-whole-archive $<TARGET_FILE:LLVM>
      -Wl,--emit-relocs,-Bsymbolic-functions,-z,now,-soname,${mlir_soname}
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/cmake/instrument_mlir.py
      --tools ${LLVM_TOOLS_BINARY_DIR} --runtime ${runtime} --input ${relinked}
      --output ${PASSFUZZ_INSTRUMENTED_MLIR} ${mlir_archives}
    COMMAND ${CMAKE_COMMAND} -E rm ${relinked}
    DEPENDS ${PROJECT_SOURCE_DIR}/cmake/instrument_mlir.py
      ${PROJECT_SOURCE_DIR}/cmake/BoltRuntime.c ${mlir_archives}
    COMMENT "Adding edge counters to MLIR's passes (about a minute and 5 GB)"
    VERBATIM)
  add_custom_target(instrumented-mlir ALL DEPENDS ${PASSFUZZ_INSTRUMENTED_MLIR})
  # Executables link against the stock library and find this one first at run time.
  target_link_options(passfuzz_mlir INTERFACE
    "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib/passfuzz>")
endif()
