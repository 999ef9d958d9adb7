//===- VectorWriter.cpp - The state of one vector program -----------------===//

#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz::dialects::vector {

Axes axesOf(Type type) {
  Axes axes;
  if (auto vector = dyn_cast<VectorType>(type))
    for (auto [size, isScalable] :
         llvm::zip(vector.getShape(), vector.getScalableDims()))
      axes.push_back({size, isScalable});
  return axes;
}

VectorType vectorOf(ArrayRef<Axis> axes, Type element) {
  return VectorType::get(
      llvm::map_to_vector(axes, [](Axis axis) { return axis.size; }), element,
      llvm::map_to_vector(axes, [](Axis axis) { return axis.isScalable; }));
}

Type vectorOrScalar(ArrayRef<Axis> axes, Type element) {
  return axes.empty() ? element : vectorOf(axes, element);
}

std::optional<std::pair<size_t, size_t>> pickEqualAxes(VectorType type,
                                                       Random &random) {
  Axes axes = axesOf(type);
  SmallVector<std::pair<size_t, size_t>> pairs;
  for (size_t second = 1; second < axes.size(); ++second)
    for (size_t first = 0; first < second; ++first)
      if (axes[first] == axes[second])
        pairs.emplace_back(first, second);
  return pairs.empty() ? std::nullopt : std::optional(random.pick(pairs));
}

static bool scales(Type type) {
  return isa<VectorType>(type) && cast<VectorType>(type).isScalable();
}

/// Whether recipes can build on a value of a program that they did not write.
static bool isUsable(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type || !type.hasStaticShape() || !ScalarType::of(type) ||
      type.getRank() > VectorWriter::maxRank ||
      !type.getElementType().isSignlessIntOrIndexOrFloat())
    return false;
  int64_t count = elementCount(type.getShape());
  // Any other array may be unwritten, or freed by now.
  return count > 0 && count <= 256 &&
         (isa<VectorType>(type) || isa<BlockArgument>(value));
}

