//===- GraphWriter.cpp - Applying recipes and typing their results --------===//

#include "dialects/tosa/GraphWriter.h"
#include "dialects/tosa/Ops.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::dialects::tosa {

GraphWriter::GraphWriter(func::FuncOp entry, Policy &policy, Random &random)
    : ProgramWriter(policy, random), entry(entry), builder(entry.getContext()),
      loc(builder.getUnknownLoc()),
      recipes(recipesFor<GraphWriter>(Registry::of(entry.getContext()))) {}

Value GraphWriter::valueOf(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  return operand(tensor.getElementType(), tensor.getShape());
}

bool accepts(const Recipe &recipe, Value x) {
  return (typeBitOf(x) & recipe.types) && rankOf(x) >= recipe.leastRank &&
         rankOf(x) <= recipe.greatestRank;
}

const Recipe &GraphWriter::recipeFor(StringRef name) const {
  return **llvm::find_if(
      recipes, [&](const Recipe *recipe) { return recipe->name == name; });
}

Value GraphWriter::step() {
  const Recipe *recipe = &policy.choose(llvm::make_pointee_range(recipes));
  // A second draw makes chains longer without starving the fussy recipes.
  if (!scope.values.empty() && !accepts(*recipe, scope.values.back()) &&
      !policy.aimsAt(recipe->name))
    recipe = &policy.choose(llvm::make_pointee_range(recipes));
  return apply(*recipe, subjectFor(*recipe));
}

Value GraphWriter::subjectFor(const Recipe &recipe) {
  SmallVector<Value> usable, fitting;
  for (Value value : scope.values) {
    if (elementCount(shapeOf(value)) > sizeLimit)
      continue;
    usable.push_back(value);
    if (accepts(recipe, value))
      fitting.push_back(value);
  }
  if (!fitting.empty() && random.chance(0.85))
    return random.chance(0.8) ? fitting.back() : random.pick(fitting);

  int64_t rank = std::clamp(random.pick({0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5}),
                            recipe.leastRank, recipe.greatestRank);
  if (usable.empty() || !fitting.empty() || random.chance(0.5)) {
    Type element = drawType(recipe.types);
    Dims shape = drawShape(rank);
    if (scope.mayAddArguments && random.chance(0.6))
      return argument(element, shape);
    return freshOperand(element, shape,
                        recipe.has(Recipe::Overflows) ? Domain::modest()
                                                      : Domain());
  }
  Value x = usable.back();
  if (!(typeBitOf(x) & recipe.types))
    x = convert(*this, x, drawType(recipe.types));
  if (!accepts(recipe, x))
    x = reshape(*this, x,
                drawFactors(*this, elementCount(shapeOf(x)),
                            std::max<int64_t>(rank, 1)));
  return x;
}

Value GraphWriter::apply(const Recipe &recipe, Value x) {
  if (rankOf(x) > 0 && policy.wants(feature::dynamicCast, 0.05)) {
    Dims sizes = shapeOf(x);
    sizes[0] = ShapedType::kDynamic;
    if (recipe.has(Recipe::Dynamic) || allowsUnlowered())
      x = hideSizes(x);
    else if (recipe.has(Recipe::DynamicBatch))
      x = retype(x, RankedTensorType::get(sizes, elementOf(x)));
  }
  return *recipe.write(*this, x.getType(), x);
}

const Recipe &GraphWriter::chooseFor(Value x, unsigned traits) {
  constexpr int depthLimit = 2;
  SmallVector<const Recipe *, 128> fitting;
  SmallVector<double, 128> weights;
  for (const Recipe &recipe : llvm::make_pointee_range(recipes)) {
    if (!recipe.has(traits) || !accepts(recipe, x) ||
        (scope.depth >= depthLimit && !recipe.has(Recipe::Pointwise)))
      continue;
    fitting.push_back(&recipe);
    // The second term keeps the proportions if the policy has none of them.
    weights.push_back(policy.weight(recipe.name, recipe.weight) +
                      recipe.weight / 100);
  }
  const Recipe &recipe = *fitting[random.weighted(weights)];
  policy.use(recipe.name);
  return recipe;
}

SmallVector<Value> GraphWriter::results(size_t first) {
  SmallVector<Value> returned;
  for (Value value : ArrayRef(scope.values).drop_front(first)) {
    Operation *op = value.getDefiningOp();
    bool isComputed = op && op->getNumOperands() > 0;
    if (value.use_empty() ||
        (isComputed && policy.wants(feature::resultIntermediate, 0.15)))
      returned.push_back(value);
  }
  return returned;
}

bool GraphWriter::allowsUnlowered() {
  return policy.wants(feature::formUnlowered, 0.01);
}

Value GraphWriter::define(Value value, ArrayRef<int64_t> shape) {
  if (!cast<ShapedType>(value.getType()).hasStaticShape())
    dynamicShapes[value] = Dims(shape);
  if (typeBitOf(value))
    scope.values.push_back(value);
  return value;
}

Dims GraphWriter::shapeOf(Value value) const {
  auto type = cast<ShapedType>(value.getType());
  return type.hasStaticShape() ? Dims(type.getShape())
                               : dynamicShapes.at(value);
}

