//===- Memory.cpp - Allocas, globals, addresses and accesses --------------===//

#include "dialects/common/Reduction.h"
#include "dialects/llvm/Calls.h"
#include "dialects/llvm/Families.h"
#include "dialects/llvm/Metadata.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

//===----------------------------------------------------------------------===//
// Allocas and globals
//===----------------------------------------------------------------------===//

static LogicalResult allocateOnStack(Interpreter &in, AllocaOp op) {
  FailureOr<uint64_t> count = concreteUnsigned(in, op, op.getArraySize());
  if (failed(count))
    return failure();
  auto &space = in.state<AddressSpace>();
  const Layout &layout = space.layoutOf(op.getElemType());
  uint64_t alignment = op.getAlignment().value_or(0);
  // The translation then writes the preferred one, also for a packed struct. A
  // lowering may rely on that, but the op does not promise it.
  if (!alignment && !in.options().isReference &&
      isa<LLVMStructType>(op.getElemType()))
    alignment = std::max<uint64_t>(layout.alignment, 8);
  FailureOr<Scalar> pointer = space.allocate(
      op, llvm::SaturatingMultiply<uint64_t>(*count, layout.stride),
      alignment ? alignment : layout.alignment, Storage::Stack);
  if (failed(pointer))
    return failure();
  if (llvm::any_of(op->getUsers(), llvm::IsaPred<LifetimeStartOp>))
    space.setDormant(op, *space.placeOf(*pointer).buffer, true);
  return in.set(op.getResult(), *pointer);
}

static LogicalResult markLifetime(Interpreter &in, Operation *op) {
  Value pointer = op->getOperand(0);
  if (pointer.getDefiningOp<PoisonOp>())
    return success();
  if (!pointer.getDefiningOp<AllocaOp>())
    return in.undefined(op, "its operand is no alloca");
  auto &space = in.state<AddressSpace>();
  FailureOr<Place> place = space.locate(op, in.scalar(pointer), 0);
  if (succeeded(place))
    space.setDormant(op, *place->buffer, isa<LifetimeEndOp>(op));
  return place;
}

namespace {
/// A saved stack is a pointer to an empty buffer on top of it. This holds the
/// height of the stack with each such buffer.
struct SavedStacks : DenseMap<const Buffer *, size_t> {};
} // namespace

static LogicalResult saveStack(Interpreter &in, Operation *op) {
  auto &space = in.state<AddressSpace>();
  FailureOr<Scalar> marker = space.allocate(op, 0, 1, Storage::Stack);
  if (failed(marker))
    return failure();
  in.state<SavedStacks>()[space.placeOf(*marker).buffer.get()] =
      in.memory().stackHeight();
  return give(in, op, Datum(*marker));
}

static LogicalResult restoreStack(Interpreter &in, Operation *op) {
  FailureOr<Place> marker =
      in.state<AddressSpace>().locate(op, in.scalar(op->getOperand(0)), 0);
  if (failed(marker))
    return failure();
  auto save = dyn_cast<StackSaveOp>(marker->buffer->origin);
  if (!save || save->getParentOfType<FunctionOpInterface>() !=
                   op->getParentOfType<FunctionOpInterface>())
    return in.undefined(op, "its operand is no saved stack of its function");
  in.memory().unwindStack(in.state<SavedStacks>().lookup(marker->buffer.get()));
  return success();
}

namespace {
/// The pointer to each global and function that has been named.
struct Symbols : DenseMap<Operation *, Scalar> {};
} // namespace

static LogicalResult initializeGlobal(Interpreter &in, GlobalOp global,
                                      const Place &place) {
  FailureOr<Datum> contents;
  if (global.getValueOrNull()) {
    contents =
        valueOfAttribute(in, global, global.getValueOrNull(), global.getType());
  } else if (global.getInitializerBlock()) {
    if (FailureOr<Data> returned = in.run(global.getInitializerRegion(), {});
        succeeded(returned))
      contents = returned->front();
  } else if (global.getLinkage() == Linkage::External ||
             global.getLinkage() == Linkage::ExternWeak) {
    return in.unsupported(global, "the contents of the global are not known");
  } else {
    return success();
  }
  if (failed(contents))
    return failure();
  return in.state<AddressSpace>().initialize(global, place, global.getType(),
                                             *contents);
}

