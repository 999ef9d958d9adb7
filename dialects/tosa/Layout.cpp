//===- Layout.cpp - Constants, and ops that only move elements ------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"
#include "dialects/tosa/Step.h"

#include <numeric>

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// MLIR's extension: a size to be worked out from the others.
constexpr int64_t inferredSize = -1;

/// Sets the result from the input, at the indices that `locate` rewrites.
static LogicalResult
moveElements(const Step &step, ArrayRef<int64_t> shape,
             function_ref<void(ArrayRef<int64_t>, Dims &)> locate) {
  const Tensor &input = step.operand(0);
  Dims source(input.rank());
  return step.produce(shape, [&](ArrayRef<int64_t> index) {
    locate(index, source);
    return input.at(source);
  });
}

/// The specification lets even const and identity flush a subnormal.
static LogicalResult setFlushed(const Step &step, const Datum &value) {
  return step.in.set(step.op->getResult(0), value.tensor().type.isFloat()
                                                ? flushed(value.tensor())
                                                : value);
}

static LogicalResult constant(const Step &step) {
  FailureOr<Datum> value =
      step.in.constant(step.op, cast<ConstOp>(step.op).getValues());
  return failed(value) ? failure() : setFlushed(step, *value);
}

static LogicalResult identity(const Step &step) {
  return setFlushed(step, step.in.get(step.op->getOperand(0)));
}

static LogicalResult concat(const Step &step) {
  int64_t axis = int32_t(cast<ConcatOp>(step.op).getAxis());
  Dims shape = step.operand(0).shape;
  if (failed(step.requireAxis(axis, step.operand(0))))
    return failure();
  Dims starts;
  shape[axis] = 0;
  for (Value operand : step.op->getOperands()) {
    const Tensor &input = step.in.tensor(operand);
    Dims expected = shape;
    expected[axis] = input.rank() > axis ? input.shape[axis] : 1;
    if (failed(step.requireShape("an input", input.shape, expected)))
      return failure();
    starts.push_back(shape[axis]);
    shape[axis] += input.shape[axis];
  }
  return step.produce(shape, [&](ArrayRef<int64_t> index) {
    size_t part = llvm::upper_bound(starts, index[axis]) - starts.begin() - 1;
    Dims source(index);
    source[axis] -= starts[part];
    return step.operand(part).at(source);
  });
}

static LogicalResult runPad(const Step &step) {
  const Tensor &input = step.operand(0);
  if (step.operand(2).type != input.type)
    return step.unsupportedTypes();
  FailureOr<Dims> padding =
      step.shapeOperand(1, "the padding", 2 * input.rank());
  if (failed(padding))
    return failure();
  if (const int64_t *least = llvm::min_element(*padding);
      !padding->empty() && *least < 0)
    return step.undefined("padding {0} is negative", *least);
  FailureOr<Scalar> filler = step.single(2, "pad_const");
  if (failed(filler))
    return failure();
  Dims shape = input.shape;
  for (auto [d, size] : llvm::enumerate(shape))
    size = saturate(Wide(size) + (*padding)[2 * d] + (*padding)[2 * d + 1]);
  return step.produce(shape, [&](ArrayRef<int64_t> index) {
    Dims source(index);
    for (auto [d, position] : llvm::enumerate(source)) {
      position -= (*padding)[2 * d];
      if (position < 0 || position >= input.shape[d])
        return *filler;
    }
    return input.at(source);
  });
}

static LogicalResult runReshape(const Step &step) {
  const Tensor &input = step.operand(0);
  FailureOr<Dims> given = step.in.concrete(step.op, step.operand(1));
  if (failed(given))
    return failure();
  Dims shape = *given;
  int64_t *inferred = llvm::find(shape, inferredSize);
  if (inferred != shape.end())
    *inferred = 1;
  bool positive = llvm::all_of(shape, [](int64_t size) { return size > 0; });
  if (positive && inferred != shape.end())
    *inferred = input.size() / elementCount(shape);
  if (!positive || elementCount(shape) != input.size())
    return step.undefined("shape {0} does not hold {1} elements",
                          dimsToString(*given), input.size());
  const Scalar *next = input.elements.data();
  return step.produce(shape, [&](ArrayRef<int64_t>) { return *next++; });
}

static LogicalResult reverse(const Step &step) {
  const Tensor &input = step.operand(0);
  int64_t axis = int32_t(cast<ReverseOp>(step.op).getAxis());
  if (failed(step.requireAxis(axis, input)))
    return failure();
  return moveElements(step, input.shape,
                      [&](ArrayRef<int64_t> index, Dims &source) {
                        source.assign(index.begin(), index.end());
                        source[axis] = input.shape[axis] - 1 - index[axis];
                      });
}

