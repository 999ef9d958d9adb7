// pipeline: builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=2 gpu-thread-dims=0}))
// stage: source
// verdict: declined
// cause: two dimensions are to be mapped, and there is one loop
func.func @compute(%m: memref<4xi32>, %x: i32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xi32>
  }
  return
}
