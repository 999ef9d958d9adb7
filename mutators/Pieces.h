//===- Pieces.h - Cutting small programs out of larger ones -----*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_PIECES_H
#define PASSFUZZ_MUTATORS_PIECES_H

#include "passfuzz/support/Basics.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz {

/// Whether `function` has a value so large that each run of it is slow.
bool isLarge(func::FuncOp function);

/// Calls `visit` with a small program for each op of `function`, until that
/// returns true. A piece has the op and its nearest producers, `ops` in all,
/// with small sizes. It takes all else as arguments, and its function has the
/// same name. Pieces that are alike, or that cannot be made small, are left
/// out.
void forEachPiece(func::FuncOp function, size_t ops,
                  function_ref<bool(OwningModule)> visit);

/// Erases each statement of the first block of `function` that has no bearing
/// on `ops`: it holds none of them, gives them no value, and shares no buffer
/// with them. What that leaves unused is returned.
void trimAround(func::FuncOp function, ArrayRef<Operation *> ops);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_PIECES_H
