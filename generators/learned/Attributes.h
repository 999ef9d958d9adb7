//===- Attributes.h - Other values for attributes ---------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_ATTRIBUTES_H
#define PASSFUZZ_GENERATORS_LEARNED_ATTRIBUTES_H

#include "generators/learned/Generic.h"
#include "passfuzz/support/Random.h"

namespace passfuzz::learned {

/// An integer attribute, or a short list of them in any spelling; else none.
SmallVector<int64_t> integersIn(Attribute value);

/// `model`, of which `integersIn` gives some, with other numbers.
Attribute withIntegers(Attribute model, ArrayRef<int64_t> numbers);

/// An integer, a float or dense elements as a constant of `type`, with elements
/// repeated or cut to fit. Null if `type` has no such constants.
Attribute convertNumbers(TypedAttr value, Type type);

struct VariedAttribute {
  /// Null if none could be made.
  Attribute value;
  /// What a verifier is likely to judge it by: "small", "negative" and so on.
  StringRef kind;
};

/// A value like `old`. `landmarks` are the numbers of the program around it,
/// and `others` the values that this attribute has had.
VariedAttribute vary(Attribute old, ArrayRef<int64_t> landmarks,
                     ArrayRef<std::string> others, Random &random);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_ATTRIBUTES_H
