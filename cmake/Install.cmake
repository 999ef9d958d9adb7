# `cmake --install`, the package for find_package(passfuzz), and the .deb.
# Executables find lib/passfuzz and share/passfuzz relative to themselves, so the
# layout is fixed, a prefix can be moved, and the build tree has the same shape.

include(CMakePackageConfigHelpers)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/passfuzz)
foreach(name corpus crashes)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR}/share/passfuzz/${name}
    SYMBOLIC)
endforeach()

set(rpath "$ORIGIN/../lib/passfuzz" ${LLVM_LIBRARY_DIR})
set_target_properties(passfuzz PROPERTIES INSTALL_RPATH "${rpath}" BUILD_WITH_INSTALL_RPATH ON)
# On OSS-Fuzz, libraries travel in a folder beside the target.
set_target_properties(passfuzz-fuzzer PROPERTIES
  INSTALL_RPATH "$ORIGIN/lib;${rpath}" BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS passfuzz passfuzz-fuzzer EXPORT passfuzzTargets DESTINATION bin)
install(TARGETS coverage-hooks fork-server DESTINATION lib/passfuzz)
if(PASSFUZZ_INSTRUMENTED_MLIR)
  install(FILES ${PASSFUZZ_INSTRUMENTED_MLIR} DESTINATION lib/passfuzz)
endif()
install(DIRECTORY corpus crashes DESTINATION share/passfuzz USE_SOURCE_PERMISSIONS OPTIONAL)
install(DIRECTORY docs examples DESTINATION share/doc/passfuzz)
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION share/doc/passfuzz OPTIONAL)

get_property(layers DIRECTORY PROPERTY PASSFUZZ_LAYERS)
install(DIRECTORY include/passfuzz DESTINATION include)
foreach(name IN LISTS layers ITEMS mlir)
  set_target_properties(passfuzz_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS passfuzz_${name} EXPORT passfuzzTargets DESTINATION lib/passfuzz)
endforeach()
target_include_directories(passfuzz_support SYSTEM INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(passfuzz_support INTERFACE cxx_std_20)

# A model plugin links none of passfuzz: it calls the functions of the program that loads it.
add_library(passfuzz_headers INTERFACE)
target_include_directories(passfuzz_headers SYSTEM INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(passfuzz_headers INTERFACE cxx_std_20)
target_link_libraries(passfuzz_headers INTERFACE
  passfuzz_mlir absl::statusor absl::random_distributions)
set_target_properties(passfuzz_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS passfuzz_headers EXPORT passfuzzTargets)
target_link_options(passfuzz_fuzz INTERFACE
  "LINKER:--export-dynamic-symbol=_ZN8passfuzz*,--export-dynamic-symbol=_ZNK8passfuzz*")

set(package_folder lib/cmake/passfuzz)
install(EXPORT passfuzzTargets NAMESPACE passfuzz:: DESTINATION ${package_folder})
configure_package_config_file(cmake/passfuzzConfig.cmake.in package/passfuzzConfig.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(package/passfuzzConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES cmake/PassfuzzCheck.cmake DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The passfuzz authors" CACHE STRING "The .deb's maintainer")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "passfuzz generates MLIR programs, runs them with and without a pass, and
checks both results against a reference interpreter. It reduces what it finds
to a reproducer for mlir-opt and mlir-runner.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: reproducers run MLIR's tools, and they and the
# JIT open its runner libraries by names that only the -dev package has. The
# instrumented libMLIR is made of one release, and must meet that release's LLVM.
set(major ${PASSFUZZ_MLIR_MAJOR})
math(EXPR next_patch "${LLVM_VERSION_PATCH} + 1")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS mlir-${major}-tools libmlir-${major}-dev
  "libllvm${major} (>= 1:${LLVM_PACKAGE_VERSION}~)"
  "libllvm${major} (<< 1:${major}.${LLVM_VERSION_MINOR}.${next_patch}~)")
# For building against the library.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS
  clang-${major} libclang-rt-${major}-dev llvm-${major}-dev libabsl-dev cmake)
include(CPack)
