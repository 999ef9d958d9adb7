//===- Formulas.h - Expressions as programs ---------------------*- C++ -*-===//
//
// A program with one affine.apply for each operator holds an expression that
// MLIR has not simplified, and can be stored, mutated and reduced as any other.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_ANALYSES_ALGEBRA_FORMULAS_H
#define PASSFUZZ_ANALYSES_ALGEBRA_FORMULAS_H

#include "analyses/algebra/Tree.h"
#include "passfuzz/Registry.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz::analyses {

/// Gives `function`, which has one block, an argument for each variable and a
/// result for `tree`.
void writeFormula(func::FuncOp function, const Tree &tree, unsigned dims,
                  unsigned symbols);

/// The generator `formula`.
void addFormulaGenerator(Registry &registry);

} // namespace passfuzz::analyses

#endif // PASSFUZZ_ANALYSES_ALGEBRA_FORMULAS_H
