# passfuzz_add_check(NAME TESTS path... [OPT_TOOL target-or-path] [OPTIONS option...])
#
# Adds the target NAME, which builds the opt tool and runs `passfuzz check` on the tests.
# It takes passfuzz from its package, or else from PATH.
function(passfuzz_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OPT_TOOL "TESTS;OPTIONS")
  if(NOT arg_TESTS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: passfuzz_add_check(NAME TESTS ... [OPT_TOOL T] [OPTIONS ...])")
  endif()
  set(command passfuzz::passfuzz)
  if(NOT TARGET ${command})
    find_program(PASSFUZZ_EXECUTABLE passfuzz REQUIRED)
    set(command ${PASSFUZZ_EXECUTABLE})
  endif()
  if(TARGET "${arg_OPT_TOOL}")
    list(APPEND arg_OPTIONS --opt-tool $<TARGET_FILE:${arg_OPT_TOOL}>)
  elseif(arg_OPT_TOOL)
    list(APPEND arg_OPTIONS --opt-tool ${arg_OPT_TOOL})
  endif()
  add_custom_target(${name}
    COMMAND ${command} check --out ${CMAKE_CURRENT_BINARY_DIR}/${name} ${arg_OPTIONS} ${arg_TESTS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Running the rewrites of the lit tests"
    USES_TERMINAL VERBATIM)
  if(TARGET "${arg_OPT_TOOL}")
    add_dependencies(${name} ${arg_OPT_TOOL})
  endif()
endfunction()
