// pipeline: builtin.module(sparsifier)
// stage: source
// verdict: invalid-ir
// cause: an early pass of the pipeline leaves several blocks in an affine.parallel, and the later ones hide that
func.func @compute(%m: memref<1xi32>, %x: i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  affine.parallel (%i) = (0) to (1) {
    scf.for %j = %zero to %two step %one {
      affine.store %x, %m[0] : memref<1xi32>
    }
  }
  return
}
