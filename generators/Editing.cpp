//===- Editing.cpp - Small edits to any program that verifies -------------===//

#include "generators/Editing.h"

#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Floats.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz::edit {

/// Larger constants are neither read nor made.
constexpr int64_t mostElements = 1 << 16;

//===--- Numbers ---===//

Scalar scalarOf(ScalarType type, int64_t number) {
  return type.isFloat() ? Scalar::real(floats::round(double(number), type))
                        : Scalar::integer(type.wrap(number));
}

Tensor numbered(ScalarType type, ArrayRef<int64_t> shape,
                function_ref<int64_t(int64_t)> numberAt) {
  Tensor tensor{type, Dims(shape), {}};
  for (int64_t offset = 0, end = elementCount(shape); offset < end; ++offset)
    tensor.elements.push_back(scalarOf(type, numberAt(offset)));
  return tensor;
}

Dims likelyShape(Value value) {
  if (auto shape = dyn_cast<tosa::shapeType>(value.getType()))
    return {shape.getRank()};
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type)
    return {};
  Operation *op = value.getDefiningOp();
  Dims hidden;
  if (isa_and_present<tensor::CastOp, memref::CastOp>(op))
    hidden = likelyShape(op->getOperand(0));
  if (!type.hasRank())
    return hidden;
  Dims shape(type.getShape());
  for (auto [d, size] : llvm::enumerate(shape))
    if (ShapedType::isDynamic(size))
      size = d < hidden.size() ? hidden[d] : 1;
  return shape;
}

//===--- Constants ---===//

bool isConstant(Operation *op) {
  return isa_and_present<arith::ConstantOp, tosa::ConstOp, tosa::ConstShapeOp>(
      op);
}

static StringRef contentsName(Operation *op) {
  if (isa<memref::GlobalOp, tosa::VariableOp>(op))
    return "initial_value";
  return isa<arith::ConstantOp>(op) ? "value" : "values";
}

std::optional<Tensor> contentsOf(Operation *op) {
  if (!isConstant(op) &&
      !isa_and_present<memref::GlobalOp, tosa::VariableOp>(op))
    return std::nullopt;
  auto attribute = op->getAttrOfType<TypedAttr>(contentsName(op));
  std::optional<ScalarType> type =
      attribute ? ScalarType::of(attribute.getType()) : std::nullopt;
  if (!type)
    return std::nullopt;
  if (isa<IntegerAttr, FloatAttr>(attribute))
    return Tensor{*type, {}, {toScalar(attribute)}};
  auto elements = dyn_cast<ElementsAttr>(attribute);
  if (!elements || elements.getNumElements() > mostElements)
    return std::nullopt;
  return toTensor(elements);
}

std::optional<int64_t> integerOf(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  auto integer =
      constant ? dyn_cast<IntegerAttr>(constant.getValue()) : nullptr;
  return integer ? integer.getValue().trySExtValue() : std::nullopt;
}

static TypedAttr attributeOf(const Tensor &contents, Type type) {
  if (auto shaped = dyn_cast<ShapedType>(type))
    return toAttribute(contents, shaped);
  return toAttribute(contents.elements.front(), type);
}

void setContents(Operation *op, const Tensor &contents) {
  StringRef name = contentsName(op);
  Type type = op->getAttrOfType<TypedAttr>(name).getType();
  op->setAttr(name, attributeOf(contents, type));
}

static Value makeGlobal(OpBuilder &builder, MemRefType type,
                        const Tensor &contents) {
  Location loc = builder.getUnknownLoc();
  auto plain = MemRefType::get(contents.shape, type.getElementType());
  if (!memref::CastOp::areCastCompatible(Type(plain), Type(type)))
    return nullptr;
  auto module = builder.getBlock()->getParentOp()->getParentOfType<ModuleOp>();
  OpBuilder detached(builder.getContext());
  auto global = memref::GlobalOp::create(
      detached, loc, "cells", builder.getStringAttr("private"), plain,
      toAttribute(contents,
                  RankedTensorType::get(contents.shape, type.getElementType())),
      /*constant=*/false, /*alignment=*/nullptr);
  StringAttr name =
      SymbolTable(module).insert(global, module.getBody()->begin());
  Value buffer =
      memref::GetGlobalOp::create(builder, loc, plain, name.getValue());
  return plain == type ? buffer
                       : memref::CastOp::create(builder, loc, type, buffer);
}

