//===- Chains.cpp - Patterns of several ops that rewrites look for --------===//

#include "dialects/tosa/Families.h"
#include "dialects/tosa/Ops.h"

#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz::dialects::tosa {

using Names = ArrayRef<StringLiteral>;

/// One of the recipes `names` that accepts `x`. There must be one.
static const Recipe &chooseAmong(GraphWriter &graph, Names names, Value x) {
  SmallVector<const Recipe *> fitting;
  for (StringRef name : names)
    if (const Recipe &recipe = graph.recipeFor(name); accepts(recipe, x))
      fitting.push_back(&recipe);
  return *graph.random.pick(fitting);
}

/// Applies `recipe` again if it takes what it gave.
static Value applyTwice(GraphWriter &graph, const Recipe &recipe, Value x) {
  Value once = graph.apply(recipe, x);
  bool fits = accepts(recipe, once) &&
              elementCount(graph.shapeOf(once)) <= GraphWriter::sizeLimit;
  return fits ? graph.apply(recipe, once) : once;
}

static Value buildTwice(GraphWriter &graph, StringRef name, Value x) {
  static constexpr StringLiteral mergeable[] = {
      "tosa.clamp",     "tosa.clamp",   "tosa.clamp",      "tosa.abs",
      "tosa.negate",    "tosa.cast",    "tosa.concat",     "tosa.pad",
      "tosa.reshape",   "tosa.reverse", "tosa.slice",      "tosa.tile",
      "tosa.transpose", "tosa.rescale", "tosa.reciprocal", "tosa.reduce_sum"};
  return applyTwice(graph,
                    graph.random.chance(0.6)
                        ? chooseAmong(graph, mergeable, x)
                        : graph.chooseFor(x, Recipe::Pointwise),
                    x);
}

/// Two ops of one kind on one value, which differ at most in their details.
static Value buildSiblings(GraphWriter &graph, StringRef name, Value x) {
  const Recipe &recipe = graph.chooseFor(x, Recipe::Dynamic);
  graph.apply(recipe, x);
  return graph.apply(recipe, x);
}

static Value buildInverseFunctions(GraphWriter &graph, StringRef name,
                                   Value x) {
  StringRef first = "tosa.exp", second = "tosa.log";
  if (graph.random.chance(0.5))
    std::swap(first, second);
  return graph.emitLike(second, graph.emitLike(first, x));
}

/// An op, and the one that seems to undo it, with the same second operand.
static Value buildInverseOperations(GraphWriter &graph, StringRef name,
                                    Value x) {
  StringRef first = "tosa.add", second = "tosa.sub";
  Domain domain = isFloat(x) ? Domain() : Domain::modest();
  if (!isFloat(x) && graph.random.chance(0.3)) {
    first = "tosa.logical_left_shift";
    second = "tosa.logical_right_shift";
    domain = Domain::between(0, 7);
  } else if (!isFloat(x) && graph.random.chance(0.3)) {
    first = second = "tosa.bitwise_xor";
  }
  if (graph.random.chance(0.5))
    std::swap(first, second);
  Value y = graph.partner(x, domain);
  return binary(graph, second, binary(graph, first, x, y), y);
}

static Value buildCastRoundTrip(GraphWriter &graph, StringRef name, Value x) {
  Value other = convert(graph, x, graph.drawType(types::Any & ~typeBitOf(x)));
  return convert(graph, other, elementOf(x));
}

static Value buildReshapeRoundTrip(GraphWriter &graph, StringRef name,
                                   Value x) {
  Value value = graph.apply(graph.recipeFor("tosa.reshape"), x);
  if (graph.random.chance(0.4)) {
    llvm::SaveAndRestore fixed(graph.scope.mayWiden, false);
    value = graph.apply(graph.chooseFor(value, Recipe::Pointwise), value);
  }
  return reshape(graph, value, graph.shapeOf(x));
}

