//===- Marshal.cpp - Passing values to and from compiled code -------------===//

#include "oracle/jit/Marshal.h"

#include "passfuzz/semantics/Aliasing.h"
#include "passfuzz/semantics/CallingConvention.h"
#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Layout.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <numeric>

namespace passfuzz {

size_t countWords(TypeRange types) {
  size_t words = 0;
  for (Type type : types) {
    auto shaped = dyn_cast<ShapedType>(type);
    words += !shaped                 ? 1 + hasComplexElements(type)
             : isa<VectorType>(type) ? shaped.getNumElements()
             : shaped.hasRank()      ? 3 + 2 * shaped.getRank()
                                     : 2;
  }
  return words;
}

/// The places of the words that are passed for `types`. Of a descriptor, a bare
/// pointer is the aligned one.
static SmallVector<size_t> findWords(TypeRange types, bool isBare) {
  SmallVector<size_t> places;
  size_t start = 0;
  for (Type type : types) {
    size_t end = start + countWords(type);
    if (isBare && isa<RankedTensorType, MemRefType>(type))
      places.push_back(start + 1);
    else
      llvm::append_range(places, llvm::seq(start, end));
    start = end;
  }
  return places;
}

namespace {

/// Builds the loads and stores between a list of words and LLVM values.
struct WordCursor {
  llvm::IRBuilder<> &builder;
  llvm::Value *words;
  SmallVector<size_t> places;
  size_t count = 0;

  llvm::Value *next() {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), words,
                                      places[count++]);
  }

  static size_t wordsOf(llvm::Type *type) {
    if (!type->isAggregateType() && !isa<llvm::FixedVectorType>(type))
      return 1;
    size_t words = 0;
    for (unsigned part = 0; part < partsOf(type); ++part)
      words += wordsOf(type->getContainedType(type->isStructTy() ? part : 0));
    return words;
  }

  static unsigned partsOf(llvm::Type *type) {
    if (auto *vector = dyn_cast<llvm::FixedVectorType>(type))
      return vector->getNumElements();
    return type->isArrayTy() ? type->getArrayNumElements()
                             : type->getStructNumElements();
  }

