func.func @compute(%arg0: i8, %arg1: i32, %arg2: i16) -> (i32, i32, i32, i32, i32, i32) {
  %0 = llvm.mlir.constant(1 : i64) : i64
  %1 = llvm.alloca %0 x !llvm.struct<(array<4 x i32>, i32, array<2 x i32>, i32)> {alignment = 4 : i64} : (i64) -> !llvm.ptr
  %2 = llvm.mlir.constant(1 : i64) : i64
  %3 = llvm.alloca %2 x !llvm.struct<(i16, i32)> {alignment = 16 : i64} : (i64) -> !llvm.ptr
  %4 = llvm.mlir.constant(8 : i64) : i64
  "llvm.intr.memset"(%3, %arg0, %4) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %5 = llvm.mlir.constant(3 : i32) : i32
  %6 = llvm.and %arg1, %5 : i32
  %7 = llvm.mlir.constant(0 : i32) : i32
  llvm.br ^bb1(%7 : i32)
^bb1(%8: i32):  // 2 preds: ^bb0, ^bb2
  %9 = llvm.icmp "slt" %8, %6 : i32
  llvm.cond_br %9, ^bb2, ^bb3
^bb2:  // pred: ^bb1
  %10 = llvm.mlir.constant(0 : i8) : i8
  %11 = llvm.mlir.constant(32 : i64) : i64
  "llvm.intr.memset"(%1, %10, %11) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %12 = llvm.getelementptr inbounds|nuw %1[0, 3] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(array<4 x i32>, i32, array<2 x i32>, i32)>
  %13 = llvm.load %12 {alignment = 4 : i64} : !llvm.ptr -> i32
  %14 = llvm.getelementptr inbounds %1[0, 2, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(array<4 x i32>, i32, array<2 x i32>, i32)>
  llvm.store %13, %14 : i32, !llvm.ptr
  %15 = llvm.mlir.constant(1 : i32) : i32
  %16 = llvm.add %8, %15 : i32
  llvm.br ^bb1(%16 : i32)
^bb3:  // pred: ^bb1
  %17 = llvm.getelementptr inbounds %3[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %18 = llvm.load %17 : !llvm.ptr -> i32
  %19 = llvm.getelementptr inbounds|nuw %3[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %20 = llvm.load %19 {alignment = 4 : i64} : !llvm.ptr -> i32
  %21 = llvm.load %19 : !llvm.ptr -> i32
  %22 = llvm.getelementptr %3[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %23 = llvm.mlir.constant(1 : i64) : i64
  %24 = llvm.alloca %23 x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %22, %24 : !llvm.ptr, !llvm.ptr
  %25 = llvm.load %24 : !llvm.ptr -> !llvm.ptr
  %26 = llvm.getelementptr %25[0] : (!llvm.ptr) -> !llvm.ptr, i8
  %27 = llvm.mlir.undef : !llvm.struct<(i16, i32)>
  %28 = llvm.insertvalue %arg2, %27[0] : !llvm.struct<(i16, i32)> 
  %29 = llvm.mlir.constant(127 : i32) : i32
  %30 = llvm.insertvalue %29, %28[1] : !llvm.struct<(i16, i32)> 
  llvm.store %30, %26 : !llvm.struct<(i16, i32)>, !llvm.ptr
  %31 = llvm.getelementptr nuw %3[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %32 = llvm.load %31 : !llvm.ptr -> i32
  %33 = llvm.getelementptr inbounds %3[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %34 = llvm.load %33 : !llvm.ptr -> i32
  %35 = llvm.getelementptr inbounds|nuw %3[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i16, i32)>
  %36 = llvm.load %35 : !llvm.ptr -> i32
  return %18, %20, %21, %32, %34, %36 : i32, i32, i32, i32, i32, i32
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-to-llvm,reconcile-unrealized-casts,sroa)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "llvm",
      stage_passes: "2",
      seed: "3559932641"
    }
  }
#-}
