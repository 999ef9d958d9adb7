//===- Support.cpp - What several analyses share --------------------------===//

#include "analyses/Support.h"

#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::analyses {

Operation *ownerOf(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

void forEachValue(Operation *root, function_ref<void(Value)> visit) {
  for (Region &region : root->getRegions())
    for (Block &block : region) {
      llvm::for_each(block.getArguments(), visit);
      for (Operation &op : block) {
        forEachValue(&op, visit);
        llvm::for_each(op.getResults(), visit);
      }
    }
}

bool isKnownAt(Value other, Value value, DominanceInfo &dominance) {
  Operation *op = value.getDefiningOp();
  if (op && other.getDefiningOp() == op)
    return true;
  if (!op && value.getParentBlock()->empty())
    return false;
  return dominance.properlyDominates(
      other, op ? op : &value.getParentBlock()->front());
}

OpBuilder builderAfter(Value value) {
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  return builder;
}

void writeTestOp(OpBuilder &builder, StringRef name, ValueRange operands,
                 TypeRange results, ArrayRef<NamedAttribute> attributes) {
  MLIRContext *context = builder.getContext();
  bool wasAllowed = context->allowsUnregisteredDialects();
  context->allowUnregisteredDialects();
  builder.create(builder.getUnknownLoc(), builder.getStringAttr(name), operands,
                 results, attributes);
  context->allowUnregisteredDialects(wasAllowed);
}

void returnWhetherEver(OpBuilder &builder, Value flag) {
  Location loc = flag.getLoc();
  Block *block = builder.getBlock();
  auto function = block->getParent()->getParentOfType<func::FuncOp>();
  if (!function ||
      !SymbolTable::symbolKnownUseEmpty(function, function->getParentOp()))
    return;

  Value cell;
  if (block->getParentOp() != function || !function.getBody().hasOneBlock()) {
    auto atStart = OpBuilder::atBlockBegin(&function.front());
    cell = memref::AllocaOp::create(atStart, loc,
                                    MemRefType::get({}, flag.getType()));
    memref::StoreOp::create(
        atStart, loc, arith::ConstantIntOp::create(atStart, loc, 0, 1), cell);
    Value before = memref::LoadOp::create(builder, loc, cell);
    memref::StoreOp::create(
        builder, loc, arith::OrIOp::create(builder, loc, before, flag), cell);
  }
  for (auto exit : function.getOps<func::ReturnOp>()) {
    OpBuilder atExit(exit);
    exit.getOperandsMutable().append(
        cell ? Value(memref::LoadOp::create(atExit, loc, cell)) : flag);
  }
  (void)function.insertResult(function.getNumResults(), flag.getType(), {});
}

static Value writeConstrained(OpBuilder &builder, Value value, Random &random,
                              bool clamps) {
  ScalarType element = *ScalarType::of(value.getType());
  auto draw = [&] {
    return random.chance(0.3)
               ? element.wrap(random.between(-2, 2))
               : drawScalar(element,
                            random.pick({Flavor::Boundary, Flavor::Small,
                                         Flavor::Small, Flavor::Wide}),
                            random)
                     .asInt();
  };
  Location loc = value.getLoc();
  auto write = [&](int64_t number) -> Value {
    Type type = value.getType();
    TypedAttr contents = builder.getIntegerAttr(
        getElementTypeOrSelf(type), APInt(64, number).trunc(element.width));
    if (auto shaped = dyn_cast<ShapedType>(type))
      contents = DenseElementsAttr::get(shaped, Attribute(contents));
    return arith::ConstantOp::create(builder, loc, contents);
  };
  int64_t low = draw();
  if (!clamps || random.chance(0.2))
    return write(low);

  int64_t high = random.chance(0.5)
                     ? draw()
                     : element.wrap(uint64_t(low) + random.between(1, 12));
  bool isSigned = random.chance(0.7);
  if (isSigned ? low > high
               : element.asUnsigned(low) > element.asUnsigned(high))
    std::swap(low, high);
  Value least = write(low), greatest = write(high);
  if (isSigned)
    return arith::MinSIOp::create(
        builder, loc, arith::MaxSIOp::create(builder, loc, value, least),
        greatest);
  return arith::MinUIOp::create(
      builder, loc, arith::MaxUIOp::create(builder, loc, value, least),
      greatest);
}

void constrainOperands(ModuleOp module, Random &random, bool clamps,
                       function_ref<bool(Operation *)> asks) {
  SmallVector<OpOperand *> operands;
  module.walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>() || !asks(op))
      return;
    for (OpOperand &operand : op->getOpOperands()) {
      Type type = operand.get().getType();
      auto shaped = dyn_cast<ShapedType>(type);
      if (getElementTypeOrSelf(type).isSignlessIntOrIndex() &&
          ScalarType::of(type) &&
          (!shaped ||
           (shaped.hasStaticShape() && !isa<BaseMemRefType>(type))) &&
          !matchPattern(operand.get(), m_Constant()))
        operands.push_back(&operand);
    }
  });
  double share = random.real(0, 1);
  for (OpOperand *operand : operands) {
    if (!random.chance(share))
      continue;
    OpBuilder builder(operand->getOwner());
    operand->set(writeConstrained(builder, operand->get(), random, clamps));
  }
}

} // namespace passfuzz::analyses
