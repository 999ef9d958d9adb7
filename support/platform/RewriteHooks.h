//===- RewriteHooks.h - Seeing what MLIR's actions leave out ----*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_REWRITEHOOKS_H
#define PASSFUZZ_SUPPORT_PLATFORM_REWRITEHOOKS_H

#include "passfuzz/support/Basics.h"

namespace mlir {
class Pattern;
} // namespace mlir

namespace passfuzz {

/// MLIR has an action for each try of a pattern, but none for the patterns that
/// a driver is given, and none for a fold. While one of these lives, the
/// functions that do those things jump to hooks, which call them and report.
///
/// That takes x86-64 and the right to write to code; without either, nothing is
/// reported, and `areAvailable` says so. There may be one at a time, in a
/// process with one thread.
class RewriteHooks {
public:
  struct Listener {
    virtual ~Listener() = default;
    virtual void onOffer(const Pattern &pattern) = 0;
    /// Constants, which always fold, are left out.
    virtual void onFold(Operation *op, bool folded) = 0;
  };

  static bool areAvailable();

  explicit RewriteHooks(Listener &listener);
  RewriteHooks(const RewriteHooks &) = delete;
  ~RewriteHooks();
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_REWRITEHOOKS_H
