//===- Site.h - Steering mutation to one part of a program ------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_SITE_H
#define PASSFUZZ_MUTATORS_SITE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Has mutators favour the op at the place `site` in a walk of `module`, the
/// ops that give it its operands, and those that use its results. The mark is a
/// location, so clones keep it and printing drops it.
void markSite(ModuleOp module, size_t site);

/// Adds `op` and the ops in its regions to those that mutators favour.
void markWithContents(Operation *op);

bool isAtSite(Operation *op);

/// The share of edits that go to those ops, if any of them suits.
constexpr double siteShare = 0.8;

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_SITE_H
