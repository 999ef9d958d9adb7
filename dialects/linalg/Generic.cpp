//===- Generic.cpp - Recipes of linalg.generic ----------------------------===//

#include "dialects/common/tensors/TensorWriter.h"
#include "dialects/linalg/Families.h"
#include "dialects/linalg/Recipes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace passfuzz::dialects::linalg {

using namespace common::tensors;

using utils::IteratorType;

Value combine(TensorWriter &w, Value lhs, Value rhs) {
  StringRef name =
      isa<FloatType>(elementOf(lhs))
          ? w.random.pick<StringRef>({"arith.addf", "arith.addf", "arith.mulf",
                                      "arith.maximumf", "arith.minimumf"})
          : w.random.pick<StringRef>({"arith.addi", "arith.addi", "arith.addi",
                                      "arith.muli", "arith.xori", "arith.maxsi",
                                      "arith.minui"});
  return w.scalars.create(name, {lhs, rhs});
}

//===----------------------------------------------------------------------===//
// Free-form generics
//===----------------------------------------------------------------------===//

namespace {

/// The subscripts of an operand, and the shape that they need.
struct Access {
  SmallVector<AffineExpr> subscripts;
  Dims shape;

  void insert(size_t position, AffineExpr subscript, int64_t size) {
    subscripts.insert(subscripts.begin() + position, subscript);
    shape.insert(shape.begin() + position, size);
  }
};

/// Draws one generic over the elements of a tensor from the pool.
class GenericWriter {
public:
  enum Kind { Parallel, Reduction, PartialWrite };
  GenericWriter(TensorWriter &w, Kind kind) : w(w), kind(kind) {}
  void write();

private:
  void drawLoops(Value source);
  Access over(function_ref<bool(int64_t)> keeps);
  void skew(Access &access);
  void addInput();
  void addOutput(Type element);
  void add(SmallVectorImpl<Value> &operands, Value value, const Access &access);
  void writeBody(ValueRange arguments);

  TensorWriter &w;
  Kind kind;
  Dims loops;
  SmallVector<IteratorType> iterators;
  SmallVector<Value> inputs, outputs;
  SmallVector<AffineMap> maps;
  bool readsOutputs = false;
};

} // namespace

void GenericWriter::add(SmallVectorImpl<Value> &operands, Value value,
                        const Access &access) {
  operands.push_back(value);
  maps.push_back(AffineMap::get(loops.size(), 0, access.subscripts,
                                w.builder.getContext()));
}

/// Makes `source` the first input, with a loop for most of its dimensions.
void GenericWriter::drawLoops(Value source) {
  Dims shape = w.shapeOf(source);
  Access access = {SmallVector<AffineExpr>(shape.size()), shape};
  for (int64_t d : w.drawPermutation(shape.size())) {
    const int64_t *twin = llvm::find(loops, shape[d]);
    if (twin != loops.end() && w.policy.wants("map.diagonal", 0.08)) {
      access.subscripts[d] = w.builder.getAffineDimExpr(twin - loops.begin());
    } else if (!loops.empty() && w.policy.wants(feature::mapConstant,
                                                shape[d] == 1 ? 0.3 : 0.05)) {
      access.subscripts[d] =
          w.builder.getAffineConstantExpr(w.random.below(shape[d]));
    } else {
      access.subscripts[d] = w.builder.getAffineDimExpr(loops.size());
      loops.push_back(shape[d]);
    }
  }
  size_t covered = loops.size();
  if (covered < TensorWriter::maxRank &&
      elementCount(loops) <= TensorWriter::maxElements / 5 &&
      w.policy.wants("map.broadcast", 0.2))
    loops.push_back(w.drawSize());
  iterators.assign(loops.size(), IteratorType::parallel);
  // The output gives the size of a loop that the source does not have.
  for (size_t i = 0; kind == Reduction && i <= covered / 2; ++i)
    iterators[w.random.below(covered)] = IteratorType::reduction;
  add(inputs, source, access);
}

Access GenericWriter::over(function_ref<bool(int64_t)> keeps) {
  Access access;
  for (int64_t loop : w.drawPermutation(loops.size()))
    if (keeps(loop))
      access.insert(access.shape.size(), w.builder.getAffineDimExpr(loop),
                    loops[loop]);
  return access;
}

/// Adds a dimension of which only a constant or a diagonal is accessed.
void GenericWriter::skew(Access &access) {
  size_t position = w.random.below(access.shape.size() + 1);
  if (!access.shape.empty() && w.random.chance(0.5)) {
    size_t twin = w.random.below(access.shape.size());
    return access.insert(position, access.subscripts[twin], access.shape[twin]);
  }
  int64_t size = w.random.between(1, 3);
  access.insert(position, w.builder.getAffineConstantExpr(w.random.below(size)),
                size);
}