/// Pointwise ops between a transposition and its inverse. All their operands
/// are such that the transpositions can be moved through them.
static Value buildTransposed(GraphWriter &graph, StringRef name, Value x) {
  Permutation order = drawPermutation(graph, rankOf(x));
  Scope outer = graph.scope;
  graph.scope.values.clear();
  graph.scope.transposition = order;
  Value value = transpose(graph, x, order);
  for (int steps = graph.random.pick({0, 1, 1, 1, 2, 2, 3}); steps > 0; --steps)
    value = graph.apply(graph.chooseFor(value, Recipe::Pointwise), value);
  // A second exit shares the ops, and a stray one must keep them.
  if (graph.random.chance(0.2)) {
    Value inner = graph.random.pick(graph.scope.values);
    if (rankOf(inner) == rankOf(x))
      transpose(graph, inner,
                graph.random.chance(0.7) ? inverseOf(order) : order);
  }
  Value result =
      transpose(graph, value,
                graph.random.chance(0.9) ? inverseOf(order)
                                         : drawPermutation(graph, rankOf(x)));
  llvm::append_range(outer.values, graph.scope.values);
  graph.scope = outer;
  return result;
}

/// A slice of something that was put together, which may miss some pieces.
static Value buildSliceOfPieces(GraphWriter &graph, StringRef name, Value x) {
  StringRef maker = graph.random.pick<StringRef>(
      {"tosa.concat", "tosa.concat", "tosa.pad", "tosa.pad", "tosa.tile"});
  Value whole = graph.apply(graph.recipeFor(maker), x);
  if (graph.random.chance(0.6))
    return graph.apply(graph.recipeFor("tosa.slice"), whole);
  Dims size = graph.shapeOf(x), start = graph.shapeOf(whole);
  for (auto [from, length] : llvm::zip(start, size))
    from = graph.random.between(0, from - length);
  return slice(graph, whole, start, size);
}

/// Padding that a window op might take over, if the filler is what it assumes.
static Value buildPaddedWindow(GraphWriter &graph, StringRef name, Value x) {
  Random &random = graph.random;
  StringRef op = random.pick<StringRef>({"tosa.conv2d", "tosa.depthwise_conv2d",
                                         "tosa.max_pool2d", "tosa.avg_pool2d"});
  Type element = elementOf(x);
  Scalar filler = number(element, 0);
  if (random.chance(0.2) ||
      (typeBitOf(x) == types::I8 && op != "tosa.max_pool2d"))
    filler = graph.drawElement(element);
  else if (op == "tosa.max_pool2d")
    filler = isFloat(x) && random.chance(0.7)
                 ? Scalar::real(-ScalarType::of(element)->greatestFinite())
                 : bottomOf(element);

  Dims padding(8, 0);
  for (int side = 2; side < 6; ++side)
    padding[side] = random.pick({0, 0, 1, 1, 2});
  if (random.chance(0.1))
    padding[random.pick({0, 1, 6, 7})] = 1;
  return graph.apply(graph.recipeFor(op), pad(graph, x, padding, filler));
}

/// A maximum or minimum in all but the treatment of NaN and zeros.
static Value buildCompareAndSelect(GraphWriter &graph, StringRef name,
                                   Value x) {
  Value y = graph.partner(x);
  StringRef op = graph.random.pick<StringRef>(
      {"tosa.equal", "tosa.greater", "tosa.greater_equal"});
  Value condition = compare(graph, op, x, y);
  if (graph.random.chance(0.25))
    condition = graph.emitLike("tosa.logical_not", condition);
  return graph.random.chance(0.5) ? select(graph, condition, x, y)
                                  : select(graph, condition, y, x);
}

