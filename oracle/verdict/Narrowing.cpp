//===- Narrowing.cpp - The contract of a pass that narrows ----------------===//

#include "oracle/verdict/Narrowing.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"
#include "passfuzz/semantics/Interpreter.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {

static bool isWide(Type type, const NarrowingPass &pass) {
  Type element = getElementTypeOrSelf(type);
  return pass.narrowsFloats ? element.isF64() : element.isInteger(64);
}

static bool fits(const Scalar &value) {
  if (!value.isFloat())
    return value.isExact() && llvm::isInt<32>(value.asInt());
  return value.isNaN() ||
         (value.isExact() && double(float(value.asFloat())) == value.asFloat());
}

/// Makes `entry` return each wide value of its program. Fails if one lies where
/// it cannot be returned from.
static LogicalResult returnWideValues(func::FuncOp entry,
                                      const NarrowingPass &pass) {
  SmallVector<Value> wide;
  entry->getParentOp()->walk([&](Block *block) {
    llvm::append_range(wide, block->getArguments());
    for (Operation &op : *block)
      llvm::append_range(wide, op.getResults());
  });
  llvm::erase_if(wide,
                 [&](Value value) { return !isWide(value.getType(), pass); });
  if (wide.empty())
    return success();
  if (!entry.getBody().hasOneBlock() || llvm::any_of(wide, [&](Value value) {
        return value.getParentBlock() != &entry.front();
      }))
    return failure();
  entry.front().getTerminator()->setOperands(wide);
  entry.setType(entry.getFunctionType().clone(entry.getArgumentTypes(),
                                              ValueRange(wide).getTypes()));
  return success();
}

static bool runsPass(const Case &testCase, StringRef name,
                     StringRef option = "") {
  return llvm::any_of(testCase.setup.pipeline, [&](const PassCall &call) {
    return isCallOf(call, name, option);
  });
}

static void dropInputsThatBreakAssumptions(const Case &testCase,
                                           const Limits &limits,
                                           Observations &seen) {
  SmallVector<const PassAssumption *> assumptions;
  for (const auto &assumption :
       Registry::of(testCase.module.get().getContext()).all<PassAssumption>())
    if (runsPass(testCase, assumption.pass, assumption.option) &&
        (assumption.unlessOption.empty() ||
         !runsPass(testCase, assumption.pass, assumption.unlessOption)))
      assumptions.push_back(&assumption);
  if (assumptions.empty())
    return;
  const PassAssumption *broken = nullptr;
  auto check = [&](Interpreter &in, Operation *op) {
    for (const PassAssumption *assumption : assumptions)
      if (assumption->isBrokenBy(in, op))
        return in.undecided(op, (broken = assumption)->rule);
    return success();
  };
  llvm::erase_if(seen.inputs, [&](const InputRuns &input) {
    return interpret(testCase.entryPoint(), input.trial.input,
                     {.limits = limits,
                      .vscale = input.vscale.value_or(1),
                      .afterOp = check})
               .fault &&
           broken;
  });
  if (broken)
    seen.exemptions.insert(
        Exemption{Exemption::Precondition, broken->pass}.id());
  if (seen.inputs.empty())
    seen.noInputs =
        formatv("{0} assumes that {1}, and on no input is that known",
                broken->pass, broken->rule);
}

void dropInputsThatDoNotFit(const Case &testCase, const Limits &limits,
                            Observations &seen) {
  dropInputsThatBreakAssumptions(testCase, limits, seen);
  if (seen.inputs.empty())
    return;
  for (const NarrowingPass &pass :
       Registry::of(testCase.module.get().getContext()).all<NarrowingPass>()) {
    if (!runsPass(testCase, pass.name))
      continue;
    Case probe = testCase.clone();
    func::FuncOp entry = probe.entryFunction();
    size_t before = seen.inputs.size();
    if (failed(returnWideValues(entry, pass)))
      seen.inputs.clear();
    llvm::erase_if(seen.inputs, [&](const InputRuns &input) {
      Run run =
          interpret(entry, input.trial.input,
                    {.limits = limits, .vscale = input.vscale.value_or(1)});
      return run.fault ||
             llvm::any_of(llvm::zip(entry.getResultTypes(), run.results),
                          [&](const auto &result) {
                            const auto &[type, tensor] = result;
                            return isWide(type, pass) &&
                                   !llvm::all_of(tensor.elements, fits);
                          });
    });
    if (seen.inputs.size() < before)
      seen.exemptions.insert(
          Exemption{Exemption::Precondition, "fits-32-bits"}.id());
    if (seen.inputs.empty()) {
      seen.noInputs = formatv("{0} assumes that 64-bit values fit in 32 bits, "
                              "and on no input are they known to",
                              pass.name);
      return;
    }
  }
}

} // namespace passfuzz
