//===- Passes.cpp - The catalogue of vector passes ------------------------===//

#include "dialects/vector/Families.h"
#include "dialects/vector/Workloads.h"

namespace passfuzz::dialects::vector {

void addPasses(Registry &registry) {
  using namespace feature;
  // Pipelines run these before convert-vector-to-llvm, which leaves their ops.
  constexpr StringLiteral transfersLowered =
      "lower-vector-multi-reduction,lower-vector-mask,convert-vector-to-scf";
  const Feature rows("scalable.rows");
  const std::vector<Workload> scalableTransfers = {
      onVectors({shapeScalable, rows, vectorTransferRead, vectorTransferWrite}),
      onVectors({shapeScalable, rows, vectorTransferRead, vectorTranspose,
                 transferOverhanging}),
      onVectors({shapeScalable, rows}, 0.5)};
  registry.add<PassEntry>({
      {.name = "arm-sme-vector-legalization",
       .workloads = scalableTransfers,
       .standsAlone = true},
      {.name = "arm-sve-legalize-vector-storage",
       .workloads = scalableTransfers,
       .standsAlone = true},
      {.name = "convert-vector-to-llvm",
       .workloads = {onVectors({}, 3, transfersLowered),
                     onVectors({vectorContract, vectorOuterProduct,
                                contractKind, contractMixed, shapeUnit},
                               2, transfersLowered),
                     onVectors({vectorTranspose, shapeLarge}, 0.3,
                               transfersLowered),
                     onVectors({vectorReduction, vectorMaskedStore,
                                vectorGather, maskRegion, maskOutOfRange},
                               1.5, transfersLowered)},
       // `use-vector-alignment` assumes what a program need not promise.
       .options = {{"", "force-32bit-vector-indices=false"},
                   {"", "", "reassociate-fp-reductions"},
                   {"", "vector-contract-lowering=outerproduct",
                    "vector-contract-lowering=parallelarith",
                    "vector-contract-lowering=llvmintr"},
                   {"", "vector-transpose-lowering=shuffle1d",
                    "vector-transpose-lowering=shuffle16x16",
                    "vector-transpose-lowering=llvmintr"},
                   {"", "", "", "enable-x86vector"}}},
      {.name = "convert-vector-to-scf",
       .workloads = {{"affine", {feature::vector, transfer}},
                     onVectors({vectorTransferRead, vectorTransferWrite}, 2,
                               "lower-vector-mask"),
                     onVectors(
                         {vectorTransferRead, vectorTransferWrite, transfer}, 1,
                         "lower-vector-mask"),
                     onVectors({vectorTransferRead, vectorTransferWrite,
                                vectorTranspose, transferMasked, shapeScalable},
                               0.3, "lower-vector-mask")},
       // Rolled loops down to rank 0 view a padded vector as dense elements.
       .options = {{"", "full-unroll", "full-unroll target-rank=0",
                    "target-rank=2"},
                   {"", "lower-tensors"},
                   {"", "", "lower-scalable"}}},
      {.name = "lower-vector-mask",
       .workloads = {onVectors({vectorTransferRead, vectorTransferWrite,
                                vectorGather, transferMasked, maskRegion})}},
      {.name = "lower-vector-multi-reduction",
       .workloads = {{"affine", {vectorMultiReduction}},
                     onVectors({vectorMultiReduction, chainMultiplyReduce}, 2),
                     onVectors({vectorMultiReduction, maskRegion}),
                     onVectors({vectorMultiReduction, shapeScalable}, 0.3)},
       .options = {{"lowering-strategy=inner-parallel",
                    "lowering-strategy=inner-reduction"}},
       .rounding = Rounding::Reassociated},
      {.name = "lower-vector-to-from-elements-to-shuffle-tree",
       .workloads = {onVectors({vectorToElements})}},
  });
}

} // namespace passfuzz::dialects::vector
