#map = affine_map<(d0) -> (d0 floordiv -1)>
func.func @compute(%arg0: memref<1xi32>, %arg1: i32) {
  %c0 = arith.constant 0 : index
  affine.for %arg2 = 0 to %c0 {
    affine.for %arg3 = 0 to #map(%arg2) {
      affine.store %arg1, %arg0[0] : memref<1xi32>
    }
  }
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(lower-affine)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "968464462"
    }
  }
#-}
