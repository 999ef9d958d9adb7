//===- Exchange.h - Values as inputs and results hold them ------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_EXCHANGE_H
#define PASSFUZZ_SEMANTICS_EXCHANGE_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

/// The elements of the tensor that stands for an argument or a result of
/// `type`; nothing if none does. A quantized value stands as what is stored.
std::optional<ScalarType> exchangedAs(Type type);

/// The least and the greatest integer of `type`, if its dialect narrows those.
std::optional<std::pair<int64_t, int64_t>> narrowedRangeOf(Type type);

/// Whether that tensor has one more dimension, for the two parts of a number.
bool hasComplexElements(Type type);
Tensor splitComplex(const Tensor &numbers);
Tensor joinComplex(const Tensor &parts);

/// `entry`, with a size for each buffer that stands for a pointer: as many
/// elements as it touches on plain inputs. Draw inputs for what this gives.
EntryPoint withExtents(EntryPoint entry, const Limits &limits);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_EXCHANGE_H
