//===- Families.h - The parts of the LLVM dialect ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LLVM_FAMILIES_H
#define PASSFUZZ_DIALECTS_LLVM_FAMILIES_H

#include "passfuzz/OpModel.h"

/// The meanings follow LLVM's LangRef. The namespace is not named for the
/// folder, since that would hide LLVM's own.
namespace passfuzz::dialects::llvmir {

void addIntegerOps(Registry &registry);
void addExamples(Registry &registry);
void addFloatOps(Registry &registry);
void addAggregateOps(Registry &registry);
void addFreeze(Registry &registry);
void addVectorOps(Registry &registry);
void addMemoryOps(Registry &registry);
void addMetadataOps(Registry &registry);
void addControlOps(Registry &registry);
void addLibrary(Registry &registry);
void addConversions(Registry &registry);
void addGenerator(Registry &registry);
/// After the meanings of the casts.
void addCastRules(Registry &registry);
void addPasses(Registry &registry);

/// Defines an op that may take or give pointers, aggregates and wide integers.
inline OpModel &define(Registry &registry, StringRef op, Meaning meaning) {
  return registry.define(op, std::move(meaning)).is(OpModel::Objects);
}
template <typename OpT, typename Fn>
OpModel &define(Registry &registry, Fn meaning) {
  return registry.define<OpT>(meaning).is(OpModel::Objects);
}

/// The meaning of `op`, of another dialect, which need not be defined yet. It
/// must look at no more than operands, results and fast-math flags.
inline Meaning borrow(Registry &registry, StringRef op) {
  return [&model = registry.model(op)](Interpreter &in, Operation *borrower) {
    return model.meaning(in, borrower);
  };
}

} // namespace passfuzz::dialects::llvmir

#endif // PASSFUZZ_DIALECTS_LLVM_FAMILIES_H
