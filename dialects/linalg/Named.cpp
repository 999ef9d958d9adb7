//===- Named.cpp - Recipes of named linalg ops ----------------------------===//

#include "dialects/common/tensors/TensorWriter.h"
#include "dialects/linalg/Families.h"
#include "dialects/linalg/Recipes.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace passfuzz::dialects::linalg {

using namespace common::tensors;

namespace {

/// How to build one kind of named op.
struct Named {
  StringRef name;
  Operation *(*build)(TensorWriter &, ValueRange inputs, Value output,
                      ArrayRef<NamedAttribute>);
};

template <typename OpT>
constexpr Named named = {
    OpT::getOperationName(),
    [](TensorWriter &w, ValueRange inputs, Value output,
       ArrayRef<NamedAttribute> attributes) -> Operation * {
      return w.create<OpT>(TypeRange(output), inputs, ValueRange(output),
                           attributes);
    }};

struct Elementwise {
  Named op;
  ElementwiseKind kind;
  int arity;
  bool onIntegers = false;
};

/// An op in index notation. A letter names a loop. In the image of a
/// convolution, H and W are the outputs h and w under the kernel r and s.
struct Einsum {
  Named op;
  StringRef lhs, rhs, result;
};

} // namespace

using namespace linalg;
using Kind = ElementwiseKind;

constexpr Elementwise elementwiseOps[] = {
    {named<AddOp>, Kind::add, 2, true},
    {named<SubOp>, Kind::sub, 2, true},
    {named<MulOp>, Kind::mul, 2, true},
    {named<MaxOp>, Kind::max_signed, 2, true},
    {named<MinOp>, Kind::min_signed, 2, true},
    {named<DivOp>, Kind::div, 2},
    {named<AbsOp>, Kind::abs, 1},
    {named<NegFOp>, Kind::negf, 1},
    {named<CeilOp>, Kind::ceil, 1},
    {named<FloorOp>, Kind::floor, 1},
    {named<ExpOp>, Kind::exp, 1},
    {named<SquareOp>, Kind::square, 1},
    {named<ReciprocalOp>, Kind::reciprocal, 1},
    {named<TanhOp>, Kind::tanh, 1}};

constexpr Einsum contractions[] = {
    {named<MatmulOp>, "mk", "kn", "mn"},
    {named<BatchMatmulOp>, "bmk", "bkn", "bmn"},
    {named<BatchReduceMatmulOp>, "bmk", "bkn", "mn"},
    {named<MatvecOp>, "mk", "k", "m"},
    {named<VecmatOp>, "k", "kn", "n"},
    {named<BatchMatvecOp>, "bmk", "bk", "bm"},
    {named<DotOp>, "k", "k", ""}};

constexpr Einsum convolutions[] = {
    {named<Conv1DOp>, "W", "s", "w"},
    {named<Conv2DOp>, "HW", "rs", "hw"},
    {named<Conv1DNwcWcfOp>, "nWc", "scf", "nwf"},
    {named<Conv2DNhwcHwcfOp>, "nHWc", "rscf", "nhwf"},
    {named<Conv2DNchwFchwOp>, "ncHW", "fcrs", "nfhw"},
    {named<DepthwiseConv1DNwcWcOp>, "nWc", "sc", "nwc"},
    {named<DepthwiseConv2DNhwcHwcOp>, "nHWc", "rsc", "nhwc"},
    {named<PoolingNhwcMaxOp>, "nHWc", "rs", "nhwc"},
    {named<PoolingNhwcMinOp>, "nHWc", "rs", "nhwc"},
    {named<PoolingNhwcSumOp>, "nHWc", "rs", "nhwc"}};

/// Notes that the result of `op` has the shape of its output.
static LinalgOp noted(TensorWriter &w, Operation *op) {
  auto structured = cast<LinalgOp>(op);
  w.note(op->getResult(0), w.shapeOf(structured.getDpsInits()[0]));
  return structured;
}

static void offer(TensorWriter &w, LinalgOp op) {
  w.offer(op->getResult(0), w.shapeOf(op.getDpsInits()[0]));
}

