func.func @compute(%arg0: memref<4x1xi32>, %arg1: memref<5xi32>, %arg2: vector<1xi32>, %arg3: i32, %arg4: vector<1xi1>, %arg5: memref<4xi32>, %arg6: i32) -> i32 {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %cast = memref.cast %arg0 : memref<4x1xi32> to memref<?x?xi32>
  %0 = vector.load %cast[%c3, %c0] : memref<?x?xi32>, vector<1xi32>
  %cast_0 = memref.cast %arg1 : memref<5xi32> to memref<5xi32>
  %1 = vector.load %cast_0[%c3] {alignment = 4 : i64} : memref<5xi32>, vector<2xi32>
  %2 = vector.shuffle %0, %1 [0] : vector<1xi32>, vector<2xi32>
  %3 = arith.muli %2, %arg2 : vector<1xi32>
  %4 = vector.mask %arg4 { vector.multi_reduction <add>, %3, %arg3 [0] : vector<1xi32> to i32 } : vector<1xi1> -> i32
  %cast_1 = memref.cast %arg5 : memref<4xi32> to memref<4xi32>
  %5 = arith.subi %c4, %c0 : index
  %6 = vector.create_mask %5 : vector<1xi1>
  vector.maskedstore %cast_1[%c0], %6, %2 {alignment = 4 : i64} : memref<4xi32>, vector<1xi1>, vector<1xi32>
  %7 = vector.transfer_read %cast[%c0, %c0], %arg6 {in_bounds = [true]} : memref<?x?xi32>, vector<1xi32>
  vector.transfer_write %7, %cast[%c0, %c0] {in_bounds = [true]} : vector<1xi32>, memref<?x?xi32>
  return %4 : i32
}
