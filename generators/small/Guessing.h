//===- Guessing.h - Examples of ops that no recipe writes -------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_GUESSING_H
#define PASSFUZZ_GENERATORS_SMALL_GUESSING_H

#include "passfuzz/generators/Generator.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz::small {

/// The dialects of which `generator` writes more ops than any other does.
llvm::StringSet<> ownDialectsOf(const Generator &generator,
                                const Registry &registry);

/// The ops of those that have a meaning, and that no generator writes.
std::vector<StringRef> orphansOf(const Generator &generator,
                                 const Registry &registry);

/// A program of one op, with builtin types that its verifier accepts and on
/// which the interpreter runs it. Null if a few guesses give none.
OwningModule guessProgram(OperationName name, Random &random);

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_GUESSING_H
