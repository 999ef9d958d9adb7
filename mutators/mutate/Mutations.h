//===- Mutations.h - The mutators, by the files that hold them --*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_MUTATE_MUTATIONS_H
#define PASSFUZZ_MUTATORS_MUTATE_MUTATIONS_H

#include "mutators/Mutator.h"

/// After a failure the program may be half edited, and is thrown away.
namespace passfuzz::mutating {

// Wiring.cpp
LogicalResult rewireOperand(Mutation &mutation);
LogicalResult splitValue(Mutation &mutation);
LogicalResult swapOperands(Mutation &mutation);
LogicalResult repeatOperand(Mutation &mutation);
LogicalResult mirrorOperand(Mutation &mutation);
LogicalResult replaceOp(Mutation &mutation);
LogicalResult operandToConstant(Mutation &mutation);
LogicalResult constantToArgument(Mutation &mutation);
LogicalResult returnValue(Mutation &mutation);

// Statements.cpp
LogicalResult growProgram(Mutation &mutation);
LogicalResult deleteOp(Mutation &mutation);
LogicalResult moveStatement(Mutation &mutation);
LogicalResult swapRegions(Mutation &mutation);
LogicalResult interchangeLoops(Mutation &mutation);
LogicalResult redirectBranch(Mutation &mutation);

// Wrapping.cpp
LogicalResult wrapInLoop(Mutation &mutation);
LogicalResult wrapInBranch(Mutation &mutation);
LogicalResult branchOperand(Mutation &mutation);
LogicalResult wrapInCall(Mutation &mutation);
LogicalResult changeStorage(Mutation &mutation);
LogicalResult hideAccess(Mutation &mutation);

// Copies.cpp
LogicalResult duplicateOp(Mutation &mutation);
LogicalResult nestOp(Mutation &mutation);
LogicalResult mirrorRegion(Mutation &mutation);
LogicalResult duplicateSymbol(Mutation &mutation);

// Parameters.cpp
LogicalResult changeFlag(Mutation &mutation);
LogicalResult changeAttribute(Mutation &mutation);
LogicalResult changeConstant(Mutation &mutation);
LogicalResult changeShape(Mutation &mutation);
LogicalResult changeType(Mutation &mutation);
LogicalResult changeBounds(Mutation &mutation);
LogicalResult changeFormula(Mutation &mutation);

// Sizes.cpp
LogicalResult hideSizes(Mutation &mutation);

// Guesses.cpp
/// Changes a number or a switch among the attributes of an op that is unknown.
/// False if it has none.
bool guessAttribute(Operation *op, Random &random);

// Splice.cpp
LogicalResult splicePiece(Mutation &mutation, func::FuncOp donor);

// Sites.cpp

/// One of the ops that `suits`, or null.
Operation *pickOp(Mutation &mutation, function_ref<bool(Operation *)> suits);

/// Whether another value of its type would do for `use`. Another buffer does
/// only where it is read or written: its views and its lifetime stay.
bool isFree(OpOperand &use);
/// One of the free uses that `suits`, or null.
OpOperand *pickUse(Mutation &mutation, function_ref<bool(OpOperand &)> suits);

/// Whether `op` is there for its effects alone.
bool isStatement(Operation *op);

/// An operand that the only result of `op` could be fed back into, or null.
OpOperand *feedbackOf(Operation *op);

/// Whether an entry function may take, or return, a value of `type`.
bool isArgumentType(Type type);
bool isResultType(Type type);

/// Makes `entry` return `value`, if it is in the block of the only return and
/// there are few results so far.
LogicalResult addResult(func::FuncOp entry, Value value);

} // namespace passfuzz::mutating

#endif // PASSFUZZ_MUTATORS_MUTATE_MUTATIONS_H
