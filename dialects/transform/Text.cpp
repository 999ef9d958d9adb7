//===- Text.cpp - Reading and printing schedules --------------------------===//

#include "dialects/transform/Schedules.h"

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz::dialects::transform {

using mlir::transform::TransformDialect;

std::string printSchedule(ModuleOp schedule) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  // Local scope leaves out aliases, which might clash with the program's.
  schedule.print(stream, OpPrintingFlags().assumeVerified().useLocalScope());
  return text + "\n";
}

static bool isTransformOp(Operation &op) {
  return op.getName().getDialectNamespace() ==
         TransformDialect::getDialectNamespace();
}

/// Moves the transform ops of `module` and its nested modules to `schedule`.
static void moveTransformOps(ModuleOp module, Block &schedule) {
  for (Operation &op : llvm::make_early_inc_range(module)) {
    auto nested = dyn_cast<ModuleOp>(op);
    bool holdsOps = nested && !nested.getBody()->empty();
    // Other sequences may refer to a library by its name.
    bool isLibrary =
        holdsOps && nested.getSymName() && llvm::all_of(nested, isTransformOp);
    if (isTransformOp(op) || isLibrary) {
      op.moveBefore(&schedule, schedule.end());
    } else if (holdsOps) {
      moveTransformOps(nested, schedule);
      if (nested.getBody()->empty())
        nested.erase();
    }
  }
  module->removeAttr(TransformDialect::kWithNamedSequenceAttrName);
}

/// A library that follows a test defines sequences that the test declares.
static void dropDefinedDeclarations(ModuleOp schedule) {
  llvm::StringSet<> names;
  for (auto sequence : schedule.getOps<FunctionOpInterface>())
    if (!sequence.isExternal())
      names.insert(sequence.getName());
  for (auto sequence :
       llvm::make_early_inc_range(schedule.getOps<FunctionOpInterface>()))
    if (sequence.isExternal() && names.contains(sequence.getName()))
      sequence.erase();
}

/// A program in a module of its own, beside its schedule, is the whole program.
static void unwrap(ModuleOp module) {
  Block &body = *module.getBody();
  auto inner = llvm::hasSingleElement(body) ? dyn_cast<ModuleOp>(body.front())
                                            : ModuleOp();
  if (!inner || inner.getSymName() || !module->getAttrs().empty())
    return;
  module->setDiscardableAttrs(inner->getDiscardableAttrDictionary());
  body.getOperations().splice(body.end(), inner.getBody()->getOperations());
  inner.erase();
}

std::string takeOut(ModuleOp module) {
  OwningModule schedule = ModuleOp::create(module.getLoc());
  moveTransformOps(module, *schedule->getBody());
  if (schedule->getBody()->empty())
    return "";
  dropDefinedDeclarations(*schedule);
  unwrap(module);
  (*schedule)->setAttr(TransformDialect::kWithNamedSequenceAttrName,
                       UnitAttr::get(module.getContext()));
  return printSchedule(*schedule);
}

Block &bodyOf(ModuleOp schedule) {
  return schedule.getBody()->front().getRegion(0).front();
}

void inferRootEffect(ModuleOp schedule) {
  llvm::SmallDenseSet<unsigned> consumed;
  mlir::transform::getConsumedBlockArguments(bodyOf(schedule), consumed);
  Builder builder(schedule);
  cast<FunctionOpInterface>(schedule.getBody()->front())
      .setArgAttrs(
          0, builder.getNamedAttr(consumed.empty()
                                      ? TransformDialect::kArgReadOnlyAttrName
                                      : TransformDialect::kArgConsumedAttrName,
                                  builder.getUnitAttr()));
}

OwningModule parseSequence(StringRef body, MLIRContext &context) {
  std::string text = "!op = !transform.any_op\n"
                     "module attributes {transform.with_named_sequence} {\n"
                     "transform.named_sequence @__transform_main("
                     "%root: !transform.any_op {transform.consumed}) {\n" +
                     body.str() + "transform.yield\n}\n}";
  OwningModule schedule =
      parseSourceString<ModuleOp>(text, ParserConfig(&context), "schedule");
  if (schedule)
    inferRootEffect(*schedule);
  return schedule;
}

} // namespace passfuzz::dialects::transform
