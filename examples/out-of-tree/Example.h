//===- Example.h - An out-of-tree dialect and pass --------------*- C++ -*-===//

#ifndef PASSFUZZ_EXAMPLES_OUT_OF_TREE_EXAMPLE_H
#define PASSFUZZ_EXAMPLES_OUT_OF_TREE_EXAMPLE_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace example {

/// Has one op: `"example.twice"(%x) : (i32) -> i32`.
void registerDialect(mlir::DialectRegistry &registry);

/// Registers example-reduce-strength, which has a bug.
void registerPasses();

} // namespace example

#endif // PASSFUZZ_EXAMPLES_OUT_OF_TREE_EXAMPLE_H