static LogicalResult runSlice(const Step &step) {
  const Tensor &input = step.operand(0);
  FailureOr<Dims> starts = step.shapeOperand(1, "start", input.rank());
  FailureOr<Dims> sizes =
      failed(starts) ? starts : step.shapeOperand(2, "size", input.rank());
  if (failed(sizes))
    return failure();
  for (auto [start, size, extent] : llvm::zip(*starts, *sizes, input.shape)) {
    if (failed(step.requireWithin("start", start, 0, extent - 1)))
      return failure();
    if (size == inferredSize)
      size = extent - start;
    if (failed(step.requireWithin("size", size, 1, extent - start)))
      return failure();
  }
  return moveElements(step, *sizes, [&](ArrayRef<int64_t> index, Dims &source) {
    for (auto [d, position] : llvm::enumerate(index))
      source[d] = position + (*starts)[d];
  });
}

static LogicalResult tile(const Step &step) {
  const Tensor &input = step.operand(0);
  FailureOr<Dims> shape = step.shapeOperand(1, "multiples", input.rank());
  if (failed(shape))
    return failure();
  for (auto [size, extent] : llvm::zip(*shape, input.shape))
    size = saturate(Wide(size) * extent);
  return moveElements(step, *shape, [&](ArrayRef<int64_t> index, Dims &source) {
    for (auto [d, position] : llvm::enumerate(index))
      source[d] = position % input.shape[d];
  });
}