static bool isInTosaProgram(Block *block) {
  auto function = block->getParent()->getParentOfType<func::FuncOp>();
  return function && llvm::any_of(function.getOps(),
                                  [](Operation &op) { return isTosa(&op); });
}

Value makeConstant(OpBuilder &builder, Type type, const Tensor &contents) {
  Location loc = builder.getUnknownLoc();
  if (isa<tosa::shapeType>(type)) {
    auto indices =
        RankedTensorType::get(contents.shape, builder.getIndexType());
    return tosa::ConstShapeOp::create(
        builder, loc, type,
        cast<DenseIntElementsAttr>(toAttribute(contents, indices)));
  }
  if (auto buffer = dyn_cast<MemRefType>(type))
    return makeGlobal(builder, buffer, contents);
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor) {
    if (!type.isSignlessIntOrIndexOrFloat() && !isa<VectorType>(type))
      return nullptr;
    return arith::ConstantOp::create(builder, loc, attributeOf(contents, type));
  }

  auto exact = RankedTensorType::get(contents.shape, tensor.getElementType());
  DenseElementsAttr values = toAttribute(contents, exact);
  Value constant;
  if (!exact.getElementType().isIndex() && isInTosaProgram(builder.getBlock()))
    constant = tosa::ConstOp::create(builder, loc, exact, values);
  else
    constant = arith::ConstantOp::create(builder, loc, values);
  return exact == type ? constant
                       : tensor::CastOp::create(builder, loc, type, constant);
}

Value makeLike(OpBuilder &builder, Value model,
               function_ref<int64_t(int64_t)> numberAt) {
  std::optional<ScalarType> type = ScalarType::of(model.getType());
  Dims shape = likelyShape(model);
  if (!type || elementCount(shape) > mostElements)
    return nullptr;
  return makeConstant(builder, model.getType(),
                      numbered(*type, shape, numberAt));
}

Value makeInteger(OpBuilder &builder, Type type, int64_t number) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  APInt bits(width, number, /*isSigned=*/true, /*implicitTrunc=*/true);
  return arith::ConstantOp::create(builder, builder.getUnknownLoc(),
                                   builder.getIntegerAttr(type, bits));
}

bool isParameter(OpOperand &use) {
  Operation *op = use.getOwner();
  unsigned position = use.getOperandNumber();
  if (isa<tosa::shapeType>(use.get().getType()))
    return true;
  if (isa<tosa::AvgPool2dOp, tosa::NegateOp, tosa::PadOp, tosa::RescaleOp,
          tosa::TableOp>(op))
    return position >= 1;
  if (isa<tosa::MatMulOp, tosa::MulOp>(op))
    return position >= 2;
  return position >= 3 &&
         isa<tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp,
             tosa::TransposeConv2DOp>(op);
}

bool isParameter(Value value) {
  return isa<tosa::shapeType>(value.getType()) ||
         llvm::any_of(value.getUses(),
                      [](OpOperand &use) { return isParameter(use); });
}

//===--- Finding things ---===//

SmallVector<Operation *> opsIn(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != root)
      ops.push_back(op);
    bool implied = op->getNumRegions() && isa<linalg::LinalgOp>(op) &&
                   !isa<linalg::GenericOp, linalg::MapOp, linalg::ReduceOp>(op);
    return implied ? WalkResult::skip() : WalkResult::advance();
  });
  return ops;
}

SmallVector<Value> valuesBefore(Operation *op) {
  Operation *parent = op->getParentOp();
  SmallVector<Value> values;
  // The specification isolates TOSA's regions, though MLIR does not.
  if (!parent->hasTrait<OpTrait::IsIsolatedFromAbove>() && !isTosa(parent))
    values = valuesBefore(parent);
  DominanceInfo dominance;
  for (Block &block : *op->getParentRegion()) {
    if (&block != op->getBlock() &&
        !dominance.dominates(&block, op->getBlock()))
      continue;
    llvm::append_range(values, block.getArguments());
    for (Operation &earlier : block) {
      if (&earlier == op)
        break;
      llvm::append_range(values, earlier.getResults());
    }
  }
  return values;
}

