//===- Details.cpp - Moves that make what is left plainer -----------------===//

#include "generators/Editing.h"
#include "generators/Subscripts.h"
#include "mutators/ElementTypes.h"
#include "mutators/Formula.h"
#include "mutators/Reshape.h"
#include "mutators/Retype.h"
#include "mutators/Variants.h"
#include "mutators/shrink/Moves.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::shrinking {
using namespace edit;

/// Numbers between `least` and `number` to try in its place, boldest first.
static SmallVector<int64_t> smallerThan(int64_t number, int64_t least = 0) {
  SmallVector<int64_t> numbers;
  int64_t nearer = number - (number > 0 ? 1 : -1);
  for (int64_t smaller : {least, least + 1, number / 2, nearer}) {
    // Large numbers only halve, or they would take too many steps.
    bool isSlow = smaller == nearer && llvm::AbsoluteValue(number) > 16;
    if (!isSlow && (number < 0 || (smaller >= least && smaller < number)) &&
        !llvm::is_contained(numbers, smaller))
      numbers.push_back(smaller);
  }
  return numbers;
}

//===--- Ops and attributes ---===//

Edits plainOp(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    ArrayRef<StringRef> siblings = siblingsOf(op);
    if (!siblings.empty() && siblings.front() != op->getName().getStringRef())
      edits.push_back(
          [=](Specimen &) { return replaceBySibling(op, siblings.front()); });
  }
  return edits;
}

Edits plainAccess(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    if (!isa<memref::LoadOp, memref::StoreOp>(op))
      continue;
    edits.push_back([=](Specimen &) {
      OpBuilder builder(op);
      if (auto store = dyn_cast<memref::StoreOp>(op)) {
        affine::AffineStoreOp::create(builder, op->getLoc(), store.getValue(),
                                      store.getMemRef(), store.getIndices());
      } else {
        auto load = cast<memref::LoadOp>(op);
        op->replaceAllUsesWith(affine::AffineLoadOp::create(
            builder, op->getLoc(), load.getMemRef(), load.getIndices()));
      }
      op->erase();
      return success();
    });
  }
  return edits;
}

Edits defaultAttribute(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    for (const Setting &setting : settingsOf(op))
      if (setting.choiceOf(op) != 0)
        edits.push_back([=](Specimen &) {
          op->setAttr(setting.name, setting.choices.front());
          return success();
        });
    for (NamedAttribute attribute : op->getDiscardableAttrs())
      edits.push_back([=](Specimen &) {
        op->removeDiscardableAttr(attribute.getName());
        return success();
      });
  }
  return edits;
}

//===--- Bounds, maps and sets ---===//

static SmallVector<AffineExpr> simplerThan(AffineExpr node, bool isRoot) {
  SmallVector<AffineExpr> simpler;
  SmallVector<int64_t> numbers = {0};
  if (auto constant = dyn_cast<AffineConstantExpr>(node))
    numbers = smallerThan(constant.getValue());
  else if (isRoot)
    numbers = {0, 1, 4};
  else if (isa<AffineBinaryOpExpr>(node))
    numbers = {};
  for (int64_t number : numbers)
    simpler.push_back(getAffineConstantExpr(number, node.getContext()));
  if (auto binary = dyn_cast<AffineBinaryOpExpr>(node))
    for (AffineExpr side : {binary.getLHS(), binary.getRHS()})
      if (!isa<AffineConstantExpr>(side))
        simpler.push_back(side);
  return simpler;
}

/// Writes the constants and the affine.apply ops among the operands of
/// `formula` into its expressions.
static LogicalResult absorbOperands(Formula formula) {
  MLIRContext *context = formula.op->getContext();
  auto absorb = [&](Value operand, AffineExpr name) {
    AffineExpr meaning = name;
    if (std::optional<int64_t> number = integerOf(operand)) {
      meaning = getAffineConstantExpr(*number, context);
    } else if (auto apply = operand.getDefiningOp<affine::AffineApplyOp>();
               apply && isa<AffineDimExpr>(name)) {
      Formula inner = formulasOf(apply).front();
      meaning = inner.exprs.front()
                    .shiftDims(inner.dims.size(), formula.dims.size())
                    .shiftSymbols(inner.symbols.size(), formula.symbols.size());
      formula.dims.append(inner.dims);
      formula.symbols.append(inner.symbols);
    }
    for (AffineExpr &expr : formula.exprs)
      expr = expr.replace(name, meaning);
  };
  size_t dims = formula.dims.size(), symbols = formula.symbols.size();
  for (size_t d = 0; d < dims; ++d)
    absorb(formula.dims[d], getAffineDimExpr(d, context));
  for (size_t s = 0; s < symbols; ++s)
    absorb(formula.symbols[s], getAffineSymbolExpr(s, context));
  formula.store();
  return success();
}

