#!/usr/bin/env bash
# Exits 1 while the fault in repro.mlir shows, 0 when it does not, and 2 when it
# could not run. Set MLIR_BIN and MLIR_LIB to try another build of MLIR, or
# MLIR_OPT to try only the pass under test from another.
set -u -o pipefail
bin=/usr/lib/llvm-22/bin
lib=/usr/lib/llvm-22/lib
bin=${MLIR_BIN:-$bin} lib=${MLIR_LIB:-$lib}
tool=$bin/mlir-opt
tool=${MLIR_OPT:-$tool}
program=$(dirname -- "$0")/repro.mlir
plugins=()

log=$(mktemp) || exit 2
trap 'rm -f "$log" "$log".*.mlir' EXIT
give_up() { cat "$log" >&2; echo "could not run: $1" >&2; exit 2; }
stage='builtin.module()'
pipeline='builtin.module(transform-interpreter)'
opt() { "$bin/mlir-opt" --pass-pipeline="$1" 2>>"$log"; }
pass() {
  timeout 10 "$tool" "${plugins[@]}" --mlir-disable-threading --pass-pipeline="$pipeline" "$@" 2>>"$log"
}
# An empty program holds no schedule, which is no fault of the tool.
pass </dev/null >/dev/null || [ $? -gt 127 ] || grep -q 'nested named sequence' "$log" ||
  give_up "$tool cannot run $pipeline"
: >"$log"
lower_without='builtin.module(test-transform-dialect-erase-schedule,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},convert-linalg-to-loops,convert-scf-to-cf,convert-to-llvm)'
lower_with='builtin.module(test-transform-dialect-erase-schedule,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},convert-linalg-to-loops,expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm)'

# Prints each element that @main returns, and then its bit pattern. It joins the
# program after the lowering, so that no pass above sees it.
printf '%s' 'func.func @show() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:1 = func.call @show_results() : () -> memref<1x4xf32, strided<[?, ?], offset: ?>>
  %0 = arith.constant 1234567890987654321 : i64
  llvm.call @printNewline() : () -> ()
  func.call @show_line(%0) : (i64) -> ()
  %1 = arith.constant 1 : index
  %2 = arith.constant 4 : index
  scf.for %i0 = %c0 to %1 step %c1 {
    scf.for %i1 = %c0 to %2 step %c1 {
      %3 = memref.load %r#0[%i0, %i1] : memref<1x4xf32, strided<[?, ?], offset: ?>>
      %4 = arith.bitcast %3 : f32 to i32
      %5 = arith.extsi %4 : i32 to i64
      %6 = arith.extf %3 : f32 to f64
      func.call @show_float(%6, %5) : (f64, i64) -> ()
    }
  }
  return
}
func.func @show_line(%value: i64) {
  llvm.call @printI64(%value) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
func.func @show_integer(%value: i64) {
  call @show_line(%value) : (i64) -> ()
  call @show_line(%value) : (i64) -> ()
  return
}
func.func @show_float(%value: f64, %bits: i64) {
  llvm.call @printF64(%value) : (f64) -> ()
  llvm.call @printNewline() : () -> ()
  call @show_line(%bits) : (i64) -> ()
  return
}
llvm.func @printI64(i64)
llvm.func @printF64(f64)
llvm.func @printNewline()
func.func @show_results() -> (memref<1x4xf32, strided<[?, ?], offset: ?>>) {
  %all = llvm.call @main() : () -> (!llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>)
  %r0 = builtin.unrealized_conversion_cast %all : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)> to memref<1x4xf32, strided<[?, ?], offset: ?>>
  return %r0 : memref<1x4xf32, strided<[?, ?], offset: ?>>
}
' >"$log.show.mlir" || exit 2
lower_driver='builtin.module(convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)'

# Each element's name, its right value, and the bit patterns that are allowed.
rows=(
  'result 0[0, 0]|0.0|0:0'
  'result 0[0, 1]|0.0|0:0'
  'result 0[0, 2]|0.0|0:0'
  'result 0[0, 3]|0.0|0:0'
)

run() {
  # Fresh memory is filled with 0xA5, so that reading it shows every time.
  GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 \
    timeout 10 "$bin/mlir-runner" -O0 -e show --entry-point-result=void \
    --shared-libs="$lib/libmlir_c_runner_utils.so,$lib/libmlir_runner_utils.so" 2>>"$log" |
    sed -e '0,/^1234567890987654321$/d' -e '/^$/d'
}
shows=0
# execute SIDE LOWERED: fills the array SIDE with what the lowered program prints.
execute() {
  local linked output status
  linked=$(sed -e "/^module/r $log.show.mlir" <<<"$2" | opt "$lower_driver") || give_up "the driver does not fit"
  output=$(run <<<"$linked")
  status=$?
  [ $status -eq 0 ] || [ $status -eq 124 ] || [ $status -gt 127 ] || give_up "mlir-runner fails"
  if [ $status -ne 0 ]; then echo "The program dies or spins $1 the pass (status $status)."; shows=1; fi
  mapfile -t "$1" <<<"$output"
}

staged=$(opt "$stage" <"$program") || give_up "mlir-opt cannot read $program"
without=() with=() sides='without with'
lowered=$(opt "$lower_without" <<<"$staged") || give_up "it does not lower without the pass"
execute without "$lowered"
lowered=$(pass <<<"$staged" | opt "$lower_with") || give_up "it does not lower with the pass"
execute with "$lowered"

allows() {
  local range
  for range in $1; do [ "$2" -ge "${range%:*}" ] && [ "$2" -le "${range#*:}" ] && return 0; done
  [ -z "$1" ]
}
printf '%-24s %16s %16s %16s\n' element right without with
for i in "${!rows[@]}"; do
  IFS='|' read -r name right allowed <<<"${rows[i]}"
  mark=
  for side in $sides; do
    bits=$side[2*i+1]
    allows "$allowed" "${!bits:-none}" 2>/dev/null || { mark+="  wrong $side the pass"; shows=1; }
  done
  printf '%-24s %16s %16s %16s%s\n' "$name" "$right" "${without[2*i]:--}" "${with[2*i]:--}" "$mark"
done
[ $shows -eq 1 ] || echo 'Stock tools hide this fault: with the pass, the program has become undefined: tensor.extract_slice: a slice of 4 elements from -1 by 1 leaves dimension 1, of size 4'
exit $shows
