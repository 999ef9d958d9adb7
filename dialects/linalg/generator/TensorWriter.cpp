//===- TensorWriter.cpp - The state of one linalg program -----------------===//

#include "dialects/linalg/generator/TensorWriter.h"

#include "dialects/linalg/Features.h"
#include "passfuzz/Editing.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz::dialects::tensors {

constexpr int64_t mediumElements = 512, largeElements = 4096;
// Sizes that tiles divide, and their neighbours.
constexpr int64_t smallSizes[] = {2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 8},
                  mediumSizes[] = {2, 4, 5, 6, 7, 8, 8, 9, 12, 16},
                  largeSizes[] = {8, 16, 17, 24, 31, 32, 33, 48, 64, 100};

/// Whether recipes can build on a value of a program that they did not write.
static bool isUsable(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (tensor &&
      (!tensor.hasStaticShape() || tensor.getRank() > TensorWriter::maxRank ||
       elementCount(tensor.getShape()) == 0 ||
       elementCount(tensor.getShape()) > largeElements))
    return false;
  Type element = tensor ? tensor.getElementType() : type;
  return element.isSignlessIntOrFloat() && ScalarType::of(type) &&
         (element.getIntOrFloatBitWidth() >= 8 ||
          (tensor && element.isInteger(1)));
}

/// The scalar that `tensor` is padded or filled with, if any.
static Value fillerOf(Value tensor) {
  if (auto pad = tensor.getDefiningOp<mlir::tensor::PadOp>())
    return pad.getConstantPaddingValue();
  auto fill = tensor.getDefiningOp<mlir::linalg::FillOp>();
  return fill ? fill.value() : Value();
}

TensorWriter::TensorWriter(func::ReturnOp exit, Policy &policy, Random &random)
    : ProgramWriter(policy, random), builder(exit),
      scalars(builder, policy, random), exit(exit),
      recipes(recipesFor<TensorWriter, ProgramWriter>(
          Registry::of(exit.getContext()))) {
  mainType = random.chance(0.55)
                 ? Type(builder.getIntegerType(random.pick({8, 32})))
                 : builder.getF32Type();
  if (policy.wants(feature::scaleLarge, 0.01))
    std::tie(room, usualSizes) = std::pair(largeElements, ArrayRef(largeSizes));
  else if (policy.wants(feature::scaleMedium, 0.05))
    std::tie(room, usualSizes) =
        std::pair(mediumElements, ArrayRef(mediumSizes));
  else
    usualSizes = smallSizes;
  for (Value value : edit::valuesBefore(exit))
    if (isUsable(value.getType()) && !value.getDefiningOp<tensor::EmptyOp>())
      offer(value, isa<TensorType>(value.getType())
                       ? tensorTypeOf(value).getShape()
                       : ArrayRef<int64_t>());
  inherited = pool.size();
  for (Value result : exit.getOperands())
    resultUses.push_back(result.getNumUses());
}

void TensorWriter::step() {
  for (size_t before = pool.size(), attempt = 0;
       attempt < 4 && pool.size() == before; ++attempt)
    write(policy.choose(llvm::make_pointee_range(recipes)));
}

void TensorWriter::chain(ArrayRef<StringRef> names) {
  for (StringRef name : names) {
    size_t before = pool.size();
    policy.use(name);
    write(**llvm::find_if(
        recipes, [&](const Recipe *recipe) { return recipe->name == name; }));
    if (pool.size() > before)
      subject = pool.back();
  }
  subject = nullptr;
}

void TensorWriter::write(const Recipe &recipe) {
  if (recipe.build.takes<TensorWriter>()) {
    (void)recipe.write(*this);
    return;
  }
  Value model = input();
  auto type = RankedTensorType::get(shapeOf(model), elementOf(model));
  if (recipe.types & types::nearest(type))
    if (FailureOr<Value> result = recipe.write(*this, type); succeeded(result))
      offer(*result, type.getShape());
}

Value TensorWriter::valueOf(Type type) {
  auto shaped = dyn_cast<RankedTensorType>(type);
  return shaped
             ? castTo(tensor(shaped.getElementType(), shaped.getShape()), type)
             : scalar(type);
}

