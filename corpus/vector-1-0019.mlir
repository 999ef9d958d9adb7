func.func @compute(%arg0: vector<2x2x2xf32>, %arg1: vector<2x4xi16>, %arg2: vector<1x1xi16>, %arg3: vector<2x4xi16>) -> (vector<2x2xf32>, f32, vector<2x4xi16>) {
  %cst = arith.constant dense<[[1.000000e+00, 6.750000e+00], [5.250000e+00, 7.500000e-01]]> : vector<2x2xf32>
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %dest, %accumulated_value = vector.scan <mul>, %arg0, %cst {inclusive = false, reduction_dim = 1 : i64} : vector<2x2x2xf32>, vector<2x2xf32>
  %0 = vector.extract %dest[1, 1, 0] : f32 from vector<2x2x2xf32>
  %1 = vector.bitcast %dest : vector<2x2x2xf32> to vector<2x2x4xi16>
  %2 = vector.multi_reduction <add>, %1, %arg1 [0] : vector<2x2x4xi16> to vector<2x4xi16>
  %3 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %2) -> (vector<2x4xi16>) {
    %4 = vector.insert_strided_slice %arg2, %arg5 {offsets = [1, 3], strides = [1, 1]} : vector<1x1xi16> into vector<2x4xi16>
    %5 = arith.subi %4, %arg3 : vector<2x4xi16>
    scf.yield %5 : vector<2x4xi16>
  }
  return %accumulated_value, %0, %3 : vector<2x2xf32>, f32, vector<2x4xi16>
}
