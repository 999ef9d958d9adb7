func.func @compute(%arg0: index, %arg1: memref<13xindex>, %arg2: i8, %arg3: index) -> index {
  %c-31 = arith.constant -31 : index
  affine.for %arg4 = 0 to %arg0 step 2 {
    %3 = affine.load %arg1[%arg4] : memref<13xindex>
    %4 = affine.load %arg1[%arg4 + 1] : memref<13xindex>
    %5 = arith.xori %3, %4 : index
    affine.store %5, %arg1[%arg4] : memref<13xindex>
  }
  %0 = arith.index_castui %arg2 : i8 to index
  %1 = arith.cmpi uge, %0, %c-31 : index
  cf.cond_br %1, ^bb1(%arg0 : index), ^bb1(%arg3 : index)
^bb1(%2: index):  // 2 preds: ^bb0, ^bb0
  return %2 : index
}
