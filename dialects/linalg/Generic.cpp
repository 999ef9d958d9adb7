//===- Generic.cpp - Recipes of linalg.generic ----------------------------===//

#include "dialects/linalg/Recipes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

using utils::IteratorType;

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

/// A subscript that is never negative, and the size that it needs.
struct Subscript {
  AffineExpr expr;
  int64_t size;
};

/// Draws one generic over the elements of a tensor from the pool, or over those
/// of its output alone.
class GenericWriter {
public:
  enum Kind { Parallel, Reduction, PartialWrite, Gather };
  GenericWriter(TensorWriter &w, Kind kind) : w(w), kind(kind) {}
  GenericOp write();

private:
  void drawLoops(Value source);
  Access over(function_ref<bool(int64_t)> keeps);
  void skew(Access &access);
  Subscript drawLoop();
  Subscript complicate(Subscript subscript);
  void addTable();
  Value compute(AffineExpr expr);
  Value lookUp(ScalarWriter &body);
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
  /// The input by which the body divides the first.
  std::optional<size_t> divisor;
  /// What the body extracts from, if anything. A null subscript does not follow
  /// the loops.
  Value table;
  Access tableAccess;
  OpBuilder::InsertPoint outside;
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
  if (covered < TensorWriter::maxRank && elementCount(loops) <= w.room / 5 &&
      w.policy.wants("map.broadcast", 0.2))
    loops.push_back(w.drawSize());
  iterators.assign(loops.size(), IteratorType::parallel);
  // The output gives the size of a loop that the source does not have.
  size_t reduced = kind != Reduction ? 0 : w.random.between(1, covered / 2 + 1);
  for (size_t i = 0; i < reduced; ++i)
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

Subscript GenericWriter::drawLoop() {
  size_t loop = w.random.below(loops.size());
  return {w.builder.getAffineDimExpr(loop), loops[loop]};
}

/// Scales, shifts, divides or reverses a subscript, or adds a loop to it.
Subscript GenericWriter::complicate(Subscript subscript) {
  auto &[expr, size] = subscript;
  enum Step { Scale, AddLoop, Shift, Divide, Reverse, Count };
  size_t certain = w.random.below(Count);
  auto takes = [&](Step step) {
    return step == certain || w.random.chance(0.12);
  };
  if (takes(Scale)) {
    int64_t factor = w.random.pick({2, 2, 3});
    subscript = {expr * factor, (size - 1) * factor + 1};
  }
  if (takes(AddLoop) && !loops.empty()) {
    Subscript other = drawLoop();
    subscript = {expr + other.expr, size + other.size - 1};
  }
  if (takes(Shift)) {
    int64_t offset = w.random.between(1, 3);
    subscript = {expr + offset, size + offset};
  }
  if (takes(Divide)) {
    int64_t divisor = w.random.pick({2, 2, 3, 4});
    subscript =
        w.random.chance(0.6)
            ? Subscript{expr.floorDiv(divisor), (size - 1) / divisor + 1}
            : Subscript{expr % divisor, std::min(size, divisor)};
  }
  if (takes(Reverse))
    expr = size - 1 - expr;
  // A loop alone must have the very size of its dimension.
  auto loop = dyn_cast<AffineDimExpr>(expr);
  size = loop ? loops[loop.getPosition()] : size + w.random.pick({0, 0, 1});
  return subscript;
}

/// Vectorizers tell contiguous reads from gathers and from uniform ones by the
/// subscripts, so those come in each kind.
void GenericWriter::addTable() {
  for (int rank = w.random.pick({1, 1, 2, 2, 3}); rank > 0; --rank) {
    Subscript subscript = {nullptr, w.drawSize()};
    if (!loops.empty() && w.random.chance(0.8)) {
      subscript = drawLoop();
      if (rank == 1 && w.random.chance(0.5))
        subscript = {w.builder.getAffineDimExpr(loops.size() - 1),
                     loops.back()};
      if (w.random.chance(0.5))
        subscript = complicate(subscript);
    }
    if (tableAccess.shape.empty() ||
        elementCount(tableAccess.shape) * subscript.size <= 2 * w.room)
      tableAccess.insert(tableAccess.shape.size(), subscript.expr,
                         subscript.size);
  }
  table = w.tensor(elementOf(outputs[0]), tableAccess.shape);
}

/// The value of `expr`, in arith ops.
Value GenericWriter::compute(AffineExpr expr) {
  if (auto loop = dyn_cast<AffineDimExpr>(expr))
    return w.create<IndexOp>(loop.getPosition());
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return w.index(constant.getValue());
  auto binary = cast<AffineBinaryOpExpr>(expr);
  AffineExprKind kind = expr.getKind();
  Value lhs = compute(binary.getLHS());
  if (kind == AffineExprKind::Mul && binary.getRHS() == 2 &&
      w.random.chance(0.6))
    return w.scalars.create("arith.addi", {lhs, lhs});
  Value rhs = compute(binary.getRHS());
  return w.scalars.create(kind == AffineExprKind::Add   ? "arith.addi"
                          : kind == AffineExprKind::Mul ? "arith.muli"
                          : kind == AffineExprKind::Mod ? "arith.remui"
                                                        : "arith.divui",
                          {lhs, rhs});
}

Value GenericWriter::lookUp(ScalarWriter &body) {
  SmallVector<Value> position;
  for (auto [expr, size] :
       llvm::zip(tableAccess.subscripts, tableAccess.shape)) {
    if (expr && w.policy.wants(feature::mapApply, 0.2)) {
      SmallVector<Value> indices;
      for (size_t loop : llvm::seq(loops.size()))
        indices.push_back(w.create<IndexOp>(loop));
      position.push_back(w.create<mlir::affine::AffineApplyOp>(
          AffineMap::get(loops.size(), 0, expr), indices));
    } else if (expr) {
      position.push_back(compute(expr));
    } else if (!body.values().empty() && w.random.chance(0.4)) {
      Value read =
          body.convert(body.values().front(), w.builder.getIndexType());
      position.push_back(body.create("arith.remui", {read, w.index(size)}));
    } else {
      // Outside the op, where it is uniform.
      OpBuilder::InsertionGuard guard(w.builder);
      w.builder.restoreInsertionPoint(outside);
      position.push_back(w.drawPosition(size)[0]);
    }
  }
  return w.create<tensor::ExtractOp>(table, position);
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
  if (elementCount(access.shape) <= w.room / 5 &&
      access.shape.size() < TensorWriter::maxRank &&
      w.policy.wants(feature::mapConstant, isUniform ? 0.6 : 0.15))
    skew(access);
  if (!access.shape.empty() && elementCount(access.shape) <= w.room / 2 &&
      w.policy.wants(feature::mapCompound, 0.15)) {
    size_t d = w.random.below(access.shape.size());
    Subscript compound = complicate({access.subscripts[d], access.shape[d]});
    access.subscripts[d] = compound.expr;
    access.shape[d] = compound.size;
  }
  add(inputs, w.tensor(element, access.shape), access);
}

void GenericWriter::addOutput(Type element) {
  Access access = over(
      [&](int64_t loop) { return iterators[loop] == IteratorType::parallel; });
  if (kind == PartialWrite && elementCount(access.shape) <= w.room / 5 &&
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
  if (table)
    body.offer(lookUp(body));
  if (divisor)
    body.offer(
        body.create(w.random.pick<StringRef>({"arith.divsi", "arith.divui",
                                              "arith.remsi", "arith.remui"}),
                    {arguments[0], arguments[*divisor]}));
  for (size_t loop = 0; loop < loops.size(); ++loop)
    if (w.policy.wants(feature::bodyIndex, kind == Gather ? 0.05 : 0.18))
      body.offer(body.convert(w.create<IndexOp>(loop), elementOf(outputs[0])));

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

GenericOp GenericWriter::write() {
  Type element;
  if (kind == Gather) {
    loops = w.drawShape(1);
    iterators.assign(loops.size(), IteratorType::parallel);
    element = w.drawElementType();
  } else {
    drawLoops(w.input(kind == Parallel ? 0 : 1));
    element = elementOf(inputs[0]);
    for (int count = w.random.pick({0, 1, 1, 2}); count > 0; --count)
      addInput();
    if ((types::nearest(element) & types::Integers) &&
        w.policy.wants(feature::bodyDivision, 0.06)) {
      Access access = over([](int64_t) { return true; });
      divisor = inputs.size();
      add(inputs, w.tame(element, access.shape), access);
    }
  }
  readsOutputs = kind == Reduction || w.policy.wants("output.read", 0.15);
  addOutput(w.random.chance(0.8) ? element : w.drawElementType());
  if (w.policy.wants("output.second", 0.12))
    addOutput(w.drawElementType());
  if (kind == Gather || w.policy.wants(feature::bodyExtract, 0.08))
    addTable();
  outside = w.builder.saveInsertionPoint();
  return w.create<GenericOp>(TypeRange(ValueRange(outputs)), inputs, outputs,
                             maps, iterators,
                             [&](OpBuilder &, Location, ValueRange arguments) {
                               writeBody(arguments);
                             });
}

template <GenericWriter::Kind kind>
static LinalgOp writeKind(TensorWriter &w) {
  return GenericWriter(w, kind).write();
}

LinalgOp writeGeneric(TensorWriter &w) {
  return w.random.chance(0.7) ? writeKind<GenericWriter::Parallel>(w)
                              : writeKind<GenericWriter::Reduction>(w);
}

void addGenerics(Registry &registry) {
  using enum GenericWriter::Kind;
  registry.add<Recipe>(
      {{feature::genericParallel, 4, offering<writeKind<Parallel>>},
       {feature::genericReduction, 1.5, offering<writeKind<Reduction>>},
       {"generic.partial-write", 0.3, offering<writeKind<PartialWrite>>},
       {feature::genericGather, 0.5, offering<writeKind<Gather>>}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"linalg.generic", "linalg.index", "linalg.yield", "affine.apply"}));
}

} // namespace passfuzz::dialects::linalg
