func.func @compute(%arg0: tensor<?x?x1x2xi32>, %arg1: tensor<?x?x1x1x2xi32>) -> tensor<?x?x1x1x2xi32> {
  %pack = linalg.pack %arg0 inner_dims_pos = [3] inner_tiles = [2] into %arg1 : tensor<?x?x1x2xi32> -> tensor<?x?x1x1x2xi32>
  return %pack : tensor<?x?x1x1x2xi32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(test-linalg-transform-patterns{test-decompose-linalg-pack}))",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "3900451049"
    }
  }
#-}
