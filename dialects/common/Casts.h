//===- Casts.h - Between the two sides of a conversion ----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_CASTS_H
#define PASSFUZZ_DIALECTS_COMMON_CASTS_H

#include "passfuzz/Registry.h"

namespace passfuzz::dialects::common {

/// The meaning of the `builtin.unrealized_conversion_cast`s that a conversion
/// leaves between its types and the old ones. Add one to the registry.
struct CastModel {
  bool (*appliesTo)(Operation *cast);
  Meaning meaning;
};

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_CASTS_H
