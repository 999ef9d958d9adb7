//===- Box.h - The points at which expressions are compared -----*- C++ -*-===//

#ifndef PASSFUZZ_ANALYSES_ALGEBRA_BOX_H
#define PASSFUZZ_ANALYSES_ALGEBRA_BOX_H

#include "analyses/algebra/Tree.h"
#include "passfuzz/semantics/Datum.h"

namespace passfuzz::analyses {

/// Every point of a small box around zero, the nearest first, and then some
/// that lie far outside it. They are the same on every call.
std::vector<Dims> pointsOfBox(unsigned variables);

/// "d0 = 1, s0 = 2".
std::string describePoint(ArrayRef<int64_t> point, unsigned dims);

/// The values of a tree, at those points at which it has one.
struct Samples {
  Samples(const Tree &tree, ArrayRef<Dims> points, unsigned dims);

  /// "at d0 = 1 it is 2, and should be 3", for the first point at which `other`
  /// gives another value. An overflow of `other` is no difference, since a
  /// rewrite may regroup.
  std::optional<std::string>
  findDifference(function_ref<Number(ArrayRef<int64_t>)> other) const;

  unsigned dims;
  std::vector<std::pair<ArrayRef<int64_t>, int64_t>> values;
};

} // namespace passfuzz::analyses

#endif // PASSFUZZ_ANALYSES_ALGEBRA_BOX_H
