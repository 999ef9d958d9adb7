//===- SlowAggregates.h - Keeping LLVM's fast selector at work --*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_SLOWAGGREGATES_H
#define PASSFUZZ_COMPAT_SLOWAGGREGATES_H

#include "passfuzz/support/Basics.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passfuzz::compat {

/// Applies to LLVM 19 to 22, whose fast instruction selector gives up on a
/// block that builds an aggregate. The fallback is several times slower.
///
/// Reads the fields of memref descriptors from where they were put. No
/// arithmetic is touched.
void forwardAggregates(llvm::Function &function);

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_SLOWAGGREGATES_H
