//===- ElementRule.h - The rule of an op, apart from the op -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_ELEMENTRULE_H
#define PASSFUZZ_DIALECTS_COMMON_ELEMENTRULE_H

#include "dialects/common/Elementwise.h"

namespace passfuzz::dialects::common {

/// What an elementwise op gives at one position. An op that is documented in
/// terms of others applies their rules, with itself as `Element::op`.
struct ElementRule {
  StringRef name;
  std::function<FailureOr<Scalar>(const Element &)> apply;

  /// Null if no op of this name has been given to `defineByRule`.
  static const ElementRule *find(const Registry &registry, StringRef name);
};

/// Adds `rule`, and the op of one result that applies it at each position.
void defineByRule(Registry &registry, ElementRule rule);

/// Under the nnan and ninf flags of `op`, a NaN or an infinity among `values`
/// makes `result` poison. A set that only may be one makes it open.
Scalar excludeNonFinite(Interpreter &in, Operation *op, ArrayRef<Scalar> values,
                        const Scalar &result);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_ELEMENTRULE_H
