//===- Passes.cpp - The catalogue of tosa passes --------------------------===//

#include "dialects/common/Assumptions.h"
#include "dialects/common/Workloads.h"
#include "dialects/tosa/Families.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"

namespace passfuzz::dialects::tosa {

using namespace common;

// Left out: tosa-convert-integer-type-to-signless, which drops signedness by
// contract; tosa-validate and tosa-attach-target, which rewrite no op; and
// tosa-make-broadcastable, whose input of unequal ranks no longer verifies.

static void addDisputes(Registry &registry) {
  registry.add(
      Dispute{"outside the spec: MLIR accepts element types here that the TOSA "
              "specification does not list",
              [](const DisputedFinding &finding) {
                return finding.outsideSpec && finding.hasOp([](Operation *op) {
                  return isa_and_present<TosaDialect>(op->getDialect());
                });
              }});
  registry.add(Dispute{
      "unrefined shape: the lowering expects tosa-infer-shapes before it, as "
      "in tosa-to-linalg-pipeline",
      [](const DisputedFinding &finding) {
        auto isDynamic = [](Type type) {
          auto tensor = dyn_cast<TensorType>(type);
          return tensor && !tensor.hasStaticShape();
        };
        return !finding.isWrongCode && finding.pass.starts_with("tosa-to-") &&
               finding.hasOp([&](Operation *op) {
                 return isa<TosaOp>(op) &&
                        llvm::any_of(op->getResultTypes(), isDynamic) &&
                        llvm::none_of(op->getOperandTypes(), isDynamic);
               });
      }});
  registry.add(Dispute{"shift range: the specification's apply_scale_32 "
                       "requires a shift of 2 to 62",
                       [](const DisputedFinding &finding) {
                         return finding.pass == "tosa-to-arith" &&
                                finding.undefinedOp.starts_with("arith.sh") &&
                                finding.hasOp(llvm::IsaPred<ApplyScaleOp>);
                       }});
}

/// Whether the op may give another result in 32 bits, though all its values
/// fit.
static bool dependsOnWidth(Interpreter &, Operation *op) {
  return isa<ClzOp, LogicalLeftShiftOp, LogicalRightShiftOp,
             ArithmeticRightShiftOp>(op) &&
         getElementTypeOrSelf(op->getResult(0)).isInteger(64);
}

/// Whether `op` takes or gives an unsigned value that is negative if signed.
static bool needsUnsignedType(Interpreter &in, Operation *op) {
  return anyElement(in, op, [](Type type, const Scalar &element) {
    return type.isUnsignedInteger() &&
           (element.isOpen() || element.asInt() < 0);
  });
}

void addPasses(Registry &registry) {
  addDisputes(registry);
  registry.add<NarrowingPass>(
      {{"tosa-narrow-i64-to-i32"},
       {"tosa-narrow-f64-to-f32", /*narrowsFloats=*/true}});
  registry.add(PassAssumption{"tosa-narrow-i64-to-i32",
                              "no op shifts or counts the bits of an i64",
                              dependsOnWidth, "aggressive-rewrite"});
  registry.add(PassAssumption{"tosa-convert-integer-type-to-signless",
                              "no unsigned value has its top bit set",
                              needsUnsignedType});
  // Without `aggressive-rewrite`, which may lose data, they take few other ops.
  auto onWide = [](Feature type) -> std::vector<Workload> {
    return {{"tosa",
             {type, featureOf<CastOp>, featureOf<ClampOp>, featureOf<ArgMaxOp>,
              featureOf<ConcatOp>, featureOf<PadOp>, featureOf<ReshapeOp>,
              featureOf<ReverseOp>, featureOf<SliceOp>, featureOf<TileOp>,
              featureOf<TransposeOp>}}};
  };
  registry.add<PassEntry>({
      {.name = "tosa-arith-const-to-tosa-const",
       .workloads = {{"tosa",
                      {feature::constantArith, feature::operandDense}}}},
      {.name = "tosa-infer-shapes",
       .workloads =
           {{"tosa", {feature::dynamicResult}},
            {"tosa", {feature::dynamic, feature::formUnlowered}},
            {"tosa", {feature::dynamic, featureOf<IfOp>, featureOf<WhileOp>}}}},
      {.name = "tosa-layerwise-constant-fold",
       .workloads = {{"tosa", {feature::chainDenseConstant}},
                     {"tosa",
                      {Feature("chain.slice-of-pieces"),
                       feature::formUnlowered},
                      Stage::Source,
                      0.3}},
       .options = {{"", "aggressive-reduce-constant"}}},
      {.name = "tosa-narrow-f64-to-f32",
       .workloads = onWide(Feature("type.f64")),
       .standsAlone = true},
      {.name = "tosa-narrow-i64-to-i32",
       .workloads = onWide(Feature("type.i64")),
       .standsAlone = true},
      {.name = "tosa-optional-decompositions",
       .workloads = {{"tosa", {featureOf<TransposeConv2DOp>}},
                     {"tosa",
                      {featureOf<DepthwiseConv2DOp>, feature::windowUnit}}}},
      {.name = "tosa-reduce-transposes",
       .workloads = {{"tosa", {feature::chainTransposed}}}},
      {.name = "tosa-to-arith",
       .workloads = {{"tosa", {featureOf<ApplyScaleOp>}},
                     {.generator = "tosa",
                      .aim = {featureOf<RescaleOp>, featureOf<AvgPool2dOp>,
                              featureOf<MulOp>, feature::typeI8,
                              feature::typeI32},
                      .after = "tosa-to-scf,tosa-to-mlprogram,"
                               "tosa-to-linalg-named,tosa-to-linalg"}},
       .options = {{"", "include-apply-rescale",
                    "include-apply-rescale use-32-bit"}}},
      // It refuses a function that still holds the ops of the passes before it.
      {.name = "tosa-to-linalg",
       .workloads = {{.generator = "tosa",
                      .after = "tosa-to-scf,tosa-to-mlprogram,"
                               "tosa-to-linalg-named"}}},
      {.name = "tosa-to-linalg-named",
       .workloads = {{"tosa",
                      {featureOf<Conv2DOp>, featureOf<Conv3DOp>,
                       featureOf<DepthwiseConv2DOp>, featureOf<AvgPool2dOp>,
                       featureOf<MaxPool2dOp>, featureOf<MatMulOp>}}},
       .options = {{"", "prefer-conv2d-kernel-layout-hwcf"}}},
      {.name = "tosa-to-mlprogram",
       .workloads =
           {{"tosa", {featureOf<VariableReadOp>, featureOf<VariableWriteOp>}}}},
      {.name = "tosa-to-scf",
       .workloads = {{"tosa",
                      {featureOf<IfOp>, featureOf<WhileOp>,
                       featureOf<ScatterOp>}}}},
      {.name = "tosa-to-tensor",
       .workloads = {{"tosa",
                      {featureOf<ConcatOp>, featureOf<PadOp>,
                       featureOf<ReshapeOp>, featureOf<SliceOp>,
                       feature::dynamicCast}}}},
  });
}

} // namespace passfuzz::dialects::tosa