Value GraphWriter::retype(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return define(tensor::CastOp::create(builder, loc, type, value),
                shapeOf(value));
}

RankedTensorType GraphWriter::withHiddenSizes(RankedTensorType type) {
  Dims sizes(type.getShape());
  if (sizes.empty())
    return type;
  sizes[random.below(sizes.size())] = ShapedType::kDynamic;
  // A hidden size of one may or may not broadcast, which rewrites forget.
  for (int64_t &size : sizes)
    if (random.chance(size == 1 ? 0.6 : 0.25))
      size = ShapedType::kDynamic;
  return type.clone(sizes);
}

Value GraphWriter::hideSizes(Value value) {
  return retype(value,
                withHiddenSizes(cast<RankedTensorType>(value.getType())));
}

/// Shows the op those sizes of `operand` without which it would not lower.
Value GraphWriter::admit(const Recipe &recipe, Value operand, bool isFirst) {
  auto type = dyn_cast<RankedTensorType>(operand.getType());
  if (!type || type.hasStaticShape() || recipe.has(Recipe::Dynamic) ||
      (isFirst && allowsUnlowered()))
    return operand;
  Dims sizes = shapeOf(operand);
  if (isFirst && recipe.has(Recipe::DynamicBatch))
    sizes[0] = type.getDimSize(0);
  return retype(operand, type.clone(sizes));
}

/// `type`, without the sizes that are dynamic in `model`.
static RankedTensorType withSizesKnownIn(ArrayRef<int64_t> model,
                                         RankedTensorType type) {
  Dims sizes(type.getShape());
  for (auto [size, known] : llvm::zip(sizes, model))
    if (ShapedType::isDynamic(known))
      size = known;
  return type.clone(sizes);
}

/// `type`, without the sizes that do not follow from the operand types of `op`.
/// MLIR's inference is under test, so it says only which those are.
static RankedTensorType withImpliedSizes(Operation *op, RankedTensorType type) {
  auto inference = dyn_cast<InferShapedTypeOpInterface>(op);
  SmallVector<ShapedTypeComponents> inferred;
  if (!inference ||
      failed(inference.inferReturnTypeComponents(
          op->getContext(), std::nullopt, op->getOperands(),
          op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
          op->getRegions(), inferred)) ||
      !inferred.front().hasRank())
    return type;
  return withSizesKnownIn(inferred.front().getDims(), type);
}

void GraphWriter::chooseResultTypes(const Recipe &recipe, Operation *op) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  for (Type operandType : op->getOperandTypes()) {
    auto model = dyn_cast<RankedTensorType>(operandType);
    if (!model || model.hasStaticShape())
      continue;
    // Folders take an operand of the result's type for one of its shape.
    type = recipe.has(Recipe::Elementwise) &&
                   model.getRank() == type.getRank() && random.chance(0.5)
               ? withSizesKnownIn(model.getShape(), type)
               : withImpliedSizes(op, type);
    break;
  }
  if (policy.wants(feature::dynamicResult, 0.03)) {
    if (recipe.has(Recipe::Refinable | Recipe::Dynamic) || allowsUnlowered())
      type = withHiddenSizes(type);
    else if (recipe.has(Recipe::Refinable))
      type = withSizesKnownIn({ShapedType::kDynamic}, type);
  }
  for (Value result : op->getResults())
    result.setType(type);
}

Value GraphWriter::emit(StringRef name, ArrayRef<Value> operands, Type element,
                        ArrayRef<int64_t> shape,
                        ArrayRef<NamedAttribute> attributes,
                        unsigned resultCount) {
  const Recipe &recipe = recipeFor(name);
  OperationState state(loc, name);
  for (Value operand : operands)
    state.addOperands(admit(recipe, operand, state.operands.empty()));
  state.types.assign(resultCount, RankedTensorType::get(shape, element));
  state.addAttributes(attributes);
  Operation *op = builder.create(state);
  chooseResultTypes(recipe, op);
  for (Value result : op->getResults())
    define(result, shape);
  return op->getResult(0);
}

Value GraphWriter::emitLike(StringRef name, ArrayRef<Value> operands,
                            ArrayRef<NamedAttribute> attributes) {
  return emit(name, operands, elementOf(operands.front()),
              shapeOf(operands.front()), attributes);
}

NamedAttribute GraphWriter::axisAttribute(int64_t axis) {
  return {"axis", builder.getI32IntegerAttr(axis)};
}

NamedAttribute GraphWriter::arrayAttribute(StringRef name,
                                           ArrayRef<int64_t> values) {
  return {name, builder.getDenseI64ArrayAttr(values)};
}

NamedAttribute GraphWriter::flagAttribute(StringRef name, bool value) {
  return {name, builder.getBoolAttr(value)};
}

NamedAttribute GraphWriter::drawNanMode() {
  return {"nan_mode",
          NanPropagationModeAttr::get(builder.getContext(),
                                      policy.wants("attribute.ignore-nan", 0.4)
                                          ? NanPropagationMode::IGNORE
                                          : NanPropagationMode::PROPAGATE)};
}

} // namespace passfuzz::dialects::tosa