FailureOr<Scalar> addressOfSymbol(Interpreter &in, Operation *symbol) {
  auto &symbols = in.state<Symbols>();
  if (auto known = symbols.find(symbol); known != symbols.end())
    return known->second;
  auto &space = in.state<AddressSpace>();
  if (auto alias = dyn_cast<AliasOp>(symbol)) {
    FailureOr<Data> target = in.run(alias.getInitializer(), {});
    return failed(target) ? FailureOr<Scalar>() : target->front().scalar();
  }
  auto global = dyn_cast<GlobalOp>(symbol);
  if (!global && !isa<FunctionOpInterface>(symbol))
    return in.unsupported(symbol, "the interpreter lacks this op");
  if (global && !symbol->getBlock()->getOps<GlobalCtorsOp>().empty())
    return in.unsupported(symbol, "a constructor may set the global");
  Layout layout = global ? space.layoutOf(global.getType()) : Layout{1, 1, 1};
  uint64_t alignment = global ? global.getAlignment().value_or(0) : 0;
  FailureOr<Scalar> pointer = space.allocate(
      symbol, layout.stride, alignment ? alignment : layout.alignment,
      global && !global.getConstant() ? Storage::Global : Storage::Constant);
  if (failed(pointer))
    return failure();
  // Its first contents may point to it.
  symbols[symbol] = *pointer;
  if (global && failed(initializeGlobal(in, global, space.placeOf(*pointer))))
    return failure();
  return pointer;
}

