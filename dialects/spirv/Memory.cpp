//===- Memory.cpp - Variables, pointers and atomics -----------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/common/Unordered.h"
#include "dialects/spirv/Families.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVTypes.h"

namespace passfuzz::dialects::spirv {

using namespace common;
using mlir::spirv::CompositeType;
using mlir::spirv::PointerType;
using mlir::spirv::RuntimeArrayType;
using mlir::spirv::StructType;

static Type pointeeOf(Type pointer) {
  return cast<PointerType>(pointer).getPointeeType();
}

/// The number of scalars in `type`, or in its first `members`.
static int64_t scalarsIn(Type type, std::optional<unsigned> members = {}) {
  auto composite = dyn_cast<CompositeType>(type);
  if (!composite || isa<RuntimeArrayType>(type))
    return !composite;
  unsigned count = members.value_or(composite.getNumElements());
  if (!isa<StructType>(type))
    return elementCount({count, scalarsIn(composite.getElementType(0))});
  int64_t sum = 0;
  for (unsigned i = 0; i < count; ++i)
    sum += std::min<int64_t>(scalarsIn(composite.getElementType(i)), INT32_MAX);
  return sum;
}

//===----------------------------------------------------------------------===//
// One scalar
//===----------------------------------------------------------------------===//

static LogicalResult checkAccess(Interpreter &in, Operation *op,
                                 const Pointer &pointer, ScalarType type) {
  if (!pointer.isInBounds)
    return in.fail(Fault::OutOfBounds, op, "an index has left its array");
  if (pointer.packedBits && pointer.packedBits < type.width &&
      in.memory().isShared())
    return in.undecided(op, "threads may share a word of narrow elements");
  return success();
}

/// The cells that make up a word. Those past the end of the buffer are padding,
/// but a word must start inside it.
static auto cellsOfWord(const Pointer &pointer, ScalarType type) {
  int64_t count = type.width / pointer.packedBits,
          first = uint64_t(pointer.offset) * count;
  return llvm::seq<int64_t>(
      first,
      std::max(first + 1, std::min(first + count, pointer.cells.shape[0])));
}

static FailureOr<Scalar> loadScalar(Interpreter &in, Operation *op,
                                    const Pointer &pointer, ScalarType type) {
  if (failed(checkAccess(in, op, pointer, type)))
    return failure();
  if (!pointer.packedBits) {
    FailureOr<Scalar> cell =
        in.memory().load(op, pointer.cells, pointer.offset);
    // A cell of a memref of indices is wider than the scalar.
    return succeeded(cell) && !type.isFloat() && !cell->isPoison() &&
                   cell->isExact()
               ? Scalar::integer(type.wrap(cell->asInt()))
               : cell;
  }
  uint64_t word = 0;
  unsigned position = 0;
  for (int64_t index : cellsOfWord(pointer, type)) {
    FailureOr<Scalar> cell = in.memory().load(op, pointer.cells, index);
    if (failed(cell))
      return failure();
    if (cell->isOpen())
      return in.undecided(op, "a part of the word is open");
    // An unwritten neighbour must not spoil the word.
    word |= (cell->isPoison() ? 0 : cell->toBits(pointer.cells.type))
            << std::exchange(position, position + pointer.packedBits);
  }
  return Scalar::integer(type.wrap(word));
}

static LogicalResult storeScalar(Interpreter &in, Operation *op,
                                 const Pointer &pointer, ScalarType type,
                                 const Scalar &value) {
  if (failed(checkAccess(in, op, pointer, type)))
    return failure();
  if (!pointer.packedBits)
    return in.memory().store(op, pointer.cells, pointer.offset, value);
  if (value.isPoison() || value.isOpen())
    return in.undecided(op, "a part of the word is not one number");
  uint64_t word = value.asInt();
  for (int64_t index : cellsOfWord(pointer, type)) {
    if (failed(
            in.memory().store(op, pointer.cells, index,
                              Scalar::integer(pointer.cells.type.wrap(word)))))
      return failure();
    word >>= pointer.packedBits;
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Whole values
//===----------------------------------------------------------------------===//

static FailureOr<Datum> loadFrom(Interpreter &in, Operation *op,
                                 Value address) {
  const Pointer *start = objectOf<Pointer>(in, op, address);
  if (!start)
    return failure();
  Pointer pointer = *start;
  return assemble(in, op, pointeeOf(address.getType()), [&](ScalarType type) {
    FailureOr<Scalar> value = loadScalar(in, op, pointer, type);
    ++pointer.offset;
    return value;
  });
}

static void flatten(const Datum &datum, std::vector<Scalar> &scalars) {
  if (const auto *composite = datum.object<Composite>())
    for (const Datum &member : composite->members)
      flatten(member, scalars);
  else if (!datum.isObject())
    llvm::append_range(scalars, elementsOf(datum));
}

static LogicalResult storeTo(Interpreter &in, Operation *op, Value address,
                             const Datum &value) {
  const Pointer *start = objectOf<Pointer>(in, op, address);
  if (!start)
    return failure();
  Pointer pointer = *start;
  std::vector<Scalar> scalars;
  flatten(value, scalars);
  size_t position = 0;
  return assemble(in, op, pointeeOf(address.getType()),
                  [&](ScalarType type) -> FailureOr<Scalar> {
                    // Poison stands for a composite of poison.
                    const Scalar &scalar =
                        scalars[std::min(position++, scalars.size() - 1)];
                    if (failed(storeScalar(in, op, pointer, type, scalar)))
                      return failure();
                    ++pointer.offset;
                    return scalar;
                  });
}

static FailureOr<Datum> allocate(Interpreter &in, Operation *op, Type pointer,
                                 Storage storage) {
  Type type = pointeeOf(pointer), element = type;
  while (isa<CompositeType>(element) && scalarsIn(element) > 0)
    element = cast<CompositeType>(element).getElementType(0);
  if (!ScalarType::of(element))
    return in.unsupported(op,
                          formatv("the interpreter lacks the type {0}", type));
  FailureOr<MemRef> cells = in.memory().allocate(op, *ScalarType::of(element),
                                                 {scalarsIn(type)}, storage);
  if (failed(cells))
    return failure();
  return Datum::of(Pointer{*cells});
}

static LogicalResult variable(Interpreter &in, Operation *op) {
  Value result = op->getResult(0);
  if (failed(setResult(in, op,
                       allocate(in, op, result.getType(), Storage::Stack))))
    return failure();
  return op->getNumOperands() == 0
             ? success()
             : storeTo(in, op, result, in.get(op->getOperand(0)));
}

static LogicalResult addressOf(Interpreter &in, Operation *op) {
  Value result = op->getResult(0);
  Operation *global =
      in.lookUp(op, op->getAttrOfType<SymbolRefAttr>("variable"));
  using mlir::spirv::StorageClass;
  if (!llvm::is_contained(
          {StorageClass::Workgroup, StorageClass::Private},
          cast<PointerType>(result.getType()).getStorageClass()) ||
      global->hasAttr("initializer"))
    return in.unsupported(op, "the variable gets its value from elsewhere");
  if (!in.global(global)) {
    FailureOr<Datum> pointer =
        allocate(in, global, result.getType(), Storage::Global);
    if (failed(pointer))
      return failure();
    in.global(global) = *pointer;
  }
  return in.set(result, *in.global(global));
}

static LogicalResult accessChain(Interpreter &in, Operation *op) {
  const Pointer *base = objectOf<Pointer>(in, op, op->getOperand(0));
  FailureOr<Dims> path;
  if (!base || failed(path = in.concrete(
                          op, ValueRange(op->getOperands().drop_front()))))
    return failure();
  Pointer pointer = *base;
  Type type = pointeeOf(op->getOperand(0).getType());
  ArrayRef<int64_t> indices = *path;
  // These first step over whole elements of what the pointer leads to.
  if (op->getName().getStringRef().ends_with("PtrAccessChain")) {
    pointer.isInBounds &= llvm::isInt<32>(indices.front());
    pointer.offset += int32_t(indices.consume_front()) * scalarsIn(type);
  }
  for (int64_t index : indices) {
    auto composite = cast<CompositeType>(type);
    bool isStruct = isa<StructType>(type);
    pointer.isInBounds &=
        index >= 0 && index < (isa<RuntimeArrayType>(type)
                                   ? INT32_MAX
                                   : int64_t(composite.getNumElements()));
    if (!pointer.isInBounds)
      break;
    type = composite.getElementType(isStruct ? index : 0);
    pointer.offset +=
        isStruct ? scalarsIn(composite, index) : index * scalarsIn(type);
  }
  return in.set(Value(op->getResult(0)), Datum::of(std::move(pointer)));
}

static LogicalResult update(Interpreter &in, Operation *op, Combiner combiner) {
  const Pointer *pointer = objectOf<Pointer>(in, op, op->getOperand(0));
  if (!pointer)
    return failure();
  ScalarType type = typeOf(op->getResult(0));
  Memory::Atomic atomic(in.memory(), atomicKindOf(combiner));
  FailureOr<Scalar> old = loadScalar(in, op, *pointer, type);
  if (failed(old))
    return failure();
  // A narrow element is stored by clearing and setting its bits in a word that
  // may be unwritten.
  Scalar start = old->isPoison() ? Scalar::fromBits(0, type).opened() : *old;
  if (failed(storeScalar(
          in, op, *pointer, type,
          combine(combiner, type, start, in.scalar(op->getOperand(1))))))
    return failure();
  return in.set(Value(op->getResult(0)),
                in.memory().isShared() ? old->opened() : *old);
}

void addMemory(Registry &registry) {
  addObjectTypes<PointerType, StructType, mlir::spirv::ArrayType>(registry,
                                                                  "spirv");
  registry.define("spirv.Variable", variable);
  registry.define("spirv.mlir.addressof", addressOf);
  for (StringRef name : {"spirv.AccessChain", "spirv.PtrAccessChain",
                         "spirv.InBoundsPtrAccessChain"})
    registry.define(name, accessChain);
  for (StringRef name : {"spirv.PtrCastToGeneric", "spirv.GenericCastToPtr"})
    registry.define(name, [](Interpreter &in, Operation *op) {
      return in.set(op->getResults(), in.get(op->getOperands()));
    });
  registry.define("spirv.Load", [](Interpreter &in, Operation *op) {
    return setResult(in, op, loadFrom(in, op, op->getOperand(0)));
  });
  registry.define("spirv.Store", [](Interpreter &in, Operation *op) {
    return storeTo(in, op, op->getOperand(0), in.get(op->getOperand(1)));
  });
  registry.define("spirv.CopyMemory", [](Interpreter &in, Operation *op) {
    FailureOr<Datum> value = loadFrom(in, op, op->getOperand(1));
    return failed(value) ? failure()
                         : storeTo(in, op, op->getOperand(0), *value);
  });
  constexpr std::pair<StringRef, Combiner> atomics[] = {
      {"spirv.AtomicAnd", Combiner::andi},
      {"spirv.AtomicOr", Combiner::ori},
      {"spirv.AtomicXor", Combiner::xori},
      {"spirv.AtomicIAdd", Combiner::addi},
      {"spirv.AtomicSMax", Combiner::maxs},
      {"spirv.AtomicSMin", Combiner::mins},
      {"spirv.AtomicUMax", Combiner::maxu},
      {"spirv.AtomicUMin", Combiner::minu},
      {"spirv.AtomicExchange", Combiner::assign}};
  for (auto [name, combiner] : atomics)
    registry.define(name, [combiner](Interpreter &in, Operation *op) {
      return update(in, op, combiner);
    });
}

} // namespace passfuzz::dialects::spirv
