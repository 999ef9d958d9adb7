//===- Slots.cpp - The memory of a program that is being written ----------===//

#include "dialects/llvm/Writer.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

bool hasHostLayout(Type type, Operation *op) {
  if (!isa<LLVMStructType, LLVMArrayType>(type))
    return true;
  DataLayout layout = DataLayout::closest(op);
  Layout host = Layout::of(type);
  auto record = dyn_cast<LLVMStructType>(type);
  if (record && record.isOpaque())
    return true;
  uint64_t end = 0;
  for (int64_t position = 0; position < (record ? countParts(type, 1) : 1);
       ++position) {
    Type part = typeOfPart(type, position);
    if (!hasHostLayout(part, op))
      return false;
    if (record && !record.isPacked())
      end = llvm::alignTo(end, layout.getTypeABIAlignment(part));
    if (record && end != uint64_t(host.offsets[position]))
      return false;
    end += layout.getTypeSize(part).getKnownMinValue();
  }
  return layout.getTypeSize(type).getKnownMinValue() == uint64_t(host.span);
}

Type Writer::drawLayout(int depth) {
  if (depth >= 2 || random.chance(depth == 0 ? 0.3 : 0.75)) {
    if (policy.wants("slot.vector", 0.05))
      return VectorType::get(random.pick({2, 4}), drawNumber());
    return drawNumber();
  }
  while (true) {
    SmallVector<Type> fields;
    for (int64_t count = random.between(1, 4); count > 0; --count)
      fields.push_back(drawLayout(depth + 1));
    Type type = random.chance(0.45)
                    ? Type(LLVMArrayType::get(fields.front(),
                                              random.pick({1, 2, 3, 4, 4})))
                    : LLVMStructType::getLiteral(builder.getContext(), fields,
                                                 random.chance(0.1));
    if (hasHostLayout(type, entry))
      return type;
  }
}

void Writer::initialize(const Slot &slot) {
  int64_t size = Layout::of(slot.type).span;
  const Slot *twin = llvm::find_if(
      here.slots, [&](const Slot &other) { return other.type == slot.type; });
  Type byte = builder.getI8Type(), length = builder.getI64Type();
  if (twin != here.slots.end() && policy.wants("bytes.first-copy", 0.6))
    create<MemcpyOp>(slot.pointer, twin->pointer, constant(length, size),
                     false);
  else if (policy.wants("bytes.first-fill", 0.35))
    create<MemsetOp>(slot.pointer, valueOf(byte), constant(length, size),
                     false);
  else if (!isa<LLVMStructType, LLVMArrayType>(slot.type) || random.chance(0.3))
    store(slot, valueOf(slot.type));
  else
    for (int32_t position = 0; position < countParts(slot.type, 1);
         ++position) {
      Type part = typeOfPart(slot.type, position);
      int64_t offset = isa<LLVMArrayType>(slot.type)
                           ? position * Layout::of(part).stride
                           : Layout::of(slot.type).offsets[position];
      initialize({create<GEPOp>(pointerType, slot.type, slot.pointer,
                                ArrayRef<GEPArg>{0, position}),
                  part, int64_t(llvm::MinAlign(slot.alignment, offset))});
    }
}

Slot Writer::newSlot(Type type) {
  Layout layout = Layout::of(type);
  Slot slot{{}, type, layout.alignment};
  {
    OpBuilder::InsertionGuard guard(builder);
    if (random.chance(0.85))
      builder.setInsertionPointToStart(here.first);
    auto stack =
        create<AllocaOp>(pointerType, type, constant(builder.getI64Type(), 1));
    if (policy.wants("slot.aligned", 0.2))
      stack.setAlignment(slot.alignment = random.pick({1, 4, 8, 16, 32}));
    slot.pointer = stack;
    slot.root = stack;
  }
  initialize(slot);
  return slot;
}

Slot Writer::drawSlot(bool toWrite) {
  SmallVector<Slot> found =
      llvm::filter_to_vector(here.slots, [&](const Slot &slot) {
        return slot.isWritable || !toWrite;
      });
  if (!found.empty() && random.chance(0.9))
    return random.chance(0.4) ? found.back() : random.pick(found);
  here.slots.push_back(newSlot(drawLayout()));
  return here.slots.back();
}

static GEPNoWrapFlags drawFlags(Writer &w) {
  using enum GEPNoWrapFlags;
  return w.policy.wants("pointer.flags", 0.3)
             ? w.random.pick({inbounds, inbounds, inbounds | nuw, nusw, nuw})
             : none;
}

