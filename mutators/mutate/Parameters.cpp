//===- Parameters.cpp - Mutators of attributes, numbers and types ---------===//

#include "generators/Editing.h"
#include "mutators/Reshape.h"
#include "mutators/Retype.h"
#include "mutators/Site.h"
#include "mutators/mutate/Mutations.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::mutating {
using namespace edit;

//===--- Attributes ---===//

static SmallVector<Choices> changeableIn(Operation *op) {
  return llvm::filter_to_vector<1>(choicesOf(op), [](const Choices &choices) {
    return choices.values.size() > 1;
  });
}

LogicalResult changeFlag(Mutation &mutation) {
  Operation *op =
      pickOp(mutation, [](Operation *op) { return !changeableIn(op).empty(); });
  if (!op)
    return failure();
  Choices choices = mutation.random.pick(changeableIn(op));
  size_t count = choices.values.size();
  size_t next = choices.positionIn(op) + 1 + mutation.random.below(count - 1);
  op->setAttr(choices.name, choices.values[next % count]);
  return success();
}

/// Has the model of some op make a change of this kind.
static LogicalResult askModels(Mutation &mutation, Change change) {
  SmallVector<Operation *> ops = opsIn(mutation.module);
  mutation.random.shuffle(ops);
  if (mutation.random.chance(siteShare))
    std::partition(ops.begin(), ops.end(), isAtSite);
  for (Operation *op : ops) {
    SmallVector<const OpModel::Mutate *> hooks;
    for (const OpModel *model : modelsFor(op))
      for (const auto &[kind, mutate] : model->mutations)
        if (kind == change)
          hooks.push_back(&mutate);
    mutation.random.shuffle(hooks);
    for (const OpModel::Mutate *mutate : hooks)
      if ((*mutate)(op, mutation))
        return success();
    if (change == Change::Attribute && isUnknown(op) && !isConstant(op) &&
        guessAttribute(op, mutation.random))
      return success();
  }
  return failure();
}

LogicalResult changeAttribute(Mutation &mutation) {
  return failed(askModels(mutation, Change::Attribute))
             ? failure()
             : propagateShapes(mutation.module);
}

LogicalResult changeBounds(Mutation &mutation) {
  return askModels(mutation, Change::Bounds);
}

LogicalResult changeFormula(Mutation &mutation) {
  return askModels(mutation, Change::Formula);
}

//===--- Constants ---===//

LogicalResult changeConstant(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return llvm::none_of(op->getResults(),
                         [](Value result) { return isParameter(result); }) &&
           contentsOf(op).value_or(Tensor()).size() > 0;
  });
  if (!op)
    return failure();
  Random &random = mutation.random;
  Tensor contents = *contentsOf(op);
  ScalarType type = contents.type;
  Scalar &element = contents.elements[random.below(contents.size())];
  Flavor flavor = random.pick(
      {Flavor::Boundary, Flavor::Boundary, Flavor::Wide, Flavor::Small});
  bool isIndex =
      op->getNumResults() && getElementTypeOrSelf(op->getResult(0)).isIndex();

  if (isIndex || (!type.isFloat() && random.chance(0.2)))
    element = scalarOf(type, nudge(element.asInt(), random));
  else if (random.chance(0.25))
    element = scalarOf(type, random.between(-1, 2));
  else
    element = drawScalar(type, flavor, random);
  if (!isIndex && random.chance(0.4))
    contents.elements.assign(contents.size(), Scalar(element));
  else if (!isIndex && contents.size() > 1 && random.chance(0.5))
    contents = drawTensor(type, contents.shape, flavor, random);
  setContents(op, contents);
  return success();
}

//===--- Types ---===//

LogicalResult changeShape(Mutation &mutation) {
  SmallVector<Extent> extents = extentsOf(mutation.module, /*least=*/1);
  if (extents.empty())
    return failure();
  Extent extent = mutation.random.pick(extents);
  // Where two sizes are equal, no type shows that a pass has confused them.
  int64_t size = mutation.random.pick(extents).size;
  if (size == extent.size || mutation.random.chance(0.5))
    size = nudge(extent.size, mutation.random, 1);
  return resize(mutation.module, extent, size);
}

LogicalResult changeType(Mutation &mutation) {
  SmallVector<Type> present = elementTypesOf(mutation.module);
  Builder builder(mutation.module);
  Type i8 = builder.getI8Type(), i16 = builder.getI16Type();
  Type f16 = builder.getF16Type(), f32 = builder.getF32Type();
  bool hasFewTypes = llvm::any_of(opsIn(mutation.module), [](Operation *op) {
    return has(op, OpModel::FewElementTypes);
  });
  using Group = SmallVector<Type>;
  const Group groups[] = {
      hasFewTypes ? Group{i8, i16}
                  : Group{i8, i16, builder.getI32Type(), builder.getI64Type()},
      hasFewTypes ? Group{f16, f32} : Group{f16, f32, builder.getF64Type()}};

  SmallVector<std::pair<Type, Type>> changes;
  for (const Group &group : groups)
    for (Type from : group)
      for (Type to : group)
        if (from != to && llvm::is_contained(present, from))
          changes.emplace_back(from, to);
  if (changes.empty())
    return failure();
  auto [from, to] = mutation.random.pick(changes);
  return changeElementType(mutation.module, from, to);
}

} // namespace passfuzz::mutating