/// `type`, or at times one that a named op has to cast it to.
static Type drawResultType(TensorWriter &w, Type type) {
  if (!w.policy.wants("named.casts", 0.3))
    return type;
  if (isa<FloatType>(type))
    return type.isF32() ? w.builder.getF64Type() : Type(w.builder.getF32Type());
  return w.random.pick<Type>({w.builder.getI16Type(), w.builder.getI32Type(),
                              w.builder.getI64Type(), w.builder.getF32Type()});
}

static void drawSignedness(TensorWriter &w, NamedAttrList &attributes) {
  if (w.policy.wants("named.unsigned", 0.3))
    attributes.append("cast",
                      w.builder.getAttr<TypeFnAttr>(TypeFn::cast_unsigned));
}

static Elementwise drawElementwise(TensorWriter &w, Type element) {
  while (true)
    if (Elementwise op = w.random.pick(elementwiseOps);
        op.onIntegers || isa<FloatType>(element))
      return op;
}

LinalgOp writeElementwise(TensorWriter &w) {
  SmallVector<Value> inputs = {w.input()};
  Type element = elementOf(inputs[0]);
  Dims shape = w.shapeOf(inputs[0]);
  Elementwise op = drawElementwise(w, element);
  if (op.arity == 2)
    inputs.push_back(w.tensor(element, shape));
  w.random.shuffle(inputs);
  return noted(w, op.op.build(w, inputs, w.destination(element, shape), {}));
}

static LinalgOp transpose(TensorWriter &w, Value source) {
  Dims permutation = iota(tensorTypeOf(source).getRank());
  w.random.shuffle(permutation);
  Dims shape(applyPermutation(w.shapeOf(source), permutation));
  // Unlike the other named ops, this one demands that dynamic sizes correspond.
  Type type = tensorTypeOf(source).clone(
      applyPermutation(tensorTypeOf(source).getShape(), permutation));
  Value output = w.castTo(w.destination(elementOf(source), shape), type);
  return noted(w, w.create<TransposeOp>(source, output, permutation));
}

static LinalgOp broadcast(TensorWriter &w, Value source) {
  Dims shape = w.shapeOf(source), declared(tensorTypeOf(source).getShape()),
       added;
  for (size_t d = 0;
       shape.size() < TensorWriter::maxRank &&
       (added.empty() || (d <= shape.size() && w.random.chance(0.3)));) {
    d = w.random.between(d, shape.size());
    int64_t size =
        std::min(w.drawSize(), TensorWriter::maxElements / elementCount(shape));
    shape.insert(shape.begin() + d, size);
    declared.insert(declared.begin() + d, size);
    added.push_back(d++);
  }
  Value output = w.castTo(w.destination(elementOf(source), shape),
                          tensorTypeOf(source).clone(declared));
  return noted(w, w.create<BroadcastOp>(source, output, added));
}

static LinalgOp copy(TensorWriter &w) {
  Value source = w.input();
  NamedAttrList attributes;
  drawSignedness(w, attributes);
  Type element = drawResultType(w, elementOf(source));
  return noted(w, named<CopyOp>.build(w, source,
                                      w.destination(element, w.shapeOf(source)),
                                      attributes));
}

static LinalgOp fill(TensorWriter &w) {
  Type element = w.drawElementType();
  Value value = w.scalar(element);
  return noted(w,
               w.create<FillOp>(value, w.destination(element, w.drawShape())));
}

LinalgOp writeMovement(TensorWriter &w) {
  switch (w.random.below(4)) {
  case 0:
    return transpose(w, w.input(2));
  case 1:
    return broadcast(w, w.input());
  case 2:
    return copy(w);
  default:
    return fill(w);
  }
}

