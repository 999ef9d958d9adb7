//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/spirv/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::spirv {

constexpr StringLiteral examples = R"(
  !floats = vector<4xf32>
  !pair = !spirv.struct<(i32, i32)>
  func.func @compute(%a: i32, %b: i32, %x: f32, %y: f32, %v: !floats,
                     %w: !floats) {
    %0 = spirv.Bitcast %a : i32 to f32
    %1 = spirv.ConvertSToF %a : i32 to f32
    %2 = spirv.ConvertUToF %a : i32 to f32
    %3 = spirv.FConvert %x : f32 to f64
    %4 = spirv.Dot %v, %w : !floats -> f32
    %5 = spirv.GL.Fma %x, %y, %x : f32
    %6 = spirv.VectorTimesScalar %v, %x : (!floats, f32) -> !floats
    %both = spirv.ISubBorrow %a, %b : !pair
    %7 = spirv.CompositeExtract %both[1 : i32] : !pair
    return
  }
  // -----
  func.func @compute(%a: i32, %x: f32) {
    %low = spirv.Constant 2 : i32
    %high = spirv.Constant 90 : i32
    %0 = spirv.GL.SClamp %a, %low, %high : i32
    %small = spirv.GL.UClamp %a, %low, %high : i32
    %float = spirv.ConvertSToF %small : i32 to f32
    %1 = spirv.ConvertFToS %float : f32 to i32
    %2 = spirv.ConvertFToU %float : f32 to i32
    %zero = spirv.Constant 0.0 : f32
    %3 = spirv.GL.FClamp %x, %zero, %float : f32
    return
  }
  // -----
  !bytes = vector<4xi8>
  !ints = vector<2xi32>
  func.func @compute(%v: !bytes, %w: !bytes, %a: i32, %b: i32) {
    %0 = spirv.SDot %v, %w : !bytes -> i32
    %1 = spirv.SUDot %v, %w : !bytes -> i32
    %2 = spirv.UDot %v, %w : !bytes -> i32
    %3 = spirv.SDotAccSat %v, %w, %a : !bytes -> i32
    %4 = spirv.SUDotAccSat %v, %w, %a : !bytes -> i32
    %5 = spirv.UDotAccSat %v, %w, %a : !bytes -> i32
    %pair = spirv.CompositeConstruct %a, %b : (i32, i32) -> !ints
    %6 = spirv.CompositeExtract %pair[1 : i32] : !ints
    %undefined = spirv.Undef : !ints
    %half = spirv.CompositeInsert %a, %undefined[0 : i32] : i32 into !ints
    %one = spirv.Constant 1 : i32
    %full = spirv.VectorInsertDynamic %b, %half[%one] : !ints, i32
    %7 = spirv.VectorShuffle [3 : i32, 0 : i32] %pair, %full
        : !ints, !ints -> !ints
    return
  }
  // -----
  !array = !spirv.array<2 x i32>
  !cell = !spirv.ptr<i32, Function>
  func.func @compute(%a: i32, %b: i32) {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %array = spirv.Variable : !spirv.ptr<!array, Function>
    %first = spirv.AccessChain %array[%zero]
        : !spirv.ptr<!array, Function>, i32 -> !cell
    %second = spirv.PtrAccessChain %first[%one] : !cell, i32 -> !cell
    %again = spirv.InBoundsPtrAccessChain %first[%one] : !cell, i32 -> !cell
    spirv.Store "Function" %first, %a : i32
    spirv.CopyMemory "Function" %second, "Function" %first : i32
    %any = spirv.PtrCastToGeneric %again : !cell to !spirv.ptr<i32, Generic>
    %p = spirv.GenericCastToPtr %any : !spirv.ptr<i32, Generic> to !cell
    %0 = spirv.AtomicAnd <Device> <None> %p, %b : !cell
    %1 = spirv.AtomicOr <Device> <None> %p, %a : !cell
    %2 = spirv.AtomicXor <Device> <None> %p, %b : !cell
    %3 = spirv.AtomicIAdd <Device> <None> %p, %a : !cell
    %4 = spirv.AtomicSMax <Device> <None> %p, %b : !cell
    %5 = spirv.AtomicUMin <Device> <None> %p, %a : !cell
    %6 = spirv.AtomicUMax <Device> <None> %p, %b : !cell
    %7 = spirv.AtomicSMin <Device> <None> %p, %a : !cell
    %8 = spirv.AtomicExchange <Device> <None> %p, %b : !cell
    %9 = spirv.Load "Function" %second : i32
    return
  }
  // -----
  !cell = !spirv.ptr<i32, Function>
  spirv.GlobalVariable @kept : !spirv.ptr<i32, Private>
  spirv.func @keep(%a: i32) "None" {
    %p = spirv.mlir.addressof @kept : !spirv.ptr<i32, Private>
    spirv.Store "Private" %p, %a : i32
    spirv.Return
  }
  spirv.func @choose(%a: i32, %b: i32) -> i32 "None" {
    %three = spirv.Constant 3 : i32
    %bits = spirv.BitwiseAnd %a, %three : i32
    spirv.Switch %bits : i32, [default: ^other, 1: ^one, 4: ^never]
  ^one:
    spirv.ReturnValue %b : i32
  ^other:
    spirv.ReturnValue %a : i32
  ^never:
    spirv.Unreachable
  }
  func.func @compute(%a: i32, %b: i32) {
    %chosen = spirv.FunctionCall @choose(%a, %b) : (i32, i32) -> i32
    spirv.FunctionCall @keep(%chosen) : (i32) -> ()
    %p = spirv.mlir.addressof @kept : !spirv.ptr<i32, Private>
    %0 = spirv.Load "Private" %p : i32
    return
  }
  // -----
  func.func @compute(%a: i32, %b: i32, %c: i1) {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %three = spirv.Constant 3 : i32
    %p = spirv.Variable : !spirv.ptr<i32, Function>
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "Function" %p, %a : i32
      spirv.Branch ^merge
    ^else:
      spirv.Store "Function" %p, %b : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.mlir.loop {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.SLessThan %i, %three : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %old = spirv.Load "Function" %p : i32
      %new = spirv.IAdd %old, %i : i32
      spirv.Store "Function" %p, %new : i32
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge
    }
    %0 = spirv.Load "Function" %p : i32
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"spirv", examples});
}

} // namespace passfuzz::dialects::spirv
