//===- Aliasing.h - Buffer arguments that are one buffer --------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_ALIASING_H
#define PASSFUZZ_SEMANTICS_ALIASING_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

/// An op by which a program promises that its buffers do not alias, in a way
/// that the interpreter does not check. Add one to the registry.
struct PromisesNoAlias {
  bool (*contains)(Operation *op);
};

/// The first argument that has the buffer of the one at `position`. That is
/// `position` itself, unless `Environment::aliases` has both and their types
/// are equal. Only the first one's contents count.
size_t findFirstAlias(TypeRange types, const Input &input, size_t position);

/// The arguments that are one buffer; none if each has its own.
SmallVector<size_t> listAliases(TypeRange types, const Input &input);

/// The values of `Environment::aliases` that a caller of `entry` may choose:
/// each pair of buffer arguments of one type, and each larger set of them all.
SmallVector<uint64_t> findAliasings(EntryPoint entry);

void eraseArgument(Input &input, size_t position);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_ALIASING_H