VectorWriter::VectorWriter(func::ReturnOp exit, Policy &policy, Random &random)
    : ProgramWriter(policy, random), builder(exit),
      scalars(builder, policy, random),
      isScalable(wantsUnlowered(feature::shapeScalable) ||
                 policy.aimsAt(featureOf<ScalableExtractOp>) ||
                 policy.aimsAt(featureOf<ScalableInsertOp>)),
      exit(exit), mainSize(random.pick({2, 2, 3, 4, 4})),
      isLarge(policy.wants(feature::shapeLarge, 0.04)) {
  for (const Recipe *recipe :
       recipesFor<VectorWriter>(Registry::of(exit.getContext())))
    (recipe->build.takesType() ? sources : recipes).push_back(recipe);
  mainElement = drawAnyElement();
  for (Value value : edit::valuesBefore(exit)) {
    if (!isUsable(value))
      continue;
    if (isa<VectorType>(value.getType()))
      pool.push_back(value);
    else
      arrays.push_back(
          {value, Dims(cast<ShapedType>(value.getType()).getShape())});
  }
  inherited = pool.size();
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

bool VectorWriter::suits(const Recipe &recipe, Value subject) const {
  auto type = dyn_cast<VectorType>(subject.getType());
  return type && (recipe.types & types::nearest(type)) &&
         type.getRank() >= recipe.leastRank &&
         type.getRank() <= recipe.greatestRank &&
         (!type.isScalable() || recipe.has(Recipe::Dynamic));
}

Value VectorWriter::subjectFor(const Recipe &recipe) {
  for (Value value : llvm::reverse(pool))
    if (suits(recipe, value) && random.chance(0.7))
      return value;
  // Rows of 8 or 16 lanes leave no room for four dimensions.
  if (isLarge && recipe.greatestRank >= maxRank && random.chance(0.25)) {
    Axes axes = {{random.between(1, 2)}, {2}, {3}, {4}};
    random.shuffle(axes);
    return fresh(vectorOf(axes, drawElement(recipe.types)));
  }
  int rank = policy.wants(feature::shapeScalar, 0.05)
                 ? 0
                 : random.pick({1, 1, 1, 2, 2, 2, 2, 3});
  Axes axes(std::clamp(rank, recipe.leastRank, recipe.greatestRank));
  do {
    for (Axis &axis : axes)
      axis = drawAxis(&axis == &axes.back() && recipe.has(Recipe::Dynamic));
  } while (!hasRoomFor(axes));
  return fresh(vectorOf(axes, drawElement(recipe.types)));
}

void VectorWriter::step() {
  for (int attempt = 0; attempt < 6; ++attempt) {
    const Recipe &recipe = policy.choose(llvm::make_pointee_range(recipes));
    if (FailureOr<Value> result = recipe.write(*this, {}, subjectFor(recipe));
        succeeded(result)) {
      offer(*result);
      hasWritten = true;
      return;
    }
  }
}

Value VectorWriter::apply(StringRef name, Value subject) {
  for (const Recipe *recipe : recipes)
    if (recipe->name == name && suits(*recipe, subject))
      return recipe->write(*this, {}, subject).value_or(Value());
  return {};
}

/// A scalable vector leaves through memory, since its size is not known.
void VectorWriter::expose(Value value, SmallVectorImpl<Value> &results) {
  if (!scales(value.getType())) {
    results.push_back(value);
    return;
  }
  Type element = getElementTypeOrSelf(value);
  if (!element.isIndex() && element.getIntOrFloatBitWidth() < 8)
    element = builder.getI8Type();
  Dims shape;
  for (Axis axis : axesOf(value.getType()))
    shape.push_back(axis.size * (axis.isScalable ? 4 : 1));
  create<TransferWriteOp>(
      scalars.convert(value, vectorTypeOf(value).clone(element)),
      argument(MemRefType::get(shape, element)),
      SmallVector<Value>(shape.size(), index(0)));
}

LogicalResult VectorWriter::finish() {
  SmallVector<Value> results(exit.getOperands());
  for (Value value : ArrayRef(pool).drop_front(inherited))
    // A second use keeps a pass from consuming a producer.
    if (value.use_empty() || policy.wants(feature::resultIntermediate, 0.05))
      expose(value, results);
  for (Value buffer : hiddenBuffers) {
    create<mlir::memref::CopyOp>(buffer, argument(buffer.getType()));
    if (buffer.getDefiningOp<mlir::memref::AllocOp>())
      create<mlir::memref::DeallocOp>(buffer);
  }
  exit->setOperands(results);
  edit::updateFunctionType(exit.getParentOp());
  return success(hasWritten);
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

Type VectorWriter::drawElement(TypeSet allowed) {
  if ((allowed & types::I1) && policy.wants("type.i1", 0.1))
    return builder.getI1Type();
  if ((allowed & types::nearest(mainElement)) && random.chance(0.85))
    return mainElement;
  return drawAnyElement(allowed);
}

Type VectorWriter::drawAnyElement(TypeSet allowed) {
  while (true) {
    // Integers stay exact through any order of reduction.
    Type element =
        builder.getIntegerType(random.pick({8, 8, 8, 16, 32, 32, 64}));
    if (random.chance(0.3))
      element =
          random.chance(0.8) ? builder.getF32Type() : builder.getF64Type();
    if (policy.wants(feature::typeHalf, 0.04))
      element = builder.getF16Type();
    if (policy.wants("type.index", 0.012))
      element = builder.getIndexType();
    if (allowed & types::nearest(element))
      return element;
  }
}

Axis VectorWriter::drawAxis(bool last) {
  bool anyAxis = policy.aimsAt("scalable.rows");
  if (isScalable && (last || anyAxis) && random.chance(anyAxis ? 0.5 : 0.8))
    return {random.pick({1, 2, 2, 4}), true};
  if (policy.wants(feature::shapeUnit, 0.2))
    return {1};
  if (isLarge && random.chance(0.7))
    return {random.pick({8, 16, 16})};
  return {random.chance(0.5) ? mainSize : random.pick({1, 2, 2, 3, 3, 4, 5})};
}

bool VectorWriter::hasRoomFor(ArrayRef<Axis> axes) const {
  int64_t count = 1;
  for (Axis axis : axes)
    count *= axis.size;
  return axes.size() <= maxRank && count <= (isLarge ? 256 : 48);
}

Dims VectorWriter::drawPermutation(int64_t count) {
  Dims order = llvm::to_vector<6>(llvm::seq(count));
  for (int attempt = 0; attempt < 3 && llvm::is_sorted(order); ++attempt)
    random.shuffle(order);
  return order;
}

CombiningKind VectorWriter::drawKind(Type element) {
  using enum CombiningKind;
  if (random.chance(0.35))
    return ADD;
  if (element.isFloat())
    return random.pick({MUL, MINNUMF, MAXNUMF, MINIMUMF, MAXIMUMF});
  return random.pick({MUL, MINUI, MINSI, MAXUI, MAXSI, AND, OR, XOR});
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value VectorWriter::pickEarlier(Type type) {
  SmallVector<Value> found;
  llvm::copy_if(pool, std::back_inserter(found),
                [&](Value value) { return value.getType() == type; });
  return found.empty() ? Value() : random.pick(found);
}

Value VectorWriter::valueOf(Type type) {
  if (Value earlier = pickEarlier(type); earlier && random.chance(0.4))
    return earlier;
  if (isa<VectorType>(type) && random.chance(0.3))
    return fresh(cast<VectorType>(type));
  return random.chance(0.3) ? constant(type) : argument(type);
}

Value VectorWriter::fresh(VectorType type) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  auto fitting = llvm::filter_to_vector(sources, [&](const Recipe *source) {
    return source->types & types::nearest(type);
  });
  // A mask may still be made for a source that is another's operand.
  int deepest = type.getElementType().isInteger(1) ? 3 : 2;
  for (int attempt = 0; attempt < 3 && depth <= deepest; ++attempt)
    if (Value vector = policy.choose(llvm::make_pointee_range(fitting))
                           .write(*this, type)
                           .value_or(Value()))
      return vector;
  return argument(type);
}

/// A program's arguments have static shapes, so this is made of fixed ones.
Value VectorWriter::scalableArgument(VectorType type) {
  Value splat = create<BroadcastOp>(type, argument(type.getElementType()));
  if (type.getRank() > 1)
    return splat;
  Value start =
      argument(VectorType::get(type.getShape(), type.getElementType()));
  return create<ScalableInsertOp>(start, splat, 0);
}

Value VectorWriter::argument(Type type) {
  if (scales(type))
    return scalableArgument(cast<VectorType>(type));
  return edit::addArgument(exit.getParentOp(), type);
}

Value VectorWriter::constant(Type type) {
  // Only a splat can be scalable.
  return scales(type) ? scalars.number(type, random.between(-2, 5))
                      : scalars.drawConstant(type);
}

Value VectorWriter::maskFor(Type type) {
  VectorType mask = vectorOf(axesOf(type), builder.getI1Type());
  if (Value earlier = pickEarlier(mask); earlier && random.chance(0.5))
    return earlier;
  return offer(fresh(mask));
}

Value VectorWriter::offer(Value value) {
  if (!llvm::is_contained(pool, value))
    pool.push_back(value);
  return value;
}

Value VectorWriter::index(int64_t number) {
  return scalars.number(builder.getIndexType(), number);
}

Value VectorWriter::unknownIndex() {
  if (!counters.empty() && random.chance(0.7))
    return random.pick(counters);
  if (isScalable && random.chance(0.4))
    return create<arith::MulIOp>(create<VectorScaleOp>(),
                                 index(random.pick({1, 2, 4})));
  for (Value known : exit.getParentOp().getArguments())
    if (known.getType().isIndex() && random.chance(0.6))
      return known;
  return argument(builder.getIndexType());
}

Value VectorWriter::position(int64_t size) {
  if (size == 1 || !policy.wants("position.unknown", 0.35))
    return index(random.chance(0.3) ? 0 : random.below(size));
  Value unknown = unknownIndex();
  if (random.chance(0.5))
    return create<arith::MinUIOp>(unknown, index(size - 1));
  return create<arith::RemUIOp>(unknown, index(size));
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

Value VectorWriter::perhapsMasked(Operation *op) {
  if (policy.wants(feature::maskRegion, 0.35))
    op = maskOperation(
        builder, op,
        maskFor(cast<MaskableOpInterface>(op).getExpectedMaskType()));
  return op->getResult(0);
}

Value VectorWriter::loop(Value end, int64_t stride, Value start,
                         function_ref<Value(Value, Value)> body) {
  SmallVector<Value, 1> carried;
  if (start)
    carried.push_back(start);
  Value zero = index(0), increment = index(stride);
  auto op = create<mlir::scf::ForOp>(zero, end, increment, carried);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(op.getBody());
  size_t values = pool.size(), knownArrays = arrays.size();
  counters.push_back(op.getInductionVar());
  Value next =
      body(op.getInductionVar(), start ? op.getRegionIterArg(0) : Value());
  if (start)
    create<mlir::scf::YieldOp>(next);
  counters.pop_back();
  pool.truncate(values);
  arrays.truncate(knownArrays);
  return start ? op.getResult(0) : Value();
}

void VectorWriter::leaveLoops() {
  if (builder.getBlock() != exit->getBlock())
    builder.setInsertionPoint(exit->getBlock()->findAncestorOpInBlock(
        *builder.getBlock()->getParentOp()));
}

} // namespace passfuzz::dialects::vector
