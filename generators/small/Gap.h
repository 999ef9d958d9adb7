//===- Gap.h - Where a program can have one more op -------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_GAP_H
#define PASSFUZZ_GENERATORS_SMALL_GAP_H

#include "generators/small/Examples.h"

namespace passfuzz::small {

struct Gap {
  /// It lies in the entry function.
  static Gap draw(ModuleOp program, Random &random);
  /// False if `insert` cannot succeed with them.
  bool suits(ArrayRef<Example> examples) const;

  /// The op comes before this one.
  Operation *place;
  /// If set, a value that it takes, and an operand of `place` that it gives.
  Value taken;
  OpOperand *use = nullptr;
};

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_GAP_H