static LogicalResult runTranspose(const Step &step) {
  const Tensor &input = step.operand(0);
  // The verifier has checked that this is a permutation of some rank.
  ArrayRef<int32_t> permutation = cast<TransposeOp>(step.op).getPerms();
  if (failed(step.requireRanks(permutation.size())))
    return failure();
  Dims shape;
  for (int32_t d : permutation)
    shape.push_back(input.shape[d]);
  return moveElements(step, shape, [&](ArrayRef<int64_t> index, Dims &source) {
    for (auto [d, position] : llvm::zip(permutation, index))
      source[d] = position;
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

Permutation drawPermutation(GraphWriter &graph, int64_t rank) {
  Permutation order(rank);
  std::iota(order.begin(), order.end(), 0);
  graph.random.shuffle(order);
  // At low ranks a shuffle gives the identity too often.
  if (llvm::is_sorted(order) && graph.random.chance(0.8))
    std::rotate(order.begin(), order.begin() + 1, order.end());
  return order;
}

Permutation inverseOf(ArrayRef<int32_t> permutation) {
  Permutation inverse(permutation.size());
  for (auto [to, from] : llvm::enumerate(permutation))
    inverse[from] = to;
  return inverse;
}

Dims permuted(ArrayRef<int64_t> shape, ArrayRef<int32_t> permutation) {
  Dims result;
  for (int32_t from : permutation)
    result.push_back(shape[from]);
  return result;
}

Dims drawFactors(GraphWriter &graph, int64_t count, int64_t rank) {
  Dims shape(rank, 1);
  for (int64_t prime = 2; count > 1; ++prime)
    for (; count % prime == 0; count /= prime)
      shape[graph.random.below(rank)] *= prime;
  return shape;
}

Dims drawPadding(GraphWriter &graph, Value x) {
  Dims shape = graph.shapeOf(x), padding(2 * shape.size(), 0);
  for (int sides = graph.random.between(1, 4); sides > 0; --sides) {
    size_t side = graph.random.below(padding.size());
    int64_t amount = graph.random.between(1, 2);
    padding[side] += amount;
    shape[side / 2] += amount;
    if (elementCount(shape) > GraphWriter::sizeLimit / 2)
      break;
  }
  return padding;
}

Value transpose(GraphWriter &graph, Value x, ArrayRef<int32_t> permutation) {
  return graph.emit(
      "tosa.transpose", x, elementOf(x),
      permuted(graph.shapeOf(x), permutation),
      NamedAttribute("perms", graph.builder.getDenseI32ArrayAttr(permutation)));
}

Value reshape(GraphWriter &graph, Value x, ArrayRef<int64_t> shape) {
  Dims written(shape);
  if (!shape.empty() && graph.policy.wants("attribute.inferred-size", 0.12))
    written[graph.random.below(shape.size())] = -1;
  return graph.emit("tosa.reshape", {x, graph.constantShape(written)},
                    elementOf(x), shape);
}

Value slice(GraphWriter &graph, Value x, ArrayRef<int64_t> start,
            ArrayRef<int64_t> size) {
  Dims written(size);
  for (auto [d, whole] : llvm::enumerate(graph.shapeOf(x)))
    if (start[d] + size[d] == whole && graph.random.chance(0.3) &&
        graph.allowsUnlowered())
      written[d] = -1;
  return graph.emit(
      "tosa.slice",
      {x, graph.constantShape(start), graph.constantShape(written)},
      elementOf(x), size);
}

Value pad(GraphWriter &graph, Value x, ArrayRef<int64_t> padding,
          Scalar filler) {
  Dims shape = graph.shapeOf(x);
  for (auto [side, amount] : llvm::enumerate(padding))
    shape[side / 2] += amount;
  Value amounts = graph.constantShape(padding);
  Value value = graph.policy.wants("operand.parameter", 0.15)
                    ? graph.operand(elementOf(x), {1})
                    : graph.parameter(elementOf(x), filler);
  return graph.emit("tosa.pad", {x, amounts, value}, elementOf(x), shape);
}

static bool wantsNoOp(GraphWriter &graph) {
  return graph.policy.wants("attribute.no-op", 0.1);
}

static Value buildTranspose(GraphWriter &graph, StringRef name, Value x) {
  return transpose(graph, x, drawPermutation(graph, rankOf(x)));
}

static Value buildReshape(GraphWriter &graph, StringRef name, Value x) {
  if (wantsNoOp(graph))
    return reshape(graph, x, graph.shapeOf(x));
  int64_t count = elementCount(graph.shapeOf(x));
  if (count == 1 && graph.random.chance(0.3))
    return reshape(graph, x, {});
  int64_t rank = graph.random.pick({1, 2, 2, 3, 3, 4, 5});
  return reshape(graph, x, drawFactors(graph, count, rank));
}

static Value buildReverse(GraphWriter &graph, StringRef name, Value x) {
  return graph.emitLike(name, x,
                        graph.axisAttribute(graph.random.below(rankOf(x))));
}

static Value buildSlice(GraphWriter &graph, StringRef name, Value x) {
  Dims size = graph.shapeOf(x), start(size.size(), 0);
  if (wantsNoOp(graph))
    return slice(graph, x, start, size);
  bool single = graph.random.chance(0.1);
  for (auto [from, length] : llvm::zip(start, size)) {
    if (!single && graph.random.chance(0.3))
      continue;
    int64_t whole = length;
    length = single ? 1 : graph.random.between(1, whole);
    from = graph.random.between(0, whole - length);
  }
  return slice(graph, x, start, size);
}

static Value buildPad(GraphWriter &graph, StringRef name, Value x) {
  Dims padding =
      wantsNoOp(graph) ? Dims(2 * rankOf(x), 0) : drawPadding(graph, x);
  return pad(graph, x, padding, graph.drawElement(elementOf(x)));
}

static Value buildTile(GraphWriter &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x), multiples(shape.size(), 1);
  for (int times = wantsNoOp(graph) ? 0 : graph.random.between(1, 2); times > 0;
       --times) {
    size_t d = graph.random.below(shape.size());
    int64_t factor = graph.random.between(2, 3);
    if (elementCount(shape) * factor > GraphWriter::sizeLimit)
      break;
    multiples[d] *= factor;
    shape[d] *= factor;
  }
  return graph.emit(name, {x, graph.constantShape(multiples)}, elementOf(x),
                    shape);
}

static Value buildConcat(GraphWriter &graph, StringRef name, Value x) {
  size_t axis = graph.random.below(rankOf(x));
  // Only concatenations along one axis can be merged.
  if (Operation *inner = x.getDefiningOp();
      inner && inner->getName().getStringRef() == name &&
      graph.random.chance(0.6))
    axis = inner->getAttrOfType<IntegerAttr>("axis").getInt();

  Dims shape = graph.shapeOf(x), piece = shape;
  SmallVector<Value> pieces = {x};
  for (int more = wantsNoOp(graph) ? 0 : graph.random.between(1, 2); more > 0;
       --more) {
    piece[axis] = graph.random.between(1, 2);
    pieces.push_back(graph.policy.wants("operand.same", 0.15)
                         ? x
                         : graph.operand(elementOf(x), piece));
    shape[axis] += graph.shapeOf(pieces.back())[axis];
  }
  graph.random.shuffle(pieces);
  return graph.emit(name, pieces, elementOf(x), shape,
                    graph.axisAttribute(axis));
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static std::optional<Dims> numbersOf(Value shape) {
  std::optional<Tensor> contents = edit::contentsOf(shape.getDefiningOp());
  if (!contents)
    return std::nullopt;
  return llvm::map_to_vector<6>(
      contents->elements, [](const Scalar &size) { return size.asInt(); });
}

static void setNumbers(OpOperand &shape, ArrayRef<int64_t> numbers) {
  if (numbersOf(shape.get()) == Dims(numbers))
    return;
  OpBuilder builder(shape.getOwner());
  Value old = shape.get();
  shape.set(
      edit::makeLike(builder, old, [&](int64_t d) { return numbers[d]; }));
}

static LogicalResult refitReshape(ReshapeOp op, ShapeRule rule) {
  std::optional<Dims> old = numbersOf(op.getShape());
  if (!old)
    return success();
  Dims sizes = rule(*old);
  if (op.getInput1().getType().hasStaticShape())
    edit::factorize(sizes, op.getInput1().getType().getNumElements());
  setNumbers(op.getShapeMutable(), sizes);
  llvm::replace(sizes, inferredSize, ShapedType::kDynamic);
  return edit::refine(op, sizes);
}

static LogicalResult refitSlice(SliceOp op, ShapeRule rule) {
  std::optional<Dims> start = numbersOf(op.getStart());
  std::optional<Dims> old = numbersOf(op.getSize());
  if (!start || !old)
    return success();
  Dims sizes = rule(*old);
  edit::fitSlice(edit::sizesOf(op.getInput1()), *start, sizes,
                 Dims(sizes.size(), 1));
  setNumbers(op.getStartMutable(), *start);
  setNumbers(op.getSizeMutable(), sizes);
  llvm::replace(sizes, inferredSize, ShapedType::kDynamic);
  return edit::refine(op, sizes);
}

static bool changePermutation(TransposeOp op, Mutation &mutation) {
  if (op.getPerms().size() < 2)
    return false;
  Permutation order(op.getPerms());
  mutation.random.shuffle(order);
  op.setPerms(order);
  return true;
}

/// A shape that pads, tiles or places a slice may take any smaller numbers.
static void offerSimplerShapes(Operation *op, Edits &edits) {
  std::optional<Tensor> contents = edit::contentsOf(op);
  if (!contents || !llvm::all_of(op->getUses(), [](OpOperand &use) {
        return use.getOperandNumber() == 1 &&
               isa<PadOp, TileOp, SliceOp>(use.getOwner());
      }))
    return;
  for (Tensor &simpler : edit::simplerThan(*contents))
    edits.push_back([=, simpler = std::move(simpler)](Case &c) {
      edit::setContents(op, simpler);
      return edit::propagateShapes(*c.module);
    });
}

void addLayoutOps(Registry &registry) {
  constexpr Types stored = {movedTypes.listed | I4 | I48, AllTypes};
  define(registry, "tosa.const", stored, constant);
  define(registry, "tosa.identity", stored, identity);
  define(registry, "tosa.concat", movedTypes, concat);
  define(registry, "tosa.pad", movedTypes, runPad);
  define(registry, "tosa.reshape", movedTypes, runReshape);
  define(registry, "tosa.reverse", movedTypes, reverse);
  define(registry, "tosa.slice", movedTypes, runSlice);
  define(registry, "tosa.tile", movedTypes, tile);
  define(registry, "tosa.transpose", movedTypes, runTranspose);

  constexpr unsigned loose = Recipe::Dynamic | Recipe::Refinable;
  registry.add<Recipe>({
      {"tosa.concat", 1.8, buildConcat, types::Any, loose, 1},
      {"tosa.pad", 1.5, buildPad, types::Any, loose, 1},
      {"tosa.reshape", 1.8, buildReshape, types::Any, loose},
      {"tosa.reverse", 1.2, buildReverse, types::Any,
       Recipe::Dynamic | Recipe::KeepsType, 1},
      {"tosa.slice", 2, buildSlice, types::Any, Recipe::Dynamic, 1},
      {"tosa.tile", 1.2, buildTile, types::Any, Recipe::DynamicBatch, 1},
      {"tosa.transpose", 2, buildTranspose, types::Any, Recipe::Dynamic, 1},
  });

  registry.model<IdentityOp>().is(OpModel::Glue | OpModel::AnyRank);
  registry.model<ConcatOp>().is(OpModel::Variadic);
  registry.model<PadOp>().firstParameter = 1;
  registry.model<ReshapeOp>().is(OpModel::Glue).refit = refitReshape;
  registry.model<SliceOp>().refit = refitSlice;
  registry.model<TransposeOp>().mutateBy(Change::Attribute, changePermutation);
  registry.model<ConstShapeOp>().shrinkBy(Move::SimplifyConstant,
                                          offerSimplerShapes);
}

} // namespace passfuzz::dialects::tosa
