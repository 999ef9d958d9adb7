//===- Signatures.cpp - Functions before and after a pass -----------------===//

#include "oracle/verdict/Signatures.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/StatedJob.h"
#include "passfuzz/semantics/Layout.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {

static bool haveSameKind(Type before, Type after) {
  return isa<ShapedType>(before) == isa<ShapedType>(after) &&
         (!isa<BaseMemRefType>(before) || isa<BaseMemRefType>(after));
}

bool carriesSameValues(Type before, Type after) {
  return before == after || (laneTypeOf(before) == laneTypeOf(after) &&
                             laneShapeOf(before) == laneShapeOf(after) &&
                             haveSameKind(before, after) &&
                             succeeded(verifyCompatibleShape(before, after)));
}

static bool isReshaped(Type before, Type after) {
  auto from = dyn_cast<VectorType>(before), to = dyn_cast<VectorType>(after);
  return from && to && from.getElementType() == to.getElementType() &&
         from.getNumElements() == to.getNumElements() &&
         from.getNumScalableDims() == to.getNumScalableDims();
}

/// Whether `after` holds each integer of `before` as its low and high halves.
static bool isHalved(Type before, Type after) {
  auto whole = dyn_cast<IntegerType>(getElementTypeOrSelf(before));
  if (!whole || whole.getWidth() % 2 != 0)
    return false;
  Type half = IntegerType::get(before.getContext(), whole.getWidth() / 2);
  if (auto memRef = dyn_cast<MemRefType>(before))
    return after == memRef.clone(VectorType::get(2, half)) && laneTypeOf(after);
  auto vector = dyn_cast<VectorType>(before);
  Dims shape(vector ? vector.getShape() : ArrayRef<int64_t>());
  shape.push_back(2);
  return (vector || before == whole) && after == VectorType::get(shape, half);
}

bool isRelated(FunctionType before, FunctionType after) {
  auto relates = [](Type from, Type to) {
    return carriesSameValues(from, to) || isReshaped(from, to) ||
           isHalved(from, to);
  };
  return llvm::equal(before.getInputs(), after.getInputs(), relates) &&
         llvm::equal(before.getResults(), after.getResults(), relates);
}

static Tensor splitInHalves(const Tensor &whole) {
  Tensor halves{ScalarType::integer(whole.type.width / 2), whole.shape};
  halves.shape.push_back(2);
  for (const Scalar &element : whole.elements)
    for (int shift : {0, int(halves.type.width)})
      halves.elements.push_back(
          Scalar::fromBits(element.asInt() >> shift, halves.type));
  return halves;
}

static Tensor joinHalves(const Tensor &halves) {
  Tensor whole{ScalarType::integer(halves.type.width * 2),
               Dims(ArrayRef(halves.shape).drop_back())};
  for (int64_t position = 0; position < halves.size(); position += 2) {
    const Scalar &low = halves.elements[position],
                 &high = halves.elements[position + 1];
    Scalar value = Scalar::fromBits(
        low.toBits(halves.type) | high.toBits(halves.type) << halves.type.width,
        whole.type);
    whole.elements.push_back(low.isPoison()                  ? low
                             : high.isPoison()               ? high
                             : low.isOpen() || high.isOpen() ? value.opened()
                                                             : value);
  }
  return whole;
}

Input adaptInput(Input input, FunctionType before, FunctionType after) {
  for (auto [value, from, to] :
       llvm::zip(input, before.getInputs(), after.getInputs()))
    if (from != to && isHalved(from, to))
      value = splitInHalves(value);
  return input;
}

void adaptResults(std::vector<Tensor> &results, ArrayRef<Tensor> allowed,
                  FunctionType before, FunctionType after) {
  size_t next = 0;
  auto adapt = [&](Type from, Type to) {
    if (from != to && next < std::min(results.size(), allowed.size())) {
      if (isHalved(from, to))
        results[next] = joinHalves(results[next]);
      else if (isReshaped(from, to))
        results[next].shape = allowed[next].shape;
    }
    ++next;
  };
  for (auto [from, to] : llvm::zip(before.getResults(), after.getResults()))
    adapt(from, to);
  for (auto [from, to] : llvm::zip(before.getInputs(), after.getInputs()))
    if (isa<BaseMemRefType>(from))
      adapt(from, to);
}

bool isBuiltin(Type type) {
  auto check = [](auto part) {
    return WalkResult(
        success(isa<BuiltinDialect>(part.getDialect()) &&
                !isa<std::conditional_t<std::is_same_v<decltype(part), Type>,
                                        OpaqueType, OpaqueAttr>>(part)));
  };
  return !type.walk([&](Type part) { return check(part); },
                    [&](Attribute part) { return check(part); })
              .wasInterrupted();
}

std::optional<std::string> findLostFunction(ModuleOp before, ModuleOp after,
                                            ArrayRef<PassCall> pipeline) {
  auto isJob = [&](StatedJob::Kind job) {
    return hasJob(Registry::of(before.getContext()), pipeline, job);
  };
  for (auto old : before.getOps<func::FuncOp>()) {
    if (!old.isPublic() || old.isExternal())
      continue;
    auto now = after.lookupSymbol<func::FuncOp>(old.getSymNameAttr());
    if (!now || now.isExternal()) {
      // A conversion makes it another op, perhaps in a module of its target's.
      bool isConverted = anyOp(after, [&](Operation *op) {
        Attribute name = op->getAttr(SymbolTable::getSymbolAttrName());
        if (auto properties = dyn_cast_if_present<DictionaryAttr>(
                op->isRegistered() ? nullptr : op->getPropertiesAsAttribute()))
          name = properties.get(SymbolTable::getSymbolAttrName());
        return op != now && name == old.getSymNameAttr();
      });
      if (!isConverted && !isJob(StatedJob::ErasesFunctions))
        return formatv("the public function @{0} is gone", old.getName());
      continue;
    }
    FunctionType from = old.getFunctionType(), to = now.getFunctionType();
    // A pass that takes a dialect's types away, or brings them in, converts.
    if (from == to || !isBuiltin(from) || !isBuiltin(to) ||
        (llvm::equal(from.getInputs(), to.getInputs(), carriesSameValues) &&
         llvm::equal(from.getResults(), to.getResults(), carriesSameValues)) ||
        isJob(StatedJob::ChangesSignatures))
      continue;
    return formatv(
        "the public function @{0} has the type {1}, and should have {2}",
        old.getName(), Type(to), Type(from));
  }
  return std::nullopt;
}

SmallVector<FunctionType> findNewCasts(ModuleOp before, ModuleOp after) {
  auto typeOf = [](Operation *cast) {
    return FunctionType::get(cast->getContext(), cast->getOperandTypes(),
                             cast->getResultTypes());
  };
  DenseSet<Type> old;
  before.walk(
      [&](UnrealizedConversionCastOp cast) { old.insert(typeOf(cast)); });
  SmallVector<FunctionType> casts;
  after.walk([&](UnrealizedConversionCastOp cast) {
    if (!cast->use_empty() && !old.contains(typeOf(cast)))
      casts.push_back(typeOf(cast));
  });
  return casts;
}

} // namespace passfuzz