static void listSimplerFormulas(const Formula &formula, Edits &edits) {
  auto offer = [&](Formula changed) {
    edits.push_back([changed = std::move(changed)](Specimen &) {
      changed.store();
      return success();
    });
  };
  if (!formula.dims.empty() || !formula.symbols.empty())
    edits.push_back([=](Specimen &) { return absorbOperands(formula); });
  for (auto [position, expr] : llvm::enumerate(formula.exprs)) {
    if (formula.isVariadic() && formula.exprs.size() > 1) {
      Formula shorter = formula;
      shorter.exprs.erase(shorter.exprs.begin() + position);
      if (!shorter.equalities.empty())
        shorter.equalities.erase(shorter.equalities.begin() + position);
      offer(std::move(shorter));
    }
    for (auto [index, node] : llvm::enumerate(nodesOf(expr))) {
      for (AffineExpr simpler : simplerThan(node, index == 0)) {
        Formula changed = formula;
        if ((changed.exprs[position] = replaceNode(expr, index, simpler)))
          offer(std::move(changed));
      }
    }
  }
}

Edits shrinkFormula(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get()))
    for (const Formula &formula : formulasOf(op))
      listSimplerFormulas(formula, edits);
  return edits;
}

Edits shrinkStep(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    if (auto loop = dyn_cast<affine::AffineForOp>(op))
      for (int64_t step : smallerThan(loop.getStepAsInt(), 1))
        edits.push_back([=](Specimen &) mutable {
          loop.setStep(step);
          return success();
        });
    if (auto loop = dyn_cast<affine::AffineParallelOp>(op))
      edits.push_back([=](Specimen &) mutable {
        loop.setStepsAttr(
            Builder(op).getI64ArrayAttr(Dims(loop.getNumDims(), 1)));
        return success();
      });
  }
  return edits;
}

Edits shrinkWindow(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    for (WindowAttribute window : windowAttributesOf(op)) {
      Dims old(op->getAttrOfType<DenseI64ArrayAttr>(window.name).asArrayRef());
      auto offer = [&](const Dims &numbers) {
        edits.push_back([=](Specimen &s) {
          op->setAttr(window.name,
                      DenseI64ArrayAttr::get(op->getContext(), numbers));
          return propagateShapes(*s.module);
        });
      };
      offer(Dims(old.size(), window.least));
      for (size_t d = 0; d < old.size(); ++d) {
        for (int64_t smaller : smallerThan(old[d], window.least)) {
          Dims numbers = old;
          numbers[d] = smaller;
          offer(numbers);
        }
      }
    }
  }
  return edits;
}

//===--- Types ---===//

/// An edit that changes types, and then the input to match them.
static Edit retyping(std::function<LogicalResult(ModuleOp)> change) {
  return [change = std::move(change)](Specimen &s) {
    if (failed(change(*s.module)))
      return failure();
    for (auto [argument, type] :
         llvm::zip(s.input, s.entryFunction().getArgumentTypes()))
      argument = conform(argument, type);
    return success();
  };
}

Edits shrinkExtent(const Specimen &specimen) {
  Edits edits;
  for (const Extent &extent : extentsOf(specimen.module.get()))
    for (int64_t size : smallerThan(extent.size, 1))
      edits.push_back(retyping(
          [=](ModuleOp module) { return resize(module, extent, size); }));
  return edits;
}

Edits shrinkRank(const Specimen &specimen) {
  constexpr int64_t highestRank = 6;
  Edits edits;
  for (int64_t rank = highestRank; rank > 1; --rank)
    for (int64_t axis = 0; axis < rank; ++axis)
      edits.push_back(retyping(
          [=](ModuleOp module) { return dropUnitAxis(module, rank, axis); }));
  return edits;
}

