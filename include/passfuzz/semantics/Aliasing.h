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

/// `input`, in which only the arguments that do share a buffer are aliases, and
/// each of them has that buffer's contents.
Input settleAliases(TypeRange types, Input input);

/// "arguments 0 and 2 are one buffer", of a settled input; empty if none are.
std::string describeAliases(const Input &input);

void addAlias(Input &input, size_t position);
SmallVector<size_t> listAliases(const Input &input);

/// The values of `Environment::aliases` that a caller of `entry` may choose:
/// each pair of buffer arguments of one type, and each larger set of them all.
SmallVector<uint64_t> findAliasings(EntryPoint entry);

void eraseArgument(Input &input, size_t position);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_ALIASING_H
