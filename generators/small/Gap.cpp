//===- Gap.cpp - Where a program can have one more op ---------------------===//

#include "generators/small/Gap.h"

#include "generators/Editing.h"
#include "generators/small/Adaptation.h"
#include "passfuzz/generators/Generator.h"

namespace passfuzz::small {

Gap Gap::draw(ModuleOp program, Random &random) {
  SmallVector<Operation *> places;
  edit::forEachOp(program.lookupSymbol(entryName), [&](Operation *op) {
    if (edit::isInPlainBlock(op) && !edit::isConstant(op))
      places.push_back(op);
  });
  Gap gap{random.pick(places)};
  if (unsigned count = gap.place->getNumOperands();
      count > 0 && random.chance(0.5))
    if (OpOperand &use = gap.place->getOpOperand(random.below(count));
        !edit::isParameter(use))
      gap.use = &use;
  auto pick = [&](bool needsBuffer) {
    return edit::pickValue(gap.place, random, [&](Value value) {
      return isa<BaseMemRefType>(value.getType()) >= needsBuffer;
    });
  };
  // Only through a buffer can an op beside the others come between them.
  if (!gap.use || random.chance(0.3))
    gap.taken = pick(/*needsBuffer=*/true);
  if (!gap.taken && !gap.use)
    gap.taken = pick(/*needsBuffer=*/false);
  else if (!gap.taken && random.chance(0.5))
    gap.taken = gap.use->get();
  return gap;
}

bool Gap::suits(ArrayRef<Example> examples) const {
  if (examples.empty() || (!taken && !use))
    return false;
  auto has = [&](Value value, Kinds Example::*side) {
    return !value || (possibleKinds(examples, side) & kindOf(value.getType()));
  };
  return has(taken, &Example::takes) &&
         has(use ? use->get() : Value(), &Example::gives);
}

} // namespace passfuzz::small
