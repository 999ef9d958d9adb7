//===- Exchange.cpp - Values as inputs and results hold them --------------===//

#include "passfuzz/semantics/Exchange.h"

#include "passfuzz/semantics/Layout.h"

#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/semantics/Interpreter.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {

std::optional<std::pair<int64_t, int64_t>> narrowedRangeOf(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (element.isIntOrIndexOrFloat())
    return std::nullopt;
  for (const TypeModel &model :
       Registry::of(type.getContext()).all<TypeModel>())
    if (model.rangeOf && model.elementOf(element))
      return model.rangeOf(element);
  return std::nullopt;
}

bool hasComplexElements(Type type) {
  return isa<ComplexType>(getElementTypeOrSelf(type));
}

std::optional<ScalarType> exchangedAs(Type type) {
  if (std::optional<ScalarType> lanes = laneTypeOf(type))
    return lanes;
  if (std::optional<ScalarType> plain = ScalarType::of(type))
    return plain;
  std::optional<ScalarType> element = ScalarType::orComplex(type);
  if (element && hasComplexElements(type))
    return element->part();
  return narrowedRangeOf(type) ? element : std::nullopt;
}

Tensor splitComplex(const Tensor &numbers) {
  Tensor parts{numbers.type.part(), numbers.shape};
  parts.shape.push_back(2);
  for (const Scalar &number : numbers.elements)
    parts.elements.insert(parts.elements.end(), {number.re(), number.im()});
  return parts;
}

Tensor joinComplex(const Tensor &parts) {
  Tensor numbers{{ScalarType::Complex, uint8_t(2 * parts.type.width)},
                 Dims(ArrayRef(parts.shape).drop_back())};
  for (int64_t part = 0; part + 1 < parts.size(); part += 2)
    numbers.elements.push_back(
        Scalar::complex(parts.elements[part], parts.elements[part + 1]));
  return numbers;
}

/// Runs `entry` on tame numbers, and raises `reach` to the elements that it
/// touches of each buffer argument. Integers are their greatest if `greatest`.
static std::optional<Fault> probe(EntryPoint entry, const Limits &limits,
                                  bool greatest, Dims &reach) {
  Random random(greatest);
  Input input;
  for (Type type : entry.getArgumentTypes()) {
    auto shaped = dyn_cast<ShapedType>(type);
    Tensor &drawn = input.emplace_back(drawTensor(
        *ScalarType::of(type), shaped ? shaped.getShape() : ArrayRef<int64_t>(),
        Flavor::Tame, random));
    if (greatest && !drawn.type.isFloat())
      llvm::fill(drawn.elements, Scalar::integer(drawn.type.wrap(7)));
  }
  RunOptions options{limits};
  options.scratchArguments = llvm::to_vector(llvm::seq(input.size()));
  Interpreter in(entry->getParentOfType<ModuleOp>(), options);
  in.memory().raceDetectors.emplace_back(
      [&](Operation *, const Buffer &buffer, int64_t cell, Memory::Use) {
        // The arguments are the first buffers. Until a pointer leads to one, it
        // is only being filled.
        if (buffer.id < reach.size() && buffer.bytes)
          reach[buffer.id] = std::max(reach[buffer.id], cell + 1);
        return success();
      });
  return std::move(in).start(entry, input).fault;
}

EntryPoint withExtents(EntryPoint entry, const Limits &limits) {
  auto isUnknown = [](Type type) {
    return isa<MemRefType>(type) && cast<MemRefType>(type).getRank() == 1 &&
           !cast<MemRefType>(type).hasStaticShape();
  };
  auto isPlain = [&](Type type) {
    return ScalarType::of(type) &&
           (isUnknown(type) || !isa<TensorType, BaseMemRefType>(type));
  };
  if (!entry.getConvention() ||
      llvm::none_of(entry.getArgumentTypes(), isUnknown) ||
      !llvm::all_of(entry.getArgumentTypes(), isPlain))
    return entry;

  auto sized = [&](ArrayRef<int64_t> sizes) {
    SmallVector<Type> types(entry.getArgumentTypes());
    for (Type &type : types)
      if (isUnknown(type))
        type = cast<MemRefType>(type).clone({sizes.consume_front()});
    return entry.calledAs(
        entry.getFunctionType().clone(types, entry.getResultTypes()));
  };
  size_t count = llvm::count_if(entry.getArgumentTypes(), isUnknown);
  constexpr int64_t usual = 256, most = 4096;
  // A memref that the function itself declares dynamic takes no other size.
  if (llvm::any_of(sized(Dims(count, usual)).getArgumentTypes(), isUnknown))
    return entry;
  Dims reach(count, 1);
  std::optional<Fault> fault;
  for (bool greatest : {true, false}) {
    fault = probe(sized(Dims(count, usual)), limits, greatest, reach);
    if (fault && fault->kind == Fault::OutOfBounds)
      fault = probe(sized(Dims(count, most)), limits, greatest, reach);
    // What a function of a library touches is not seen.
    if (fault && fault->kind == Fault::Unsupported)
      for (int64_t &size : reach)
        size = std::max(size, usual);
  }
  return sized(reach);
}

} // namespace passfuzz
