// pipeline: canonicalize
// stage: source
// verdict: agree
// cause: a rewrite may rely on the outer bound, even without disjoint
func.func @f(%x: index, %outer: index, %n: index, %m: index) -> index {
  %d:3 = affine.delinearize_index %x into (3, %n) : index, index, index
  %l = affine.linearize_index [%d#0, %d#1, %d#2] by (%outer, 3, %m) : index
  return %l : index
}
