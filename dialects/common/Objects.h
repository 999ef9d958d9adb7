//===- Objects.h - Values and casts of a dialect's own ----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_OBJECTS_H
#define PASSFUZZ_DIALECTS_COMMON_OBJECTS_H

#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz::dialects::common {

/// Says that values of `Types` are objects, and that all ops of `dialect` may
/// take them.
template <typename... Types>
void addObjectTypes(Registry &registry, StringRef dialect) {
  registry.add(ObjectType{[](Type type) { return isa<Types...>(type); }});
  registry.model(dialect).is(OpModel::Objects);
}

/// The object that `op` uses as `value`. Null after a fault, if it is poison.
template <typename T>
T *objectOf(Interpreter &in, Operation *op, Value value) {
  const Datum &datum = in.get(value);
  if (T *object = datum.object<T>())
    return object;
  (void)(datum.isScalar() && datum.scalar().isPoison()
             ? in.poisonReached(datum.scalar(),
                                "is used by " + op->getName().getStringRef())
             : in.unsupported(op, formatv("its {0} comes from elsewhere",
                                          value.getType())));
  return nullptr;
}

/// Gives `datum`, which has the type `from`, as a value of the type `to`, or
/// nothing if the conversions to a dialect do not relate the two.
using CastMeaning = std::optional<FailureOr<Datum>> (*)(Interpreter &in,
                                                        Operation *op,
                                                        const Datum &datum,
                                                        Type from, Type to);

/// The meaning of an `unrealized_conversion_cast` of one value.
LogicalResult runCast(Interpreter &in, Operation *op, CastMeaning cast);

/// A `CallingConvention::call` for a function whose types `cast` relates to
/// those of its signature, one by one.
FailureOr<Data> callThroughCasts(Interpreter &in, EntryPoint entry,
                                 ArrayRef<Datum> arguments, CastMeaning cast);

/// Calls the function that `op` names as its `callee`, and sets its results.
LogicalResult callByName(Interpreter &in, Operation *op);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_OBJECTS_H
