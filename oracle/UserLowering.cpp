//===- UserLowering.cpp - Judging through a user's lowering ---------------===//

#include "oracle/UserLowering.h"

#include "oracle/verdict/Compare.h"
#include "passfuzz/OracleHints.h"

#include "mlir/IR/Iterators.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz {

/// A lowering that converts types op by op leaves casts between its
/// ops, which cancel.
static void absorbCasts(ModuleOp module) {
  module.walk([&](UnrealizedConversionCastOp cast) {
    auto source =
        cast->getNumOperands() == 1
            ? cast->getOperand(0).getDefiningOp<UnrealizedConversionCastOp>()
            : nullptr;
    if (source && source->getNumResults() == 1 &&
        source->getOperandTypes() == cast->getResultTypes())
      cast->replaceAllUsesWith(source->getOperands());
  });
  module.walk<WalkOrder::PostOrder, ReverseIterator>(
      [](UnrealizedConversionCastOp cast) {
        if (cast->use_empty())
          cast->erase();
      });
}

std::optional<PassFailure> lowerToUpstream(Oracle &oracle,
                                           const Pipeline &lowering,
                                           OwningModule &module) {
  std::optional<PassFailure> failure =
      oracle.passes().lowerUserOps(lowering, module);
  if (!failure) {
    absorbCasts(*module);
  } else if (failure->kind == PassFailure::Declined ||
             failure->kind == PassFailure::TimedOut) {
    // A lowering need not take every program, and may unroll a huge count.
    failure->kind = PassFailure::Foreign;
    failure->message = "the lowering fails: " + failure->message;
  }
  return failure;
}

/// Judges `lowering` in the place of a pass on `reference`.
static Judgement compareLowerings(Oracle &oracle, const Case &testCase,
                                  const Case &reference,
                                  const Pipeline &lowering,
                                  const OracleOptions &options) {
  Shortcuts shortcuts;
  auto never = [](bool) { return false; };
  auto transform = [&](OwningModule &module) {
    module = testCase.module.get().clone();
    return lowerToUpstream(oracle, lowering, module);
  };
  shortcuts.worthCompiling = never;
  shortcuts.transform = transform;
  Judgement judgement = oracle.judge(reference, options, shortcuts);
  // One lowering may define what the dialect leaves undefined.
  if (judgement.verdict == Verdict::Miscompile &&
      !judgement.becameUndefined() &&
      judgement.symptom != Symptom::LostFunction) {
    judgement.verdict = Verdict::Lowering;
    judgement.pass = printPipeline(lowering);
    judgement.passIsUnderTest = true;
    judgement.reason =
        formatv("the two lowerings differ; with {0} for the pass, {1}",
                lowering.front().name, judgement.reason);
  } else if (isWrongCode(judgement.verdict)) {
    judgement.verdict = Verdict::Agree;
  }
  return judgement;
}

static bool approximates(Operation *op) {
  return op->getNumResults() > 0 &&
         isa<FloatType>(getElementTypeOrSelf(op->getResult(0))) &&
         llvm::any_of(Registry::of(op->getContext()).all<InexactDialect>(),
                      [&](const InexactDialect &dialect) {
                        return dialect.name ==
                               op->getName().getDialectNamespace();
                      });
}

Judgement judgeThroughLowering(Oracle &oracle, const Case &testCase,
                               OracleOptions options,
                               const Shortcuts &shortcuts) {
  const std::vector<Pipeline> &lowerings = testCase.setup.lowerings;
  Case reference = testCase.clone();
  reference.setup.lowerings.clear();
  reference.setup.stage = Stage::Source;
  std::optional<PassFailure> notLowered =
      lowerToUpstream(oracle, lowerings.front(), reference.module);
  if (notLowered)
    reference.module = ModuleOp::create(testCase.module.get().getLoc());
  if (EntryPoint entry = reference.entryPoint())
    entry.setPublic();
  constexpr int ulpsOfApproximation = 4;
  if (anyOp(*reference.module, approximates))
    options.slack = ulpsOfApproximation;
  // A dialect may forbid that, as Fortran does, and its lowering not say so.
  options.aliasesArguments = false;

  bool changed = false;
  auto onChange = oracle.onChange;
  llvm::SaveAndRestore onlyUserOps(oracle.onChange, decltype(onChange)());
  auto transform = [&](OwningModule &lowered) -> std::optional<PassFailure> {
    if (notLowered && notLowered->kind != PassFailure::Foreign)
      return notLowered;
    OwningModule module = testCase.module.get().clone();
    if (std::optional<PassFailure> failure =
            oracle.passes().test(testCase.setup.pipeline, module))
      return failure;
    changed = structuralHash(*module) != structuralHash(testCase.module.get());
    if (changed && onChange)
      onChange(testCase, testCase.module.get(), *module);
    if (notLowered || !changed)
      return notLowered;
    lowered = std::move(module);
    return lowerToUpstream(oracle, lowerings.front(), lowered);
  };
  Shortcuts throughLowering{shortcuts.worthCompiling, shortcuts.worthSearching};
  throughLowering.transform = transform;
  Judgement judgement = oracle.judge(reference, options, throughLowering);

  if (judgement.verdict == Verdict::Agree && judgement.checked)
    for (const Pipeline &other : llvm::drop_begin(lowerings))
      if (Judgement second =
              compareLowerings(oracle, testCase, reference, other, options);
          isFinding(second.verdict))
        return second;
  judgement.changed |= changed;
  return judgement;
}

} // namespace passfuzz
