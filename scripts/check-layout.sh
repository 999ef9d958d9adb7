#!/usr/bin/env bash
# Checks that only dialects/, analyses/ and compat/ know of a dialect's ops, and
# that the first two need nothing but the public interface.
set -euo pipefail
cd "$(dirname "$0")/.."

engines=(include support semantics generators mutators oracle triage fuzz tools
  ':!generators/Constants.cpp')
status=0

# refuse MESSAGE PATTERN EXCEPTION FOLDER...
refuse() {
  if git grep --line-number --perl-regexp -e "$2" --and --not -e "$3" -- "${@:4}"; then
    echo "error: $1" >&2
    status=1
  fi
}

# The engines need func for entry functions, arith for constants, and llvm for the JIT.
# A constant of a dynamic type also needs a tensor.cast.
refuse "a dialect's header is included outside dialects/, analyses/ and compat/" \
  '#include "mlir/(Dialect|Conversion)/' \
  'Dialect/(Func/IR|Arith/IR|LLVMIR|Utils)/' "${engines[@]}"

# The precompiled header would let these compile without an include.
refuse "a dialect's class is used outside dialects/, analyses/ and compat/" \
  "\\b($(sed -n 's/^PASSFUZZ_DIALECT(\(.*\))$/\1/p' dialects/Dialects.def | paste -sd '|'))::[A-Z]" \
  '\b(func::|arith::Constant)' "${engines[@]}"

# Reproducers also call @main in the LLVM dialect, and an attribute marks a schedule.
refuse "an op's name is a string outside dialects/, analyses/ and compat/" \
  "\"($(sed -n 's/^PASSFUZZ_DIALECT(\(.*\))$/\1/p' dialects/Dialects.def | paste -sd '|'))\\.[a-z_]" \
  '^\s*//|"(func\.|builtin\.|llvm\.|transform\.with_named_sequence)' "${engines[@]}"

refuse "a verdict is overwritten outside oracle/" \
  '[jJ]udgement\.verdict = ' '^\s*//' triage fuzz tools

refuse "an engine includes a part of dialects/" \
  '#include "dialects/' 'dialects/Dialects\.h' "${engines[@]}"

refuse "a dialect or a public header includes a header that is not public" \
  '#include "' '"(passfuzz|dialects|mlir|llvm|absl)/' dialects include

refuse "an analysis includes a header that is not public" \
  '#include "' '"(passfuzz|analyses|dialects|mlir|llvm|absl)/' analyses ':!analyses/Analyses.cpp'

exit "$status"