bool isTosa(Operation *op) {
  return isa_and_present<tosa::TosaDialect>(op->getDialect());
}

bool isTerminator(Operation *op) {
  return op->hasTrait<OpTrait::IsTerminator>();
}

//===--- Restructuring ---===//

void updateFunctionType(func::FuncOp function) {
  SmallVector<Type> results(function.getResultTypes());
  for (auto exit : function.getOps<func::ReturnOp>())
    results = llvm::to_vector(exit.getOperandTypes());
  if (results.size() != function.getNumResults())
    function.removeResAttrsAttr();
  if (function.front().getNumArguments() != function.getNumArguments())
    function.removeArgAttrsAttr();
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), results));
}

LogicalResult serialize(Operation *loop) {
  auto affineLoop = dyn_cast<affine::AffineParallelOp>(loop);
  auto scfLoop = dyn_cast<scf::ParallelOp>(loop);
  if ((!affineLoop && !scfLoop) || loop->getNumResults())
    return failure();

  OpBuilder builder(loop);
  Block &body = loop->getRegion(0).front();
  for (auto [d, variable] : llvm::enumerate(body.getArguments())) {
    Operation *serial;
    if (affineLoop)
      serial = affine::AffineForOp::create(
          builder, loop->getLoc(), affineLoop.getLowerBoundsOperands(),
          affineLoop.getLowerBoundMap(d), affineLoop.getUpperBoundsOperands(),
          affineLoop.getUpperBoundMap(d), affineLoop.getSteps()[d]);
    else
      serial = scf::ForOp::create(
          builder, loop->getLoc(), scfLoop.getLowerBound()[d],
          scfLoop.getUpperBound()[d], scfLoop.getStep()[d]);
    Block &inner = serial->getRegion(0).front();
    variable.replaceAllUsesWith(inner.getArgument(0));
    builder.setInsertionPointToStart(&inner);
  }
  builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                             body.getOperations(), body.begin(),
                                             std::prev(body.end()));
  loop->erase();
  return success();
}

bool isDead(Operation *op) {
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return llvm::all_of(op->getUses(), [](OpOperand &use) {
      Operation *user = use.getOwner();
      return isa<memref::DeallocOp>(user) ||
             (use.getOperandNumber() == 1 &&
              isa<affine::AffineStoreOp, affine::AffineVectorStoreOp,
                  memref::StoreOp, memref::CopyOp>(user));
    });
  return isOpTriviallyDead(op);
}

SmallVector<Operation *> unusedSymbols(func::FuncOp entry) {
  Block &symbols = *entry->getBlock();
  if (llvm::hasSingleElement(symbols))
    return {};
  llvm::StringSet<> used;
  for (Operation &symbol : symbols)
    symbol.walk([&](Operation *op) {
      if (isa<tosa::VariableReadOp, tosa::VariableWriteOp>(op))
        used.insert(op->getAttrOfType<StringAttr>("name").getValue());
      op->getAttrDictionary().walk([&](SymbolRefAttr reference) {
        if (reference.getRootReference() != symbol.getAttr("sym_name"))
          used.insert(reference.getRootReference().getValue());
      });
    });
  SmallVector<Operation *> unused;
  for (Operation &symbol : symbols)
    if (auto name = symbol.getAttrOfType<StringAttr>("sym_name"))
      if (&symbol != entry && !used.contains(name.getValue()))
        unused.push_back(&symbol);
  return unused;
}

/// Works backward, so that one call erases whole chains.
static bool eraseDeadOps(Operation *root) {
  bool erased = false;
  SmallVector<Operation *> ops = opsIn(root);
  for (Operation *op : llvm::reverse(ops)) {
    if (!isDead(op))
      continue;
    // A write-only buffer goes with its stores. One in an earlier block may
    // still be on the list, so the caller must start again.
    if (!op->use_empty()) {
      while (!op->use_empty())
        op->user_begin()->erase();
      op->erase();
      return true;
    }
    op->erase();
    erased = true;
  }
  return erased;
}

void removeDeadCode(func::FuncOp entry) {
  for (bool erased = true; erased;) {
    erased = eraseDeadOps(entry->getParentOp());
    for (Operation *symbol : unusedSymbols(entry)) {
      symbol->erase();
      erased = true;
    }
  }
}

} // namespace passfuzz::edit
