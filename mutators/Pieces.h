//===- Pieces.h - Cutting a large model into small programs -----*- C++ -*-===//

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

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_PIECES_H
