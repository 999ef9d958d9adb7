//===- Dialect.cpp - Registering and lowering vector ----------------------===//

#include "dialects/vector/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::vector {

bool needsUnitStrides(ModuleOp module) {
  auto check = [](Operation *op) {
    auto transfer = dyn_cast<VectorTransferOpInterface>(op);
    bool movesOneElement =
        transfer && transfer.getPermutationMap().isConstant();
    return movesOneElement || isa<GatherOp, ScatterOp>(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return module.walk(check).wasInterrupted();
}

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::VectorTransfers, "lower-vector-multi-reduction", "",
       Anchor::Functions,
       [](C c) { return c.has({"vector.multi_reduction"}); }},
      {Level::VectorTransfers, "lower-vector-mask", "", Anchor::Functions,
       [](C c) { return c.has({"vector.mask"}); }},
      {Level::VectorTransfers, "convert-vector-to-scf", "", Anchor::Module,
       [](C c) {
         return c.has(
             {"vector.transfer_read", "vector.transfer_write", "vector.print"});
       }},
      {Level::Vectors, "convert-vector-to-llvm",
       "force-32bit-vector-indices=false", Anchor::Module,
       [](C c) { return c.has({"vector"}); }},
      // Only outer products take other kinds than add, and mixed types.
      {Level::Vectors, "convert-vector-to-llvm",
       "force-32bit-vector-indices=false vector-contract-lowering=outerproduct",
       Anchor::Module, [](C c) { return c.has({"vector.contract"}); }},
  });
}

/// The lowering packs such lanes, while it gives each element a byte.
static bool movesSubByteLanes(Operation *op) {
  return isa_and_nonnull<VectorDialect>(op->getDialect()) &&
         llvm::any_of(op->getOperandTypes(), [](Type type) {
           Type element = getElementTypeOrSelf(type);
           return isa<MemRefType, TensorType>(type) && element.isIntOrFloat() &&
                  element.getIntOrFloatBitWidth() < 8;
         });
}

static bool castsScalarsToRows(Operation *op) {
  auto cast = dyn_cast<TypeCastOp>(op);
  return cast && !isa<VectorType>(cast.getMemRefType().getElementType());
}

static bool narrowsOperands(Operation *op) {
  auto widthOf = [](Value value) {
    Type element = getElementTypeOrSelf(value);
    return element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
  };
  auto contraction = dyn_cast<ContractionOp>(op);
  return contraction &&
         widthOf(contraction.getLhs()) > widthOf(contraction.getAcc());
}

static bool reducesNothing(Operation *op) {
  auto reduction = dyn_cast<MultiDimReductionOp>(op);
  return reduction && reduction.getReductionDims().empty();
}

static bool hasTwoMasks(Operation *op) {
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  return (transfer ? bool(transfer.getMask()) : isa<GatherOp>(op)) &&
         isa<MaskOp>(op->getParentOp());
}

/// Reduction leaves a second row only if a lane reaches it.
static bool gathersAcrossRows(Operation *op) {
  if (!isa<GatherOp, ScatterOp>(op))
    return false;
  auto base = cast<ShapedType>(op->getOperand(0).getType());
  return base.getRank() > 1 &&
         llvm::any_of(base.getShape().drop_back(),
                      [](int64_t size) { return size != 1; });
}

static bool cutsIndexTo32Bits(Operation *op) {
  return isa<mlir::arith::IndexCastOp>(op) &&
         getElementTypeOrSelf(op->getResult(0)).isInteger(32);
}

/// Whether an input or a constant is so large that an index may pass 32 bits.
static bool hasLargeInteger(const DisputedFinding &finding) {
  constexpr unsigned bits = 30;
  auto isLarge = [](const Scalar &value) {
    return !value.isFloat() && value.isExact() &&
           !llvm::isInt<bits>(value.asInt());
  };
  return llvm::any_of(finding.input,
                      [&](const Tensor &value) {
                        return llvm::any_of(value.elements, isLarge);
                      }) ||
         finding.hasOp([](Operation *op) {
           APInt value;
           return matchPattern(op, m_ConstantInt(&value)) &&
                  !value.isSignedIntN(bits);
         });
}

static void addDisputes(Registry &registry) {
  registry.add(Dispute{
      "narrow accumulator: the documentation speaks only of widening the "
      "operands of a contraction",
      [](const DisputedFinding &finding) {
        return finding.hasOp(narrowsOperands);
      }});
  registry.add(Dispute{"no dimension: the documentation does not say whether a "
                       "multi_reduction over none takes in its accumulator",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.hasOp(reducesNothing);
                       }});
  registry.add(Dispute{"two masks: the documentation does not say that both "
                       "apply to a masked access inside vector.mask",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.hasOp(hasTwoMasks);
                       }});
  registry.add(Dispute{"across rows: the documentation does not let the index "
                       "of a gather or a scatter leave its row",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.hasOp(gathersAcrossRows);
                       }});
  registry.add(Dispute{"32-bit indices: force-32bit-vector-indices, which is "
                       "on by default, lets the pass assume that they fit",
                       [](const DisputedFinding &finding) {
                         return finding.pass == "convert-vector-to-llvm" &&
                                finding.after && hasLargeInteger(finding) &&
                                !finding.hasOp(cutsIndexTo32Bits) &&
                                anyOp(finding.after, cutsIndexTo32Bits);
                       }});
  registry.add(
      Dispute{"padded rows: LLVM pads and aligns each row of a vector, and "
              "vector.type_cast may expect a buffer that suits that",
              [](const DisputedFinding &finding) {
                return finding.isWrongCode && finding.hasOp(castsScalarsToRows);
              }});
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"vector"});
  registry.add(VscaleOp{"vector.vscale"});
  registry.model("vector").addTraits = [](Operation *op, TraitWords &words) {
    words.companions.insert("vector");
    if (auto maskable = dyn_cast<MaskableOpInterface>(op);
        maskable && maskable.isMasked())
      words.companions.insert("mask");
  };
  registry.add(UncompiledOps{"a vector op on memory of sub-byte elements needs "
                             "narrow-type emulation before it is lowered",
                             movesSubByteLanes});
  registry.add(Dispute{"sub-byte memory: the lowering packs such lanes, and "
                       "expects narrow-type emulation to run first",
                       [](const DisputedFinding &finding) {
                         return finding.after && finding.undefinedOp.empty() &&
                                (anyOp(finding.after, movesSubByteLanes) ||
                                 (finding.pass == "convert-vector-to-llvm" &&
                                  finding.hasOp(movesSubByteLanes)));
                       }});
  addDisputes(registry);
  addBitCastOp(registry);
  addContractionOps(registry);
  addElementOps(registry);
  addGatherOps(registry);
  addLayoutOps(registry);
  addMaskOps(registry);
  addMemoryOps(registry);
  addRankHooks(registry);
  addReductionOps(registry);
  addShuffleOps(registry);
  addSliceOps(registry);
  addTransferOps(registry);
  addUncheckedRules(registry);
  addArithmetic(registry);
  addTransferChains(registry);
  addGenerator(registry);
  addStatements(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::vector
