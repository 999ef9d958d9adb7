//===- Recipes.cpp - What the recipes of linalg ops share -----------------===//

#include "dialects/linalg/Recipes.h"

#include "dialects/linalg/Editing.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

void offerResults(TensorWriter &w, LinalgOp op) {
  for (auto [result, output] : llvm::zip(op->getResults(), op.getDpsInits()))
    w.offer(result, w.shapeOf(output));
}

LinalgOp createNamed(TensorWriter &w, StringRef name, ValueRange inputs,
                     Value output, ArrayRef<NamedAttribute> attributes) {
  OperationState state(w.builder.getUnknownLoc(), name);
  state.addOperands(inputs);
  state.addOperands(output);
  state.addTypes(output.getType());
  state.addAttributes(attributes);
  state.addAttribute("operandSegmentSizes", w.builder.getDenseI32ArrayAttr(
                                                {int32_t(inputs.size()), 1}));
  (void)addImpliedBody(w.builder, state);
  return cast<LinalgOp>(w.builder.create(state));
}

Type drawResultType(TensorWriter &w, Type operand) {
  if (!w.policy.wants(feature::namedCasts, 0.3))
    return operand;
  if (isa<FloatType>(operand))
    return operand.isF32() ? w.builder.getF64Type()
                           : Type(w.builder.getF32Type());
  return w.random.pick<Type>({w.builder.getI8Type(), w.builder.getI16Type(),
                              w.builder.getI32Type(), w.builder.getI32Type(),
                              w.builder.getI64Type(), w.builder.getF32Type()});
}

Type drawOperandType(TensorWriter &w, Type usual, Type result) {
  if (!w.policy.wants("named.mixed", 0.12))
    return usual;
  return w.random.chance(0.4) ? result : w.drawIntegerType();
}

void drawSignedness(TensorWriter &w, NamedAttrList &attributes) {
  if (w.policy.wants(feature::namedUnsigned, 0.3))
    attributes.append("cast",
                      w.builder.getAttr<TypeFnAttr>(TypeFn::cast_unsigned));
}

void addZeroPoints(TensorWriter &w, SmallVectorImpl<Value> &inputs) {
  for (int i = 0; i < 2; ++i)
    inputs.push_back(w.scalar(w.builder.getI32Type()));
}

Value combine(TensorWriter &w, Value lhs, Value rhs) {
  StringRef name =
      isa<FloatType>(elementOf(lhs))
          ? w.random.pick<StringRef>({"arith.addf", "arith.addf", "arith.mulf",
                                      "arith.maximumf", "arith.minimumf",
                                      "arith.addf", "arith.maxnumf",
                                      "arith.minnumf"})
          : w.random.pick<StringRef>({"arith.addi", "arith.addi", "arith.addi",
                                      "arith.addi", "arith.addi", "arith.muli",
                                      "arith.xori", "arith.maxsi",
                                      "arith.minui", "arith.andi", "arith.ori",
                                      "arith.maxui", "arith.minsi"});
  return w.scalars.create(name, {lhs, rhs});
}

void LoopSizes::draw(TensorWriter &w, ArrayRef<StringRef> operands,
                     int64_t iterations) {
  std::string all, drawn;
  for (StringRef letters : operands)
    for (char letter : letters) {
      if (!StringRef(all).contains(letter))
        all += letter;
      if (sizes[letter] == 0) {
        sizes[letter] = w.drawSize();
        drawn += letter;
      }
    }
  auto isTooLarge = [&] {
    return elementCount(spell(all)) > iterations ||
           llvm::any_of(operands, [&](StringRef letters) {
             return elementCount(spell(letters)) > w.room;
           });
  };
  while (isTooLarge()) {
    llvm::erase_if(drawn, [&](char letter) { return sizes[letter] == 1; });
    if (drawn.empty())
      return;
    int64_t &greatest = sizes[*llvm::max_element(
        drawn, [&](char a, char b) { return sizes[a] < sizes[b]; })];
    greatest -= std::max<int64_t>(greatest / 3, 1);
  }
}

Dims LoopSizes::spell(StringRef letters) const {
  Dims shape;
  for (char letter : letters)
    shape.push_back(sizes[letter]);
  return shape;
}

} // namespace passfuzz::dialects::linalg
