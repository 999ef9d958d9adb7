//===- Adaptation.cpp - An example at other types -------------------------===//

#include "generators/small/Adaptation.h"

#include "generators/Editing.h"

#include "mlir/Interfaces/ShapedOpInterfaces.h"

namespace passfuzz::small {

bool holdsNumbers(Type type) {
  return getElementTypeOrSelf(type).isSignlessIntOrIndexOrFloat();
}

Type withElement(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

bool isStatic(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return !shaped || shaped.hasStaticShape();
}

bool differsInSizesOnly(Type a, Type b) {
  return a != b && kindOf(a) == kindOf(b) && isStatic(a) && isStatic(b) &&
         getElementTypeOrSelf(a) == getElementTypeOrSelf(b) &&
         cast<ShapedType>(a).getRank() == cast<ShapedType>(b).getRank();
}

bool isElementwise(Operation *op) {
  return op->hasTrait<OpTrait::Elementwise>() && op->getNumRegions() == 0;
}

Kinds possibleKinds(ArrayRef<Example> examples, Kinds Example::*side) {
  Kinds kinds = kindsOf(examples, side);
  return isElementwise(examples.front().op) ? inAnyContainer(kinds) & ~buffers
                                            : kinds;
}

Type Adaptation::operator()(Type type) const {
  if (from == to || !holdsNumbers(type))
    return type;
  Type element = getElementTypeOrSelf(type),
       fitted = element == getElementTypeOrSelf(from) ? getElementTypeOrSelf(to)
                                                      : element;
  if (withElement(from, element) == type)
    return withElement(to, fitted);
  auto buffer = dyn_cast<MemRefType>(type);
  if ((isa<RankedTensorType, VectorType>(type) ||
       (buffer && buffer.getLayout().isIdentity())) &&
      changesShape())
    return cast<ShapedType>(type).clone(
        resize(cast<ShapedType>(type).getShape()), fitted);
  return withElement(type, fitted);
}

Dims Adaptation::resize(ArrayRef<int64_t> shape) const {
  auto old = dyn_cast<ShapedType>(from), now = dyn_cast<ShapedType>(to);
  if (!old || !now || !old.hasStaticShape() || !now.hasStaticShape() ||
      old.getRank() != now.getRank())
    return Dims(shape);
  if (shape == old.getShape())
    return Dims(now.getShape());
  Dims sizes(shape);
  for (int64_t &size : sizes)
    if (auto *found = llvm::find(old.getShape(), size);
        found != old.getShape().end())
      size = now.getDimSize(found - old.getShape().begin());
  return sizes;
}

bool Adaptation::changesShape() const {
  return from != to && withElement(from, getElementTypeOrSelf(to)) != to;
}

Leeway::Leeway(Operation *op)
    : isRigid(edit::isUnknown(op)), takesAnyShape(isElementwise(op)),
      hasFixedElements(edit::has(op, OpModel::FixedElementTypes)),
      hasFewElements(edit::has(op, OpModel::FewElementTypes)),
      givesShape(llvm::any_of(op->getResultTypes(), llvm::IsaPred<ShapedType>)),
      takesAnyRank(!givesShape && (edit::has(op, OpModel::AnyRank) ||
                                   isa<ShapedDimOpInterface>(op))) {}

double Leeway::promiseOf(Adaptation adaptation) const {
  auto [from, to] = adaptation;
  if (from == to)
    return 1;
  if (isRigid || (!takesAnyShape && kindOf(from) != kindOf(to)) ||
      !holdsNumbers(from) || !holdsNumbers(to))
    return 0;
  return ofElements(getElementTypeOrSelf(from), getElementTypeOrSelf(to)) *
         (adaptation.changesShape() ? ofShape(from, to) : 1);
}

double Leeway::ofElements(Type from, Type to) const {
  auto isCommon = [](Type type) {
    return type.isInteger(8) || type.isInteger(16) || type.isF16() ||
           type.isF32();
  };
  if (from == to)
    return 1;
  if (hasFixedElements || from.isFloat() != to.isFloat() ||
      (hasFewElements && !(isCommon(from) && isCommon(to))))
    return 0;
  return kindOf(from) == kindOf(to) ? 0.5 : 0.02;
}

double Leeway::ofShape(Type from, Type to) const {
  if (takesAnyShape)
    return isa<BaseMemRefType>(to) ? 0 : 0.5;
  // The accessors of an op take the ranks of its operands on trust.
  auto old = cast<ShapedType>(from), now = cast<ShapedType>(to);
  if (!old.hasRank() || !now.hasRank() ||
      (old.getRank() != now.getRank() && !takesAnyRank))
    return 0;
  // Only static sizes say what becomes of those of a result.
  return !givesShape || (isStatic(from) && isStatic(to)) ? 0.05 : 0;
}

LogicalResult adapt(Operation *op, Adaptation adaptation) {
  if (adaptation.from == adaptation.to)
    return success();
  WalkResult walk = op->walk([&](Operation *part) -> WalkResult {
    for (Region &region : part->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setType(adaptation(argument.getType()));
    for (Value result : part->getResults())
      result.setType(adaptation(result.getType()));
    return edit::isConstant(part)
               ? edit::conformContents(part, part->getResult(0).getType())
               : success();
  });
  if (walk.wasInterrupted() || !adaptation.changesShape() || isElementwise(op))
    return failure(walk.wasInterrupted());
  auto *refit = edit::hookOf(op, &OpModel::refit);
  auto rule = [&](ArrayRef<int64_t> shape) { return adaptation.resize(shape); };
  auto isUnranked = llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>;
  return refit && llvm::none_of(op->getOperandTypes(), isUnranked) &&
                 llvm::none_of(op->getResultTypes(), isUnranked)
             ? (*refit)(op, rule)
             : success();
}

} // namespace passfuzz::small
