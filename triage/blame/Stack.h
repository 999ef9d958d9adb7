//===- Stack.h - Naming the frames of a dead process ------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_STACK_H
#define PASSFUZZ_TRIAGE_BLAME_STACK_H

#include "passfuzz/support/Basics.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace passfuzz {

/// Names addresses from any fork of this process.
class StackNamer {
public:
  StackNamer();
  ~StackNamer();

  /// The functions of a `Death::stack`, innermost first: from the one that died
  /// out to the pass manager.
  std::vector<std::string> name(ArrayRef<uintptr_t> stack);

private:
  std::string nameFrame(uintptr_t address);

  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> symbolizer;
  DenseMap<uintptr_t, std::string> names;
};

/// The innermost of `frames` that is more than plumbing, without its
/// parameters.
std::string tellingFrame(ArrayRef<std::string> frames);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_STACK_H
