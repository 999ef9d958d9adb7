//===- Elementwise.cpp - Recipes of elementwise ops -----------------------===//

#include "dialects/linalg/Editing.h"
#include "dialects/linalg/Recipes.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

namespace {

struct Function {
  /// Its named op; empty if only linalg.elementwise has it.
  StringRef name;
  ElementwiseKind kind;
  int arity;
  TypeSet types = types::Floats;
  double weight = 1;

  bool divides() const {
    return kind == ElementwiseKind::div ||
           kind == ElementwiseKind::div_unsigned;
  }
};

} // namespace

using Kind = ElementwiseKind;

constexpr Function functions[] = {
    {"linalg.add", Kind::add, 2, types::Any, 4},
    {"linalg.sub", Kind::sub, 2, types::Numbers, 4},
    {"linalg.mul", Kind::mul, 2, types::Any, 3},
    {"linalg.max", Kind::max_signed, 2, types::Any, 2},
    {"linalg.min", Kind::min_signed, 2, types::Any, 2},
    {"", Kind::max_unsigned, 2, types::Integers},
    {"", Kind::min_unsigned, 2, types::Integers},
    {"linalg.div", Kind::div, 2, types::Numbers, 2},
    {"linalg.div_unsigned", Kind::div_unsigned, 2, types::Integers},
    {"linalg.powf", Kind::powf, 2},
    {"linalg.select", Kind::select, 3, types::Any},
    {"linalg.abs", Kind::abs, 1},
    {"linalg.negf", Kind::negf, 1},
    {"linalg.ceil", Kind::ceil, 1},
    {"linalg.floor", Kind::floor, 1},
    {"linalg.round", Kind::round, 1},
    {"linalg.exp", Kind::exp, 1},
    {"linalg.log", Kind::log, 1},
    {"linalg.sqrt", Kind::sqrt, 1},
    {"linalg.rsqrt", Kind::rsqrt, 1},
    {"linalg.square", Kind::square, 1},
    {"linalg.reciprocal", Kind::reciprocal, 1},
    {"linalg.tanh", Kind::tanh, 1},
    {"linalg.erf", Kind::erf, 1}};

static const Function &
drawFunction(TensorWriter &w, Type element,
             function_ref<bool(const Function &)> suits) {
  return functions[w.random.weighted(
      llvm::map_to_vector(functions, [&](const Function &f) {
        return (f.types & types::nearest(element)) && suits(f) ? f.weight : 0;
      }))];
}

/// A tensor of i1 in the shape of `model`: at hand, new, or a comparison.
static Value condition(TensorWriter &w, Value model) {
  Dims shape = w.shapeOf(model);
  if (w.random.chance(0.6))
    return w.tensor(w.builder.getI1Type(), shape);
  Value output = w.castTo(w.empty(w.builder.getI1Type(), shape),
                          tensorTypeOf(model).clone(w.builder.getI1Type()));
  auto op =
      w.create<MapOp>(model, output, [&](OpBuilder &, Location, ValueRange x) {
        ScalarWriter body(w.builder, w.policy, w.random);
        body.offer(x[0]);
        w.create<YieldOp>(body.condition(x[0].getType()));
      });
  return w.note(op->getResult(0), shape);
}

/// Another operand for `f`.
static Value partner(TensorWriter &w, const Function &f, Type element,
                     ArrayRef<int64_t> shape) {
  return f.divides() && element.isInteger() ? w.tame(element, shape)
                                            : w.tensor(element, shape);
}

static LinalgOp writeNamed(TensorWriter &w, TypeSet types,
                           function_ref<bool(const Function &)> suits) {
  Value first = w.inputOf(types);
  Type element = elementOf(first);
  Dims shape = w.shapeOf(first);
  const Function &f = drawFunction(w, element, suits);
  SmallVector<Value> inputs = {first};
  if (f.arity > 1)
    inputs.push_back(partner(w, f, element, shape));
  if (!f.divides())
    w.random.shuffle(inputs);
  if (f.kind == Kind::select)
    inputs.insert(inputs.begin(), condition(w, first));
  return createNamed(w, f.name, inputs, w.destination(element, shape));
}

LinalgOp writeElementwise(TensorWriter &w) {
  return writeNamed(w, types::Any,
                    [](const Function &f) { return !f.name.empty(); });
}

static LinalgOp writeSum(TensorWriter &w) {
  return writeNamed(w, types::Any,
                    [](const Function &f) { return f.kind == Kind::add; });
}

static LinalgOp writeDivision(TensorWriter &w) {
  return writeNamed(w, types::Integers, std::mem_fn(&Function::divides));
}

static LinalgOp writeSelect(TensorWriter &w) {
  return writeNamed(w, types::Any,
                    [](const Function &f) { return f.kind == Kind::select; });
}