/// Now and then, the sizes that the type of `value` hides. Any other would be
/// folded before a pattern saw it.
static SmallVector<Value> measure(TensorWriter &w, Value value) {
  SmallVector<Value> sizes;
  if (auto type = dyn_cast<RankedTensorType>(value.getType()))
    for (auto [d, size] : llvm::enumerate(type.getShape()))
      if (ShapedType::isDynamic(size) && w.policy.wants("size.measured", 0.25))
        sizes.push_back(w.create<tensor::DimOp>(value, w.index(d)));
  return sizes;
}

LogicalResult TensorWriter::finish() {
  SmallVector<Value> results;
  for (auto [result, uses] : llvm::zip(exit.getOperands(), resultUses))
    if (result.getNumUses() == uses)
      results.push_back(result);
  for (Value value : ArrayRef(pool).drop_front(inherited)) {
    // A second use keeps a pass from consuming a producer.
    bool wanted =
        value.use_empty() || policy.wants(feature::resultIntermediate, 0.08);
    results.append(measure(*this, value));
    if (!wanted || !value.getDefiningOp())
      continue;
    if (isa<TensorType>(value.getType()) && random.chance(0.5))
      value = recast(value, 0);
    results.push_back(value);
  }
  exit->setOperands(results);
  edit::updateFunctionType(exit.getParentOp());
  return success(pool.size() > inherited);
}

//===----------------------------------------------------------------------===//
// The pool
//===----------------------------------------------------------------------===//

Value TensorWriter::note(Value value, ArrayRef<int64_t> shape) {
  shapes[value] = Dims(shape);
  return value;
}

Value TensorWriter::offer(Value value, ArrayRef<int64_t> shape) {
  if (!llvm::is_contained(pool, value))
    pool.push_back(value);
  return note(value, shape);
}

