#map = affine_map<()[s0, s1] -> (5, s0 ceildiv s1 - 1)>
#map1 = affine_map<()[s0] -> (9, s0)>
#map2 = affine_map<(d0)[s0] -> (5, (d0 - 4) floordiv s0)>
#map3 = affine_map<(d0) -> (d0 * 3 + 3)>
#map4 = affine_map<(d0) -> (d0 + 1)>
func.func @compute(%arg0: index, %arg1: index, %arg2: memref<11xi16>, %arg3: memref<5x9x4xi16>, %arg4: memref<9x4xi16>) {
  affine.for %arg5 = 0 to min #map()[%arg0, %arg1] {
    affine.for %arg6 = -3 to 0 {
      affine.for %arg7 = 1 to min #map1()[%arg1] step 3 {
        %c-1 = arith.constant -1 : index
        affine.for %arg8 = -1 to min #map2(%arg5)[%c-1] step 3 {
          %0 = affine.load %arg3[%arg6 + 3, %arg7, %arg6 * 2 + 2] : memref<5x9x4xi16>
          %1 = affine.apply #map3(%arg8)
          %2 = vector.load %arg4[%arg8, %1] : memref<9x4xi16>, vector<1xi16>
          %3 = vector.extract %2[0] : i16 from vector<1xi16>
          %low, %high = arith.mulsi_extended %3, %0 : i16
          %4 = arith.divsi %low, %high : i16
          affine.store %4, %arg2[%arg8 + 1] : memref<11xi16>
        }
      }
    }
    affine.for %arg6 = -3 to 0 {
      affine.for %arg7 = 1 to min #map1()[%arg1] step 3 {
        %c-1 = arith.constant -1 : index
        affine.for %arg8 = -1 to min #map2(%arg5)[%c-1] step 3 {
          %0 = affine.load %arg3[%arg6 + 3, %arg7, %arg8 * 2 + 2] : memref<5x9x4xi16>
          %1 = affine.apply #map4(%arg8)
          %2 = affine.apply #map3(%arg8)
          %3 = vector.load %arg4[%1, %2] : memref<9x4xi16>, vector<1xi16>
          %4 = vector.extract %3[0] : i16 from vector<1xi16>
          %low, %high = arith.mulsi_extended %4, %0 : i16
          %5 = affine.for %arg9 = -1 to 1 step 3 iter_args(%arg10 = %high) -> (i16) {
            %7 = arith.addi %low, %arg10 : i16
            affine.yield %7 : i16
          }
          %6 = arith.divsi %low, %5 : i16
          affine.store %6, %arg2[%arg8 + 1] : memref<11xi16>
        }
      }
    }
  }
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-tile{cache-size=1}))",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "968464462"
    }
  }
#-}
