//===- Compare.cpp - Comparing results, and comparing programs ------------===//

#include "oracle/verdict/Compare.h"

#include "compat/LinalgMapCache.h"

#include "mlir/IR/OpDefinition.h"

namespace passfuzz {

/// The positions of the arguments whose final contents are results.
static SmallVector<size_t> bufferArguments(FunctionType type) {
  SmallVector<size_t> positions;
  for (auto [position, argument] : llvm::enumerate(type.getInputs()))
    if (isa<BaseMemRefType>(argument))
      positions.push_back(position);
  return positions;
}

void regroupPrinted(std::vector<Tensor> &results, ArrayRef<Tensor> allowed,
                    FunctionType type) {
  size_t fixed = type.getNumResults() + bufferArguments(type).size();
  if (results.size() <= fixed && allowed.size() <= fixed)
    return;
  std::vector<Scalar> printed;
  for (const Tensor &tensor : llvm::drop_begin(results, fixed))
    llvm::append_range(printed, tensor.elements);
  ScalarType lastType = results.empty() ? ScalarType() : results.back().type;
  results.resize(fixed);

  ArrayRef<Scalar> rest = printed;
  for (const Tensor &model : allowed.drop_front(fixed)) {
    if (rest.size() < model.elements.size())
      break;
    results.push_back(
        {model.type, model.shape, rest.take_front(model.size()).vec()});
    rest = rest.drop_front(model.size());
    // Integers are printed as 64 bits, extended in either way.
    for (Scalar &element : results.back().elements)
      if (!element.isFloat() && element.isExact())
        element = Scalar::integer(model.type.wrap(element.asInt()));
  }
  if (!rest.empty())
    results.push_back({lastType, {int64_t(rest.size())}, rest.vec()});
}

std::optional<Difference> firstDifference(ArrayRef<Tensor> allowed,
                                          ArrayRef<Tensor> results) {
  for (size_t result = 0; result < std::max(allowed.size(), results.size());
       ++result) {
    if (result >= std::min(allowed.size(), results.size()) ||
        allowed[result].shape != results[result].shape)
      return Difference{result};
    for (int64_t element = 0; element < allowed[result].size(); ++element)
      if (!allowed[result].elements[element].overlaps(
              results[result].elements[element]))
        return Difference{result, element};
  }
  return std::nullopt;
}

std::string nameOfResult(size_t result, FunctionType type) {
  if (result < type.getNumResults())
    return formatv("result {0}", result);
  result -= type.getNumResults();
  SmallVector<size_t> buffers = bufferArguments(type);
  if (result < buffers.size())
    return formatv("argument {0}", buffers[result]);
  return formatv("printed value {0}", result - buffers.size());
}

std::string subscriptsOf(const Tensor &tensor, int64_t element) {
  Dims index(tensor.rank());
  for (size_t d = index.size(); d-- > 0; element /= tensor.shape[d])
    index[d] = element % tensor.shape[d];
  return index.empty() ? "" : dimsToString(index);
}

std::string nameOfElement(ArrayRef<Tensor> results, size_t result,
                          int64_t element, FunctionType type) {
  return nameOfResult(result, type) + subscriptsOf(results[result], element);
}

std::string valueAt(ArrayRef<Tensor> results, const Difference &place) {
  if (place.result >= results.size())
    return "missing";
  const Tensor &tensor = results[place.result];
  if (!place.element || *place.element >= tensor.size())
    return "of shape " + dimsToString(tensor.shape);
  return tensor.elements[*place.element].str(tensor.type);
}

std::string printTensor(const Tensor &tensor) {
  constexpr int64_t mostElements = 64;
  Dims spans = rowMajorStrides(tensor.shape);
  std::string text(tensor.rank(), '[');
  for (int64_t element = 0; element < std::min(tensor.size(), mostElements);
       ++element) {
    if (element > 0) {
      size_t ends =
          llvm::count_if(ArrayRef(spans).drop_back(),
                         [&](int64_t span) { return element % span == 0; });
      text.append(ends, ']').append(", ").append(ends, '[');
    }
    text += tensor.elements[element].str(tensor.type);
  }
  if (tensor.size() > mostElements)
    text += ", ...";
  return text.append(tensor.rank(), ']');
}

llvm::hash_code hashAlone(Operation *op) {
  llvm::hash_code hash =
      llvm::hash_combine(op->getName(), op->hashProperties(),
                         llvm::hash_combine_range(op->getResultTypes()));
  for (NamedAttribute attribute : op->getRawDictionaryAttrs())
    if (!compat::isCache(attribute))
      hash = llvm::hash_combine(hash, attribute);
  return hash;
}

llvm::hash_code structuralHash(ModuleOp module) {
  // Numbered on first sight, since a use may come before its definition.
  DenseMap<const void *, size_t> numbers;
  auto number = [&](const void *key) {
    return numbers.try_emplace(key, numbers.size()).first->second;
  };

  llvm::hash_code hash = 0;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<OpTrait::ConstantLike>())
      return;
    hash = llvm::hash_combine(hash, hashAlone(op), number(op->getBlock()));
    for (Value operand : op->getOperands()) {
      Operation *source = operand.getDefiningOp();
      bool isConstant = source && source->hasTrait<OpTrait::ConstantLike>();
      hash = llvm::hash_combine(
          hash, isConstant ? size_t(hashAlone(source))
                           : number(operand.getAsOpaquePointer()));
    }
    for (Value result : op->getResults())
      number(result.getAsOpaquePointer());
    for (Block *successor : op->getSuccessors())
      hash = llvm::hash_combine(hash, number(successor));
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        number(&block);
        for (BlockArgument argument : block.getArguments())
          hash = llvm::hash_combine(hash, argument.getType(),
                                    number(argument.getAsOpaquePointer()));
      }
  });
  return hash;
}

} // namespace passfuzz
