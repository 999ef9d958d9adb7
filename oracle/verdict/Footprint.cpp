//===- Footprint.cpp - What a pass has touched ----------------------------===//

#include "oracle/verdict/Footprint.h"

#include "oracle/verdict/Compare.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

/// Tells an op from any other that a pass could put in its place.
static size_t identityOf(Operation *op) {
  llvm::hash_code hash = hashAlone(op);
  for (Value operand : op->getOperands()) {
    Operation *source = operand.getDefiningOp();
    hash = llvm::hash_combine(
        hash, source ? size_t(hashAlone(source))
                     : cast<BlockArgument>(operand).getArgNumber());
  }
  return hash;
}

static void addKinds(Operation *op, std::vector<uint64_t> &kinds) {
  auto add = [&](const auto &...parts) {
    SmallString<64> text = op->getName().getStringRef();
    llvm::raw_svector_ostream stream(text);
    ((stream << ' ' << parts), ...);
    kinds.push_back(llvm::xxh3_64bits(text));
  };
  add("in", op->getParentOp()->getName());
  for (OpOperand &operand : op->getOpOperands().take_front(3)) {
    Operation *source = operand.get().getDefiningOp();
    Type type = operand.get().getType();
    add(operand.getOperandNumber(),
        source ? source->getName().getStringRef() : "argument");
    add(getElementTypeOrSelf(type), !source);
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      add("rank", shaped.getRank(), shaped.hasStaticShape());
  }
  for (NamedAttribute attribute : op->getAttrs())
    if (isa<BoolAttr>(attribute.getValue()) ||
        !isa<BuiltinDialect>(attribute.getValue().getDialect()))
      add(attribute.getName(), attribute.getValue());
}

SmallVector<Operation *> changedOps(ModuleOp before, ModuleOp after) {
  DenseMap<size_t, int> kept;
  after.getBody()->walk([&](Operation *op) { ++kept[identityOf(op)]; });
  SmallVector<Operation *> changed;
  before.getBody()->walk([&](Operation *op) {
    if (kept[identityOf(op)]-- <= 0 && !op->hasTrait<OpTrait::ConstantLike>())
      changed.push_back(op);
  });
  return changed;
}

std::vector<uint64_t> footprintOf(ModuleOp before, ModuleOp after) {
  std::vector<uint64_t> kinds;
  for (Operation *op : changedOps(before, after))
    addKinds(op, kinds);
  return kinds;
}

uint64_t formOf(Operation *op) {
  SmallString<256> text = op->getName().getStringRef();
  llvm::raw_svector_ostream stream(text);
  auto addAttributes = [&](Operation *owner) {
    for (NamedAttribute attribute : owner->getAttrs())
      if (auto array = dyn_cast<DenseArrayAttr>(attribute.getValue()))
        text.append(array.getRawData().begin(), array.getRawData().end());
      else if (isa<ArrayAttr, AffineMapAttr, BoolAttr, UnitAttr>(
                   attribute.getValue()))
        stream << attribute.getName().getValue() << attribute.getValue();
  };
  addAttributes(op);
  for (Value operand : op->getOperands()) {
    stream << ' ' << llvm::count(op->getOperands(), operand);
    if (auto shaped = dyn_cast<ShapedType>(operand.getType());
        shaped && shaped.hasRank())
      for (int64_t size : shaped.getShape())
        stream << (ShapedType::isDynamic(size) ? '?' : size == 1 ? '1' : 'n');
    if (APInt position; operand.getType().isIndex() &&
                        matchPattern(operand, m_ConstantInt(&position)))
      stream << '@' << position.getLimitedValue(2);
    else if (Operation *source = operand.getDefiningOp())
      addAttributes(source);
  }
  return llvm::xxh3_64bits(text);
}

} // namespace passfuzz
