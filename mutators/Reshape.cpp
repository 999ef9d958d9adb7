//===- Reshape.cpp - Changing shapes throughout a program -----------------===//

#include "mutators/Reshape.h"

#include "generators/Editing.h"
#include "generators/Subscripts.h"
#include "mutators/Formula.h"
#include "mutators/Retype.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

namespace passfuzz {
using namespace edit;

using ShapeRule = function_ref<Dims(ArrayRef<int64_t>)>;

/// The shape of `type` if it is ranked and of that kind.
static std::optional<ArrayRef<int64_t>> shapeOf(Type type, Shaped kind) {
  if (kind == Shaped::Vectors ? !isa<VectorType>(type)
                              : !isa<RankedTensorType, MemRefType>(type))
    return std::nullopt;
  return cast<ShapedType>(type).getShape();
}

static LogicalResult mapShapes(ModuleOp module, Shaped kind, ShapeRule rule) {
  return mapTypes(
      module,
      [&](Type type) -> Type {
        std::optional<ArrayRef<int64_t>> shape = shapeOf(type, kind);
        if (!shape)
          return type;
        Dims changed = rule(*shape);
        auto buffer = dyn_cast<MemRefType>(type);
        if (buffer && changed.size() != shape->size())
          return MemRefType::get(changed, buffer.getElementType());
        return cast<ShapedType>(type).cloneWith(ArrayRef(changed),
                                                getElementTypeOrSelf(type));
      },
      [](Value value) { return isParameter(value); });
}

//===--- Propagating shapes ---===//

static ArrayRef<int64_t> shapeOf(Value value) {
  return cast<ShapedType>(value.getType()).getShape();
}

/// Overwrites the static sizes of `value` with those that `shape` knows.
static LogicalResult refine(Value value, ArrayRef<int64_t> shape) {
  Dims sizes(shapeOf(value));
  if (sizes.size() != shape.size())
    return failure();
  for (auto [size, known] : llvm::zip(sizes, shape)) {
    if (ShapedType::isDynamic(known) || size == known)
      continue;
    if (known <= 0)
      return failure();
    if (ShapedType::isStatic(size))
      size = known;
  }
  value.setType(cast<ShapedType>(value.getType())
                    .cloneWith(ArrayRef(sizes), getElementTypeOrSelf(value)));
  return success();
}

/// Changes static `sizes` as little as it can to make their product `count`.
static void factorize(MutableArrayRef<int64_t> sizes, int64_t count) {
  if (sizes.empty() || count <= 0 ||
      llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
    return;
  for (int64_t &size : sizes.drop_back()) {
    size = std::gcd(size, count);
    count /= size;
  }
  sizes.back() = count;
}

static std::optional<Dims> numbersOf(Value shape) {
  std::optional<Tensor> contents = contentsOf(shape.getDefiningOp());
  if (!contents)
    return std::nullopt;
  return llvm::map_to_vector<6>(
      contents->elements, [](const Scalar &size) { return size.asInt(); });
}

static void setNumbers(OpOperand &shape, ArrayRef<int64_t> numbers) {
  if (numbersOf(shape.get()) == Dims(numbers))
    return;
  OpBuilder builder(shape.getOwner());
  Value old = shape.get();
  shape.set(makeLike(builder, old, [&](int64_t d) { return numbers[d]; }));
}

static LogicalResult refit(tosa::ReshapeOp op, ShapeRule rule) {
  std::optional<Dims> old = numbersOf(op.getShape());
  if (!old)
    return success();
  Dims sizes = rule(*old);
  if (op.getInput1().getType().hasStaticShape())
    factorize(sizes, op.getInput1().getType().getNumElements());
  setNumbers(op.getShapeMutable(), sizes);
  llvm::replace(sizes, int64_t(-1), ShapedType::kDynamic);
  return refine(op, sizes);
}

/// Moves and trims the static parts of a slice until it lies inside `whole`.
static void fitSlice(ArrayRef<int64_t> whole, Dims &offsets, Dims &sizes,
                     ArrayRef<int64_t> strides) {
  for (auto [room, offset, size, stride] :
       llvm::zip(whole, offsets, sizes, strides)) {
    if (room <= 0 || size <= 0 || stride <= 0)
      continue;
    size = std::min(size, (room - 1) / stride + 1);
    offset = std::min(offset, room - 1 - (size - 1) * stride);
  }
}

static LogicalResult refit(tosa::SliceOp op, ShapeRule rule) {
  std::optional<Dims> start = numbersOf(op.getStart());
  std::optional<Dims> old = numbersOf(op.getSize());
  if (!start || !old)
    return success();
  Dims sizes = rule(*old);
  fitSlice(shapeOf(op.getInput1()), *start, sizes, Dims(sizes.size(), 1));
  setNumbers(op.getStartMutable(), *start);
  setNumbers(op.getSizeMutable(), sizes);
  llvm::replace(sizes, int64_t(-1), ShapedType::kDynamic);
  return refine(op, sizes);
}

static LogicalResult refit(OffsetSizeAndStrideOpInterface op, ShapeRule rule) {
  bool inserts = isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op);
  Value whole = op->getOperand(inserts ? 1 : 0);
  Value part = inserts ? op->getOperand(0) : op->getResult(0);
  bool keepsRank = shapeOf(part).size() == shapeOf(whole).size();
  Dims offsets(op.getStaticOffsets()), sizes = rule(op.getStaticSizes());
  if (inserts && keepsRank)
    sizes = Dims(shapeOf(part));
  fitSlice(shapeOf(whole), offsets, sizes, op.getStaticStrides());
  Builder builder(op->getContext());
  op->setAttr("static_offsets", builder.getDenseI64ArrayAttr(offsets));
  op->setAttr("static_sizes", builder.getDenseI64ArrayAttr(sizes));

  if (auto view = dyn_cast<memref::SubViewOp>(*op)) {
    if (!view.getSourceType().isStrided() ||
        (!keepsRank && !computeRankReductionMask(sizes, shapeOf(part))))
      return failure();
    part.setType(memref::SubViewOp::inferRankReducedResultType(
        keepsRank ? sizes : shapeOf(part), view.getSourceType(), offsets, sizes,
        op.getStaticStrides()));
    return success();
  }
  if (inserts && op->getNumResults())
    op->getResult(0).setType(whole.getType());
  return inserts || !keepsRank ? success() : refine(part, sizes);
}

static LogicalResult refitExpansion(Operation *op,
                                    ArrayRef<ReassociationIndices> groups) {
  Dims sizes(shapeOf(op->getResult(0)));
  for (auto [group, size] : llvm::zip(groups, shapeOf(op->getOperand(0))))
    factorize(MutableArrayRef(sizes).slice(group.front(), group.size()), size);
  op->setAttr("static_output_shape",
              DenseI64ArrayAttr::get(op->getContext(), sizes));
  return refine(op->getResult(0), sizes);
}

static LogicalResult refitCollapse(Operation *op,
                                   ArrayRef<ReassociationIndices> groups) {
  Dims sizes;
  for (const ReassociationIndices &group : groups) {
    ArrayRef<int64_t> merged =
        shapeOf(op->getOperand(0)).slice(group.front(), group.size());
    sizes.push_back(ShapedType::isDynamicShape(merged) ? ShapedType::kDynamic
                                                       : elementCount(merged));
  }
  return refine(op->getResult(0), sizes);
}

static LogicalResult refit(tensor::FromElementsOp op) {
  SmallVector<Value> old(op.getElements()), elements;
  for (int64_t i = 0; i < op.getType().getNumElements(); ++i)
    elements.push_back(old[i % old.size()]);
  op->setOperands(elements);
  return success();
}

static LogicalResult infer(InferShapedTypeOpInterface op) {
  if (!isTosa(op) || op->getNumRegions())
    return success();
  SmallVector<ShapedTypeComponents> shapes;
  if (failed(op.inferReturnTypeComponents(
          op->getContext(), std::nullopt, op->getOperands(),
          op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
          op->getRegions(), shapes)))
    return failure();
  for (auto [result, shape] : llvm::zip(op->getResults(), shapes))
    if (shape.hasRank() && failed(refine(result, shape.getDims())))
      return failure();
  return success();
}

/// Makes `op` agree with its operands. `rule` is for sizes in its attributes.
static LogicalResult refit(Operation *op, ShapeRule rule) {
  auto isUnranked = llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>;
  if (llvm::any_of(op->getOperandTypes(), isUnranked) ||
      llvm::any_of(op->getResultTypes(), isUnranked))
    return success();
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<tosa::ReshapeOp, tosa::SliceOp>(
          [&](auto typed) { return refit(typed, rule); })
      .Case<tensor::ExtractSliceOp, tensor::InsertSliceOp,
            tensor::ParallelInsertSliceOp, memref::SubViewOp>([&](Operation *) {
        return refit(cast<OffsetSizeAndStrideOpInterface>(op), rule);
      })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto typed) {
        return refitExpansion(op, typed.getReassociationIndices());
      })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>([&](auto typed) {
        return refitCollapse(op, typed.getReassociationIndices());
      })
      .Case<tensor::CastOp, memref::CastOp>([&](Operation *) {
        return refine(op->getResult(0), shapeOf(op->getOperand(0)));
      })
      .Case([](tensor::PadOp pad) {
        return refine(pad, tensor::PadOp::inferResultType(pad.getSourceType(),
                                                          pad.getStaticLow(),
                                                          pad.getStaticHigh())
                               .getShape());
      })
      .Case([](tensor::ConcatOp concat) {
        Dims sizes(shapeOf(concat.getInputs().front()));
        int64_t &total = sizes[concat.getDim()];
        for (Value part : concat.getInputs().drop_front()) {
          int64_t size = shapeOf(part)[concat.getDim()];
          total = total < 0 || size < 0 ? ShapedType::kDynamic : total + size;
        }
        return refine(concat, sizes);
      })
      .Case([](tensor::FromElementsOp typed) { return refit(typed); })
      .Case([](DestinationStyleOpInterface typed) {
        for (auto [result, init] :
             llvm::zip(typed->getResults(), typed.getDpsInits()))
          result.setType(init.getType());
        return success();
      })
      .Case([](InferShapedTypeOpInterface typed) { return infer(typed); })
      .Default([](Operation *) { return success(); });
}

