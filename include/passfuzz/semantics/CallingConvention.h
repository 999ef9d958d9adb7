//===- CallingConvention.h - Calling functions of other types ---*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_CALLINGCONVENTION_H
#define PASSFUZZ_SEMANTICS_CALLINGCONVENTION_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

/// Lets an entry take and give a dialect's own types, by saying which builtin
/// values stand for them. Add one to the registry.
struct CallingConvention {
  /// The signature that stands for the type of `function`. Null leaves the
  /// function to others.
  FunctionType (*signatureOf)(FunctionOpInterface function);
  /// The signature for `function` if a conversion has made it of a function of
  /// the type `before`, and otherwise null. Memrefs may stand for its tensors.
  FunctionType (*relate)(FunctionOpInterface function, FunctionType before);
  /// Runs `entry`. Arguments and results are values of its signature.
  FailureOr<Data> (*call)(Interpreter &in, EntryPoint entry,
                          ArrayRef<Datum> arguments);
  /// Writes ops that do the same, for stock tools to run.
  FailureOr<SmallVector<Value>> (*writeCall)(OpBuilder &builder,
                                             EntryPoint entry,
                                             ValueRange arguments);
};

/// Whether a function of `type` may, once it is converted, pass a tensor as
/// something other than a buffer of its elements, however much its types look
/// like one. `isBare` says that it passes buffers as bare pointers.
bool mayHideElements(FunctionType type, bool isBare);

/// Writes a call of `entry` on `arguments`, which follow its signature.
FailureOr<SmallVector<Value>> writeCall(OpBuilder &builder, EntryPoint entry,
                                        ValueRange arguments);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_CALLINGCONVENTION_H
