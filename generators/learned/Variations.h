//===- Variations.h - Edits that a verifier may refuse ----------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_VARIATIONS_H
#define PASSFUZZ_GENERATORS_LEARNED_VARIATIONS_H

#include "generators/learned/Generic.h"
#include "generators/learned/Model.h"

namespace passfuzz::learned {

/// An edit in progress. One that fails may leave `function` in pieces.
struct Editor {
  func::FuncOp function;
  const Model &model;
  Random &random;
  /// Keys of `Model::edits` for what has been done so far.
  std::vector<std::string> risks;

  void note(Operation *op, const Twine &kind) {
    risks.push_back((op->getName().getStringRef() + " " + kind).str());
  }
};

/// Changes, adds or removes an attribute of `op`, which is replaced.
LogicalResult varySetting(Editor &editor, Operation *op);

/// Changes sizes, an element type or a type's parameter all through the
/// function.
LogicalResult varyTypes(Editor &editor);

/// Makes `from` become `to` all through the function.
LogicalResult adaptTypes(Editor &editor, Type from, Type to);

/// One of the above, or another type for a single value, another op's name or
/// another number of operands.
LogicalResult varyAtRandom(Editor &editor);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_VARIATIONS_H