/// A linalg.elementwise, whose maps may permute and broadcast, at times of a
/// transpose.
static void category(TensorWriter &w) {
  Value first = w.input();
  if (tensorTypeOf(first).getRank() > 1 && w.random.chance(0.6)) {
    LinalgOp transpose = writeTranspose(w, first);
    first =
        w.note(transpose->getResult(0), w.shapeOf(transpose.getDpsInits()[0]));
  }
  Type element = elementOf(first);
  SmallVector<Value> inputs = {first};
  SmallVector<Dims> orders = {w.drawPermutation(tensorTypeOf(first).getRank())};
  Dims shape(
      applyPermutation(w.shapeOf(first), invertPermutationVector(orders[0])));
  const Function &f =
      drawFunction(w, element, [](const Function &) { return true; });
  if (f.arity > 1) {
    Dims order = w.drawPermutation(shape.size()), sizes;
    llvm::erase_if(
        order, [&](int64_t) { return w.policy.wants("map.broadcast", 0.15); });
    for (int64_t loop : order)
      sizes.push_back(shape[loop]);
    orders.push_back(order);
    inputs.push_back(partner(w, f, element, sizes));
  }
  if (f.kind == Kind::select) {
    orders.insert(orders.begin(), Dims(orders[0]));
    inputs.insert(inputs.begin(), condition(w, first));
  }
  orders.push_back(iota(shape.size()));
  SmallVector<AffineMap> maps;
  for (const Dims &dims : orders)
    maps.push_back(AffineMap::getMultiDimMapWithTargets(
        shape.size(), SmallVector<unsigned>(dims.begin(), dims.end()),
        w.builder.getContext()));
  NamedAttribute attributes[] = {
      {"kind", w.builder.getAttr<ElementwiseKindAttr>(f.kind)},
      {"indexing_maps", w.builder.getAffineMapArrayAttr(maps)}};
  offerResults(w, createNamed(w, "linalg.elementwise", inputs,
                              w.destination(element, shape), attributes));
}

static void map(TensorWriter &w) {
  Value lhs = w.input();
  Dims shape = w.shapeOf(lhs);
  SmallVector<Value> inputs = {lhs};
  for (int more = w.random.pick({0, 1, 1, 2}); more > 0; --more)
    inputs.push_back(w.castTo(w.tensor(elementOf(lhs), shape), lhs.getType()));
  Value output = w.castTo(w.destination(elementOf(lhs), shape), lhs.getType());
  auto op =
      w.create<MapOp>(inputs, output, [&](OpBuilder &, Location, ValueRange x) {
        Value value = w.scalars.mix(x[0], x[inputs.size() - 1]);
        w.create<YieldOp>(inputs.size() > 2 ? w.scalars.mix(value, x[1])
                                            : value);
      });
  w.offer(op->getResult(0), shape);
}

/// The maximum with zero, as a named op or as a generic.
static void relu(TensorWriter &w) {
  Value source = w.input();
  Type element = elementOf(source);
  Dims shape = w.shapeOf(source);
  Value zero = w.scalars.number(element, 0);
  Value output = w.random.chance(0.3) ? source : w.destination(element, shape);
  if (w.random.chance(0.4))
    return offerResults(
        w,
        createNamed(w, "linalg.max", {source, w.filled(zero, shape)}, output));
  SmallVector<AffineMap> maps(2,
                              w.builder.getMultiDimIdentityMap(shape.size()));
  SmallVector<utils::IteratorType> iterators(shape.size(),
                                             utils::IteratorType::parallel);
  offerResults(w,
               w.create<GenericOp>(
                   output.getType(), source, output, maps, iterators,
                   [&](OpBuilder &, Location, ValueRange x) {
                     w.create<YieldOp>(w.scalars.create(
                         element.isInteger() ? "arith.maxsi" : "arith.maximumf",
                         {x[0], zero}));
                   }));
}

/// An arith op on whole tensors.
static void arithmetic(TensorWriter &w) {
  Value lhs = w.input();
  Dims shape = w.shapeOf(lhs);
  Value rhs = w.castTo(w.tensor(elementOf(lhs), shape), lhs.getType());
  w.offer(combine(w, lhs, rhs), shape);
}

void addElementwise(Registry &registry) {
  registry.add<Recipe>(
      {{feature::namedElementwise, 2.2, offering<writeElementwise>},
       {feature::namedSum, 0.1, offering<writeSum>},
       {feature::namedDivision, 0.25, offering<writeDivision>},
       {feature::namedSelect, 0.3, offering<writeSelect>},
       {"named.map", 0.4, map},
       {feature::namedRelu, 0.2, relu},
       {"category.elementwise", 0.8, category},
       {feature::arithOnTensors, 0.6, arithmetic}});
  std::vector<StringRef> names = {"linalg.elementwise", "linalg.map"};
  for (const Function &f : functions)
    if (!f.name.empty())
      names.push_back(f.name);
  registry.add(WrittenOps::by<TensorWriter>(names));

  for (OpModel *model : modelsOf<DivOp, DivUnsignedOp>(registry))
    model->repair = edit::fitDivisor;
  registry.add(Siblings{.names = {"linalg.add", "linalg.sub", "linalg.mul",
                                  "linalg.max", "linalg.min", "linalg.div"},
                        .complete = addImpliedBody});

  Siblings unary{.complete = addImpliedBody};
  for (const Function &f : functions) {
    if (!f.name.empty())
      registry.model(f.name).is(OpModel::AnyRank);
    if (f.arity == 1)
      unary.names.push_back(f.name);
  }
  registry.add(unary);
  registry.model<MapOp>().is(OpModel::AnyRank);
}

} // namespace passfuzz::dialects::linalg
