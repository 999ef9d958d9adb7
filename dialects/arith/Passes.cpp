//===- Passes.cpp - The catalogue of arith passes -------------------------===//

#include "dialects/arith/Families.h"
#include "dialects/builtin/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/vector/Workloads.h"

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
        feature::chainTruthValue},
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

void addPasses(Registry &registry) {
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
  });
}

} // namespace passfuzz::dialects::arith
