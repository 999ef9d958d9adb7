//===- Constants.h - Between attributes and run-time values -----*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_CONSTANTS_H
#define PASSFUZZ_SEMANTICS_CONSTANTS_H

#include "passfuzz/semantics/Datum.h"

namespace passfuzz {

/// The value of an integer or float attribute of a supported type.
Scalar toScalar(Attribute attribute);

/// The value of a dense, sparse or resource attribute of a supported type, or
/// nothing if its data is missing. The caller bounds its size.
std::optional<Tensor> toTensor(ElementsAttr attribute);

/// The nominal value as an attribute of the scalar type `type`.
TypedAttr toAttribute(const Scalar &scalar, Type type);

/// The nominal values as an attribute of `type`, a static tensor or vector.
DenseElementsAttr toAttribute(const Tensor &tensor, ShapedType type);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_CONSTANTS_H
