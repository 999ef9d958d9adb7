llvm.func internal @callee0() -> f32 {
  %0 = llvm.mlir.constant(1 : i64) : i64
  %1 = llvm.alloca %0 x !llvm.struct<(i8)> : (i64) -> !llvm.ptr
  %2 = llvm.mlir.constant(1 : i64) : i64
  %3 = llvm.alloca %2 x i8 : (i64) -> !llvm.ptr
  %4 = llvm.mlir.constant(1 : i8) : i8
  %5 = llvm.mlir.constant(-1 : i8) : i8
  %6 = llvm.icmp "sge" %4, %5 : i8
  llvm.cond_br %6, ^bb1, ^bb2
^bb1:  // pred: ^bb0
  %7 = llvm.mlir.constant(127 : i8) : i8
  llvm.store %7, %3 : i8, !llvm.ptr
  %8 = llvm.mlir.constant(-1 : i64) : i64
  %9 = llvm.mlir.constant(-4 : i16) : i16
  llvm.call @callee1(%3, %3, %8, %9) : (!llvm.ptr {llvm.dereferenceable = 1 : i64, llvm.nonnull}, !llvm.ptr {llvm.readonly}, i64, i16) -> ()
  %10 = llvm.mlir.constant(-1.275000e+02 : f32) : f32
  %11 = llvm.mlir.constant(-1.000000e+00 : f32) : f32
  %12 = llvm.fsub %10, %11 : f32
  llvm.return %12 : f32
^bb2:  // pred: ^bb0
  llvm.intr.lifetime.start %1 : !llvm.ptr
  %13 = llvm.mlir.zero : !llvm.struct<(i8)>
  llvm.store %13, %1 : !llvm.struct<(i8)>, !llvm.ptr
  %14 = llvm.getelementptr %1[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)>
  %15 = llvm.load %14 : !llvm.ptr -> i8
  llvm.intr.lifetime.end %1 : !llvm.ptr
  %16 = llvm.uitofp %15 : i8 to f32
  llvm.return %16 : f32
}
llvm.func internal @callee1(%arg0: !llvm.ptr {llvm.dereferenceable = 1 : i64, llvm.nonnull}, %arg1: !llvm.ptr {llvm.readonly}, %arg2: i64, %arg3: i16) {
  %0 = llvm.mlir.constant(-4 : i8) : i8
  llvm.store %0, %arg0 {alignment = 1 : i64} : i8, !llvm.ptr
  %1 = llvm.ptrtoint %arg1 : !llvm.ptr to i64
  %2 = llvm.ptrtoint %arg1 : !llvm.ptr to i64
  %3 = llvm.sub %2, %1 : i64
  %4 = llvm.add %1, %3 : i64
  %5 = llvm.inttoptr %4 : i64 to !llvm.ptr
  %6 = llvm.load %5 {alignment = 1 : i64} : !llvm.ptr -> i8
  llvm.store %6, %arg0 : i8, !llvm.ptr
  llvm.return
}
llvm.func internal @callee2(%arg0: !llvm.ptr, %arg1: !llvm.ptr {llvm.dereferenceable = 2 : i64, llvm.writeonly}, %arg2: i64) -> f32 {
  %0 = llvm.trunc %arg2 : i64 to i16
  llvm.store %0, %arg0 {alignment = 2 : i64} : i16, !llvm.ptr
  %1 = llvm.mlir.constant(8 : i16) : i16
  llvm.store %1, %arg1 {alignment = 2 : i64} : i16, !llvm.ptr
  %2 = llvm.trunc %arg2 : i64 to i16
  llvm.store %2, %arg1 : i16, !llvm.ptr
  %3 = llvm.mlir.constant(8 : i64) : i64
  %4 = llvm.icmp "eq" %arg2, %3 : i64
  %5 = llvm.icmp "eq" %arg2, %3 : i64
  %6 = llvm.or %4, %5 : i1
  %7 = llvm.uitofp %6 : i1 to f64
  %8 = llvm.mlir.constant(1.000000e+00 : f64) : f64
  %9 = llvm.fcmp "ole" %7, %8 : f64
  %10 = llvm.mlir.constant(true) : i1
  %11 = llvm.xor %9, %10 : i1
  %12 = llvm.sext %11 : i1 to i16
  llvm.store %12, %arg1 : i16, !llvm.ptr
  %13 = llvm.sitofp %11 : i1 to f32
  llvm.return %13 : f32
}
func.func @compute(%arg0: i8, %arg1: i32) -> (f32, f32, f32, i32, i8, i16) {
  %0 = llvm.mlir.constant(1 : i64) : i64
  %1 = llvm.alloca %0 x i16 : (i64) -> !llvm.ptr
  %2 = llvm.call @callee0() : () -> f32
  %3 = llvm.call @callee0() : () -> f32
  %4 = llvm.mlir.constant(2 : i64) : i64
  "llvm.intr.memset"(%1, %arg0, %4) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %5 = llvm.icmp "ult" %1, %1 : !llvm.ptr
  %6 = llvm.sext %5 : i1 to i64
  %7 = llvm.call @callee2(%1, %1, %6) : (!llvm.ptr, !llvm.ptr {llvm.dereferenceable = 2 : i64, llvm.writeonly}, i64) -> f32
  %8 = llvm.call @callee2(%1, %1, %6) : (!llvm.ptr, !llvm.ptr {llvm.dereferenceable = 2 : i64, llvm.writeonly}, i64) -> f32
  %9 = llvm.mlir.constant(7 : i32) : i32
  %10 = llvm.lshr %arg1, %9 : i32
  %11 = llvm.mlir.constant(3 : i8) : i8
  %12 = llvm.mul %arg0, %11 : i8
  %13 = llvm.srem %12, %arg0 : i8
  %14 = llvm.mlir.constant(2 : i8) : i8
  %15 = llvm.lshr %13, %14 : i8
  %16 = llvm.uitofp %15 : i8 to f32
  %17 = llvm.fadd %16, %8 : f32
  %18 = llvm.fsub %17, %8 : f32
  %19 = llvm.mlir.constant(2.550000e+02 : f32) : f32
  %20 = llvm.fcmp "ogt" %18, %19 : f32
  %21 = llvm.zext %20 : i1 to i8
  %22 = llvm.load %1 : !llvm.ptr -> i16
  return %2, %3, %7, %10, %21, %22 : f32, f32, f32, i32, i8, i16
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      analysis: "speculation",
      stage: "llvm",
      stage_passes: "2",
      seed: "2753927214"
    }
  }
#-}
