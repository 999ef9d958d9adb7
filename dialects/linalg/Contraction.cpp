//===- Contraction.cpp - Recipes of matmul and its kin --------------------===//

#include "dialects/linalg/Editing.h"
#include "dialects/linalg/Recipes.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

namespace {

struct Contraction {
  StringRef name, lhs, rhs, result;
  /// If it takes `indexing_maps` and `cast`: its loops, in their order.
  StringRef loops = "";

  bool isQuantized() const { return name.contains("quantized"); }
};

} // namespace

constexpr Contraction contractions[] = {
    {"linalg.matmul", "mk", "kn", "mn", "mnk"},
    {"linalg.batch_matmul", "bmk", "bkn", "bmn", "bmnk"},
    {"linalg.batch_reduce_matmul", "bmk", "bkn", "mn", "bmnk"},
    {"linalg.matvec", "mk", "k", "m"},
    {"linalg.vecmat", "k", "kn", "n"},
    {"linalg.batch_matvec", "bmk", "bk", "bm"},
    {"linalg.batch_vecmat", "bk", "bkn", "bn"},
    {"linalg.dot", "k", "k", ""},
    {"linalg.mmt4d", "MKmk", "NKnk", "MNmn"},
    {"linalg.batch_mmt4d", "bMKmk", "bNKnk", "bMNmn"},
    {"linalg.quantized_matmul", "mk", "kn", "mn"},
    {"linalg.quantized_batch_matmul", "bmk", "bkn", "bmn"}};

/// Transposes the inputs of a matmul, or broadcasts one.
static void varyInputs(TensorWriter &w, MutableArrayRef<std::string> inputs) {
  if (w.policy.wants(feature::mapPermuted, 0.25))
    for (std::string &letters : inputs)
      if (w.random.chance(0.5))
        std::swap(letters.back(), letters.end()[-2]);
  if (w.policy.wants("map.broadcast", 0.08))
    inputs[w.random.below(2)] = "k";
}

/// A linalg.contract takes its loops, and each operand's, in any order.
static LinalgOp write(TensorWriter &w, const Contraction &op, bool asContract) {
  std::string operands[] = {op.lhs.str(), op.rhs.str(), op.result.str()},
              loops = op.loops.str();
  if (asContract) {
    loops = operands[0];
    llvm::copy_if(op.rhs, std::back_inserter(loops),
                  [&](char loop) { return !op.lhs.contains(loop); });
    w.random.shuffle(loops);
    for (std::string &letters : operands)
      w.random.shuffle(letters);
  } else if (!loops.empty()) {
    varyInputs(w, MutableArrayRef(operands).drop_back());
  }
  NamedAttrList attributes;
  if (!loops.empty()) {
    drawSignedness(w, attributes);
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

  bool isQuantized = op.isQuantized() && !asContract;
  Value lhs = w.random.chance(0.25) ? Value() : w.find([&](Value value) {
    return w.shapeOf(value).size() == operands[0].size() &&
           (!isQuantized || types::nearest(value.getType()) & types::Integers);
  });
  LoopSizes sizes;
  for (auto [letter, size] : llvm::zip(operands[0], w.shapeOf(lhs)))
    sizes[letter] = size;
  sizes.draw(w, {operands[0], operands[1], operands[2]},
             std::min<int64_t>(3 * w.room, 6000));
  if (!lhs) {
    Type element = isQuantized ? w.drawIntegerType() : w.drawElementType();
    lhs = w.fresh(element, sizes.spell(operands[0]));
  }
  Type result =
      isQuantized ? w.builder.getI32Type() : drawResultType(w, elementOf(lhs));
  SmallVector<Value> inputs = {
      lhs, w.tensor(drawOperandType(w, elementOf(lhs), result),
                    sizes.spell(operands[1]))};
  if (isQuantized)
    addZeroPoints(w, inputs);
  return createNamed(w, asContract ? "linalg.contract" : op.name, inputs,
                     w.accumulator(result, sizes.spell(operands[2])),
                     attributes);
}

LinalgOp writeMatmul(TensorWriter &w) {
  return write(w, contractions[0], /*asContract=*/false);
}

static LinalgOp writeBatchMatmul(TensorWriter &w) {
  return write(w, contractions[1], /*asContract=*/false);
}

LinalgOp writeContraction(TensorWriter &w) {
  Contraction op =
      w.random.chance(0.15) ? contractions[0] : w.random.pick(contractions);
  return write(w, op, w.policy.wants("named.contract", 0.15));
}

void addContractions(Registry &registry) {
  registry.add<Recipe>(
      {{feature::namedMatmul, 0.6, offering<writeMatmul>},
       {feature::namedBatchMatmul, 0.2, offering<writeBatchMatmul>},
       {feature::namedContraction, 1, offering<writeContraction>}});
  std::vector<StringRef> names = {"linalg.contract"};
  for (const Contraction &op : contractions)
    names.push_back(op.name);
  registry.add(WrittenOps::by<TensorWriter>(names));

  for (OpModel *model :
       modelsOf<MatmulOp, BatchMatmulOp, BatchReduceMatmulOp, ContractOp>(
           registry))
    addCastEdits(*model);
}

} // namespace passfuzz::dialects::linalg
