//===- Passes.cpp - The catalogue of arith passes -------------------------===//

#include "dialects/arith/Families.h"
#include "dialects/builtin/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/vector/Workloads.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::arith {

using namespace common;

// arith-emulate-unsupported-floats is left out: it marks its casts `contract`,
// which lets any rounding be skipped.

/// Programs in which range analysis learns something.
static std::vector<Workload> boundedIntegers() {
  return {
      {"affine",
       {feature::straightIntegers, feature::rangeOperand},
       Stage::Source,
       4},
      {"affine",
       {feature::straightIntegers, feature::range, feature::chainFlagged,
        Feature("chain.roomy"), feature::chainTruthValue},
       Stage::Source,
       2},
      {"affine",
       {feature::scf, feature::cf, feature::scalarIntegers,
        feature::rangeOperand},
       Stage::Source,
       2},
      {"affine", {feature::map, feature::scalarIntegers}, Stage::Source, 0.5},
      {"affine", {feature::nest, feature::subscriptDivided}, Stage::Scf, 0.5},
      onVectors({feature::vectorStep, feature::lanesElementwise}, 0.7),
      {"tosa", {}, Stage::Scf, 0.3}};
}

/// Whether wide-integer emulation has gone wrong on a program with one of
/// `Ops`.
template <typename... Ops>
static bool emulatesWrongly(const DisputedFinding &finding) {
  return finding.isWrongCode && finding.pass.ends_with("emulate-wide-int") &&
         finding.hasOp(llvm::IsaPred<Ops...>);
}

static void addDisputes(Registry &registry) {
  using namespace mlir::arith;
  registry.add<Dispute>({
      {"wide index: the emulation takes an index to be no wider than its "
       "narrow type",
       emulatesWrongly<IndexCastOp, IndexCastUIOp>},
      {"wide conversion: the emulation is meant to be exact only for integers "
       "that the float type holds",
       [](const DisputedFinding &finding) {
         return finding.undefinedOp.empty() &&
                emulatesWrongly<SIToFPOp, UIToFPOp>(finding);
       }},
      {"printed halves: the emulation prints both halves of a wide integer, "
       "and its tests rely on that",
       emulatesWrongly<mlir::vector::PrintOp>},
  });
}

void addPasses(Registry &registry) {
  registry.add(Dispute{"contracted casts: the pass lets the roundings between "
                       "the ops that it widens be skipped",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.undefinedOp.empty() &&
                                finding.pass ==
                                    "arith-emulate-unsupported-floats";
                       }});
  addDisputes(registry);
  registry.add<PassEntry>({
      {.name = "int-range-optimizations", .workloads = boundedIntegers()},
      {.name = "arith-int-range-narrowing",
       .workloads = boundedIntegers(),
       .options = {{"int-bitwidths-supported=8", "int-bitwidths-supported=16",
                    "int-bitwidths-supported=32",
                    "int-bitwidths-supported=8,16,32"}}},
      {.name = "arith-unsigned-when-equivalent",
       .workloads =
           {{"affine",
             {feature::straightIntegers, feature::rangeOperand,
              feature::rangeLimited, featureOf<DivSIOp>, featureOf<RemSIOp>,
              featureOf<CeilDivSIOp>, featureOf<FloorDivSIOp>,
              featureOf<MaxSIOp>, featureOf<MinSIOp>, feature::chainTruthValue},
             Stage::Source,
             2},
            {"affine",
             {feature::nest, feature::subscriptDivided, feature::mapApply},
             Stage::Scf}}},
      {.name = "arith-expand",
       .workloads = {{"affine",
                      {feature::straightFloats, featureOf<MaximumFOp>,
                       featureOf<MinimumFOp>, featureOf<MaxNumFOp>,
                       featureOf<MinNumFOp>, feature::constantIdentity},
                      Stage::Source,
                      3},
                     {"affine",
                      {feature::straightIntegers, featureOf<CeilDivSIOp>,
                       featureOf<CeilDivUIOp>, featureOf<FloorDivSIOp>},
                      Stage::Source,
                      2},
                     {"affine",
                      {feature::straightFloats, feature::typeHalf,
                       feature::chainRoundTrip}},
                     {"affine", {feature::narrowFloats}},
                     {"tosa", {}, Stage::Linalg, 0.1}},
       .options = {{"", "include-bf16"},
                   {"", "include-f4e2m1 include-f8e8m0"}}},
      {.name = "convert-arith-to-apfloat",
       .workloads = {{"affine", {feature::narrowFloats}, Stage::Source, 2},
                     {"affine", {feature::straightFloats, feature::typeHalf}}},
       .standsAlone = true},
  });
}

} // namespace passfuzz::dialects::arith