static LogicalResult refitAll(ModuleOp module, ShapeRule rule) {
  for (Operation *op : opsIn(module))
    if (failed(refit(op, rule)))
      return failure();
  updateFunctionTypes(module);
  return success();
}

LogicalResult propagateShapes(ModuleOp module) {
  return refitAll(module, [](ArrayRef<int64_t> shape) { return Dims(shape); });
}

//===--- Sizes and ranks ---===//

SmallVector<Extent> extentsOf(ModuleOp module) {
  SmallVector<Extent> anywhere, byAxis;
  auto note = [](SmallVector<Extent> &extents, const Extent &extent) {
    if (!llvm::is_contained(extents, extent))
      extents.push_back(extent);
  };
  forEachValue(module, [&](Value value) {
    for (Shaped kind : {Shaped::TensorsAndBuffers, Shaped::Vectors}) {
      std::optional<ArrayRef<int64_t>> shape = shapeOf(value.getType(), kind);
      if (!shape || isParameter(value))
        continue;
      for (auto [axis, size] : llvm::enumerate(*shape)) {
        if (size <= 1)
          continue;
        note(anywhere, {kind, size, std::nullopt});
        note(byAxis, {kind, size, axis});
      }
    }
  });
  // A size that only one axis has is covered already.
  for (const Extent &extent : byAxis)
    if (llvm::count_if(byAxis, [&](const Extent &other) {
          return other.kind == extent.kind && other.size == extent.size;
        }) > 1)
      anywhere.push_back(extent);
  return anywhere;
}