/// A linalg.elementwise, whose maps may permute, at times of a transpose.
static void category(TensorWriter &w) {
  SmallVector<Value> inputs = {w.input()};
  if (tensorTypeOf(inputs[0]).getRank() > 1 && w.random.chance(0.6))
    inputs[0] = transpose(w, inputs[0])->getResult(0);
  Type element = elementOf(inputs[0]);
  Dims order = w.drawPermutation(tensorTypeOf(inputs[0]).getRank());
  Dims shape(
      applyPermutation(w.shapeOf(inputs[0]), invertPermutationVector(order)));
  SmallVector<Dims> orders = {order};
  Elementwise op = drawElementwise(w, element);
  if (op.arity == 2) {
    orders.push_back(w.drawPermutation(shape.size()));
    inputs.push_back(w.tensor(element, applyPermutation(shape, orders.back())));
  }
  orders.push_back(iota(shape.size()));
  SmallVector<AffineMap> maps;
  for (const Dims &dims : orders)
    maps.push_back(AffineMap::getMultiDimMapWithTargets(
        shape.size(), SmallVector<unsigned>(dims.begin(), dims.end()),
        w.builder.getContext()));
  NamedAttribute attributes[] = {
      {"kind", w.builder.getAttr<ElementwiseKindAttr>(op.kind)},
      {"indexing_maps", w.builder.getAffineMapArrayAttr(maps)}};
  w.offer(
      w.create<ElementwiseOp>(inputs, w.destination(element, shape), attributes)
          .getResult(0),
      shape);
}

static void map(TensorWriter &w) {
  Value lhs = w.input();
  Dims shape = w.shapeOf(lhs);
  Value rhs = w.castTo(w.tensor(elementOf(lhs), shape), lhs.getType());
  Value output = w.castTo(w.destination(elementOf(lhs), shape), lhs.getType());
  auto op = w.create<MapOp>(ValueRange{lhs, rhs}, output,
                            [&](OpBuilder &, Location, ValueRange x) {
                              w.create<YieldOp>(w.scalars.mix(x[0], x[1]));
                            });
  w.offer(op->getResult(0), shape);
}

static void reduce(TensorWriter &w) {
  Value source = w.input(1);
  Dims from = w.shapeOf(source), reduced, shape, declared;
  size_t certain = w.random.below(from.size());
  for (auto [d, size] : llvm::enumerate(from)) {
    if (d == certain || w.random.chance(0.25)) {
      reduced.push_back(d);
      continue;
    }
    shape.push_back(size);
    declared.push_back(tensorTypeOf(source).getDimSize(d));
  }
  Value output = w.castTo(w.accumulator(elementOf(source), shape),
                          tensorTypeOf(source).clone(declared));
  auto op = w.create<ReduceOp>(source, output, reduced,
                               [&](OpBuilder &, Location, ValueRange x) {
                                 w.create<YieldOp>(combine(w, x[0], x[1]));
                               });
  w.offer(op->getResult(0), shape);
}

using Sizes = llvm::SmallDenseMap<char, int64_t, 16>;

/// The shape that `letters` spell. Unknown sizes are drawn.
static Dims spell(TensorWriter &w, StringRef letters, Sizes &sizes,
                  int64_t greatest) {
  Dims shape;
  for (char letter : letters) {
    if (!sizes.contains(letter))
      sizes[letter] = std::min(w.drawSize(), greatest);
    shape.push_back(sizes[letter]);
  }
  return shape;
}

LinalgOp writeContraction(TensorWriter &w) {
  Einsum einsum =
      w.random.chance(0.35) ? contractions[0] : w.random.pick(contractions);
  std::string operands[] = {einsum.lhs.str(), einsum.rhs.str(),
                            einsum.result.str()};
  bool isMatmul =
      einsum.lhs.size() == einsum.rhs.size() && einsum.lhs.size() > 1;
  NamedAttrList attributes;
  if (isMatmul)
    drawSignedness(w, attributes);

  bool isFree = w.policy.wants("named.contract", 0.15);
  if (isFree || (isMatmul && w.policy.wants(feature::mapPermuted, 0.3))) {
    for (std::string &letters : MutableArrayRef(operands).drop_back(!isFree)) {
      if (isFree)
        w.random.shuffle(letters);
      else if (w.random.chance(0.5))
        std::swap(letters.back(), letters.end()[-2]);
    }
    std::string loops = "bmnk";
    llvm::erase_if(loops, [&](char loop) {
      return !einsum.lhs.contains(loop) && !einsum.rhs.contains(loop);
    });
    SmallVector<AffineMap> maps;
    for (StringRef letters : operands)
      maps.push_back(AffineMap::getMultiDimMapWithTargets(
          loops.size(),
          llvm::map_to_vector(
              letters,
              [&](char letter) -> unsigned { return loops.find(letter); }),
          w.builder.getContext()));
    attributes.append("indexing_maps", w.builder.getAffineMapArrayAttr(maps));
  }

  Sizes sizes;
  Value lhs = w.find([&](Value value) {
    Dims shape = w.shapeOf(value);
    return shape.size() == operands[0].size() &&
           elementCount(shape) <= TensorWriter::maxElements / 3;
  });
  if (!lhs || w.random.chance(0.3)) {
    Type element = w.drawElementType();
    lhs = w.fresh(element, spell(w, operands[0], sizes, 3));
  }
  for (auto [letter, size] : llvm::zip(operands[0], w.shapeOf(lhs)))
    sizes[letter] = size;
  Value inputs[] = {lhs,
                    w.tensor(elementOf(lhs), spell(w, operands[1], sizes, 3))};
  Type element = drawResultType(w, elementOf(lhs));
  Value output = w.accumulator(element, spell(w, operands[2], sizes, 3));
  if (isFree)
    return noted(w, w.create<ContractOp>(
                        output.getType(), inputs, output,
                        cast<ArrayAttr>(attributes.erase("indexing_maps")),
                        attributes));
  return noted(w, einsum.op.build(w, inputs, output, attributes));
}

