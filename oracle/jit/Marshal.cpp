//===- Marshal.cpp - Passing values to and from compiled code -------------===//

#include "oracle/jit/Marshal.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <numeric>

namespace passfuzz {

size_t countWords(TypeRange types) {
  size_t words = 0;
  for (Type type : types) {
    auto shaped = dyn_cast<ShapedType>(type);
    words += !shaped                 ? 1
             : isa<VectorType>(type) ? shaped.getNumElements()
             : shaped.hasRank()      ? 3 + 2 * shaped.getRank()
                                     : 2;
  }
  return words;
}

namespace {

/// Builds the loads and stores between a list of words and LLVM values.
struct WordCursor {
  llvm::IRBuilder<> &builder;
  llvm::Value *words;
  size_t count = 0;

  llvm::Value *next() {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), words, count++);
  }

  static unsigned partsOf(llvm::Type *type) {
    if (auto *vector = dyn_cast<llvm::FixedVectorType>(type))
      return vector->getNumElements();
    return type->isArrayTy() ? type->getArrayNumElements()
                             : type->getStructNumElements();
  }

  llvm::Value *load(llvm::Type *type) {
    if (!type->isAggregateType() && !type->isVectorTy())
      return builder.CreateLoad(type, next());
    llvm::Value *whole = llvm::PoisonValue::get(type);
    for (unsigned part = 0; part < partsOf(type); ++part) {
      llvm::Value *value =
          load(type->getContainedType(type->isStructTy() ? part : 0));
      whole = type->isVectorTy()
                  ? builder.CreateInsertElement(whole, value, part)
                  : builder.CreateInsertValue(whole, value, part);
    }
    return whole;
  }

  void store(llvm::Value *value) {
    llvm::Type *type = value->getType();
    if (!type->isAggregateType() && !type->isVectorTy()) {
      builder.CreateStore(value, next());
      return;
    }
    for (unsigned part = 0; part < partsOf(type); ++part)
      store(type->isVectorTy() ? builder.CreateExtractElement(value, part)
                               : builder.CreateExtractValue(value, part));
  }
};

} // namespace

LogicalResult addThunk(llvm::Function &callee, FunctionType type,
                       StringRef name) {
  llvm::Module &module = *callee.getParent();
  llvm::IRBuilder<> builder(module.getContext());
  auto *thunk = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(),
                              {builder.getPtrTy(), builder.getPtrTy()}, false),
      llvm::Function::ExternalLinkage, name, module);
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(module.getContext(), "", thunk));

  for (llvm::GlobalVariable *global :
       llvm::to_vector(llvm::make_pointer_range(module.globals()))) {
    if (global->isConstant() || !global->hasInitializer())
      continue;
    auto *pristine = new llvm::GlobalVariable(
        module, global->getValueType(), /*isConstant=*/true,
        llvm::GlobalValue::PrivateLinkage, global->getInitializer());
    builder.CreateMemCpy(
        global, llvm::Align(1), pristine, llvm::Align(1),
        module.getDataLayout().getTypeAllocSize(global->getValueType()));
  }

  WordCursor arguments{builder, thunk->getArg(0)};
  SmallVector<llvm::Value *> values;
  for (llvm::Argument &parameter : callee.args())
    values.push_back(arguments.load(parameter.getType()));

  bool fits = arguments.count == countWords(type.getInputs());
  auto leave = [&](llvm::Value *returned) {
    WordCursor results{builder, thunk->getArg(1)};
    if (returned && !returned->getType()->isVoidTy())
      results.store(returned);
    builder.CreateRetVoid();
    fits &= results.count == countWords(type.getResults());
  };
  if (!callee.use_empty()) {
    leave(builder.CreateCall(&callee, values));
    return success(fits);
  }

  // Take over the body, so that no aggregate is returned: see
  // `forwardAggregates`.
  for (auto [parameter, value] : llvm::zip_equal(callee.args(), values))
    parameter.replaceAllUsesWith(value);
  llvm::BasicBlock &start = callee.getEntryBlock();
  start.splice(start.begin(), builder.GetInsertBlock());
  builder.GetInsertBlock()->eraseFromParent();
  thunk->splice(thunk->end(), &callee);
  callee.eraseFromParent();
  for (llvm::BasicBlock &block : *thunk) {
    if (auto *exit = dyn_cast<llvm::ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(exit);
      leave(exit->getReturnValue());
      exit->eraseFromParent();
    }
  }
  return success(fits);
}

