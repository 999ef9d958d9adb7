//===- Feature.h - What a pass needs of a program ---------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_FEATURE_H
#define PASSFUZZ_GENERATORS_FEATURE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// A recipe, a trait that recipes ask about, or a family of those: see
/// Policy.h. The catalogue aims at these constants, so that a misspelt feature
/// does not compile.
class Feature : public StringRef {
public:
  explicit constexpr Feature(StringRef name) : StringRef(name) {}
};

/// The recipe that is named for an op.
template <typename OpT>
constexpr Feature featureOf(OpT::getOperationName());

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_FEATURE_H
