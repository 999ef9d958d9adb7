//===- Unordered.h - Updates that come in any order -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_UNORDERED_H
#define PASSFUZZ_DIALECTS_COMMON_UNORDERED_H

#include "dialects/common/Reduction.h"

namespace passfuzz::dialects::common {

/// A reduction by a region of two arguments. The region runs in the order of
/// the terms; any other order is as right, so the result is open unless the
/// region is one op whose other orders can be bounded, or selects the greater
/// or the lesser of its arguments.
class RegionReduction {
public:
  RegionReduction(Region &region, const Datum &first);

  LogicalResult add(Interpreter &in, const Datum &term);
  Datum result() const;

private:
  Region *region;
  Datum inOrder;
  bool selects, orderMatters, hasTerms = false;
  std::optional<Reduction> bound;
};

/// The kind of a `Memory::Atomic` update by `combiner`, or by an unknown one.
uint8_t atomicKindOf(std::optional<Combiner> combiner);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_UNORDERED_H
