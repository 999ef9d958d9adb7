//===- Generator.cpp - Whole TOSA programs --------------------------------===//

#include "passfuzz/generators/Generator.h"
#include "dialects/common/Callers.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/GraphWriter.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::tosa {

/// Adds `values`, of the entry block, to what `function` returns.
static void returnAlso(func::FuncOp function, ValueRange values) {
  for (Value value : values)
    (void)function.insertResult(function.getNumResults(), value.getType(), {});
  for (auto terminator : function.getOps<func::ReturnOp>())
    terminator.getOperandsMutable().append(values);
}

static OwningModule write(MLIRContext &context, Policy &policy,
                          Random &random) {
  OpBuilder builder(&context);
  Location loc = builder.getUnknownLoc();
  OwningModule module = ModuleOp::create(loc);
  builder.setInsertionPointToEnd(module->getBody());
  auto entry = func::FuncOp::create(builder, loc, entryName,
                                    builder.getFunctionType({}, {}));

  GraphWriter graph(entry, policy, random);
  graph.builder.setInsertionPointToEnd(entry.addEntryBlock());
  graph.builder.setInsertionPoint(func::ReturnOp::create(graph.builder, loc));
  for (int steps = random.pick({1, 2, 2, 3, 3, 3, 4, 5}); steps > 0; --steps)
    graph.step();
  returnAlso(entry, graph.results());
  edit::removeDeadCode(entry);
  return module;
}

/// Whether recipes can build on a value that they did not write.
static bool isUsable(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && type.hasStaticShape() && !type.getEncoding() &&
         type.getRank() <= maxRank && elementCount(type.getShape()) > 0 &&
         elementCount(type.getShape()) <= GraphWriter::sizeLimit &&
         typeBitOf(value) && !edit::isParameter(value);
}

static LogicalResult grow(func::FuncOp entry, Policy &policy, Random &random) {
  // The signature will change, so there must be no caller to break.
  if (entry.isExternal() || entry.getOps<func::ReturnOp>().empty() ||
      !common::hasNoCallers(entry))
    return failure();

  Block &body = entry.front();
  Operation *next = body.getTerminator();
  if (random.chance(0.6))
    next = random.pick(llvm::make_pointer_range(body));
  GraphWriter graph(entry, policy, random);
  graph.builder.setInsertionPoint(next);
  constexpr unsigned argumentLimit = 8;
  graph.scope.mayAddArguments = entry.getNumArguments() < argumentLimit;
  SmallVector<Value> &values = graph.scope.values;
  llvm::copy_if(body.getArguments(), std::back_inserter(values), isUsable);
  for (Operation &op : llvm::make_range(body.begin(), next->getIterator()))
    llvm::copy_if(op.getResults(), std::back_inserter(values), isUsable);

  size_t known = values.size();
  Value last = graph.step();
  if (random.chance(0.25))
    last = graph.step();

  // Splice the new ops into a chain that is there, where the types allow it.
  // Only the subject is replaced, for it stays in use.
  if (Operation *op = last.getDefiningOp(); op && op->getNumOperands() > 0) {
    Value subject = op->getOperand(0);
    if (subject.getType() == last.getType() && random.chance(0.7))
      subject.replaceUsesWithIf(last, [&](OpOperand &use) {
        Operation *user = body.findAncestorOpInBlock(*use.getOwner());
        return user && !user->isBeforeInBlock(next);
      });
  }
  returnAlso(entry, graph.results(known));
  return success();
}

void addGenerator(Registry &registry) {
  registry.add(WrittenOps::by<GraphWriter>(
      {"arith.constant", "func.call", "tensor.cast", "tosa.const",
       "tosa.const_shape", "tosa.variable", "tosa.yield"}));
  registry.add(Generator{"tosa", write, grow, opsWrittenBy<GraphWriter>,
                         [](ModuleOp module) {
                           return edit::usesDialect(module, "tosa") ? 30 : 0;
                         }});
}

} // namespace passfuzz::dialects::tosa