void TensorWriter::inside(Block *block, function_ref<void(Unused)> write) {
  OpBuilder::InsertionGuard guard(builder);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  size_t mark = pool.size();
  builder.setInsertionPointToStart(block);
  for (Value argument : block->getArguments())
    for (Value size : measure(*this, argument))
      offer(size);
  builder.setInsertionPointToEnd(block);
  write([&] {
    return llvm::filter_to_vector(
        ArrayRef(pool).drop_front(mark),
        [](Value value) { return value.use_empty() && value.getDefiningOp(); });
  });
  pool.truncate(mark);
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// Null if there are enough already.
Value TensorWriter::argument(Type type) {
  Block &entry = exit.getParentOp().front();
  if (entry.getNumArguments() >= 7)
    return {};
  return entry.addArgument(type, builder.getUnknownLoc());
}

Value TensorWriter::find(function_ref<bool(Value)> suitable) {
  if (subject && isa<TensorType>(subject.getType()) && subject.use_empty() &&
      suitable(subject))
    return subject;
  SmallVector<Value> found = llvm::filter_to_vector(pool, [&](Value value) {
    return isa<TensorType>(value.getType()) && suitable(value);
  });
  if (found.empty())
    return {};
  if (random.chance(0.8))
    for (Value value : llvm::reverse(found))
      if (llvm::all_of(value.getUsers(), llvm::IsaPred<func::ReturnOp>))
        return value;
  return random.pick(found);
}

Value TensorWriter::input(int64_t leastRank) {
  return inputOf(types::Any, leastRank);
}

Value TensorWriter::inputOf(TypeSet types, int64_t leastRank) {
  if (subject || random.chance(0.9))
    if (Value value = find([&](Value value) {
          return tensorTypeOf(value).getRank() >= leastRank &&
                 (types & types::nearest(value.getType()));
        }))
      return value;
  Type element = drawElementType();
  if (!(types & types::nearest(element)))
    element = types & types::Integers ? drawIntegerType()
              : types & types::Floats ? scalars.drawFloatType()
                                      : builder.getI1Type();
  return fresh(element, drawShape(leastRank));
}

Value TensorWriter::tensor(Type element, ArrayRef<int64_t> shape) {
  // Rewrites merge paddings and fills only if they have one value.
  if (subject && elementOf(subject) == element && fillerOf(subject) &&
      random.chance(0.5))
    return filled(padding(subject), shape);
  if (random.chance(0.55))
    if (Value value = find([&](Value value) {
          return elementOf(value) == element && shapeOf(value) == shape;
        }))
      return value;
  return fresh(element, shape);
}

Value TensorWriter::constantTensor(RankedTensorType type, bool isTame) {
  Flavor flavor = isTame                                    ? Flavor::Tame
                  : policy.wants("constant.boundary", 0.15) ? Flavor::Boundary
                                                            : Flavor::Small;
  auto draw = [&](ArrayRef<int64_t> shape) {
    return toAttribute(drawTensor(*ScalarType::of(type), shape, flavor, random),
                       type.clone(shape));
  };
  // A case file spells out every element of a dense constant.
  if (type.getNumElements() > mediumElements ||
      policy.wants("constant.splat", 0.35))
    return scalars.constant(draw({}).resizeSplat(type));
  if (isTame || type.getRank() == 0 || !policy.wants("constant.sparse", 0.2))
    return scalars.constant(draw(type.getShape()));

  Dims offsets = iota(type.getNumElements()), subscripts;
  random.shuffle(offsets);
  int64_t count = random.between(1, std::min<int64_t>(offsets.size(), 4));
  Dims strides = rowMajorStrides(type.getShape());
  for (int64_t offset : ArrayRef(offsets).take_front(count))
    for (auto [size, stride] : llvm::zip(type.getShape(), strides))
      subscripts.push_back(offset / stride % size);
  auto subscriptsType =
      RankedTensorType::get({count, type.getRank()}, builder.getI64Type());
  return scalars.constant(cast<TypedAttr>(SparseElementsAttr::get(
      type, DenseElementsAttr::get(subscriptsType, ArrayRef(subscripts)),
      draw(count))));
}

Value TensorWriter::fresh(Type element, ArrayRef<int64_t> shape) {
  auto type = RankedTensorType::get(shape, element);
  Value value;
  if (policy.wants("source.fill", 0.07)) {
    value = filled(scalar(element), shape);
  } else if (policy.wants("source.splat", 0.05)) {
    value = create<tensor::SplatOp>(scalar(element), type);
  } else if (type.getNumElements() <= 12 &&
             policy.wants("source.from-elements", 0.1)) {
    SmallVector<Value> elements;
    for (int64_t i = 0; i < type.getNumElements(); ++i)
      elements.push_back(scalar(element));
    value = create<tensor::FromElementsOp>(type, elements);
  } else if (!policy.wants(feature::sourceConstant, 0.3) &&
             (value = argument(type))) {
    offer(value, shape);
  } else {
    value = constantTensor(type);
  }
  note(value, shape);
  return policy.wants(feature::sizeDynamic, 0.12) ? recast(value, 0.6) : value;
}

Value TensorWriter::tame(Type element, ArrayRef<int64_t> shape) {
  auto type = RankedTensorType::get(shape, element);
  Value value = random.chance(0.6) ? argument(type) : Value();
  return note(value ? value : constantTensor(type, /*isTame=*/true), shape);
}

Value TensorWriter::scalar(Type type) {
  SmallVector<Value> found = llvm::filter_to_vector(
      pool, [&](Value value) { return value.getType() == type; });
  if (!found.empty() && random.chance(0.5))
    return found.back().use_empty() ? found.back() : random.pick(found);
  if (random.chance(0.4))
    if (Value value = argument(type))
      return offer(value);
  return scalars.drawConstant(type);
}

Value TensorWriter::padding(Value tensor) {
  Value value = fillerOf(tensor);
  // A pad may define its constant inside its own region.
  bool isUsable = value && value.getType() == elementOf(tensor) &&
                  value.getParentRegion()->isAncestor(tensor.getParentRegion());
  return isUsable && random.chance(0.6) ? value : scalar(elementOf(tensor));
}

Value TensorWriter::empty(Type element, ArrayRef<int64_t> shape) {
  return note(create<tensor::EmptyOp>(mixed(shape), element), shape);
}

Value TensorWriter::filled(Value scalar, ArrayRef<int64_t> shape) {
  return note(create<linalg::FillOp>(scalar, empty(scalar.getType(), shape))
                  .getResult(0),
              shape);
}

Value TensorWriter::destination(Type element, ArrayRef<int64_t> shape) {
  return policy.wants(feature::outputInUse, 0.25) ? tensor(element, shape)
                                                  : empty(element, shape);
}

Value TensorWriter::accumulator(Type element, ArrayRef<int64_t> shape) {
  if (random.chance(0.5))
    return tensor(element, shape);
  return filled(
      random.chance(0.4) ? scalars.number(element, 0) : scalar(element), shape);
}

Value TensorWriter::difference(Value lhs, Value rhs, Value output) {
  Value inputs[] = {lhs, rhs};
  Operation *op =
      elementOf(lhs).isInteger(1)
          ? create<mlir::linalg::AddOp>(inputs, output).getOperation()
          : create<mlir::linalg::SubOp>(inputs, output);
  return note(op->getResult(0), shapeOf(output));
}

bool TensorWriter::turnIntoBuffer(Value tensor) {
  Value *place =
      llvm::find(MutableArrayRef(pool).drop_front(inherited), tensor);
  if (depth > 0 || !isa<BlockArgument>(tensor) || !tensor.hasOneUse() ||
      place == pool.end())
    return false;
  pool.erase(place);
  tensor.setType(MemRefType::get(shapeOf(tensor), elementOf(tensor)));
  return true;
}

/// An argument, clamped from both sides to `value`.
Value TensorWriter::opaque(int64_t value) {
  if (!anyIndex && !(anyIndex = argument(builder.getIndexType())))
    return index(value);
  Value bound = index(value);
  return create<arith::MinSIOp>(create<arith::MaxSIOp>(anyIndex, bound), bound);
}

Value TensorWriter::dynamicSize(int64_t value) {
  if (policy.wants(feature::sizeOpaque, 0.15))
    return opaque(value);
  if (policy.wants("size.dim", 0.4))
    for (Value source : llvm::reverse(pool)) {
      Dims shape = shapeOf(source);
      // This must not be the only use, or the elements would be dead.
      if (llvm::is_contained(shape, value) && !source.use_empty())
        return create<tensor::DimOp>(
            source, index(llvm::find(shape, value) - shape.begin()));
    }
  return index(value);
}

SmallVector<OpFoldResult> TensorWriter::mixed(ArrayRef<int64_t> values) {
  bool hides = policy.wants(feature::sizeDynamic, 0.12);
  SmallVector<OpFoldResult> results;
  for (int64_t value : values)
    results.push_back(hides && random.chance(0.6)
                          ? OpFoldResult(dynamicSize(value))
                          : builder.getIndexAttr(value));
  return results;
}

SmallVector<OpFoldResult> TensorWriter::sizesLike(ShapedType type,
                                                  ArrayRef<int64_t> shape) {
  SmallVector<OpFoldResult> sizes;
  for (auto [d, size] : llvm::enumerate(shape))
    sizes.push_back(type.isDynamicDim(d) ? OpFoldResult(dynamicSize(size))
                                         : builder.getIndexAttr(size));
  return sizes;
}

Value TensorWriter::castTo(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return note(create<tensor::CastOp>(type, value), shapeOf(value));
}

Value TensorWriter::recast(Value value, double probability) {
  Dims sizes = shapeOf(value);
  for (int64_t &size : sizes)
    if (random.chance(probability))
      size = ShapedType::kDynamic;
  RankedTensorType type = tensorTypeOf(value).clone(sizes);
  if (type.hasStaticShape() || !policy.wants(feature::sizeOpaque, 0.15))
    return castTo(value, type);

  // Folders see through a cast, but not through a slice of unknown sizes.
  Dims shape = shapeOf(value);
  SmallVector<OpFoldResult> zeros(shape.size(), builder.getIndexAttr(0)),
      ones(shape.size(), builder.getIndexAttr(1)), hidden;
  for (auto [d, size] : llvm::enumerate(shape))
    hidden.push_back(type.isDynamicDim(d) ? OpFoldResult(opaque(size))
                                          : builder.getIndexAttr(size));
  return note(
      create<mlir::tensor::ExtractSliceOp>(type, value, zeros, hidden, ones),
      shape);
}

} // namespace passfuzz::dialects::tensors
