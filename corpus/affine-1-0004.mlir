#map = affine_map<()[s0] -> (1, s0)>
#map1 = affine_map<(d0) -> (d0 * 2)>
#map2 = affine_map<(d0) -> (d0 - 4)>
func.func @compute(%arg0: i8, %arg1: i8, %arg2: memref<5x7xi8>, %arg3: i8) -> (index, i8) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %0:2 = scf.while (%arg4 = %arg0, %arg5 = %c0) : (i8, index) -> (index, i8) {
    %1 = arith.cmpi slt, %arg5, %c3 : index
    scf.condition(%1) %arg5, %arg4 : index, i8
  } do {
  ^bb0(%arg4: index, %arg5: i8):
    %c6 = arith.constant 6 : index
    affine.for %arg6 = max #map()[%c6] to 11 step 3 {
      %3:2 = scf.index_switch %arg6 -> i8, i8 
      case 2 {
        %cst = arith.constant dense<-13> : vector<3x2xi8>
        %c4_i8 = arith.constant 4 : i8
        %9 = vector.from_elements %c4_i8, %arg1 : vector<2xi8>
        %10 = vector.insert %9, %cst [0] : vector<2xi8> into vector<3x2xi8>
        %11 = affine.apply #map1(%arg4)
        %c-4_0 = arith.constant -4 : index
        %12 = arith.addi %arg6, %c-4_0 : index
        %c-1 = arith.constant -1 : index
        %13 = arith.muli %12, %c-1 : index
        %c6_1 = arith.constant 6 : index
        %14 = arith.addi %13, %c6_1 : index
        vector.transfer_write %10, %arg2[%11, %14] : vector<3x2xi8>, memref<5x7xi8>
        scf.yield %arg3, %arg0 : i8, i8
      }
      default {
        scf.yield %arg0, %arg1 : i8, i8
      }
      %4 = affine.apply #map2(%arg6)
      %5 = memref.load %arg2[%arg4, %4] : memref<5x7xi8>
      %6 = arith.xori %3#0, %3#1 : i8
      %7 = arith.subi %6, %5 : i8
      %c-4 = arith.constant -4 : index
      %8 = arith.addi %arg6, %c-4 : index
      memref.store %7, %arg2[%arg4, %8] : memref<5x7xi8>
    }
    %1 = arith.index_cast %arg4 : index to i8
    %2 = arith.addi %arg4, %c1 : index
    scf.yield %1, %2 : i8, index
  }
  return %0#0, %0#1 : index, i8
}
