//===- Memory.cpp - Variables, arrays and pointers ------------------------===//

// An array is a view, as a memref is. An lvalue or a pointer is a view of rank
// 0, whose offset may be moved over the whole buffer.

#include "dialects/common/Casts.h"
#include "dialects/common/Shapes.h"
#include "dialects/emitc/Families.h"
#include "passfuzz/semantics/CallingConvention.h"

#include "mlir/Dialect/EmitC/IR/EmitC.h"

namespace passfuzz::dialects::emitc {

using namespace common;
using namespace mlir::emitc;

namespace {
/// What `malloc` gives. It gets its cells when it is first cast to a type.
struct Untyped {
  Operation *origin;
  int64_t bytes;
  std::optional<MemRef> typed;
};
} // namespace

/// Null after a fault.
static const MemRef *viewOf(Interpreter &in, Operation *op, Value value) {
  const Datum &datum = in.get(value);
  if (datum.isMemRef())
    return &datum.memRef();
  const Untyped *memory = objectOf<Untyped>(in, op, value);
  if (memory && !memory->typed)
    (void)in.unsupported(op, "its memory has no type yet");
  return memory && memory->typed ? &*memory->typed : nullptr;
}

static MemRef reshapedView(MemRef view, ArrayRef<int64_t> shape) {
  view.shape.assign(shape);
  view.strides = rowMajorStrides(shape);
  return view;
}

static FailureOr<MemRef> define(Interpreter &in, Operation *op, Type type,
                                Attribute initial, Storage storage) {
  auto array = dyn_cast<ArrayType>(type);
  if (auto lvalue = dyn_cast<LValueType>(type))
    type = lvalue.getValueType();
  std::optional<CType> element =
      CType::of(array ? array.getElementType() : type);
  if (!element)
    return in.unsupported(op, "it holds no numbers");
  Dims shape(array ? array.getShape() : ArrayRef<int64_t>());
  auto opaque = dyn_cast_if_present<mlir::emitc::OpaqueAttr>(initial);
  if (opaque && opaque.getValue().empty())
    return in.memory().allocate(op, *element, shape, storage);
  // A global without an initializer starts as zero.
  FailureOr<Datum> value =
      initial ? in.constant(op, initial) : Datum(Scalar::fromBits(0, *element));
  if (failed(value))
    return failure();
  FailureOr<Tensor> contents =
      value->isTensor() ? value->tensor()
                        : filled(in, op, *element, shape, value->scalar());
  if (failed(contents))
    return failure();
  return in.memory().allocate(op, *contents, storage);
}

static LogicalResult getGlobal(Interpreter &in, GetGlobalOp op) {
  auto global = cast<GlobalOp>(in.lookUp(op, op.getNameAttr()));
  if (!in.global(global)) {
    if (global.getExternSpecifier() && !global.getInitialValue())
      return in.unsupported(op, "the global is defined elsewhere");
    FailureOr<MemRef> view = define(
        in, global, global.getType(), global.getInitialValueAttr(),
        global.getConstSpecifier() ? Storage::Constant : Storage::Global);
    if (failed(view))
      return failure();
    in.global(global) = *view;
  }
  return in.set(Value(op), *in.global(global));
}

static LogicalResult subscript(Interpreter &in, SubscriptOp op) {
  const MemRef *view = viewOf(in, op, op.getValue());
  FailureOr<Dims> index;
  if (!view || failed(index = in.concrete(op, ValueRange(op.getIndices()))))
    return failure();
  for (auto [number, operand] : llvm::zip(*index, op.getIndices()))
    if (CType type = *CType::of(operand.getType()); !type.isSigned)
      number = type.asUnsigned(number);
  MemRef element = reshapedView(*view, {});
  if (isa<PointerType>(op.getValue().getType()))
    element.offset = uint64_t(element.offset) + index->front();
  else if (failed(in.checkBounds(op, *index, view->shape)))
    return failure();
  else
    element.offset = Memory::offsetOf(*view, *index);
  return in.set(Value(op), std::move(element));
}

static LogicalResult load(Interpreter &in, Operation *op) {
  const MemRef *view = viewOf(in, op, op->getOperand(0));
  return view ? setResult(in, op, in.memory().load(op, *view, {})) : failure();
}

static LogicalResult assign(Interpreter &in, AssignOp op) {
  if (!in.get(op.getValue()).isScalar())
    return in.unsupported(op, "it stores no number");
  const MemRef *view = viewOf(in, op, op.getVar());
  return view ? in.memory().store(op, *view, {}, in.scalar(op.getValue()))
              : failure();
}

LogicalResult movePointer(Interpreter &in, Operation *op, bool isBackward) {
  bool isFirst = isa<PointerType>(op->getOperand(0).getType());
  Value count = op->getOperand(isFirst);
  const MemRef *view = viewOf(in, op, op->getOperand(!isFirst));
  FailureOr<int64_t> distance;
  if (!view || failed(distance = in.concrete(op, in.scalar(count))))
    return failure();
  CType type = *CType::of(count.getType());
  uint64_t cells = type.isSigned ? *distance : type.asUnsigned(*distance);
  MemRef moved = *view;
  moved.offset += isBackward ? -cells : cells;
  return in.set(Value(op->getResult(0)), std::move(moved));
}

LogicalResult castPointer(Interpreter &in, Operation *op) {
  Value result = op->getResult(0);
  std::optional<CType> type =
      CType::of(cast<PointerType>(result.getType()).getPointee());
  Datum source = in.get(op->getOperand(0));
  if (auto *memory = source.object<Untyped>(); memory && type) {
    if (!memory->typed) {
      FailureOr<MemRef> cells = in.memory().allocate(
          memory->origin, *type, {memory->bytes / Memory::sizeOf(*type)},
          Storage::Heap);
      if (failed(cells))
        return failure();
      memory->typed = *cells;
    }
    source = *memory->typed;
  }
  if (!source.isMemRef() || (type && source.memRef().type != *type))
    return in.unsupported(op, "it changes the type of memory");
  return in.set(result, reshapedView(source.memRef(), {}));
}

//===----------------------------------------------------------------------===//
// The C library
//===----------------------------------------------------------------------===//

static LogicalResult sizeOf(Interpreter &in, CallOpaqueOp op) {
  Type type = op.getNumOperands() == 1 ? op.getOperand(0).getType() : Type();
  if (op.getArgs() && op.getArgs()->size() == 1)
    if (auto named = dyn_cast<TypeAttr>(op.getArgs()->getValue().front()))
      type = named.getValue();
  std::optional<CType> arithmetic = type ? CType::of(type) : std::nullopt;
  if (!arithmetic)
    return in.unsupported(op, "it asks for the size of no number");
  return in.set(Value(op.getResult(0)),
                Scalar::integer(Memory::sizeOf(*arithmetic)));
}

static LogicalResult copyMemory(Interpreter &in, Operation *op) {
  const MemRef *to, *from;
  FailureOr<int64_t> bytes;
  if (!(to = viewOf(in, op, op->getOperand(0))) ||
      !(from = viewOf(in, op, op->getOperand(1))) ||
      failed(bytes = in.concrete(op, in.scalar(op->getOperand(2)))))
    return failure();
  int64_t size = Memory::sizeOf(to->type);
  if (to->type != from->type || *bytes % size != 0)
    return in.unsupported(op, "it copies parts of elements");
  FailureOr<Tensor> contents =
      in.memory().read(op, reshapedView(*from, *bytes / size));
  return failed(contents)
             ? failure()
             : in.memory().write(op, reshapedView(*to, *bytes / size),
                                 *contents);
}

std::optional<LogicalResult> callMemoryFunction(Interpreter &in, Operation *op,
                                                StringRef name) {
  auto is = [&](StringRef function, unsigned operands, unsigned results) {
    return name == function && op->getNumOperands() == operands &&
           op->getNumResults() == results && !op->hasAttr("args");
  };
  if (name == "sizeof" && op->getNumResults() == 1)
    return sizeOf(in, cast<CallOpaqueOp>(op));
  if (is("memcpy", 3, 0) && CType::of(op->getOperand(2).getType()))
    return copyMemory(in, op);
  if (is("free", 1, 0)) {
    const MemRef *view = viewOf(in, op, op->getOperand(0));
    return view ? in.memory().free(op, *view) : failure();
  }
  if ((!is("malloc", 1, 1) && !is("aligned_alloc", 2, 1)) ||
      !CType::of(op->getOperands().back().getType()))
    return std::nullopt;
  FailureOr<int64_t> bytes =
      in.concrete(op, in.scalar(op->getOperands().back()));
  return failed(bytes)
             ? failure()
             : in.set(Value(op->getResult(0)), Datum::of(Untyped{op, *bytes}));
}

//===----------------------------------------------------------------------===//
// Where the dialect meets others
//===----------------------------------------------------------------------===//

static bool isSize(Type type) {
  return isa<IndexType, SizeTType, SignedSizeTType, PtrDiffTType>(type);
}

static std::optional<FailureOr<Datum>> convert(Interpreter &in, Operation *op,
                                               const Datum &datum, Type from,
                                               Type to) {
  if (isSize(from) && isSize(to))
    return datum;
  auto isMemory = llvm::IsaPred<MemRefType, ArrayType, PointerType>;
  if (!isMemory(from) || !isMemory(to) || !datum.isMemRef())
    return std::nullopt;
  const MemRef &view = datum.memRef();
  auto shaped = dyn_cast<ShapedType>(to);
  if (view.strides != rowMajorStrides(view.shape) ||
      (shaped && !shaped.hasStaticShape()))
    return std::nullopt;
  return Datum(reshapedView(view, shaped ? shaped.getShape() : Index()));
}

static bool isOwnCast(Operation *op) {
  auto isOwn = [](Value value) {
    return isa<EmitCDialect>(value.getType().getDialect());
  };
  return op->getNumOperands() == 1 && op->getNumResults() == 1 &&
         (isOwn(op->getOperand(0)) || isOwn(op->getResult(0)));
}

/// The builtin type that stands for `type` in a signature.
static Type standIn(Type type) {
  if (auto array = dyn_cast<ArrayType>(type))
    return MemRefType::get(array.getShape(),
                           isSize(array.getElementType())
                               ? IndexType::get(type.getContext())
                               : array.getElementType());
  return isSize(type) ? IndexType::get(type.getContext()) : type;
}

static FunctionType signatureOf(FunctionOpInterface function) {
  auto own = dyn_cast<FunctionType>(function.getFunctionType());
  if (!own)
    return nullptr;
  FunctionType type = own.clone(llvm::map_to_vector(own.getInputs(), standIn),
                                llvm::map_to_vector(own.getResults(), standIn));
  return type == own ? nullptr : type;
}

void addMemory(Registry &registry) {
  addObjectTypes<LValueType, PointerType>(registry, "emitc");
  registry.add(TypeModel{[](Type type) {
    return isSize(type) ? std::optional(ScalarType()) : std::nullopt;
  }});
  registry.add(CastModel{isOwnCast, [](Interpreter &in, Operation *op) {
                           return runCast(in, op, convert);
                         }});
  registry.add(CallingConvention{
      signatureOf,
      [](FunctionOpInterface, FunctionType) { return FunctionType(); },
      [](Interpreter &in, EntryPoint entry, ArrayRef<Datum> arguments) {
        return callThroughCasts(in, entry, arguments, convert);
      },
      [](OpBuilder &, EntryPoint, ValueRange) {
        return FailureOr<SmallVector<Value>>();
      }});

  registry.define<VariableOp>([](Interpreter &in, VariableOp op) {
    return setResult(
        in, op, define(in, op, op.getType(), op.getValue(), Storage::Stack));
  });
  registry.define<GetGlobalOp>(getGlobal);
  registry.define<SubscriptOp>(subscript);
  registry.define<LoadOp>(load);
  registry.define<AssignOp>(assign);
  registry.define<AddressOfOp>(forwardOperands);
  registry.define<DereferenceOp>(forwardOperands);
  registry.define<ApplyOp>([](Interpreter &in, ApplyOp op) {
    return op.getApplicableOperator() == "&" ? forwardOperands(in, op)
                                             : load(in, op);
  });
}

} // namespace passfuzz::dialects::emitc
