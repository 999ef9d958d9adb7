//===- Values.h - The values and types of the LLVM dialect ------*- C++ -*-===//
//
// Floats, integers of up to 64 bits and pointers are scalars, and vectors of
// those are tensors. The rest are the objects below. A poison scalar may stand
// for a whole of any type, and `undef` is poison that was never written.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_DIALECTS_LLVM_VALUES_H
#define PASSFUZZ_DIALECTS_LLVM_VALUES_H

#include "passfuzz/semantics/Interpreter.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

namespace passfuzz::dialects::llvmir {

/// A struct, an array, or a vector of wide integers.
struct Aggregate {
  std::vector<Datum> parts;
};

/// An integer that is not poison. As an object, it is wider than 64 bits.
struct Integer {
  APInt bits;
  bool isOpen = false;
};

//===--- Types ---===//

/// Whether only the ops of this dialect know what a value of `type` holds.
bool isObjectType(Type type);
inline bool isPointer(Type type) { return isa<LLVM::LLVMPointerType>(type); }
inline bool hasParts(Type type) {
  return isa<VectorType, LLVM::LLVMStructType, LLVM::LLVMArrayType>(type);
}
/// Nothing unless a value of `type` is a scalar.
std::optional<ScalarType> scalarTypeOf(Type type);
/// The bits of a float, an integer or a pointer.
unsigned widthOf(Type type);

int64_t countParts(Type type, int64_t vscale);
Type typeOfPart(Type type, int64_t position);

/// How x86-64 and AArch64 keep a type in memory, in bytes. Compiled programs
/// have this layout whatever their module says.
struct Layout {
  /// What a load or a store touches, and the distance between two in an array.
  int64_t span, stride;
  int64_t alignment;
  /// Those of a struct's fields.
  SmallVector<int64_t, 0> offsets;

  static Layout of(Type type, int64_t vscale = 1);
};

//===--- Values ---===//

inline bool isPoison(const Datum &datum) {
  return datum.isScalar() && datum.scalar().isPoison();
}
bool isUndef(Interpreter &in, const Datum &datum);
/// The first poison anywhere in `datum`, or null.
const Scalar *findPoison(const Datum &datum);

/// The bits of a float, an integer or a pointer that is not poison.
Integer toInteger(const Datum &datum, Type type);
Datum toDatum(const Integer &integer);
inline Datum toDatum(const APInt &bits) { return toDatum(Integer{bits}); }
/// The zero of a type without parts, or any value of it.
inline Datum zeroOf(Type leaf, bool isOpen) {
  if (isa<FloatType>(leaf))
    return isOpen ? Scalar::openReal(0) : Scalar::real(0);
  return toDatum({APInt(widthOf(leaf), 0), isOpen});
}
/// The value of an integer on which an address or a size depends, unsigned.
FailureOr<uint64_t> concreteUnsigned(Interpreter &in, Operation *op,
                                     Value value);

/// A lane, a field or an element. A scalar stands for each part.
Datum partOf(const Datum &datum, int64_t position);
using PartRule = function_ref<FailureOr<Datum>(int64_t position)>;
/// A value of `type`, which has parts.
FailureOr<Datum> assemble(Interpreter &in, Operation *op, Type type,
                          PartRule part);
/// A value of `type` with `leaf(t)` for each part that has none itself.
FailureOr<Datum> fillLeaves(Interpreter &in, Operation *op, Type type,
                            function_ref<FailureOr<Datum>(Type)> leaf);

/// Sets the only result of `op`, in the form that other dialects expect, or
/// passes a failure on.
LogicalResult give(Interpreter &in, Operation *op, FailureOr<Datum> result);

using LaneRule = function_ref<FailureOr<Datum>(ArrayRef<Datum> operands)>;
/// Applies `rule` to the operands of `op`, lane by lane if `type` is a vector.
FailureOr<Datum> mapLanes(Interpreter &in, Operation *op, Type type,
                          LaneRule rule);

/// Reads the bits of `lanes`, each a `from`, as `count` values of type `to`.
/// Missing bits are zero. A value is poison if any of its bits is.
Data regroupBits(Interpreter &in, Operation *op, ArrayRef<Datum> lanes,
                 Type from, Type to, int64_t count);

/// The value that `attribute` gives to a constant or a global of `type`.
FailureOr<Datum> valueOfAttribute(Interpreter &in, Operation *op,
                                  Attribute attribute, Type type);

} // namespace passfuzz::dialects::llvmir

#endif // PASSFUZZ_DIALECTS_LLVM_VALUES_H
