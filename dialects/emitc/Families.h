//===- Families.h - The parts of the emitc dialect --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_EMITC_FAMILIES_H
#define PASSFUZZ_DIALECTS_EMITC_FAMILIES_H

#include "dialects/common/Objects.h"

namespace passfuzz::dialects::emitc {

void addOperators(Registry &registry);
void addExamples(Registry &registry);
void addStatements(Registry &registry);
void addMemory(Registry &registry);
void addPasses(Registry &registry);

/// An arithmetic type of C, on a target with a 32-bit int and a 64-bit size_t.
struct CType : ScalarType {
  bool isSigned = true;

  /// The type that the translator prints for `type`, if it is arithmetic.
  static std::optional<CType> of(Type type);
};

/// What the C expression `a op b` gives. `op` is "<" or "+".
Scalar isLess(Interpreter &in, Operation *op, CType type, const Scalar &a,
              const Scalar &b);
Scalar sum(Interpreter &in, Operation *op, CType type, const Scalar &a,
           const Scalar &b);

/// Sets the result of `op`. Poison in a statement of its own makes the program
/// as written undefined. After a pass it must be used, as what it came from
/// must.
LogicalResult setValue(Interpreter &in, Operation *op, const Scalar &value);

/// Runs a call of `malloc`, `free` or their like. Nothing for another name.
std::optional<LogicalResult> callMemoryFunction(Interpreter &in, Operation *op,
                                                StringRef name);
/// Runs an `emitc.cast` of a pointer or an array.
LogicalResult castPointer(Interpreter &in, Operation *op);
/// Runs an `emitc.add` or `emitc.sub` that gives a pointer.
LogicalResult movePointer(Interpreter &in, Operation *op, bool isBackward);

} // namespace passfuzz::dialects::emitc

#endif // PASSFUZZ_DIALECTS_EMITC_FAMILIES_H
