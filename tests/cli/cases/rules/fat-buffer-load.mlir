// pipeline: amdgpu-maskedload-to-load
// stage: source
// verdict: agree
// cause: the target checks the bounds of a fat raw buffer
func.func @f(%m: memref<4xi32, #amdgpu.address_space<fat_raw_buffer>>, %other: vector<2xi32>, %i: index, %on: i1) -> vector<2xi32> {
  %mask = vector.broadcast %on : i1 to vector<2xi1>
  %v = vector.maskedload %m[%i], %mask, %other : memref<4xi32, #amdgpu.address_space<fat_raw_buffer>>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %v : vector<2xi32>
}
