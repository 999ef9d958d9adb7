//===- Convention.cpp - Entries that have the LLVM dialect's types --------===//

#include "dialects/llvm/Convention.h"

#include "dialects/llvm/Calls.h"
#include "passfuzz/semantics/CallingConvention.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

/// The type of the value that `op` moves to or from memory, or null.
static Type accessedBy(Operation *op) {
  if (isa<LoadOp, AtomicRMWOp, MaskedLoadOp>(op))
    return op->getResult(0).getType();
  return isa<StoreOp, MaskedStoreOp>(op) ? op->getOperand(0).getType() : Type();
}

/// The elements to draw for the memory behind `pointer`: the first kind of
/// number that is read or written there.
static Type guessElement(Value pointer) {
  llvm::SmallSetVector<Value, 16> pointers;
  pointers.insert(pointer);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (OpOperand &use : pointers[next].getUses()) {
      Operation *user = use.getOwner();
      if (Type accessed = accessedBy(user))
        for (Type leaf : leavesOf(accessed))
          if (Type element = getElementTypeOrSelf(leaf);
              element.isIntOrFloat() && ScalarType::of(element))
            return element;
      if (isa<GEPOp, SelectOp, AddrSpaceCastOp>(user))
        pointers.insert(user->getResult(0));
      if (auto branch = dyn_cast<BranchOpInterface>(user))
        if (auto argument =
                branch.getSuccessorBlockArgument(use.getOperandNumber()))
          pointers.insert(*argument);
      if (auto call = dyn_cast<CallOp>(user); call && call.getCallee())
        if (auto callee = dyn_cast<LLVMFuncOp>(call.resolveCallable());
            callee && !callee.isExternal() &&
            use.getOperandNumber() < callee.getNumArguments())
          pointers.insert(callee.getArgument(use.getOperandNumber()));
    }
  return IntegerType::get(pointer.getContext(), 32);
}

/// Structs and arrays stand as their leaves, and a pointer argument as a buffer
/// of unknown extent.
static FunctionType signatureOf(FunctionOpInterface function) {
  if (!isa<LLVMFuncOp>(function) &&
      llvm::none_of(function.getArgumentTypes(), isObjectType) &&
      llvm::none_of(function.getResultTypes(), isObjectType))
    return nullptr;
  SmallVector<Type> inputs;
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isPointer(type) && !function.isExternal())
      inputs.push_back(MemRefType::get(
          ShapedType::kDynamic, guessElement(function.getArgument(position))));
    else
      llvm::append_range(inputs, leavesOf(type));
  return FunctionType::get(function.getContext(), inputs,
                           leavesOf(function.getResultTypes()));
}

static std::optional<Buffers> findBuffers(FunctionOpInterface function,
                                          FunctionType signature) {
  for (Buffers buffers : {Buffers::Described, Buffers::Bare})
    if (becomes(signature.getInputs(), function.getArgumentTypes(), buffers) &&
        becomes(signature.getResults(), function.getResultTypes(), buffers))
      return buffers;
  return std::nullopt;
}

/// The memref that bufferization makes of a tensor. Quantized elements become
/// those that they are stored as.
static Type bufferized(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  Type element = getElementTypeOrSelf(type);
  if (std::optional<ScalarType> stored = ScalarType::of(element);
      stored && !element.isIntOrIndexOrFloat() && !isa<VectorType>(element))
    element = IntegerType::get(type.getContext(), stored->width);
  if (!tensor)
    return isa<ShapedType>(type) ? type : element;
  if (!BaseMemRefType::isValidElementType(element))
    return type;
  if (!tensor.hasRank())
    return UnrankedMemRefType::get(element, 0);
  return MemRefType::get(tensor.getShape(), element);
}

