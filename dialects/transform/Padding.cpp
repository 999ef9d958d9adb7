//===- Padding.cpp - Padding operands, and hoisting the padding -----------===//

#include "dialects/transform/Scenarios.h"
#include "passfuzz/OracleHints.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::transform {

using mlir::tensor::PadOp;

/// Values with which `op` may tolerate padding: zero, one, or the neutral
/// element of its reduction.
static SmallVector<Attribute> drawPadding(LinalgOp op, Random &random) {
  Builder builder(op);
  TypedAttr neutral;
  if (Operation *last =
          op.getBlock()->getTerminator()->getOperand(0).getDefiningOp();
      last && op.getNumReductionLoops() > 0 && random.chance(0.8))
    neutral = mlir::arith::getNeutralElement(last).value_or(nullptr);
  bool isOne = op.getNumReductionLoops() == 0 && random.chance(0.5);
  return llvm::map_to_vector(
      op->getOperands(), [&](Value operand) -> Attribute {
        Type type = getElementTypeOrSelf(operand);
        return neutral && neutral.getType() == type ? neutral
               : isOne                              ? builder.getOneAttr(type)
                                                    : builder.getZeroAttr(type);
      });
}

static bool isPaddable(LinalgOp op) {
  return isStructuredOnTensors(op) && op.getNumDpsInits() > 0 &&
         llvm::all_of(op->getOperands(), [](Value operand) {
           return getElementTypeOrSelf(operand).isIntOrFloat();
         });
}

/// The loops of `op` that tolerate `values`; the others are left out.
static SmallVector<int64_t> drawLoops(LinalgOp op, ArrayRef<Attribute> values,
                                      Random &random) {
  bool takesAll = random.chance(0.6);
  SmallVector<int64_t> loops;
  for (int64_t loop = 0; loop < op.getNumLoops(); ++loop)
    if ((takesAll || random.chance(0.6)) && toleratesPadding(op, loop, values))
      loops.push_back(loop);
  return loops;
}

/// A small number, or the size of the tensor from which an operand of `loop`
/// was cut.
static int64_t drawMultiple(LinalgOp op, int64_t loop, Random &random) {
  Value operand;
  unsigned d;
  if (succeeded(op.mapIterationSpaceDimToOperandDim(loop, operand, d)))
    if (auto cut = operand.getDefiningOp<mlir::tensor::ExtractSliceOp>();
        cut && cut.getDroppedDims().none() && random.chance(0.6))
      if (int64_t whole = cut.getSourceType().getDimSize(d);
          whole > 0 && whole <= 16)
        return whole;
  return random.between(1, 4);
}

static LogicalResult writePad(StepWriter &w) {
  auto op = w.pick<LinalgOp>(isPaddable);
  if (!op)
    return failure();
  SmallVector<Attribute> values = drawPadding(op, w.random);
  SmallVector<int64_t> loops = drawLoops(op, values, w.random), multiples,
                       keeps;
  if (loops.empty())
    return failure();
  for (int64_t loop : loops)
    multiples.push_back(drawMultiple(op, loop, w.random));
  for (size_t operand = 0; operand < values.size(); ++operand)
    keeps.push_back(w.hint == "kept" || w.random.chance(0.4));
  return w.apply(
      op,
      w.maybe(op.hasDynamicShape() ? 0.3 : 0.9,
              "pad_to_multiple_of " + list(multiples)) +
          attributes({formatv("padding_values = {0}",
                              ArrayAttr::get(op.getContext(), values)),
                      "padding_dimensions = " + list(loops),
                      "nofold_flags = " + list(keeps),
                      w.random.pick({"", "copy_back_op = \"linalg.copy\"",
                                     "copy_back_op = \"none\""})}),
      3);
}

static LogicalResult writePadIterations(StepWriter &w) {
  auto op = w.pick<LinalgOp>(isPaddable);
  if (!op)
    return failure();
  SmallVector<Attribute> values = drawPadding(op, w.random);
  SmallVector<int64_t> loops = drawLoops(op, values, w.random),
                       sizes(op.getNumLoops());
  if (loops.empty())
    return failure();
  bool isMultiple = op.hasDynamicShape() || w.random.chance(0.5);
  for (int64_t loop : loops)
    sizes[loop] = isMultiple
                      ? w.random.between(2, 4)
                      : op.getStaticLoopRanges()[loop] + w.random.between(0, 3);
  return w.apply(op,
                 formatv("to padding_sizes {0}{1} {{padding_values = {2}}",
                         list(sizes), isMultiple ? " pad_to_multiple_of" : "",
                         ArrayAttr::get(op.getContext(), values)),
                 2);
}

/// A value may be given as the text of an attribute.
static SmallVector<Attribute> paddingOf(const Step &step, LinalgOp op) {
  SmallVector<Attribute> values;
  if (auto given = step.op->getAttrOfType<ArrayAttr>("padding_values"))
    for (auto [value, operand] : llvm::zip(given, op->getOperands())) {
      auto text = dyn_cast<StringAttr>(value);
      Attribute parsed = text ? parseAttribute(text, op.getContext(),
                                               getElementTypeOrSelf(operand))
                              : value;
      values.push_back(parsed ? parsed : value);
    }
  return values;
}

