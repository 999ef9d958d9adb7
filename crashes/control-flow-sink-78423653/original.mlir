#map = affine_map<()[s0, s1] -> (s0 + s1)>
func.func @compute(%arg0: index, %arg1: index, %arg2: memref<12xindex>, %arg3: memref<5x12xindex>, %arg4: memref<11xindex>, %arg5: index) -> index {
  %c-1 = arith.constant -1 : index
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %c0_i32 = arith.constant 0 : i32
  %cst = arith.constant dense<[12, 48, 37]> : vector<3xindex>
  %cst_0 = arith.constant dense<2> : vector<3xindex>
  %cst_1 = arith.constant dense<[45, 36, 26]> : vector<3xindex>
  %0 = arith.cmpi ne, %arg0, %c-1 : index
  %1 = index.mins %arg1, %c0
  %2 = scf.if %0 -> (index) {
    scf.yield %c0 : index
  } else {
    scf.yield %1 : index
  }
  %3 = index.shrs %2, %c3
  %4 = scf.if %0 -> (index) {
    affine.for %arg6 = 0 to #map()[%arg1, %3] step 3 {
      %10 = affine.load %arg3[0, %arg6] : memref<5x12xindex>
      %11 = arith.addi %10, %c9 : index
      affine.store %11, %arg2[%arg6] : memref<12xindex>
    }
    %5 = arith.cmpi eq, %arg0, %2 : index
    %6 = index.add %2, %arg1
    %7 = scf.if %5 -> (index) {
      scf.yield %6 : index
    } else {
      %c1 = arith.constant 1 : index
      %c0_2 = arith.constant 0 : index
      %10 = vector.transfer_read %arg3[%c1, %c0_2], %2 : memref<5x12xindex>, vector<3xindex>
      %11 = arith.minui %10, %cst : vector<3xindex>
      %c1_3 = arith.constant 1 : index
      %c5 = arith.constant 5 : index
      %12 = vector.transfer_read %arg4[%c1_3], %c5 {in_bounds = [true]} : memref<11xindex>, vector<3xindex>
      %13 = arith.remui %12, %cst_0 : vector<3xindex>
      %14 = arith.cmpi ugt, %arg5, %3 : index
      scf.if %14 {
        %17 = affine.load %arg4[2] : memref<11xindex>
        %c-5 = arith.constant -5 : index
        %18 = arith.remui %17, %c-5 : index
        affine.store %18, %arg4[3] : memref<11xindex>
      }
      %15 = arith.addi %11, %13 : vector<3xindex>
      %16 = arith.minui %15, %cst_1 : vector<3xindex>
      affine.vector_store %16, %arg3[3, 0] : memref<5x12xindex>, vector<3xindex>
      scf.yield %arg0 : index
    }
    %8 = affine.load %arg2[0] : memref<12xindex>
    %9 = arith.addi %7, %8 : index
    affine.store %9, %arg2[0] : memref<12xindex>
    scf.yield %3 : index
  } else {
    %5 = arith.extui %0 : i1 to i32
    %6 = arith.minsi %5, %c0_i32 : i32
    %7 = arith.index_cast %6 : i32 to index
    scf.yield %7 : index
  }
  return %4 : index
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(control-flow-sink,flatten-memref)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "1645327333"
    }
  }
#-}
