// pipeline: builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=0 gpu-thread-dims=2}))
// stage: source
// verdict: agree
// cause: the nest is just deep enough
func.func @compute(%m: memref<4x4xi32>, %x: i32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      affine.store %x, %m[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