LinalgOp writeConvolution(TensorWriter &w) {
  Einsum einsum = w.random.pick(convolutions);
  Sizes sizes;
  Dims kernel = spell(w, einsum.rhs, sizes, 2),
       shape = spell(w, einsum.result, sizes, 2);
  // The ops without channels have no strides either.
  bool isStrided = einsum.lhs.contains('c');
  Dims strides, dilations;
  for (StringRef letters : {"Hhr", "Wws"}) {
    if (!einsum.lhs.contains(letters[0]))
      continue;
    for (Dims *steps : {&strides, &dilations})
      steps->push_back(isStrided && w.policy.wants("named.strided", 0.3) ? 2
                                                                         : 1);
    sizes[letters[0]] = (sizes.lookup(letters[1]) - 1) * strides.back() +
                        (sizes.lookup(letters[2]) - 1) * dilations.back() + 1;
  }
  NamedAttrList attributes;
  if (isStrided) {
    attributes.append("strides", w.builder.getI64TensorAttr(strides));
    attributes.append("dilations", w.builder.getI64TensorAttr(dilations));
  }
  Type element = w.drawElementType();
  Value inputs[] = {w.tensor(element, spell(w, einsum.lhs, sizes, 2)),
                    w.fresh(element, kernel)};
  return noted(w,
               einsum.op.build(w, inputs,
                               w.accumulator(drawResultType(w, element), shape),
                               attributes));
}

void addNamedRecipes(Registry &registry) {
  registry.add<Recipe>(
      {{feature::namedElementwise, 2,
        [](TensorWriter &w) { offer(w, writeElementwise(w)); }},
       {"named.contraction", 1.2,
        [](TensorWriter &w) { offer(w, writeContraction(w)); }},
       {"named.convolution", 0.5,
        [](TensorWriter &w) { offer(w, writeConvolution(w)); }},
       {"named.transpose", 1.5,
        [](TensorWriter &w) { offer(w, transpose(w, w.input(2))); }},
       {"named.broadcast", 1.2,
        [](TensorWriter &w) { offer(w, broadcast(w, w.input())); }},
       {"named.copy", 0.8, [](TensorWriter &w) { offer(w, copy(w)); }},
       {"named.fill", 0.8, [](TensorWriter &w) { offer(w, fill(w)); }},
       {"named.reduce", 1, reduce},
       {"named.map", 0.4, map},
       {"category.elementwise", 0.8, category}});
  std::vector<StringRef> names = {"linalg.broadcast", "linalg.contract",
                                  "linalg.copy",      "linalg.elementwise",
                                  "linalg.fill",      "linalg.map",
                                  "linalg.reduce",    "linalg.transpose"};
  for (const Elementwise &entry : elementwiseOps)
    names.push_back(entry.op.name);
  for (const Einsum &entry :
       llvm::concat<const Einsum>(contractions, convolutions))
    names.push_back(entry.op.name);
  registry.add(WrittenOps::by<TensorWriter>(names));
}

} // namespace passfuzz::dialects::linalg
