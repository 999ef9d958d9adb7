// pipeline: builtin.module(transform-interpreter)
// stage: source
// verdict: miscompile
// right: 5
// cause: the global that replaces an aligned buffer on the stack has no alignment
func.func @main() -> i32 {
  %five = arith.constant 5 : i32
  %cell = memref.alloca() {alignment = 64} : memref<i32>
  %aligned = memref.assume_alignment %cell, 64 : memref<i32>
  memref.store %five, %aligned[] : memref<i32>
  %read = memref.load %aligned[] : memref<i32>
  return %read : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %cell = transform.structured.match ops{["memref.alloca"]} in %root
        : (!transform.any_op) -> !transform.op<"memref.alloca">
    %use, %global = transform.memref.alloca_to_global %cell
        : (!transform.op<"memref.alloca">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
