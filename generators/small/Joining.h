//===- Joining.h - A small program from examples of its ops -----*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_JOINING_H
#define PASSFUZZ_GENERATORS_SMALL_JOINING_H

#include "generators/small/Gap.h"

namespace passfuzz::small {

/// For each op of a program in turn, the examples to choose from.
using Chain = SmallVector<ArrayRef<Example>, 4>;

/// A function in which each op of `chain` takes a result of the one before it,
/// or works on the same buffer. Each other operand is an argument, a constant
/// or an earlier value. `all` gives a user's ops their constants.
///
/// If `variant` is set, it counts through the enum cases and flags of the last
/// op; otherwise they are drawn.
///
/// Gives null if the types do not fit. The program may not verify.
OwningModule join(const Chain &chain, const Examples &all, Random &random,
                  std::optional<uint64_t> variant = std::nullopt);

/// False if `join` cannot succeed. It is far quicker.
bool mayJoin(const Chain &chain);

/// `program` with the op of `examples` in its `gap`. Null if the types do not
/// fit. It may not verify.
OwningModule insert(OwningModule program, const Gap &gap,
                    ArrayRef<Example> examples, Random &random);

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_JOINING_H