static LogicalResult takeAddress(Interpreter &in, AddressOfOp op) {
  FailureOr<Scalar> pointer =
      addressOfSymbol(in, in.lookUp(op, op.getGlobalNameAttr()));
  return failed(pointer) ? failure() : in.set(op.getResult(), *pointer);
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

namespace {

/// The sum that a getelementptr makes, and the first of its flags that fails.
class AddressSum {
public:
  AddressSum(AddressSpace &space, GEPOp op, const Scalar &base)
      : address(base.asInt()), flags(op.getNoWrapFlags()),
        start(space.placeOf(base)) {}

  void add(const APInt &index, int64_t stride);

  uint64_t address;
  StringRef broken;

private:
  void require(bool holds, GEPNoWrapFlags flag, StringRef otherwise) {
    if (!holds && broken.empty() && bitEnumContainsAll(flags, flag))
      broken = otherwise;
  }
  bool isInBounds() const {
    if (!start.buffer)
      return address != offset;
    return uint64_t(start.offset) + offset <= uint64_t(start.bytes().size());
  }

  GEPNoWrapFlags flags;
  Place start;
  uint64_t offset = 0;
};

} // namespace

void AddressSum::add(const APInt &index, int64_t stride) {
  if (index.isZero())
    return;
  using enum GEPNoWrapFlags;
  constexpr StringRef outside = "leaves its allocation despite 'inbounds'";
  require(isInBounds(), inboundsFlag, outside);
  int64_t steps = index.sextOrTrunc(64).getSExtValue(), signedTerm, signedSum;
  uint64_t term, sum, next;
  bool signedWrap = !index.isSignedIntN(64), unsignedWrap = !index.isIntN(64);
  signedWrap |= __builtin_mul_overflow(steps, stride, &signedTerm);
  signedWrap |= __builtin_add_overflow(int64_t(offset), signedTerm, &signedSum);
  signedWrap |= __builtin_add_overflow(address, signedTerm, &next);
  unsignedWrap |= __builtin_mul_overflow(uint64_t(steps), stride, &term);
  unsignedWrap |= __builtin_add_overflow(offset, term, &sum);
  unsignedWrap |= __builtin_add_overflow(address, term, &next);
  offset = sum;
  address = next;
  require(isInBounds(), inboundsFlag, outside);
  require(!signedWrap, nusw, "wraps despite 'nusw'");
  require(!unsignedWrap, nuw,
          steps < 0 ? "has a negative index despite 'nuw'"
                    : "wraps despite 'nuw'");
}

/// `operands` are those of `op` in one lane.
static Datum computeAddress(Interpreter &in, GEPOp op,
                            ArrayRef<Datum> operands) {
  if (const Datum *poison = llvm::find_if(operands, isPoison);
      poison != operands.end())
    return *poison;
  auto &space = in.state<AddressSpace>();
  const Scalar &base = operands.front().scalar();
  AddressSum sum(space, op, base);
  bool isOpen = base.isOpen();
  Type type;
  unsigned next = 1;
  for (int32_t constant : op.getRawConstantIndices()) {
    Integer index{APInt(32, constant, /*isSigned=*/true)};
    if (constant == GEPOp::kDynamicIndex) {
      index =
          toInteger(operands[next], getElementTypeOrSelf(op->getOperand(next)));
      ++next;
    }
    isOpen |= index.isOpen;
    if (isa_and_present<LLVMStructType>(type)) {
      sum.add(APInt(64, space.layoutOf(type).offsets[constant]), 1);
      type = typeOfPart(type, constant);
      continue;
    }
    type = type ? typeOfPart(type, 0) : op.getElemType();
    sum.add(index.bits, space.layoutOf(type).stride);
  }
  if (isOpen)
    return Scalar::openInteger(0);
  if (!sum.broken.empty())
    return in.poison(op,
                     formatv("an offset of {0} bytes {1}",
                             int64_t(sum.address - base.asInt()), sum.broken));
  Scalar result = Scalar::integer(sum.address);
  if (!AddressSpace::areNear(base.asInt(), sum.address) &&
      (space.placeOf(base).buffer || space.placeOf(result).buffer))
    return in.poison(op, "a pointer moves too far to be followed",
                     Fault::Undecided);
  return result;
}

static LogicalResult maskPointer(Interpreter &in, Operation *op) {
  auto mask = [&](ArrayRef<Datum> x) -> FailureOr<Datum> {
    if (isPoison(x[0]) || isPoison(x[1]))
      return isPoison(x[0]) ? x[0] : x[1];
    if (!x[1].isScalar())
      return in.unsupported(op, "its mask is wider than a pointer");
    const Scalar &pointer = x[0].scalar(), &bits = x[1].scalar();
    in.state<AddressSpace>().expose(pointer);
    Scalar result = Scalar::integer(pointer.asInt() & bits.asInt());
    return Datum(pointer.isOpen() || bits.isOpen() ? result.opened() : result);
  };
  return give(in, op, mapLanes(in, op, op->getResult(0).getType(), mask));
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

/// Without a data layout, LLVM takes wide integers to be aligned to 4 bytes.
static uint64_t impliedAlignment(Type type, int64_t natural) {
  if (isa<IntegerType>(type))
    return std::min<int64_t>(natural, 4);
  if (!isa<LLVMStructType, LLVMArrayType>(type) || natural <= 4)
    return natural;
  uint64_t alignment = 1;
  for (int64_t position = 0,
               count = isa<LLVMArrayType>(type) ? 1 : countParts(type, 1);
       position < count; ++position) {
    Type part = typeOfPart(type, position);
    alignment =
        std::max(alignment, impliedAlignment(part, Layout::of(part).alignment));
  }
  return alignment;
}

template <typename OpT>
static uint64_t alignmentOf(AddressSpace &space, OpT op, Type type) {
  uint64_t stated = op.getAlignment().value_or(0);
  return stated ? stated
                : impliedAlignment(type, space.layoutOf(type).alignment);
}

static LogicalResult loadValue(Interpreter &in, LoadOp op) {
  auto &space = in.state<AddressSpace>();
  const Scalar &pointer = in.scalar(op.getAddr());
  Memory::Atomic atomic(in.memory(),
                        op.getOrdering() == AtomicOrdering::not_atomic
                            ? 0
                            : Memory::Atomic::inOrder);
  FailureOr<Datum> value = space.load(op, pointer, op.getType(),
                                      alignmentOf(space, op, op.getType()));
  if (failed(value) ||
      failed(checkMetadata(in, op, pointer, space.layoutOf(op.getType()).span,
                           /*writes=*/false)))
    return failure();
  return give(in, op, value);
}

static LogicalResult storeValue(Interpreter &in, StoreOp op) {
  auto &space = in.state<AddressSpace>();
  const Scalar &pointer = in.scalar(op.getAddr());
  Type type = op.getValue().getType();
  Memory::Atomic atomic(in.memory(),
                        op.getOrdering() == AtomicOrdering::not_atomic
                            ? 0
                            : Memory::Atomic::inOrder);
  if (failed(space.store(op, pointer, type, in.get(op.getValue()),
                         alignmentOf(space, op, type))))
    return failure();
  return checkMetadata(in, op, pointer, space.layoutOf(type).span,
                       /*writes=*/true);
}

static std::optional<common::Combiner> combinerOf(AtomicBinOp kind) {
  using enum AtomicBinOp;
  using common::Combiner;
  constexpr std::pair<AtomicBinOp, Combiner> combiners[] = {
      {xchg, Combiner::assign},       {add, Combiner::addi},
      {sub, Combiner::addi},          {_and, Combiner::andi},
      {nand, Combiner::andi},         {_or, Combiner::ori},
      {_xor, Combiner::xori},         {max, Combiner::maxs},
      {min, Combiner::mins},          {umax, Combiner::maxu},
      {umin, Combiner::minu},         {fadd, Combiner::addf},
      {fsub, Combiner::addf},         {fmax, Combiner::maxnumf},
      {fmin, Combiner::minnumf},      {fmaximum, Combiner::maximumf},
      {fminimum, Combiner::minimumf},
  };
  for (auto [known, combiner] : combiners)
    if (known == kind)
      return combiner;
  return std::nullopt;
}

static LogicalResult updateAtomically(Interpreter &in, AtomicRMWOp op) {
  using common::Combiner;
  std::optional<ScalarType> type = scalarTypeOf(op.getType());
  std::optional<Combiner> combiner = combinerOf(op.getBinOp());
  if (!type || !combiner)
    return in.unsupported(op, "the interpreter lacks this kind of update");
  bool commutes = op->use_empty() && !type->isFloat() &&
                  op.getBinOp() != AtomicBinOp::xchg &&
                  op.getBinOp() != AtomicBinOp::nand;
  Memory::Atomic atomic(in.memory(), commutes ? 1 + uint8_t(*combiner)
                                              : Memory::Atomic::inOrder);
  auto &space = in.state<AddressSpace>();
  const Scalar &pointer = in.scalar(op.getPtr());
  FailureOr<Datum> old = space.load(op, pointer, op.getType(),
                                    alignmentOf(space, op, op.getType()));
  if (failed(old))
    return failure();
  // Narrow-type emulation updates a part of a byte that may be unwritten.
  if (isUndef(in, *old))
    old = Datum(Scalar::fromBits(0, *type).opened());
  auto combine = [&](Combiner how, const Scalar &a, const Scalar &b) {
    return common::combine(how, *type, a, b);
  };
  Scalar term = in.scalar(op.getVal());
  if (op.getBinOp() == AtomicBinOp::sub)
    term = combine(Combiner::muli, term, Scalar::integer(-1));
  if (op.getBinOp() == AtomicBinOp::fsub)
    term = combine(Combiner::mulf, term, Scalar::real(-1));
  Scalar updated = combine(*combiner, old->scalar(), term);
  if (op.getBinOp() == AtomicBinOp::nand)
    updated = combine(Combiner::xori, updated, Scalar::integer(-1));
  if (failed(space.store(op, pointer, op.getType(), updated)) ||
      failed(checkMetadata(in, op, pointer, Bytes::spanOf(*type),
                           /*writes=*/true)))
    return failure();
  return give(in, op, old);
}

static LogicalResult compareAndExchange(Interpreter &in, AtomicCmpXchgOp op) {
  Type type = op.getVal().getType();
  if (!scalarTypeOf(type))
    return in.unsupported(op, "its value is wider than 64 bits");
  Memory::Atomic atomic(in.memory(), Memory::Atomic::inOrder);
  auto &space = in.state<AddressSpace>();
  const Scalar &pointer = in.scalar(op.getPtr());
  FailureOr<Datum> old =
      space.load(op, pointer, type, alignmentOf(space, op, type));
  if (failed(old))
    return failure();
  const Scalar &seen = old->scalar(), &expected = in.scalar(op.getCmp());
  if (!seen.isExact() || !expected.isExact())
    return in.undecided(op, "it compares a value that is not known");
  bool isEqual = isPointer(type) ? space.addressOf(seen).asInt() ==
                                       space.addressOf(expected).asInt()
                                 : seen.asInt() == expected.asInt();
  if ((isEqual &&
       failed(space.store(op, pointer, type, in.get(op.getVal())))) ||
      failed(checkMetadata(in, op, pointer, space.layoutOf(type).span,
                           /*writes=*/isEqual)))
    return failure();
  return give(in, op, Datum::of(Aggregate{{*old, Scalar::boolean(isEqual)}}));
}

/// The length of memcpy or memset, which is an attribute of their inline forms.
static FailureOr<uint64_t> lengthOf(Interpreter &in, Operation *op) {
  if (op->getNumOperands() > 2)
    return concreteUnsigned(in, op, op->getOperand(2));
  return op->getAttrOfType<IntegerAttr>("len").getValue().getLimitedValue();
}

LogicalResult copyMemory(Interpreter &in, Operation *op, bool mayOverlap) {
  auto &space = in.state<AddressSpace>();
  FailureOr<Data> pointers =
      passArguments(in, op, op->getOperands().take_front(2));
  FailureOr<uint64_t> length = lengthOf(in, op);
  if (failed(pointers) || failed(length))
    return failure();
  const Scalar &target = (*pointers)[0].scalar(),
               &source = (*pointers)[1].scalar();
  return success(
      succeeded(space.copy(op, target, source, *length, mayOverlap)) &&
      succeeded(checkMetadata(in, op, source, *length, /*writes=*/false)) &&
      succeeded(checkMetadata(in, op, target, *length, /*writes=*/true)));
}

LogicalResult setMemory(Interpreter &in, Operation *op) {
  FailureOr<Data> target =
      passArguments(in, op, op->getOperands().take_front());
  FailureOr<uint64_t> length = lengthOf(in, op);
  if (failed(target) || failed(length) || *length == 0)
    return success(succeeded(target) && succeeded(length));
  const Scalar &pointer = target->front().scalar();
  FailureOr<Place> place =
      in.state<AddressSpace>().access(op, pointer, *length, 1, /*writes=*/true);
  if (failed(place))
    return failure();
  place->bytes().fill(place->offset, *length, in.scalar(op->getOperand(1)));
  return checkMetadata(in, op, pointer, *length, /*writes=*/true);
}

void addMemoryOps(Registry &registry) {
  define<AllocaOp>(registry, allocateOnStack);
  define(registry, "llvm.intr.lifetime.start", markLifetime);
  define(registry, "llvm.intr.lifetime.end", markLifetime);
  define(registry, "llvm.intr.stacksave", saveStack);
  define(registry, "llvm.intr.stackrestore", restoreStack);
  // It does its work when its address is first taken.
  registry
      .define("llvm.mlir.global",
              [](Interpreter &, Operation *) { return success(); })
      .is(OpModel::Glue);
  define<AddressOfOp>(registry, takeAddress).is(OpModel::Glue);
  define<GEPOp>(registry, [](Interpreter &in, GEPOp op) {
    return give(in, op, mapLanes(in, op, op.getType(), [&](ArrayRef<Datum> x) {
                  return computeAddress(in, op, x);
                }));
  });
  define(registry, "llvm.intr.ptrmask", maskPointer);
  define<LoadOp>(registry, loadValue);
  define<StoreOp>(registry, storeValue);
  define<AtomicRMWOp>(registry, updateAtomically);
  define<AtomicCmpXchgOp>(registry, compareAndExchange);
  for (StringRef name :
       {"llvm.intr.memcpy", "llvm.intr.memcpy.inline", "llvm.intr.memmove"})
    define(registry, name, [](Interpreter &in, Operation *op) {
      return copyMemory(in, op, /*mayOverlap=*/isa<MemmoveOp>(op));
    });
  define(registry, "llvm.intr.memset", setMemory);
  define(registry, "llvm.intr.memset.inline", setMemory);
}

} // namespace passfuzz::dialects::llvmir