LogicalResult resize(ModuleOp module, const Extent &extent, int64_t size) {
  auto rule = [&](ArrayRef<int64_t> shape) {
    Dims sizes(shape);
    for (auto [axis, old] : llvm::enumerate(sizes))
      if (old == extent.size && extent.axis.value_or(axis) == axis)
        old = size;
    return sizes;
  };
  if (failed(mapShapes(module, extent.kind, rule)))
    return failure();
  return extent.kind == Shaped::Vectors ? success() : refitAll(module, rule);
}

/// Takes dimension `axis` out of the subscripts or the attributes of `op`.
static LogicalResult dropAxisOf(Operation *op, int64_t axis) {
  if (std::optional<Access> access = Access::of(op)) {
    if (access->map) {
      Formula formula = formulasOf(op).front();
      formula.exprs.erase(formula.exprs.begin() + axis);
      formula.store();
    } else if (op->hasTrait<OpTrait::AttrSizedOperandSegments>()) {
      return failure();
    } else {
      op->eraseOperand(access->indices[axis].getOperandNumber());
    }
    return success();
  }
  auto along = op->getAttrOfType<IntegerAttr>("axis");
  if (along && !isa<tosa::ArgMaxOp>(op)) {
    op->setAttr("axis",
                IntegerAttr::get(along.getType(),
                                 along.getInt() - (along.getInt() > axis)));
    return success(along.getInt() != axis);
  }
  return success(
      isConstant(op) || isTerminator(op) ||
      op->hasTrait<OpTrait::Elementwise>() ||
      op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
      isa<tosa::CastOp, tosa::IdentityOp, tosa::MulOp, tosa::NegateOp,
          tosa::TableOp, tensor::EmptyOp, tensor::SplatOp, memref::AllocOp,
          memref::AllocaOp, memref::DeallocOp, memref::CopyOp,
          memref::GetGlobalOp, func::CallOp, LoopLikeOpInterface>(op));
}

LogicalResult dropUnitAxis(ModuleOp module, int64_t rank, int64_t axis) {
  auto hasRank = [&](Type type) {
    auto shape = shapeOf(type, Shaped::TensorsAndBuffers);
    return shape && int64_t(shape->size()) == rank;
  };
  bool found = false, allUnit = true;
  forEachValue(module, [&](Value value) {
    if (hasRank(value.getType())) {
      found = true;
      allUnit &= shapeOf(value)[axis] == 1;
    }
  });
  if (!found || !allUnit)
    return failure();
  for (Operation *op : opsIn(module))
    if ((llvm::any_of(op->getOperandTypes(), hasRank) ||
         llvm::any_of(op->getResultTypes(), hasRank)) &&
        failed(dropAxisOf(op, axis)))
      return failure();
  return mapShapes(module, Shaped::TensorsAndBuffers,
                   [&](ArrayRef<int64_t> shape) {
                     Dims sizes(shape);
                     if (int64_t(sizes.size()) == rank)
                       sizes.erase(sizes.begin() + axis);
                     return sizes;
                   });
}

} // namespace passfuzz
