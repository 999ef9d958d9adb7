// pipeline: tosa-convert-integer-type-to-signless
// stage: source
// verdict: agree
// cause: the pass drops signedness by contract
func.func @f(%x: tensor<2xui8>) -> tensor<2xi32> {
  %y = tosa.cast %x : (tensor<2xui8>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}