Slot Writer::atOffset(const Slot &whole, int64_t offset, Type type) {
  Slot part = whole;
  part.type = type;
  part.alignment = llvm::MinAlign(whole.alignment, offset);
  if (offset == 0 && random.chance(0.7))
    return part;
  Type unit = builder.getIntegerType(
      8 * random.pick<int64_t>({1, int64_t(llvm::MinAlign(8, offset))}));
  int32_t steps = offset / Layout::of(unit).stride;
  auto advance = [&](int32_t count, GEPNoWrapFlags flags) {
    part.pointer = create<GEPOp>(pointerType, unit, part.pointer,
                                 ArrayRef<GEPArg>{count}, flags);
  };
  if (!policy.wants("pointer.detour", 0.25)) {
    advance(steps, drawFlags(*this));
    return part;
  }
  // Unless it is `inbounds`, a pointer may leave its allocation and come back.
  using enum GEPNoWrapFlags;
  int32_t detour = random.pick({-2, -1, 1, 1, 2, 40});
  bool staysInside =
      steps + detour >= 0 &&
      (steps + detour) * Layout::of(unit).stride <= Layout::of(whole.type).span;
  for (int32_t count : {steps + detour, -detour})
    advance(count, random.pick({none, staysInside ? inbounds : nusw}));
  return part;
}

Slot Writer::drawPart(const Slot &whole, bool toLeaf) {
  Slot part = whole;
  SmallVector<GEPArg> path = {0};
  int64_t offset = 0;
  bool isConstant = true;
  while (isa<LLVMStructType, LLVMArrayType>(part.type) &&
         countParts(part.type, 1) > 0 && random.chance(toLeaf ? 0.9 : 0.6)) {
    int32_t position = random.below(countParts(part.type, 1));
    Type inner = typeOfPart(part.type, position);
    int64_t stride = Layout::of(inner).stride;
    if (isa<LLVMArrayType>(part.type) && policy.wants("pointer.dynamic", 0.2)) {
      path.push_back(below(countParts(part.type, 1)));
      part.alignment = llvm::MinAlign(part.alignment, stride);
      isConstant = false;
    } else {
      path.push_back(position);
      offset += isa<LLVMArrayType>(part.type)
                    ? position * stride
                    : Layout::of(part.type).offsets[position];
    }
    part.type = inner;
  }
  if (path.size() > 1 && isConstant && policy.wants("pointer.bytes", 0.2)) {
    part = atOffset(whole, offset, part.type);
  } else if (path.size() > 1) {
    part.pointer = create<GEPOp>(pointerType, whole.type, whole.pointer, path,
                                 drawFlags(*this));
    part.alignment = llvm::MinAlign(part.alignment, offset);
  }
  bool goesOn = toLeaf && isa<LLVMStructType, LLVMArrayType>(part.type) &&
                countParts(part.type, 1) > 0;
  return goesOn ? drawPart(part, toLeaf) : part;
}

/// 0 leaves the alignment to the type.
static unsigned drawAlignment(Writer &w, const Slot &slot) {
  return slot.alignment < Layout::of(slot.type).alignment ||
                 w.random.chance(0.3)
             ? slot.alignment
             : 0;
}

/// Tags `access` as C would, by its type. Bytes may alias anything.
static void drawTag(Writer &w, AliasAnalysisOpInterface access, Type type) {
  if (!type.isIntOrFloat() || !w.policy.wants("access.tbaa", 0.05))
    return;
  MLIRContext *context = type.getContext();
  auto below = [&](TBAANodeAttr parent, Type child) {
    return TBAATypeDescriptorAttr::get(context, formatv("{0}", child).str(),
                                       TBAAMemberAttr::get(parent, 0));
  };
  TBAATypeDescriptorAttr node =
      below(TBAARootAttr::get(context, w.builder.getStringAttr("types")),
            w.builder.getI8Type());
  if (!type.isInteger(8))
    node = below(node, type);
  access.setTBAATags(w.builder.getArrayAttr(TBAATagAttr::get(node, node, 0)));
}

bool Writer::drawVolatile() { return policy.wants("access.volatile", 0.04); }

Value Writer::load(const Slot &slot) {
  auto load = create<LoadOp>(slot.type, slot.pointer,
                             drawAlignment(*this, slot), drawVolatile());
  load.setInvariant(slot.isConstant && policy.wants("access.invariant", 0.3));
  drawTag(*this, load, slot.type);
  return load;
}

void Writer::store(const Slot &slot, Value value) {
  drawTag(*this,
          create<StoreOp>(value, slot.pointer, drawAlignment(*this, slot),
                          drawVolatile()),
          slot.type);
}

} // namespace passfuzz::dialects::llvmir
