func.func @compute(%arg0: f32) -> f32 {
  %0 = math.log1p %arg0 : f32
  return %0 : f32
}
func.func @main() -> f32 {
  %cst = arith.constant 2.96576718E-6 : f32
  %0 = call @compute(%cst) : (f32) -> f32
  return %0 : f32
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-math-to-spirv)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "3928122251"
    }
  }
#-}
