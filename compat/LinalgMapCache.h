//===- LinalgMapCache.h - An attribute that is only a cache -----*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_LINALGMAPCACHE_H
#define PASSFUZZ_COMPAT_LINALGMAPCACHE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz::compat {

/// Applies to MLIR 19 to 22. A named linalg op stores its indexing maps in an
/// attribute whenever someone looks at them, which is no change to a program.
inline bool isCache(NamedAttribute attribute) {
  return attribute.getName() == "linalg.memoized_indexing_maps";
}

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_LINALGMAPCACHE_H