void GenericWriter::addInput() {
  Type element =
      w.random.chance(0.8) ? elementOf(inputs[0]) : w.drawElementType();
  if (w.policy.wants("input.scalar", 0.12))
    return add(inputs, w.scalar(element), {});
  bool isUniform = w.policy.wants("input.uniform", 0.1);
  Access access = over([&](int64_t) {
    return !isUniform && !w.policy.wants("map.broadcast", 0.25);
  });
  if (elementCount(access.shape) <= TensorWriter::maxElements / 5 &&
      access.shape.size() < TensorWriter::maxRank &&
      w.policy.wants(feature::mapConstant, isUniform ? 0.6 : 0.15))
    skew(access);
  if (!access.shape.empty() &&
      elementCount(access.shape) <= TensorWriter::maxElements / 3 &&
      w.policy.wants("map.compound", 0.12)) {
    size_t d = w.random.below(access.shape.size()),
           other = w.random.below(access.shape.size());
    int64_t size = access.shape[d];
    AffineExpr &subscript = access.subscripts[d];
    if (w.random.chance(0.3)) {
      subscript = size - 1 - subscript;
    } else {
      subscript = subscript + access.subscripts[other];
      access.shape[d] += access.shape[other] - 1;
    }
  }
  add(inputs, w.tensor(element, access.shape), access);
}

void GenericWriter::addOutput(Type element) {
  Access access = over(
      [&](int64_t loop) { return iterators[loop] == IteratorType::parallel; });
  if (kind == PartialWrite &&
      elementCount(access.shape) <= TensorWriter::maxElements / 5 &&
      access.shape.size() < TensorWriter::maxRank)
    skew(access);
  Value output;
  // Bufferization loses the rest of a partly written output that it has to
  // copy, which would spoil the baseline. It seldom has to copy a fill.
  if (kind == PartialWrite && w.random.chance(0.85))
    output = w.filled(w.scalar(element), access.shape);
  else if (kind == PartialWrite || readsOutputs)
    output = w.accumulator(element, access.shape);
  else
    output = w.destination(element, access.shape);
  add(outputs, output, access);
}

void GenericWriter::writeBody(ValueRange arguments) {
  ScalarWriter body(w.builder, w.policy, w.random);
  // Passes drop an operand that the body ignores.
  for (Value argument : arguments.take_front(inputs.size()))
    if (body.values().empty() || !w.policy.wants("input.unused", 0.05))
      body.offer(argument);
  for (size_t loop = 0; loop < loops.size(); ++loop)
    if (w.policy.wants("body.index", 0.18))
      body.offer(body.convert(w.create<IndexOp>(loop), elementOf(outputs[0])));
  if (w.policy.wants("body.extract", 0.06))
    if (Value table = w.find([](Value value) { return !value.use_empty(); }))
      body.offer(
          w.create<tensor::ExtractOp>(table, w.drawPosition(w.shapeOf(table)))
              .getResult());

  SmallVector<Value> results;
  for (Value old : arguments.drop_front(inputs.size())) {
    for (int count = w.random.pick({0, 1, 1, 2}); count > 0; --count)
      body.compute(old.getType());
    Value value = body.gather(old.getType());
    if (readsOutputs)
      value = kind == Reduction ? combine(w, old, value) : body.mix(old, value);
    results.push_back(value);
  }
  w.create<YieldOp>(results);
}

void GenericWriter::write() {
  drawLoops(w.input(kind == Parallel ? 0 : 1));
  for (int count = w.random.pick({0, 1, 1, 2}); count > 0; --count)
    addInput();
  readsOutputs = kind == Reduction || w.policy.wants("output.read", 0.15);
  addOutput(w.random.chance(0.8) ? elementOf(inputs[0]) : w.drawElementType());
  if (w.policy.wants("output.second", 0.12))
    addOutput(w.drawElementType());
  auto op = w.create<GenericOp>(
      TypeRange(ValueRange(outputs)), inputs, outputs, maps, iterators,
      [&](OpBuilder &, Location, ValueRange arguments) {
        writeBody(arguments);
      });
  for (auto [result, output] : llvm::zip(op.getResults(), outputs))
    w.offer(result, w.shapeOf(output));
}

//===----------------------------------------------------------------------===//
// Generics that match a named op, or nearly do
//===----------------------------------------------------------------------===//

static GenericOp generalize(TensorWriter &w, LinalgOp op) {
  auto generic = w.create<GenericOp>(
      op->getResultTypes(), op.getDpsInputs(), op.getDpsInits(),
      op.getIndexingMapsArray(), op.getIteratorTypesArray());
  generic.getRegion().takeBody(op->getRegion(0));
  op->erase();
  return generic;
}

