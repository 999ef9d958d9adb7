#map = affine_map<(d0) -> (d0 floordiv -1)>
func.func @compute(%arg0: index, %arg1: memref<1xi32>, %arg2: i32) {
  affine.for %arg3 = 0 to %arg0 {
    affine.for %arg4 = 0 to #map(%arg3) {
      affine.store %arg2, %arg1[0] : memref<1xi32>
    }
  }
  return
}
memref.global "private" @input : memref<1xi32> = dense<0>
func.func @main() -> memref<1xi32> {
  %c0 = arith.constant 0 : index
  %0 = memref.get_global @input : memref<1xi32>
  %c0_i32 = arith.constant 0 : i32
  call @compute(%c0, %0, %c0_i32) : (index, memref<1xi32>, i32) -> ()
  return %0 : memref<1xi32>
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
