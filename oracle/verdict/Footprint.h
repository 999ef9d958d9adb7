//===- Footprint.h - What a pass has touched --------------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_FOOTPRINT_H
#define PASSFUZZ_ORACLE_VERDICT_FOOTPRINT_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// The ops of `before` that `after` does not have in the same form, constants
/// aside. An op comes before its users.
SmallVector<Operation *> changedOps(ModuleOp before, ModuleOp after);

/// Numbers for the kinds of op in `before` that are not in `after` as they
/// were: each op with its element type, its rank, each of its switches, and the
/// op behind each operand. They are the same in every process.
///
/// This is feedback about a pass whose own edges cannot be counted.
std::vector<uint64_t> footprintOf(ModuleOp before, ModuleOp after);

/// A number for the form of `op`, in which a rewrite often goes wrong: its
/// attributes and those of its producers, and of each operand the rank, the
/// dynamic and the unit sizes, or the position that it stands for.
uint64_t formOf(Operation *op);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_FOOTPRINT_H