static bool padIsHarmless(const Step &step) {
  SmallVector<int64_t> multiples = step.sizes("static_pad_to_multiple_of");
  for (Operation *target : step.targets()) {
    auto op = dyn_cast<LinalgOp>(target);
    if (!op)
      continue;
    SmallVector<int64_t> trips = op.getStaticLoopRanges();
    for (auto [place, loop] :
         llvm::enumerate(step.numbers("padding_dimensions"))) {
      if (size_t(loop) >= trips.size())
        return false;
      int64_t multiple = place < multiples.size() ? multiples[place] : 1;
      bool isWhole =
          trips[loop] >= 0 && multiple > 0 && trips[loop] % multiple == 0;
      if (!isWhole && !toleratesPadding(op, loop, paddingOf(step, op)))
        return false;
    }
  }
  return true;
}

/// Calls `holds` with each loop that the step pads, its trips and its size.
static bool holdsForPaddedLoops(
    const Step &step,
    function_ref<bool(LinalgOp, int64_t, int64_t, int64_t)> holds) {
  for (Operation *target : step.targets())
    if (auto op = dyn_cast<LinalgOp>(target)) {
      SmallVector<int64_t> trips = op.getStaticLoopRanges();
      for (auto [loop, size] :
           llvm::enumerate(step.sizes("static_padding_sizes")))
        if (size != 0 && loop < trips.size() &&
            !holds(op, loop, trips[loop], size))
          return false;
    }
  return true;
}

static bool iterationPadIsHarmless(const Step &step) {
  return holdsForPaddedLoops(step, [&](LinalgOp op, int64_t loop, int64_t trips,
                                       int64_t size) {
    bool isWhole =
        trips >= 0 && size > 0 &&
        (step.has("pad_to_multiple_of") ? trips % size == 0 : trips == size);
    return isWhole || toleratesPadding(op, loop, paddingOf(step, op));
  });
}

static bool padsNoLoopShort(const Step &step) {
  return step.has("pad_to_multiple_of") ||
         holdsForPaddedLoops(
             step, [](LinalgOp, int64_t, int64_t trips, int64_t size) {
               return size < 0 || trips <= size;
             });
}

static LogicalResult writeHoistPad(StepWriter &w) {
  auto op = w.pick<PadOp>([](PadOp op) { return countLoopsAround(op) > 0; });
  if (!op)
    return failure();
  return w.apply(
      op,
      formatv("by {0} loops{1}", w.random.between(1, countLoopsAround(op)),
              w.maybe(0.3, ", transpose by " +
                               list(w.permutation(op.getType().getRank())))),
      1);
}

static LogicalResult writeMakeIndependent(StepWriter &w) {
  Operation *op = w.pickNamed("tensor.pad|tensor.empty", [](Operation *op) {
    return countLoopsAround(op) > 0 &&
           !cast<ShapedType>(op->getResult(0).getType()).hasStaticShape();
  });
  if (!op)
    return failure();
  return w.apply(
      op,
      formatv("{{num_loops = {0}}", w.random.between(1, countLoopsAround(op))),
      1);
}

void addPadding(Registry &registry) {
  registry.add(Dispute{
      "padded subscripts: the op is documented to support only projected "
      "permutations",
      [](const DisputedFinding &finding) {
        return finding.pass == "transform.structured.pad_tiling_interface" &&
               finding.hasOp([](Operation *op) {
                 auto structured = dyn_cast<LinalgOp>(op);
                 return structured &&
                        !structured.hasOnlyProjectedPermutations();
               });
      }});
  constexpr StringLiteral harmless =
      "the padding is neutral to each reduction and keeps the body defined";
  const std::vector<Scenario> scenarios = {
      onTensors({feature::namedContraction}, PASSFUZZ_TILE "?", contractions),
      onTensors({feature::generic, feature::namedReduce}, PASSFUZZ_TILE "?"),
      onTensors({Feature("tiled.reduced")}, "", "linalg.reduce|linalg.generic"),
      onTensors({feature::named, feature::sizeDynamic}, PASSFUZZ_TILE)};
  addTransforms(
      registry,
      {{.name = "transform.structured.pad",
        .write = writePad,
        .scenarios = scenarios,
        .preconditions = {{"neutral-padding", harmless, padIsHarmless},
                          positiveSizes},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.pad_tiling_interface",
        .write = writePadIterations,
        .scenarios = scenarios,
        .preconditions = {{"neutral-padding", harmless, iterationPadIsHarmless},
                          positiveSizes,
                          {"padding-covers-loop",
                           "no loop is padded to less than its size",
                           padsNoLoopShort}},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.hoist_pad",
        .write = writeHoistPad,
        .scenarios = {onTensors({feature::namedMatmul, feature::scaleMedium},
                                PASSFUZZ_TILE ",structured.pad:kept",
                                contractions),
                      onTensors({feature::genericParallel},
                                PASSFUZZ_TILE ",structured.pad:kept")}},
       {.name = "transform.tensor.make_loop_independent",
        .write = writeMakeIndependent,
        .scenarios = {
            onTensors({feature::fusionElementwise, feature::scaleMedium},
                      "structured.fuse,"
                      "apply_patterns.tensor.fold_tensor_empty"),
            onTensors({feature::layoutPad}, PASSFUZZ_TILE, "tensor.pad"),
            onTensors({feature::namedMatmul, feature::scaleMedium},
                      PASSFUZZ_TILE ",structured.pad_tiling_interface")}}});
}

} // namespace passfuzz::dialects::transform
