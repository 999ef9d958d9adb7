// pipeline: builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=0 gpu-thread-dims=2}))
// stage: source
// verdict: declined
// cause: the bound of one mapped loop is the counter of another
func.func @compute(%m: memref<4x4xi32>, %x: i32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
      affine.store %x, %m[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
