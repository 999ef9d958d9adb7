//===- Dialect.cpp - Registering and lowering builtin ---------------------===//

#include "dialects/builtin/Families.h"
#include "dialects/common/Casts.h"
#include "dialects/common/Meanings.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::builtin {

using namespace common;

/// Only a cast that changes no more than signedness has a meaning of its own.
static LogicalResult unrealizedCast(Interpreter &in, Operation *op) {
  auto isIdentity = [](Type from, Type to) {
    return ScalarType::of(from) && ScalarType::of(from) == ScalarType::of(to) &&
           isa<TensorType>(from) == isa<TensorType>(to) &&
           isa<BaseMemRefType>(from) == isa<BaseMemRefType>(to) &&
           from.isIntOrIndexOrFloat() == to.isIntOrIndexOrFloat() &&
           isa<VectorType>(from) == isa<VectorType>(to) &&
           succeeded(verifyCompatibleShape(from, to));
  };
  if (llvm::equal(op->getOperandTypes(), op->getResultTypes(), isIdentity))
    return forwardOperands(in, op);
  for (const CastModel &model : Registry::of(op->getContext()).all<CastModel>())
    if (model.appliesTo(op))
      return model.meaning(in, op);
  return in.unsupported(op, "the cast changes how a value is represented");
}

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Scalars, "convert-to-llvm", "", Anchor::Module,
       [](C c) {
         return c.has({"func", "arith", "cf", "memref", "index", "ub"});
       }},
      {Level::Casts, "reconcile-unrealized-casts", "", Anchor::Module,
       [](C c) { return c.has({"builtin.unrealized_conversion_cast"}); }},
  });
}

constexpr StringLiteral examples = R"(
  func.func @compute(%a: i32) {
    %unsigned = builtin.unrealized_conversion_cast %a : i32 to ui32
    %0 = builtin.unrealized_conversion_cast %unsigned : ui32 to i32
    return
  })";

void registerDialect(Registry &registry) {
  registry.add(OpExamples{"builtin", examples});
  registry.add(LoadedDialect{"llvm"});
  registry.define("builtin.unrealized_conversion_cast", unrealizedCast)
      .is(OpModel::Objects);
  addExampleGenerator(registry);
  addNarrowTypes(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::builtin
