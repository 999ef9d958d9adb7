//===- Model.cpp - What passfuzz is told of the example -------------------===//

#include "Model.h"
#include "Example.h"

#include "passfuzz/Catalogue.h"
#include "passfuzz/Editing.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/generators/Recipe.h"
#include "passfuzz/semantics/Interpreter.h"

using namespace passfuzz;
using example::TwiceOp;

static LogicalResult runTwice(Interpreter &in, TwiceOp op) {
  Scalar x = in.scalar(op.getOperand());
  if (x.isPoison())
    return in.set(op.getResult(), x);
  if (x.isOpen())
    return in.undecided(op, "an open value may overflow");
  ScalarType type = *ScalarType::of(op.getOperand().getType());
  if (x.asInt() < type.least() / 2 || x.asInt() > type.greatest() / 2)
    return in.undefined(op, "twice " + Twine(x.asInt()) + " overflows");
  return in.set(op.getResult(), Scalar::integer(2 * x.asInt()));
}

static Value writeTwice(ProgramWriter &writer, Type type) {
  if (!type.isSignlessInteger())
    return {};
  return writer.create<TwiceOp>(writer.valueOf(type)).getResult();
}

static LogicalResult repairTwice(TwiceOp op, Fault::Kind, Random &random) {
  return edit::pin(op->getOpOperand(0), -8, 8, random);
}

static void addOps(Registry &registry) {
  registry.define<TwiceOp>(runTwice).repair = repairTwice;
  registry.add(Recipe{"example.twice", 3, writeTwice, types::Integers});
}

static void addPasses(Registry &registry) {
  registry.add(PassEntry{
      .name = "example-combine",
      .workloads = {{"affine", {Feature("example.twice")}, Stage::Source}},
  });
}

void example::registerModel(Registry &registry) {
  registerDialect(registry.dialects);
  registry.add(LoadedDialect{"example"});
  addOps(registry);
  addPasses(registry);
  addEvenAnalysis(registry);
  registry.add(LoweringStep{
      Level::Custom, "example-lower", "", Anchor::Module,
      [](const Contents &contents) { return contents.has({"example"}); }});
}