Edits plainElementType(const Specimen &specimen) {
  Builder builder(specimen.module.get().getContext());
  Edits edits;
  for (Type from : elementTypesOf(specimen.module.get())) {
    Type to =
        from.isInteger() ? Type(builder.getI32Type()) : builder.getF32Type();
    if (from != to)
      edits.push_back(retyping([=](ModuleOp module) {
        return changeElementType(module, from, to);
      }));
  }
  return edits;
}

//===--- Numbers ---===//

static SmallVector<Scalar> simplerThan(const Scalar &number, ScalarType type) {
  double real = number.asFloat();
  if (type.isFloat() && (!(std::abs(real) < 1e9) || real != std::trunc(real)))
    return {scalarOf(type, 0), scalarOf(type, 1), scalarOf(type, 2),
            scalarOf(type, std::abs(real) < 1e9 ? int64_t(real) : 3),
            Scalar::real(0.5)};
  int64_t whole = type.isFloat() ? int64_t(real) : number.asInt();
  return llvm::map_to_vector(smallerThan(whole), [&](int64_t smaller) {
    return scalarOf(type, smaller);
  });
}

/// Splats, then 1, 2, 3..., then the same numbers with ever smaller runs
/// zeroed.
static std::vector<Tensor> simplerThan(const Tensor &numbers) {
  std::vector<Tensor> simpler;
  if (numbers.elements.empty())
    return simpler;
  int64_t complexity = complexityOf(numbers);
  auto offer = [&](Tensor candidate) {
    if (complexityOf(candidate) < complexity)
      simpler.push_back(std::move(candidate));
  };
  auto splat = [&](const Scalar &number) {
    return Tensor{numbers.type, numbers.shape,
                  std::vector(numbers.size(), number)};
  };
  if (complexity == complexityOf(splat(numbers.elements.front()))) {
    for (const Scalar &number :
         simplerThan(numbers.elements.front(), numbers.type))
      offer(splat(number));
    return simpler;
  }
  offer(splat(scalarOf(numbers.type, 0)));
  offer(splat(scalarOf(numbers.type, 1)));
  offer(numbered(numbers.type, numbers.shape,
                 [](int64_t offset) { return offset + 1; }));
  offer(splat(numbers.elements.front()));
  constexpr int64_t mostRuns = 4;
  for (int64_t runs = 2; runs <= std::min(mostRuns, numbers.size());
       runs *= 2) {
    for (int64_t run = 0; run < runs; ++run) {
      Tensor zeroed = numbers;
      std::fill(zeroed.elements.begin() + run * numbers.size() / runs,
                zeroed.elements.begin() + (run + 1) * numbers.size() / runs,
                scalarOf(numbers.type, 0));
      offer(std::move(zeroed));
    }
  }
  return simpler;
}

/// Whether the shape that `op` holds may take any smaller numbers: it pads,
/// tiles or places a slice.
static bool isFreeShape(Operation *op) {
  return llvm::all_of(op->getUses(), [](OpOperand &use) {
    return use.getOperandNumber() == 1 &&
           isa<tosa::PadOp, tosa::TileOp, tosa::SliceOp>(use.getOwner());
  });
}

Edits simplifyConstant(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    std::optional<Tensor> contents = contentsOf(op);
    bool isShape = isa<tosa::ConstShapeOp>(op);
    if (!contents || (isShape && !isFreeShape(op)))
      continue;
    for (Tensor &simpler : simplerThan(*contents))
      edits.push_back([=, simpler = std::move(simpler)](Specimen &s) {
        setContents(op, simpler);
        return isShape ? propagateShapes(*s.module) : success();
      });
  }
  return edits;
}

Edits simplifyInput(const Specimen &specimen) {
  Edits edits;
  for (size_t position = 0; position < specimen.input.size(); ++position)
    for (Tensor &simpler : simplerThan(specimen.input[position]))
      edits.push_back([=, simpler = std::move(simpler)](Specimen &s) {
        s.input[position] = simpler;
        return success();
      });
  return edits;
}

} // namespace passfuzz::shrinking
