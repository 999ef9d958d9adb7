//===- Types.h - Other sizes and element types ------------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_TYPES_H
#define PASSFUZZ_GENERATORS_LEARNED_TYPES_H

#include "generators/learned/Generic.h"
#include "passfuzz/support/Random.h"

namespace passfuzz::learned {

/// Splits a type or an attribute into numbers, words and single characters.
/// `4x8xi32` is five tokens.
SmallVector<StringRef> tokenize(StringRef text);
bool isNumber(StringRef token);

/// Gives the type that is to stand for another; null if there is none.
using TypeRule = std::function<Type(Type)>;

/// Applies `rule` to every value of `function`, and to its constants. Numbers
/// that configure ops follow if `convertsSettings`. Fails, perhaps half done,
/// if nothing changes or something cannot.
LogicalResult retype(func::FuncOp function, const TypeRule &rule,
                     bool convertsSettings);

/// Replaces a token in a type's text, so it sees into types of any dialect.
TypeRule replacingToken(std::string from, std::string to);

/// Gives the shape of `to` to all that has the shape of `from`, and likewise
/// the element type.
TypeRule adapting(Type from, Type to);

/// A rule that changes a size, the rank, the element type or a parameter of
/// `type`, and the name of that kind of change. The rule may be null.
std::pair<TypeRule, StringRef> drawTypeRule(Type type, Random &random);

/// Replaces the sizes of large tensors by small ones in the same order, also
/// where attributes repeat them. Fails if there is none.
LogicalResult makeSizesSmall(func::FuncOp function);

/// Types that the first result of `op` may need under its present attributes.
SmallVector<Type> guessResultTypes(Operation *op);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_TYPES_H
