# The command line's tests. `lit -v build/tests/cli --filter NAME` runs some.
find_program(PASSFUZZ_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

file(GENERATE OUTPUT lit.site.cfg.py CONTENT "\
config.passfuzz = r'''$<TARGET_FILE:passfuzz>'''
config.plugin = r'''$<TARGET_FILE:planted-passes>'''
config.sabotage = r'''$<TARGET_FILE:sabotage>'''
config.fx_plugin = r'''$<TARGET_FILE:fx-plugin>'''
config.ix_plugin = r'''$<TARGET_FILE:ix-plugin>'''
config.fx_opt = r'''$<TARGET_FILE:fx-opt>'''
config.sanitized_opt = r'''$<TARGET_FILE:sanitized-opt>'''
config.llvm_tools = r'''${LLVM_TOOLS_BINARY_DIR}'''
config.llvm_version = '${LLVM_PACKAGE_VERSION}'
config.coverage = '${PASSFUZZ_COVERAGE}'
config.test_exec_root = r'''${CMAKE_CURRENT_BINARY_DIR}'''
lit_config.load_config(config, r'''${CMAKE_CURRENT_SOURCE_DIR}/lit.cfg.py''')
")

add_test(NAME cli COMMAND ${PASSFUZZ_LIT} --succinct --verbose --show-unsupported
  ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(cli PROPERTIES TIMEOUT 3600)

# A second fault in a pass of MLIR's own. The stock mlir-opt loads it too.
add_library(sabotage MODULE ../plugin/Sabotage.cpp)
target_link_libraries(sabotage PRIVATE passfuzz_mlir)
target_compile_options(sabotage PRIVATE -O0 -fno-sanitize=all,fuzzer-no-link)
target_link_options(sabotage PRIVATE -fno-sanitize=all,fuzzer-no-link)
set_target_properties(sabotage PROPERTIES
  PREFIX "" OUTPUT_NAME Sabotage
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
