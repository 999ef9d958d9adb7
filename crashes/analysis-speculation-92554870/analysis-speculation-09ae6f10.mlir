func.func @compute(%arg0: i32) -> i32 {
  %0 = llvm.urem %arg0, %arg0 : i32
  return %0 : i32
}
func.func @main() -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %0 = call @compute(%c0_i32) : (i32) -> i32
  return %0 : i32
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module()",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      analysis: "speculation",
      stage: "source",
      stage_passes: "0",
      seed: "1579069798"
    }
  }
#-}
