#map = affine_map<(d0) -> (d0 floordiv -1)>
func.func @compute(%arg0: index, %arg1: memref<1xi32>, %arg2: i32) {
  affine.for %arg3 = 0 to %arg0 {
    affine.for %arg4 = 0 to #map(%arg3) {
      affine.store %arg2, %arg1[0] : memref<1xi32>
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
