func.func @compute(%arg0: memref<1xindex>, %arg1: index, %arg2: index, %arg3: i1) {
  %c0 = arith.constant 0 : index
  %0 = scf.if %arg3 -> (index) {
    scf.yield %c0 : index
  } else {
    scf.yield %arg2 : index
  }
  scf.if %arg3 {
    affine.for %arg4 = 0 to %0 {
      affine.store %arg1, %arg0[0] : memref<1xindex>
    }
  }
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(control-flow-sink)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "1645327333"
    }
  }
#-}
