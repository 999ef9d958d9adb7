// pipeline: convert-parallel-loops-to-gpu
// stage: source
// verdict: agree
// cause: all threads store the same sum of unwritten memory
#t = #gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0) -> (d0)>
#b = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>
func.func @f() {
  %in = memref.alloca() : memref<2xi32>
  %out = memref.alloca() : memref<1xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %z = arith.constant 0 : i32
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) {
    %s = scf.parallel (%j) = (%c0) to (%c2) step (%c1) init (%z) -> i32 {
      %x = memref.load %in[%j] : memref<2xi32>
      scf.reduce(%x : i32) {
      ^bb0(%a: i32, %b: i32):
        %c = arith.addi %a, %b : i32
        scf.reduce.return %c : i32
      }
    } {mapping = [#t]}
    memref.store %s, %out[%i] : memref<1xi32>
    scf.reduce
  } {mapping = [#b]}
  return
}