  llvm::Value *load(llvm::Type *type) {
    if (!type->isAggregateType() && !isa<llvm::FixedVectorType>(type))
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
    if (!type->isAggregateType() && !isa<llvm::FixedVectorType>(type)) {
      // An index may be narrower than a word.
      builder.CreateStore(type->isIntegerTy(32)
                              ? builder.CreateSExt(value, builder.getInt64Ty())
                              : value,
                          next());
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

  // With fewer words than descriptors take, memrefs are bare pointers.
  llvm::Type *returnType = callee.getReturnType();
  size_t passed = returnType->isVoidTy() ? 0 : WordCursor::wordsOf(returnType);
  size_t returned = passed;
  for (llvm::Argument &parameter : callee.args())
    passed += WordCursor::wordsOf(parameter.getType());
  bool isBare =
      passed != countWords(type.getInputs()) + countWords(type.getResults());
  if (mayHideElements(type, isBare))
    return failure();
  WordCursor arguments{builder, thunk->getArg(0),
                       findWords(type.getInputs(), isBare)};
  SmallVector<size_t> resultWords = findWords(type.getResults(), isBare);
  if (arguments.places.size() != passed - returned ||
      resultWords.size() != returned)
    return failure();

  SmallVector<llvm::Value *> values;
  for (llvm::Argument &parameter : callee.args())
    values.push_back(arguments.load(parameter.getType()));
  auto leave = [&](llvm::Value *result) {
    if (returned > 0)
      WordCursor{builder, thunk->getArg(1), resultWords}.store(result);
    builder.CreateRetVoid();
  };
  if (!callee.use_empty() ||
      llvm::any_of(callee.args(), std::mem_fn(&llvm::Argument::hasByValAttr))) {
    llvm::CallInst *call = builder.CreateCall(&callee, values);
    call->setAttributes(
        callee.getAttributes().removeFnAttributes(callee.getContext()));
    call->setCallingConv(callee.getCallingConv());
    leave(call);
    return success();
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
  return success();
}

Words blankResults(FunctionType type) {
  Words words;
  for (Type result : type.getResults()) {
    size_t start = words.size();
    words.resize(start + countWords(result));
    auto shaped = dyn_cast<ShapedType>(result);
    if (!isa<RankedTensorType, MemRefType>(result) || !shaped.hasStaticShape())
      continue;
    Dims strides = rowMajorStrides(shaped.getShape());
    int64_t offset = 0;
    if (auto memRef = dyn_cast<MemRefType>(result);
        memRef && memRef.isStrided())
      std::tie(strides, offset) = memRef.getStridesAndOffset();
    words[start + 2] = offset;
    llvm::copy(strides, llvm::copy(shaped.getShape(), &words[start] + 3));
  }
  return words;
}

/// Copies `tensor` to the heap, laid out as `type` asks, and describes it.
static Words packDescriptor(ShapedType type, const Tensor &tensor,
                            const Environment &environment, Runtime &runtime) {
  int64_t parts = 1 + hasComplexElements(type);
  ArrayRef<int64_t> shape = ArrayRef(tensor.shape).drop_back(parts - 1);
  Dims strides;
  int64_t offset = 0;
  auto memRef = dyn_cast<MemRefType>(type);
  if (!memRef || failed(memRef.getStridesAndOffset(strides, offset)))
    strides = rowMajorStrides(shape);
  int64_t span = chooseLayout(
      shape, hasDynamicLayout(type) ? environment.layout : 0, strides, offset);

  if (tensor.elements.empty())
    span = 1;

  size_t size = Runtime::sizeOf(tensor.type);
  char *data =
      static_cast<char *>(runtime.allocate((offset + span) * parts * size, 64));
  auto element = tensor.elements.begin();
  (void)forEachIndex(tensor.shape, [&](ArrayRef<int64_t> index) {
    uint64_t bits = element++->toBits(tensor.type);
    int64_t cell = std::inner_product(strides.begin(), strides.end(),
                                      index.begin(), offset);
    std::memcpy(data + (parts == 1 ? cell : 2 * cell + index.back()) * size,
                &bits, size);
    return success();
  });

  Words words = {reinterpret_cast<uintptr_t>(data),
                 reinterpret_cast<uintptr_t>(data), uint64_t(offset)};
  llvm::append_range(words, shape);
  llvm::append_range(words, strides);
  return words;
}

Words packArguments(FunctionType type, const Input &input, Runtime &runtime) {
  Words words;
  for (auto [position, argumentType, tensor] :
       llvm::enumerate(type.getInputs(), input)) {
    if (size_t first = findFirstAlias(type.getInputs(), input, position);
        first != position) {
      llvm::append_range(words,
                         llvm::to_vector(ArrayRef(words).slice(
                             countWords(type.getInputs().take_front(first)),
                             countWords(argumentType))));
      continue;
    }
    if (!isa<TensorType, BaseMemRefType>(argumentType)) {
      for (const Scalar &element : tensor.elements)
        words.push_back(element.toBits(tensor.type));
      continue;
    }
    auto shaped = cast<ShapedType>(argumentType);
    Words descriptor =
        packDescriptor(shaped, tensor, input.environment, runtime);
    if (!shaped.hasRank()) {
      auto *copy = static_cast<uint64_t *>(
          runtime.allocate(descriptor.size() * sizeof(uint64_t)));
      llvm::copy(descriptor, copy);
      descriptor = {(descriptor.size() - 3) / 2,
                    reinterpret_cast<uintptr_t>(copy)};
    }
    llvm::append_range(words, descriptor);
  }
  return words;
}

static LogicalResult unpack(Type type, const uint64_t *words,
                            int64_t maxElements, Tensor &tensor) {
  tensor.type = *exchangedAs(type);
  auto append = [&](uint64_t bits) {
    tensor.elements.push_back(Scalar::fromBits(bits, tensor.type));
  };
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || isa<VectorType>(type)) {
    tensor.shape = shaped ? Dims(shaped.getShape()) : Dims();
    if (hasComplexElements(type))
      tensor.shape.push_back(2);
    llvm::for_each(ArrayRef(words, countWords(type)), append);
    return success();
  }

  uint64_t rank = shaped.hasRank() ? shaped.getRank() : words[0];
  if (!shaped.hasRank())
    words = reinterpret_cast<const uint64_t *>(words[1]);
  if (rank > 64)
    return failure();
  // The parts of a complex number are one more dimension.
  std::array<uint64_t, 3 + 2 * 65> split;
  if (hasComplexElements(type)) {
    std::copy_n(words, 3 + rank, split.begin());
    split[2] *= 2;
    split[3 + rank] = 2;
    for (uint64_t d = 0; d < rank; ++d)
      split[4 + rank + d] = 2 * words[3 + rank + d];
    split[4 + 2 * rank] = 1;
    words = split.data();
    ++rank;
  }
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
