//===- Dialect.cpp - Registering and lowering complex ---------------------===//

#include "dialects/complex/Families.h"
#include "dialects/complex/Features.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/generators/OpExamples.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::complex {

static bool isApproximated(Operation *op) {
  return isa_and_nonnull<ComplexDialect>(op->getDialect()) &&
         !isa<AddOp, BitcastOp, ConjOp, ConstantOp, CreateOp, EqualOp, ImOp,
              MulOp, NegOp, NotEqualOp, ReOp, SubOp>(op);
}

/// The two parts of each number are the last dimension of `parts`.
static Value writeConstant(OpBuilder &builder, Type type, const Tensor &parts) {
  auto complex = dyn_cast<ComplexType>(getElementTypeOrSelf(type));
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!complex || (type != complex && !tensor) || parts.shape.empty() ||
      parts.shape.back() != 2)
    return nullptr;
  SmallVector<Attribute> all =
      llvm::map_to_vector(parts.elements, [&](const Scalar &part) -> Attribute {
        return toAttribute(part, complex.getElementType());
      });
  Location loc = builder.getUnknownLoc();
  if (!tensor)
    return ConstantOp::create(builder, loc, type, builder.getArrayAttr(all));
  SmallVector<std::complex<APFloat>> numbers;
  for (size_t part = 0; part < all.size(); part += 2)
    numbers.emplace_back(cast<FloatAttr>(all[part]).getValue(),
                         cast<FloatAttr>(all[part + 1]).getValue());
  return arith::ConstantOp::create(builder, loc,
                                   DenseElementsAttr::get(tensor, numbers));
}

constexpr StringLiteral examples = R"(
  func.func @compute(%z: complex<f32>, %n: i64) {
    %0 = complex.bitcast %z : complex<f32> to i64
    %1 = complex.bitcast %n : i64 to complex<f32>
    %2 = complex.bitcast %z : complex<f32> to f64
    return
  })";

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"complex"});
  addComplexOps(registry);
  registry.add(ConstantWriter{writeConstant});
  // convert-to-llvm takes the ops that are left.
  registry.add(LoweringStep{
      Level::Routines, "convert-complex-to-standard", "", Anchor::Module,
      [](const Contents &c) {
        return c.hasOtherThan("complex",
                              {"complex.bitcast", "complex.constant",
                               "complex.create", "complex.im", "complex.re"});
      }});
  registry.add(PassEntry{
      .name = "convert-complex-to-standard",
      .workloads = {{"affine", {feature::complexExpression}, Stage::Source, 3},
                    {"affine",
                     {feature::complexExpression, feature::complexFastMath}}},
      .options = {{"", "complex-range=basic"}},
      // These ask for a division that may overflow.
      .rounding = Rounding::Approximated,
      .roundingOption = "complex-range=basic|none"});
  registry.add(
      PassEntry{.name = "convert-complex-to-libm",
                .workloads = {{"affine", {feature::complexExpression}}},
                .standsAlone = true});
  registry.add(LossyLowering{extremeComplex, isApproximated});
  registry.add(Dispute{"states no accuracy: the dialect does not say on which "
                       "range of numbers its ops must be right",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.undefinedOp.empty() &&
                                finding.pass.starts_with("convert-") &&
                                !finding.pass.ends_with("-to-libm") &&
                                finding.hasOp(isApproximated);
                       }});
  registry.add(OpExamples{"complex", examples});
}

} // namespace passfuzz::dialects::complex
