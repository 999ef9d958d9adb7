// Ops that implement the interfaces which MLIR's analyses ask.

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferIntRangeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ValueBoundsOpInterface.td"

def Ix_Dialect : Dialect {
  let name = "ix";
  let cppNamespace = "::ix";
}

class Ix_Op<string mnemonic, list<Trait> traits> : Op<Ix_Dialect, mnemonic, traits> {
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

def Ix_Integer : AnyTypeOf<[I8, I16, I32]>;
defvar Ix_Ranges = DeclareOpInterfaceMethods<InferIntRangeInterface, ["inferResultRanges"]>;
defvar Ix_Effects = DeclareOpInterfaceMethods<MemoryEffectsOpInterface>;

def Ix_AbsOp : Ix_Op<"abs", [Pure, AllTypesMatch<["x", "result"]>, Ix_Ranges]> {
  let summary = "the magnitude of x; the least integer stays as it is";
  let arguments = (ins Ix_Integer:$x);
  let results = (outs Ix_Integer:$result);
}

def Ix_HalveOp : Ix_Op<"halve", [Pure, AllTypesMatch<["x", "result"]>, Ix_Ranges]> {
  let summary = "half of x, rounded down";
  let arguments = (ins Ix_Integer:$x);
  let results = (outs Ix_Integer:$result);
}

def Ix_ClampOp : Ix_Op<"clamp", [Pure, AllTypesMatch<["x", "result"]>, Ix_Ranges]> {
  let summary = "the nearest number to x of those from -limit to limit";
  let arguments = (ins Ix_Integer:$x,
                       ConfinedAttr<I32Attr, [IntMinValue<0>, IntMaxValue<127>]>:$limit);
  let results = (outs Ix_Integer:$result);
}

def Ix_AlignOp : Ix_Op<"align", [Pure,
    DeclareOpInterfaceMethods<ValueBoundsOpInterface, ["populateBoundsForIndexValue"]>]> {
  let summary = "the least multiple of `to` that is not below x";
  let arguments = (ins Index:$x, ConfinedAttr<I32Attr, [IntPositive]>:$to);
  let results = (outs Index:$result);
}

def Ix_JoinOp : Ix_Op<"join", [Pure,
    DeclareOpInterfaceMethods<ValueBoundsOpInterface, ["populateBoundsForShapedValueDim"]>]> {
  let summary = "the elements of x, and then those of y";
  let arguments = (ins 1DTensorOf<[I32]>:$x, 1DTensorOf<[I32]>:$y);
  let results = (outs Type<CPred<[{$_self == ::mlir::RankedTensorType::get(
      ::mlir::ShapedType::kDynamic, ::mlir::IntegerType::get($_self.getContext(), 32))}]>,
      "tensor<?xi32>">:$result);
}

def Ix_DivOp : Ix_Op<"div", [NoMemoryEffect, AllTypesMatch<["x", "result"]>,
    DeclareOpInterfaceMethods<ConditionallySpeculatable>]> {
  let summary = "the signed quotient; undefined if there is none, or if it does not fit";
  let arguments = (ins Ix_Integer:$x,
                       ConfinedAttr<I32Attr, [IntMinValue<-100>, IntMaxValue<100>]>:$by);
  let results = (outs Ix_Integer:$result);
}

def Ix_AddToOp : Ix_Op<"add_to", [Ix_Effects]> {
  let summary = "adds x to the element of `cell`, or with `reset` stores it there";
  let arguments = (ins I32:$x, MemRefRankOf<[I32], [0]>:$cell, UnitAttr:$reset);
}

def Ix_MoveOp : Ix_Op<"move", [Ix_Effects]> {
  let summary = "copies the element of `from` to `to`, and leaves a zero behind";
  let arguments = (ins MemRefRankOf<[I32], [0]>:$from, MemRefRankOf<[I32], [0]>:$to);
}

def Ix_CopyOp : Ix_Op<"copy", [AllTypesMatch<["cell", "result"]>, Ix_Effects]> {
  let summary = "a copy of `cell` on the heap, or with `shared` the cell itself";
  let arguments = (ins MemRefRankOf<[I32], [0]>:$cell, UnitAttr:$shared);
  let results = (outs MemRefRankOf<[I32], [0]>:$result);
}
