//===- Dialect.cpp - Registering and lowering vector ----------------------===//

#include "dialects/vector/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/OracleHints.h"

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

static bool movesSubByteLanes(Operation *op) {
  return isa_and_nonnull<VectorDialect>(op->getDialect()) &&
         llvm::any_of(op->getOperandTypes(), [](Type type) {
           auto memRef = dyn_cast<MemRefType>(type);
           return memRef && memRef.getElementType().isIntOrFloat() &&
                  memRef.getElementTypeBitWidth() < 8;
         });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"vector"});
  registry.add(VscaleOp{"vector.vscale"});
  registry.model("vector").addTraits = [](Operation *, TraitWords &words) {
    words.companions.insert("vector");
  };
  registry.add(Dispute{"sub-byte memory: the lowering packs such lanes, and "
                       "expects narrow-type emulation to run first",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.pass.ends_with("-to-llvm") &&
                                finding.hasOp(movesSubByteLanes);
                       }});
  addBitCastOp(registry);
  addContractionOps(registry);
  addElementOps(registry);
  addGatherOps(registry);
  addLayoutOps(registry);
  addMaskOps(registry);
  addMemoryOps(registry);
  addReductionOps(registry);
  addShuffleOps(registry);
  addSliceOps(registry);
  addTransferOps(registry);
  addArithmetic(registry);
  addTransferChains(registry);
  addGenerator(registry);
  addStatements(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::vector
