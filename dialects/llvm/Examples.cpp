//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/llvm/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::llvmir {

constexpr StringLiteral examples = R"(
  func.func @compute(%x: f32, %d: f64, %a: i32, %b: i32, %c: i1) {
    %0 = llvm.call_intrinsic "llvm.smax"(%a, %b) : (i32, i32) -> i32
    %1 = llvm.intr.expect.with.probability %a, %b, 0.5 : i32
    %2 = llvm.intr.experimental.constrained.fptrunc %d tonearest ignore
        : f64 to f32
    %3 = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
    %4 = llvm.extractvalue %3[0] : !llvm.struct<(f32, i32)>
    %5 = "llvm.intr.is.fpclass"(%x) <{bit = 519 : i32}> : (f32) -> i1
    %n = llvm.mlir.constant(3 : i32) : i32
    %6 = llvm.intr.ldexp(%x, %n) : (f32, i32) -> f32
    %7 = llvm.intr.powi(%x, %n) : (f32, i32) -> f32
    %8 = llvm.intr.scmp(%a, %b) : (i32, i32) -> i8
    %9 = llvm.intr.ucmp(%a, %b) : (i32, i32) -> i8
    %10 = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
    %11 = llvm.extractvalue %10[1] : !llvm.struct<(f32, f32)>
    return
  }
  // -----
  func.func @compute(%a: i8) {
    %quarter = llvm.mlir.constant(0.25 : f32) : f32
    %whole = llvm.sitofp %a : i8 to f32
    %x = llvm.fmul %whole, %quarter : f32
    %0 = llvm.intr.lrint(%x) : (f32) -> i32
    %1 = llvm.intr.llrint(%x) : (f32) -> i64
    %2 = llvm.intr.lround(%x) : (f32) -> i32
    %3 = llvm.intr.llround(%x) : (f32) -> i64
    return
  }
  // -----
  !ints = vector<4xi32>
  !floats = vector<4xf32>
  func.func @compute(%v: !ints, %f: !floats, %x: f32) {
    %0 = "llvm.intr.vector.reduce.and"(%v) : (!ints) -> i32
    %1 = "llvm.intr.vector.reduce.mul"(%v) : (!ints) -> i32
    %2 = "llvm.intr.vector.reduce.or"(%v) : (!ints) -> i32
    %3 = "llvm.intr.vector.reduce.smin"(%v) : (!ints) -> i32
    %4 = "llvm.intr.vector.reduce.umax"(%v) : (!ints) -> i32
    %5 = "llvm.intr.vector.reduce.fadd"(%x, %f) : (f32, !floats) -> f32
    %6 = "llvm.intr.vector.reduce.fmul"(%x, %f) : (f32, !floats) -> f32
    %7 = llvm.intr.vector.reduce.fmax(%f) : (!floats) -> f32
    %8 = llvm.intr.vector.reduce.fmin(%f) : (!floats) -> f32
    %9 = llvm.intr.vector.reduce.fmaximum(%f) : (!floats) -> f32
    %10 = llvm.intr.vector.reduce.fminimum(%f) : (!floats) -> f32
    return
  }
  // -----
  !ints = vector<4xi32>
  !floats = vector<4xf32>
  !mask = vector<4xi1>
  !onInts = (i32, !ints, !mask, i32) -> i32
  !onFloats = (f32, !floats, !mask, i32) -> f32
  func.func @compute(%v: !ints, %f: !floats, %m: !mask, %a: i32, %x: f32) {
    %n = llvm.mlir.constant(3 : i32) : i32
    %0 = "llvm.intr.vp.reduce.add"(%a, %v, %m, %n) : !onInts
    %1 = "llvm.intr.vp.reduce.and"(%a, %v, %m, %n) : !onInts
    %2 = "llvm.intr.vp.reduce.mul"(%a, %v, %m, %n) : !onInts
    %3 = "llvm.intr.vp.reduce.or"(%a, %v, %m, %n) : !onInts
    %4 = "llvm.intr.vp.reduce.smax"(%a, %v, %m, %n) : !onInts
    %5 = "llvm.intr.vp.reduce.smin"(%a, %v, %m, %n) : !onInts
    %6 = "llvm.intr.vp.reduce.umax"(%a, %v, %m, %n) : !onInts
    %7 = "llvm.intr.vp.reduce.umin"(%a, %v, %m, %n) : !onInts
    %8 = "llvm.intr.vp.reduce.xor"(%a, %v, %m, %n) : !onInts
    %9 = "llvm.intr.vp.reduce.fadd"(%x, %f, %m, %n) : !onFloats
    %10 = "llvm.intr.vp.reduce.fmax"(%x, %f, %m, %n) : !onFloats
    %11 = "llvm.intr.vp.reduce.fmin"(%x, %f, %m, %n) : !onFloats
    %12 = "llvm.intr.vp.reduce.fmul"(%x, %f, %m, %n) : !onFloats
    return
  }
  // -----
  !ints = vector<4xi32>
  !pair = !llvm.struct<(vector<2xi32>, vector<2xi32>)>
  func.func @compute(%v: !ints, %w: !ints, %h: vector<2xi32>, %a: i8) {
    %0 = llvm.intr.matrix.multiply %v, %w
        {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
        : (!ints, !ints) -> !ints
    %1 = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 2 : i32}
        : !ints into !ints
    %steps = llvm.intr.stepvector : !ints
    %2 = llvm.add %v, %steps : !ints
    %halves = "llvm.intr.vector.deinterleave2"(%v) : (!ints) -> !pair
    %3 = llvm.extractvalue %halves[1] : !pair
    %4 = "llvm.intr.vector.interleave2"(%v, %w)
        : (!ints, !ints) -> vector<8xi32>
    %5 = llvm.intr.vector.extract %v[2] : vector<2xi32> from !ints
    %6 = llvm.intr.vector.insert %h, %v[2] : vector<2xi32> into !ints
    %base = llvm.mlir.constant(1 : i32) : i32
    %bound = llvm.zext %a : i8 to i32
    %count = llvm.add %bound, %base : i32
    %7 = llvm.intr.get.active.lane.mask %base, %count
        : i32, i32 to vector<4xi1>
    return
  }
  // -----
  func.func @compute(%a: i64) {
    %scale = "llvm.intr.vscale"() : () -> i64
    %0 = llvm.mul %a, %scale : i64
    return
  }
  // -----
  !ints = vector<4xi32>
  !mask = vector<4xi1>
  !pointers = vector<4x!llvm.ptr>
  func.func @compute(%v: !ints, %w: !ints, %m: !mask) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %p = llvm.alloca %one x !ints : (i32) -> !llvm.ptr
    llvm.store %v, %p : !ints, !llvm.ptr
    llvm.intr.masked.store %w, %p, %m {alignment = 4 : i32}
        : !ints, !mask into !llvm.ptr
    %0 = llvm.intr.masked.load %p, %m, %v {alignment = 4 : i32}
        : (!llvm.ptr, !mask, !ints) -> !ints
    "llvm.intr.masked.compressstore"(%v, %p, %m)
        : (!ints, !llvm.ptr, !mask) -> ()
    %1 = "llvm.intr.masked.expandload"(%p, %m, %w)
        : (!llvm.ptr, !mask, !ints) -> !ints
    %order = llvm.mlir.constant(dense<[2, 0, 3, 1]> : !ints) : !ints
    %each = llvm.getelementptr %p[%order]
        : (!llvm.ptr, !ints) -> !pointers, i32
    %2 = llvm.intr.masked.gather %each, %m, %w {alignment = 4 : i32}
        : (!pointers, !mask, !ints) -> !ints
    llvm.intr.masked.scatter %w, %each, %m {alignment = 4 : i32}
        : !ints, !mask into !pointers
    %3 = llvm.load %p : !llvm.ptr -> !ints
    return
  }
  // -----
  #domain = #llvm.alias_scope_domain<id = distinct[0]<>>
  #scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
  llvm.mlir.global internal thread_local @own(5 : i32) : i32
  func.func @compute(%a: i32) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %stack = llvm.intr.stacksave : !llvm.ptr
    %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %a, %p : i32, !llvm.ptr
    llvm.fence seq_cst
    llvm.intr.experimental.noalias.scope.decl #scope
    "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}>
        : (!llvm.ptr) -> ()
    %fixed = llvm.intr.invariant.start 4, %p : !llvm.ptr
    %far = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
    %0 = llvm.load %far : !llvm.ptr<1> -> i32
    llvm.intr.invariant.end %fixed, 4, %p : !llvm.ptr
    %q = llvm.intr.launder.invariant.group %p : !llvm.ptr
    %r = llvm.intr.strip.invariant.group %q : !llvm.ptr
    %mask = llvm.mlir.constant(-4 : i64) : i64
    %s = llvm.intr.ptrmask %r, %mask : (!llvm.ptr, i64) -> !llvm.ptr
    %1 = llvm.load %s : !llvm.ptr -> i32
    llvm.intr.stackrestore %stack : !llvm.ptr
    %global = llvm.mlir.addressof @own : !llvm.ptr
    %local = "llvm.intr.threadlocal.address"(%global)
        : (!llvm.ptr) -> !llvm.ptr
    %2 = llvm.load %local : !llvm.ptr -> i32
    return
  }
  // -----
  #file = #llvm.di_file<"a.c" in "">
  #function = #llvm.di_subprogram<name = "f", file = #file>
  #variable = #llvm.di_local_variable<scope = #function, name = "v">
  #label = #llvm.di_label<scope = #function, name = "l">
  func.func @compute(%a: i32) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.intr.dbg.declare #variable = %p : !llvm.ptr
    llvm.store %a, %p : i32, !llvm.ptr
    llvm.intr.dbg.value #variable = %a : i32
    llvm.intr.dbg.label #label
    %0 = llvm.load %p : !llvm.ptr -> i32
    return
  }
  // -----
  llvm.func @personality(...) -> i32
  llvm.func internal @twice(%a: i32) -> i32 {
    %0 = llvm.add %a, %a : i32
    llvm.return %0 : i32
  }
  llvm.func internal @guarded(%a: i32) -> i32
      attributes {personality = @personality} {
    %even = llvm.invoke @twice(%a) to ^check unwind ^thrown : (i32) -> i32
  ^check:
    %odd = llvm.trunc %even : i32 to i1
    llvm.cond_br %odd, ^never, ^done
  ^thrown:
    %thrown = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
    llvm.br ^never
  ^never:
    llvm.intr.trap
    llvm.unreachable
  ^done:
    llvm.return %even : i32
  }
  func.func @compute(%a: i32) {
    %0 = llvm.call @guarded(%a) : (i32) -> i32
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"llvm", examples});
}

} // namespace passfuzz::dialects::llvmir
