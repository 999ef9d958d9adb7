//===- Adaptation.h - An example at other types -----------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_ADAPTATION_H
#define PASSFUZZ_GENERATORS_SMALL_ADAPTATION_H

#include "generators/small/Examples.h"
#include "passfuzz/semantics/Datum.h"

namespace passfuzz::small {

/// Signless integers, `index` or floats, in any container.
bool holdsNumbers(Type type);
/// A scalar is.
bool isStatic(Type type);
bool differsInSizesOnly(Type a, Type b);

/// `element`, in the container of `type` if that has one.
Type withElement(Type type, Type element);

/// Whether its definition allows it scalars, vectors and tensors alike.
bool isElementwise(Operation *op);

/// As `kindsOf`, but an elementwise op adapts to scalars, vectors and tensors
/// alike.
Kinds possibleKinds(ArrayRef<Example> examples, Kinds Example::*side);

/// Gives an example the type `to` where it has `from`, and its other types the
/// elements and the sizes that go with that. With neither, it changes nothing.
struct Adaptation {
  Type operator()(Type type) const;
  /// A size that `from` has is taken to be that very dimension.
  Dims resize(ArrayRef<int64_t> shape) const;
  bool changesShape() const;

  Type from, to;
};

/// The operands of `op` have their new types already.
LogicalResult adapt(Operation *op, Adaptation adaptation);

/// Which adaptations an op may have.
class Leeway {
public:
  explicit Leeway(Operation *op);

  /// A weight, which is 0 if the adaptation is sure to fail.
  double promiseOf(Adaptation adaptation) const;

private:
  double ofElements(Type from, Type to) const;
  double ofShape(Type from, Type to) const;

  bool isRigid, takesAnyShape, hasFixedElements, hasFewElements, givesShape,
      takesAnyRank;
};

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_ADAPTATION_H
