llvm.func @compute(%arg0: i32) -> i32 {
  %0 = llvm.mlir.constant(1 : i32) : i32
  %1 = llvm.alloca %0 x !llvm.struct<(i16, i32)> : (i32) -> !llvm.ptr
  %2 = llvm.getelementptr %1[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %3 = llvm.alloca %0 x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %2, %3 : !llvm.ptr, !llvm.ptr
  %4 = llvm.load %3 : !llvm.ptr -> !llvm.ptr
  %5 = llvm.mlir.undef : !llvm.struct<(i16, i32)>
  %6 = llvm.insertvalue %arg0, %5[1] : !llvm.struct<(i16, i32)> 
  llvm.store %6, %4 : !llvm.struct<(i16, i32)>, !llvm.ptr
  %7 = llvm.getelementptr %1[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %8 = llvm.load %7 : !llvm.ptr -> i32
  llvm.return %8 : i32
}
func.func @main() -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %0 = llvm.call @compute(%c0_i32) : (i32) -> i32
  return %0 : i32
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(sroa)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "3559932641"
    }
  }
#-}