static FunctionType relate(FunctionOpInterface function, FunctionType before) {
  auto signature = FunctionType::get(
      before.getContext(), llvm::map_to_vector(before.getInputs(), bufferized),
      llvm::map_to_vector(before.getResults(), bufferized));
  std::optional<Buffers> buffers = findBuffers(function, signature);
  return buffers && !mayHideElements(before, buffers == Buffers::Bare)
             ? signature
             : nullptr;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

static bool hasUnknownExtent(Type type) {
  return isa<MemRefType>(type) && !cast<MemRefType>(type).hasStaticShape();
}

/// Gives the buffers behind plain pointers what the entry asks of its caller.
static LogicalResult prepareBuffers(Interpreter &in, EntryPoint entry,
                                    ArrayRef<Datum> arguments) {
  // As much as malloc gives.
  constexpr int64_t least = 16;
  size_t next = 0;
  for (auto [position, type] :
       llvm::enumerate(entry.FunctionOpInterface::getArgumentTypes())) {
    size_t own = std::exchange(next, next + leavesOf(type).size());
    if (!isPointer(type) || own >= arguments.size() ||
        !arguments[own].isMemRef())
      continue;
    auto stated = [&](StringRef name) -> int64_t {
      auto number = entry.getArgAttrOfType<IntegerAttr>(position, name);
      return number ? number.getInt() : 0;
    };
    Buffer &buffer = *arguments[own].memRef().buffer;
    buffer.alignment = std::clamp(stated(LLVMDialect::getAlignAttrName()),
                                  least, greatestInputAlignment);
    in.state<PointerInputs>().insert(&buffer);
    if (int64_t size = stated(LLVMDialect::getDereferenceableAttrName());
        size > 0 &&
        failed(in.memory().touch(entry, buffer,
                                 (size - 1) / Memory::sizeOf(buffer.type), {},
                                 /*writes=*/false)))
      return failure();
  }
  return success();
}

static FailureOr<Data> callEntry(Interpreter &in, EntryPoint entry,
                                 ArrayRef<Datum> arguments) {
  FunctionOpInterface function = entry;
  std::optional<Buffers> buffers = findBuffers(entry, entry.getFunctionType());
  if (!buffers)
    return in.unsupported(entry, "its arguments cannot be passed");
  if (buffers == Buffers::Bare &&
      llvm::any_of(entry.getArgumentTypes(), hasUnknownExtent) &&
      failed(prepareBuffers(in, entry, arguments)))
    return failure();
  FailureOr<Data> values =
      lowerValues(in, entry, arguments, entry.getArgumentTypes(),
                  function.getArgumentTypes(), *buffers);
  if (failed(values) ||
      failed(values = callFunction(in, nullptr, entry, std::move(*values))))
    return failure();
  return raiseValues(in, entry, *values, function.getResultTypes(),
                     entry.getResultTypes(), *buffers);
}

/// A value of `type` that is made of the first of `leaves`, which it takes.
static Value writeArgument(ImplicitLocOpBuilder &builder, Type type,
                           ValueRange &leaves) {
  if (isa<LLVMStructType, LLVMArrayType>(type)) {
    Value whole = PoisonOp::create(builder, type);
    for (int64_t position = 0; position < countParts(type, 1); ++position)
      whole = InsertValueOp::create(
          builder, whole,
          writeArgument(builder, typeOfPart(type, position), leaves), position);
    return whole;
  }
  Value leaf = leaves.front();
  leaves = leaves.drop_front();
  if (leaf.getType() == type)
    return leaf;
  // The conversion of the memref cancels this cast.
  Type index = builder.getI64Type(), row = LLVMArrayType::get(index, 1);
  auto descriptor = UnrealizedConversionCastOp::create(
      builder,
      LLVMStructType::getLiteral(builder.getContext(),
                                 {type, type, index, row, row}),
      leaf);
  return ExtractValueOp::create(builder, descriptor.getResult(0), 1);
}

static void writeLeaves(ImplicitLocOpBuilder &builder, Value value,
                        SmallVectorImpl<Value> &leaves) {
  if (!isa<LLVMStructType, LLVMArrayType>(value.getType()))
    return leaves.push_back(value);
  for (int64_t position = 0; position < countParts(value.getType(), 1);
       ++position)
    writeLeaves(builder, ExtractValueOp::create(builder, value, position),
                leaves);
}

static FailureOr<SmallVector<Value>>
writeEntryCall(OpBuilder &opBuilder, EntryPoint entry, ValueRange leaves) {
  if (entry.getFunctionType() != signatureOf(entry) ||
      !isa<LLVMFuncOp, func::FuncOp>(entry.getOperation()))
    return failure();
  ImplicitLocOpBuilder builder(entry.getLoc(), opBuilder);
  SmallVector<Value> arguments, results;
  for (Type type : entry.FunctionOpInterface::getArgumentTypes())
    arguments.push_back(writeArgument(builder, type, leaves));
  Operation *call;
  if (auto function = dyn_cast<LLVMFuncOp>(entry.getOperation())) {
    auto lowered = CallOp::create(builder, function, arguments);
    lowered.setArgAttrsAttr(function.getArgAttrsAttr());
    call = lowered;
  } else {
    call = func::CallOp::create(builder, cast<func::FuncOp>(*entry), arguments);
  }
  for (Value result : call->getResults())
    writeLeaves(builder, result, results);
  return results;
}

void addConvention(Registry &registry) {
  registry.add(
      CallingConvention{signatureOf, relate, callEntry, writeEntryCall});
}

} // namespace passfuzz::dialects::llvmir
