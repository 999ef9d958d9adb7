//===- NeededSymbols.h - What a function cannot do without ------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_NEEDEDSYMBOLS_H
#define PASSFUZZ_SEMANTICS_NEEDEDSYMBOLS_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/SetVector.h"

namespace passfuzz {

/// `roots`, and the symbols that they use, directly or not. Nothing tells how
/// the ops of an unknown dialect refer to each other, so such symbols are
/// needed by any root that holds such an op.
llvm::SetVector<Operation *> findNeededSymbols(ArrayRef<Operation *> roots,
                                               const SymbolTable &symbols);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_NEEDEDSYMBOLS_H
