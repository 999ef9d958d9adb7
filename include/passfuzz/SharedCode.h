//===- SharedCode.h - Passes that are one piece of code ---------*- C++ -*-===//

#ifndef PASSFUZZ_SHAREDCODE_H
#define PASSFUZZ_SHAREDCODE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// An entry of the registry: `pass` calls the same utility as `with`, so their
/// findings are grouped as those of one pass. Grouping needs no such entry for
/// passes that share a pattern or a fold, or that give the same output.
struct SharedCode {
  StringRef pass, with;
};

} // namespace passfuzz

#endif // PASSFUZZ_SHAREDCODE_H
