//===- MemoryRecipes.cpp - Allocas, globals, pointers and copies ----------===//

#include "dialects/llvm/Writer.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

static int64_t sizeOf(const Slot &slot) { return Layout::of(slot.type).span; }

static Value lengthOf(Writer &w, int64_t bytes) {
  return w.constant(w.random.chance(0.7) ? w.builder.getI64Type()
                                         : w.builder.getI32Type(),
                    bytes);
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

static void writeAlloca(Writer &w) {
  Type type = !w.here.slots.empty() && w.random.chance(0.4)
                  ? w.random.pick(w.here.slots).type
                  : w.drawLayout();
  w.here.slots.push_back(w.newSlot(type));
}

/// Stack memory with a lifetime, or heap memory, and some work on it.
static void writeTemporary(Writer &w) {
  Slot slot{{}, w.drawLayout(), 16};
  bool isOnHeap = w.random.chance(0.3);
  auto callLibrary = [&](StringRef name, Value argument, Type result) {
    auto function = SymbolTable::lookupNearestSymbolFrom<LLVMFuncOp>(
        w.here.first->getParentOp(), w.builder.getStringAttr(name));
    OpBuilder outside = w.outside();
    if (!function)
      function =
          LLVMFuncOp::create(outside, outside.getUnknownLoc(), name,
                             LLVMFunctionType::get(result, argument.getType()));
    return w.create<CallOp>(function, argument);
  };
  Type word = w.builder.getI64Type();
  if (isOnHeap) {
    slot.pointer =
        callLibrary("malloc", w.constant(word, sizeOf(slot)), w.pointerType)
            .getResult();
  } else {
    {
      OpBuilder::InsertionGuard guard(w.builder);
      w.builder.setInsertionPointToStart(w.here.first);
      slot.pointer =
          w.create<AllocaOp>(w.pointerType, slot.type, w.constant(word, 1));
    }
    slot.alignment = Layout::of(slot.type).alignment;
    w.create<LifetimeStartOp>(slot.pointer);
  }
  slot.root = slot.pointer.getDefiningOp();
  w.store(slot, w.valueOf(slot.type));
  size_t before = w.here.slots.size();
  w.here.slots.push_back(slot);
  ++w.here.depth;
  w.step(w.random.between(0, 2));
  --w.here.depth;
  w.offer(w.load(w.drawPart(slot, /*toLeaf=*/true)));
  w.here.slots.truncate(before);
  if (isOnHeap)
    callLibrary("free", slot.pointer, LLVMVoidType::get(word.getContext()));
  else
    w.create<LifetimeEndOp>(slot.pointer);
}

static GlobalOp newGlobal(Writer &w) {
  Type type = w.drawLayout();
  OpBuilder outside = w.outside();
  auto global = GlobalOp::create(outside, outside.getUnknownLoc(), type,
                                 w.random.chance(0.3), Linkage::Internal,
                                 w.freshName("global"), Attribute());
  if (type.isIntOrFloat()) {
    global.setValueAttr(toAttribute(
        drawScalar(*ScalarType::of(type), Flavor::Small, w.random), type));
    return global;
  }
  OpBuilder::InsertionGuard guard(w.builder);
  Writer::Scope scope{.first = w.builder.createBlock(&global.getInitializer())};
  std::swap(scope, w.here);
  w.create<ReturnOp>(w.valueOf(type));
  std::swap(scope, w.here);
  return global;
}

Slot drawGlobal(Writer &w) {
  if (w.globals.empty() || w.random.chance(0.3))
    w.globals.push_back(newGlobal(w));
  GlobalOp global = w.random.pick(w.globals);
  return {w.create<AddressOfOp>(global),
          global.getType(),
          Layout::of(global.getType()).alignment,
          global,
          !global.getConstant(),
          global.getConstant()};
}

static void writeGlobal(Writer &w) {
  Slot slot = drawGlobal(w);
  if (slot.isWritable && w.random.chance(0.6)) {
    Slot part = w.drawPart(slot, /*toLeaf=*/true);
    w.store(part, w.valueOf(part.type));
  }
  w.here.slots.push_back(slot);
  if (w.random.chance(0.6))
    w.offer(w.load(w.drawPart(slot, /*toLeaf=*/true)));
}

/// Another way to a slot, which an analysis has to see through or give up on.
static void writeAlias(Writer &w) {
  Slot slot = w.drawSlot(/*toWrite=*/true);
  // What is kept may point to a member, and lead back to the whole.
  bool viaMember = hasParts(slot.type) && countParts(slot.type, 1) > 1 &&
                   w.policy.wants("pointer.from-member", 0.2);
  int32_t offset = 0;
  if (viaMember) {
    int32_t position = w.random.below(countParts(slot.type, 1));
    offset = isa<LLVMArrayType>(slot.type)
                 ? position * Layout::of(typeOfPart(slot.type, position)).stride
                 : Layout::of(slot.type).offsets[position];
    slot.pointer = w.create<GEPOp>(w.pointerType, slot.type, slot.pointer,
                                   ArrayRef<GEPArg>{0, position});
  } else {
    slot = w.drawPart(slot, w.random.chance(0.6));
  }
  switch (viaMember ? w.random.pick<size_t>({0, 2, 2, 3})
                    : w.random.weighted({3, 3, 1, 0.5})) {
  case 0:
    break;
  case 1: {
    Slot other = w.newSlot(slot.type);
    w.here.slots.push_back(other);
    slot = {w.create<SelectOp>(w.condition(), slot.pointer, other.pointer),
            slot.type, std::min(slot.alignment, other.alignment)};
    break;
  }
  case 2: {
    Value cell = w.create<AllocaOp>(w.pointerType, w.pointerType,
                                    w.constant(w.builder.getI64Type(), 1));
    w.create<StoreOp>(slot.pointer, cell);
    slot.pointer = w.create<LoadOp>(w.pointerType, cell);
    break;
  }
  default:
    slot.pointer = w.create<IntToPtrOp>(
        w.pointerType,
        w.create<PtrToIntOp>(w.builder.getI64Type(), slot.pointer).getResult());
  }
  if (viaMember)
    slot.pointer = w.create<GEPOp>(w.pointerType, w.builder.getI8Type(),
                                   slot.pointer, ArrayRef<GEPArg>{-offset});
  w.here.slots.push_back(slot);
  w.store(slot, w.valueOf(slot.type));
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

/// A number in `whole`; at times one that was written as something else.
static Slot drawAccess(Writer &w, const Slot &whole) {
  Slot leaf = w.drawPart(whole, /*toLeaf=*/true);
  if (!w.policy.wants("slot.punned", 0.15))
    return leaf;
  Type type = w.random.chance(0.2)
                  ? w.drawNumber()
                  : w.builder.getIntegerType(w.random.pick({8, 16, 32, 64}));
  Slot around =
      isa<LLVMArrayType>(whole.type) && typeOfPart(whole.type, 0).isIntOrFloat()
          ? whole
          : leaf;
  int64_t room = sizeOf(around) - Layout::of(type).span;
  if (room < 0)
    return leaf;
  return w.atOffset(around,
                    w.random.chance(0.6) ? 0 : w.random.between(0, room), type);
}

static void writeLoad(Writer &w) {
  w.offer(w.load(drawAccess(w, w.drawSlot(/*toWrite=*/false))));
}

static void writeStore(Writer &w) {
  Slot slot = drawAccess(w, w.drawSlot(/*toWrite=*/true));
  w.store(slot, w.valueOf(slot.type));
}

/// Two accesses through one pointer, with something between that may matter.
static void writeAccessAgain(Writer &w) {
  Slot whole = w.drawSlot(/*toWrite=*/true), slot = drawAccess(w, whole);
  auto access = [&](const Slot &at, double loads) {
    if (w.random.chance(loads))
      w.offer(w.load(at));
    else
      w.store(at, w.valueOf(at.type));
  };
  access(slot, 0.35);
  if (w.random.chance(0.5)) {
    access(drawAccess(w, w.random.chance(0.5) ? whole : w.drawSlot(true)), 0.3);
  } else if (w.random.chance(0.8)) {
    w.here.slots.push_back(slot);
    ++w.here.depth;
    w.step(1);
    --w.here.depth;
  }
  access(slot, 0.7);
}

/// Overwrites the first bytes of a number that may be poison, and reads them.
static bool writeOverPoison(Writer &w) {
  Value wide = drawPoisonAtTimes(w);
  Type narrow = w.builder.getIntegerType(w.random.pick({8, 8, 16}));
  if (widthOf(wide.getType()) <= widthOf(narrow) ||
      !hasHostLayout(wide.getType(), w.here.first->getParentOp()))
    return false;
  Slot slot = w.newSlot(wide.getType());
  w.store(slot, wide);
  slot = w.atOffset(slot, 0, narrow);
  w.store(slot, w.valueOf(narrow));
  w.offer(w.load(slot));
  return true;
}

static void writeWholeMove(Writer &w) {
  Slot source = w.drawPart(w.drawSlot(/*toWrite=*/false), /*toLeaf=*/false);
  Slot target = w.newSlot(source.type);
  w.store(target, w.load(source));
  w.here.slots.push_back(target);
}

static bool writeAtomic(Writer &w) {
  Slot slot = w.drawPart(w.drawSlot(/*toWrite=*/true), /*toLeaf=*/true);
  if (!isa<IntegerType>(slot.type) || slot.alignment < sizeOf(slot) ||
      !llvm::is_contained({8u, 16u, 32u, 64u}, widthOf(slot.type)))
    return false;
  auto order = AtomicOrdering::monotonic;
  Value value = w.valueOf(slot.type);
  if (w.random.chance(0.3))
    value = w.create<ExtractValueOp>(
        w.create<AtomicCmpXchgOp>(slot.pointer, w.valueOf(slot.type), value,
                                  order, order, "", slot.alignment),
        0);
  else
    value = w.create<AtomicRMWOp>(
        AtomicBinOp(w.random.between(0, int(AtomicBinOp::umin))), slot.pointer,
        value, order, "", slot.alignment);
  w.offer(value);
  return true;
}

//===----------------------------------------------------------------------===//
// Bytes
//===----------------------------------------------------------------------===//

/// At most `size`. Mostly all of it, and at times a length that varies.
static Value drawLength(Writer &w, int64_t size) {
  if (w.random.chance(0.1))
    return w.convert(w.below(size + 1), w.builder.getI64Type());
  return lengthOf(w, w.random.chance(0.65) ? size : w.random.between(0, size));
}

static void writeFill(Writer &w) {
  Slot slot = w.drawPart(w.drawSlot(/*toWrite=*/true), /*toLeaf=*/false);
  Value byte = w.valueOf(w.builder.getI8Type());
  if (w.random.chance(0.15))
    w.create<MemsetInlineOp>(slot.pointer, byte,
                             w.builder.getI64IntegerAttr(sizeOf(slot)), false);
  else
    w.create<MemsetOp>(slot.pointer, byte, drawLength(w, sizeOf(slot)),
                       w.drawVolatile());
}

static void writeCopy(Writer &w) {
  Slot target = w.drawPart(w.drawSlot(/*toWrite=*/true), /*toLeaf=*/false);
  Slot source = w.drawPart(w.drawSlot(/*toWrite=*/false), /*toLeaf=*/false);
  if (w.random.chance(0.5) || !source.root || !target.root ||
      source.root == target.root)
    w.here.slots.push_back(source = w.newSlot(target.type));
  int64_t size = std::min(sizeOf(source), sizeOf(target));
  if (w.random.chance(0.1))
    w.create<MemcpyInlineOp>(target.pointer, source.pointer,
                             w.builder.getI64IntegerAttr(size), false);
  else if (w.random.chance(0.15))
    w.create<MemmoveOp>(target.pointer, source.pointer, drawLength(w, size),
                        false);
  else
    w.create<MemcpyOp>(target.pointer, source.pointer, drawLength(w, size),
                       w.drawVolatile());
  // A copy must not be taken for its source once that has changed.
  if (source.isWritable && w.random.chance(0.4)) {
    Slot part = w.drawPart(source, /*toLeaf=*/true);
    w.store(part, w.valueOf(part.type));
  }
}

/// Moves the elements of an array up or down by one.
static void writeShift(Writer &w) {
  Type element = w.drawNumber();
  Slot array = w.newSlot(LLVMArrayType::get(element, 4));
  int64_t stride = Layout::of(element).stride;
  std::array ends = {array.pointer, w.atOffset(array, stride, element).pointer};
  w.random.shuffle(ends);
  w.create<MemmoveOp>(ends[0], ends[1], lengthOf(w, 3 * stride), false);
  w.here.slots.push_back(array);
}

/// Has the users of a load take what an earlier store to its pointer stored.
static void offerToForward(LoadOp load, Edits &edits) {
  for (Operation *user : load.getAddr().getUsers())
    if (auto store = dyn_cast<StoreOp>(user);
        store && store.getValue() != load.getResult() &&
        store.getValue().getType() == load.getType())
      edits.push_back([load, value = store.getValue()](Case &) {
        load->replaceAllUsesWith(ValueRange(value));
        load->erase();
        return success();
      });
}

static void offerToSkip(GEPOp address, Edits &edits) {
  if (address.getType() == address.getBase().getType())
    edits.push_back([address, base = address.getBase()](Case &) {
      address->replaceAllUsesWith(ValueRange(base));
      address->erase();
      return success();
    });
}

void addMemoryRecipes(Registry &registry) {
  registry.add<Recipe>({
      {"slot.alloca", 2, writeAlloca},
      {"slot.temporary", 1, writeTemporary, types::Any, Recipe::Nests},
      {"slot.load", 2.5, writeLoad},
      {"slot.store", 2.5, writeStore},
      {"slot.again", 2.5, writeAccessAgain, types::Any, Recipe::Nests},
      {"slot.over-poison", 0.3, writeOverPoison},
      {"slot.whole", 0.7, writeWholeMove},
      {"pointer.global", 1, writeGlobal},
      {"pointer.alias", 1.5, writeAlias},
      {"pointer.atomic", 0.3, writeAtomic},
      {"bytes.fill", 1, writeFill},
      {"bytes.copy", 1.5, writeCopy},
      {"bytes.shift", 0.5, writeShift},
  });
  registry.add(WrittenOps::by<Writer>(
      {"llvm.atomicrmw", "llvm.cmpxchg", "llvm.intr.lifetime.end",
       "llvm.intr.lifetime.start", "llvm.intr.memcpy",
       "llvm.intr.memcpy.inline", "llvm.intr.memmove", "llvm.intr.memset",
       "llvm.intr.memset.inline", "llvm.inttoptr", "llvm.mlir.addressof",
       "llvm.mlir.global", "llvm.ptrtoint"}));
  registry.model<LoadOp>().shrinkBy(Move::PlainAccess, offerToForward);
  registry.model<GEPOp>().shrinkBy(Move::PlainAccess, offerToSkip);
  // The number of elements stays 1.
  registry.model<AllocaOp>().is(OpModel::Glue).firstParameter = 0;
}

} // namespace passfuzz::dialects::llvmir
