//===- Case.h - A program, and how to try it --------------------*- C++ -*-===//

#ifndef PASSFUZZ_CASE_H
#define PASSFUZZ_CASE_H

#include "passfuzz/semantics/Reference.h"
#include "passfuzz/support/Pipeline.h"

namespace passfuzz {

/// How a program is to be tried. With the program it makes a case.
struct Setup {
  /// The passes under test.
  Pipeline pipeline;
  Stage stage = Stage::Source;
  /// Decides the inputs.
  uint64_t seed = 0;
  /// Above 0, the program is also run as LLVM optimizes it at this level.
  int jitOptLevel = 0;
  /// Each takes a user's ops to upstream ones. The first stands in for their
  /// meaning, and the others are compared with it.
  std::vector<Pipeline> lowerings;
};

/// The unit of work of every engine.
struct Case {
  OwningModule module;
  /// The name of the function to run; empty if the program has none.
  std::string entry;
  Setup setup;
  /// The one input to try, in place of those that the seed gives.
  std::optional<Input> input;

  Case clone() const { return {module.get().clone(), entry, setup, input}; }
  /// Null if the program has none.
  EntryPoint entryPoint() const {
    return EntryPoint::find(module.get(), entry);
  }
  /// The entry, if its signature can be edited: see `EntryPoint::asFunc`.
  func::FuncOp entryFunction() const { return entryPoint().asFunc(); }
};

} // namespace passfuzz

#endif // PASSFUZZ_CASE_H
