// pipeline: convert-arith-to-spirv
// stage: source
// verdict: agree
// cause: the mode becomes a decoration of spirv.FConvert
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Float16], []>, #spirv.resource_limits<>>} {
func.func @f(%x: f32) -> (f16, f16) {
  %up = arith.truncf %x upward : f32 to f16
  %in = arith.truncf %x toward_zero : f32 to f16
  return %up, %in : f16, f16
}
}
