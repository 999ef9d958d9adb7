func.func @compute(%arg0: vector<1xi32>) -> vector<1xi32> {
  %cst = arith.constant dense<true> : vector<1xi1>
  %0 = vector.mask %cst, %arg0 { vector.yield %arg0 : vector<1xi32> } : vector<1xi1> -> vector<1xi32>
  return %0 : vector<1xi32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(canonicalize)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "30868775"
    }
  }
#-}