/// An op with the same signature, or nothing.
static StringRef siblingOf(TensorWriter &w, Operation *op) {
  constexpr std::array<StringRef, 4> families[] = {
      {"arith.addi", "arith.subi", "arith.muli", "arith.ori"},
      {"arith.maxsi", "arith.maxui", "arith.minsi", "arith.minui"},
      {"arith.addf", "arith.subf", "arith.mulf", "arith.divf"},
      {"arith.maximumf", "arith.minimumf", "arith.maxnumf", "arith.minnumf"},
      {"arith.extsi", "arith.extui", "arith.extsi", "arith.extui"},
      {"arith.sitofp", "arith.uitofp", "arith.sitofp", "arith.uitofp"}};
  for (const auto &family : families)
    if (llvm::is_contained(family, op->getName().getStringRef()))
      return w.random.pick(family);
  return {};
}

/// Changes one thing that a matcher has to notice.
static void alterBody(TensorWriter &w, Block &body) {
  OpBuilder::InsertionGuard guard(w.builder);
  Operation *op = w.random.pick(llvm::make_pointer_range(body));
  w.builder.setInsertionPoint(op);
  if (op->getNumOperands() == 0)
    return;
  OpOperand &operand = op->getOpOperand(w.random.below(op->getNumOperands()));
  Value value = operand.get();
  Type type = value.getType();
  switch (w.random.below(5)) {
  case 0:
    if (op->getNumOperands() == 2)
      op->setOperands({op->getOperand(1), op->getOperand(0)});
    return;
  case 1:
    if (StringRef sibling = siblingOf(w, op); !sibling.empty()) {
      op->getResult(0).replaceAllUsesWith(w.scalars.create(
          sibling, op->getOperands(), op->getResult(0).getType()));
      op->erase();
    }
    return;
  case 2:
    return operand.set(w.scalars.create(
        isa<FloatType>(type)
            ? w.random.pick<StringRef>(
                  {"math.absf", "arith.negf", "math.floor"})
            : w.random.pick<StringRef>({"math.absi", "math.ctpop"}),
        value));
  case 3:
    // Another input, or the same one twice.
    if (Value other = w.random.pick(body.getArguments().drop_back());
        other.getType() == type)
      operand.set(other);
    return;
  default:
    if (isa<BlockArgument>(value))
      operand.set(w.scalars.drawConstant(type));
  }
}

/// Swaps two subscripts of an operand, which must have equal sizes.
static void alterMap(TensorWriter &w, GenericOp op,
                     MutableArrayRef<AffineMap> maps) {
  size_t operand = w.random.below(maps.size());
  if (maps[operand].getNumResults() < 2)
    return;
  Dims shape = w.shapeOf(op->getOperand(operand));
  SmallVector<AffineExpr> subscripts(maps[operand].getResults());
  size_t a = w.random.between(1, shape.size() - 1), b = w.random.below(a);
  if (shape[a] == shape[b])
    std::swap(subscripts[a], subscripts[b]);
  maps[operand] =
      AffineMap::get(op.getNumLoops(), 0, subscripts, op.getContext());
}

static void lookalike(TensorWriter &w, LinalgOp named) {
  GenericOp op = generalize(w, named);
  for (int count = w.random.pick({0, 1, 1, 1, 2}); count > 0; --count)
    alterBody(w, *op.getBody());

  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (w.policy.wants("lookalike.other-map", 0.3))
    alterMap(w, op, maps);
  if (op.getNumLoops() > 1) {
    // Renumbering the loops keeps the meaning, up to the order of a reduction.
    AffineMap order = AffineMap::getPermutationMap(
        w.drawPermutation(op.getNumLoops()), op.getContext());
    for (AffineMap &map : maps)
      map = map.compose(inversePermutation(order));
    op.setIteratorTypesAttr(w.builder.getArrayAttr(
        applyPermutationMap(order, op.getIteratorTypes().getValue())));
  }
  op.setIndexingMapsAttr(w.builder.getAffineMapArrayAttr(maps));
  w.offer(op.getResult(0), w.shapeOf(op.getOutputs()[0]));
}

void addGenericRecipes(Registry &registry) {
  registry.add<Recipe>(
      {{feature::genericParallel, 4,
        [](TensorWriter &w) {
          GenericWriter(w, GenericWriter::Parallel).write();
        }},
       {"generic.reduction", 1.5,
        [](TensorWriter &w) {
          GenericWriter(w, GenericWriter::Reduction).write();
        }},
       {"generic.partial-write", 0.3,
        [](TensorWriter &w) {
          GenericWriter(w, GenericWriter::PartialWrite).write();
        }},
       {feature::lookalikeContraction, 0.8,
        [](TensorWriter &w) { lookalike(w, writeContraction(w)); }},
       {"lookalike.convolution", 0.3,
        [](TensorWriter &w) { lookalike(w, writeConvolution(w)); }},
       {"lookalike.elementwise", 0.6,
        [](TensorWriter &w) { lookalike(w, writeElementwise(w)); }},
       {"lookalike.movement", 0.6,
        [](TensorWriter &w) { lookalike(w, writeMovement(w)); }}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"linalg.generic", "linalg.index", "linalg.yield"}));
}

} // namespace passfuzz::dialects::linalg