/// An op with an identity or absorbing constant.
static Value buildNeutral(GraphWriter &graph, StringRef name, Value x) {
  static constexpr StringLiteral ops[] = {
      "tosa.add",         "tosa.add",        "tosa.sub",
      "tosa.mul",         "tosa.mul",        "tosa.intdiv",
      "tosa.select",      "tosa.maximum",    "tosa.minimum",
      "tosa.bitwise_and", "tosa.bitwise_or", "tosa.logical_and",
      "tosa.logical_or",  "tosa.pow"};
  if (graph.policy.wants(feature::dynamicCast, 0.2))
    x = graph.hideSizes(x);
  llvm::SaveAndRestore source(graph.scope.source, Scope::Neutrals);
  return graph.apply(chooseAmong(graph, ops, x), x);
}

/// An op on constants alone, which are like `x`. To keep the folded result in
/// play, it is then combined with `x` where that is possible.
static Value buildOnConstants(GraphWriter &graph, Value x, Scope::Source source,
                              Names folded) {
  Value value;
  {
    llvm::SaveAndRestore restricted(graph.scope.source, source);
    const Recipe &recipe = graph.random.chance(0.75)
                               ? chooseAmong(graph, folded, x)
                               : graph.chooseFor(x, Recipe::Dynamic);
    Domain domain = recipe.has(Recipe::Overflows) && !isFloat(x)
                        ? Domain::modest()
                        : Domain();
    value = graph.apply(recipe,
                        graph.operand(elementOf(x), graph.shapeOf(x), domain));
  }
  if (elementOf(value) != elementOf(x) ||
      graph.shapeOf(value) != graph.shapeOf(x) || isFloat(x))
    return value;
  return binary(graph,
                typeBitOf(x) == types::I1 ? "tosa.logical_xor"
                                          : "tosa.bitwise_xor",
                x, value);
}

static Value buildOnSplats(GraphWriter &graph, StringRef name, Value x) {
  static constexpr StringLiteral folded[] = {
      "tosa.cast",    "tosa.cast",          "tosa.cast",  "tosa.mul",
      "tosa.mul",     "tosa.add",           "tosa.sub",   "tosa.intdiv",
      "tosa.greater", "tosa.greater_equal", "tosa.equal", "tosa.reciprocal"};
  return buildOnConstants(graph, x, Scope::Splats, folded);
}

static Value buildOnDense(GraphWriter &graph, StringRef name, Value x) {
  static constexpr StringLiteral folded[] = {
      "tosa.transpose",  "tosa.transpose",      "tosa.reciprocal",
      "tosa.reduce_all", "tosa.reduce_any",     "tosa.reduce_max",
      "tosa.reduce_min", "tosa.reduce_product", "tosa.reduce_sum",
      "tosa.slice",      "tosa.reshape"};
  return buildOnConstants(graph, x, Scope::DenseConstants, folded);
}

void addChains(Registry &registry) {
  registry.add<Recipe>({
      {"chain.twice", 4, buildTwice, types::Any},
      {"chain.siblings", 0.8, buildSiblings, types::Any},
      {"chain.inverse-functions", 0.3, buildInverseFunctions, types::Floats},
      {"chain.inverse-operations", 0.8, buildInverseOperations, types::Numbers,
       Recipe::Overflows},
      {"chain.cast-round-trip", 1, buildCastRoundTrip, types::Any},
      {"chain.reshape-round-trip", 0.6, buildReshapeRoundTrip, types::Any},
      {feature::chainTransposed, 2, buildTransposed, types::Any, 0, 2},
      {"chain.slice-of-pieces", 2, buildSliceOfPieces, types::Any, 0, 1},
      {"chain.padded-window", 1.2, buildPaddedWindow,
       types::I8 | types::I16 | types::F16 | types::F32, 0, 4, 4},
      {"chain.compare-and-select", 0.8, buildCompareAndSelect, types::Numbers},
      {"chain.neutral", 2.5, buildNeutral, types::Any},
      {"chain.splats", 4.5, buildOnSplats, types::Any},
      {feature::chainDenseConstant, 1.5, buildOnDense, types::Any, 0, 1},
  });
}

} // namespace passfuzz::dialects::tosa