/// Copies `tensor` to the heap, laid out as `type` asks, and describes it.
static Words packDescriptor(ShapedType type, const Tensor &tensor,
                            Runtime &runtime) {
  Dims strides = rowMajorStrides(tensor.shape), declared;
  int64_t offset = 0, span = 1;
  auto memRef = dyn_cast<MemRefType>(type);
  if (!memRef || failed(memRef.getStridesAndOffset(declared, offset)))
    declared = strides;
  offset = ShapedType::isDynamic(offset) ? 0 : offset;
  for (size_t d = strides.size(); d-- > 0;) {
    strides[d] = ShapedType::isDynamic(declared[d]) ? span : declared[d];
    span += std::max<int64_t>(tensor.shape[d] - 1, 0) * strides[d];
  }

  if (tensor.elements.empty())
    span = 1;

  size_t size = Runtime::sizeOf(tensor.type);
  char *data =
      static_cast<char *>(runtime.allocate((offset + span) * size, 64));
  auto element = tensor.elements.begin();
  (void)forEachIndex(tensor.shape, [&](ArrayRef<int64_t> index) {
    uint64_t bits = element++->toBits(tensor.type);
    std::memcpy(data + std::inner_product(index.begin(), index.end(),
                                          strides.begin(), offset) *
                           size,
                &bits, size);
    return success();
  });

  Words words = {reinterpret_cast<uintptr_t>(data),
                 reinterpret_cast<uintptr_t>(data), uint64_t(offset)};
  llvm::append_range(words, tensor.shape);
  llvm::append_range(words, strides);
  return words;
}

Words packArguments(FunctionType type, const Input &input, Runtime &runtime) {
  Words words;
  for (auto [argumentType, tensor] : llvm::zip_equal(type.getInputs(), input)) {
    if (!isa<TensorType, BaseMemRefType>(argumentType)) {
      for (const Scalar &element : tensor.elements)
        words.push_back(element.toBits(tensor.type));
      continue;
    }
    auto shaped = cast<ShapedType>(argumentType);
    Words descriptor = packDescriptor(shaped, tensor, runtime);
    if (!shaped.hasRank()) {
      auto *copy = static_cast<uint64_t *>(
          runtime.allocate(descriptor.size() * sizeof(uint64_t)));
      llvm::copy(descriptor, copy);
      descriptor = {uint64_t(tensor.rank()), reinterpret_cast<uintptr_t>(copy)};
    }
    llvm::append_range(words, descriptor);
  }
  return words;
}

static LogicalResult unpack(Type type, const uint64_t *words,
                            int64_t maxElements, Tensor &tensor) {
  tensor.type = *ScalarType::of(type);
  auto append = [&](uint64_t bits) {
    tensor.elements.push_back(Scalar::fromBits(bits, tensor.type));
  };
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || isa<VectorType>(type)) {
    tensor.shape = shaped ? Dims(shaped.getShape()) : Dims();
    llvm::for_each(ArrayRef(words, countWords(type)), append);
    return success();
  }

  uint64_t rank = shaped.hasRank() ? shaped.getRank() : words[0];
  if (!shaped.hasRank())
    words = reinterpret_cast<const uint64_t *>(words[1]);
  if (rank > 64)
    return failure();
  tensor.shape.assign(words + 3, words + 3 + rank);
  if (llvm::any_of(tensor.shape, [](int64_t size) { return size < 0; }) ||
      elementCount(tensor.shape) > maxElements)
    return failure();
  tensor.elements.reserve(elementCount(tensor.shape));
  Runtime::forEachElement(words, rank, tensor.type, append);
  return success();
}

LogicalResult unpackResults(FunctionType type, const Words &arguments,
                            const Words &results, int64_t maxElements,
                            std::vector<Tensor> &tensors) {
  const uint64_t *words = results.data();
  for (Type result : type.getResults()) {
    if (failed(unpack(result, words, maxElements, tensors.emplace_back())))
      return failure();
    words += countWords(result);
  }
  words = arguments.data();
  for (Type argument : type.getInputs()) {
    if (isa<BaseMemRefType>(argument) &&
        failed(unpack(argument, words, maxElements, tensors.emplace_back())))
      return failure();
    words += countWords(argument);
  }
  return success();
}

} // namespace passfuzz
