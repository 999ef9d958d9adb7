// pipeline: convert-scf-to-cf
// stage: source
// verdict: unsupported
// cause: a nest may run its outer loop although its inner one is empty
func.func @main() -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %many = arith.constant 100000000000 : index
  %sum = scf.parallel (%i, %j) = (%zero, %zero) to (%many, %zero) step (%one, %one) init (%zero) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  return %sum : index
}
