//===- ScalarWriter.cpp - Arithmetic over a pool of values ----------------===//

#include "dialects/arith/generator/ScalarWriter.h"

#include "dialects/arith/generator/Operands.h"
#include "dialects/builtin/Features.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::scalars {

static ArrayRef<int64_t> shapeOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getShape() : ArrayRef<int64_t>();
}

SmallVector<Value> ScalarWriter::unused(size_t mark) const {
  SmallVector<Value> found;
  for (Value value : values().drop_front(mark))
    if (value.use_empty() && !llvm::is_contained(found, value))
      found.push_back(value);
  return found;
}

Type ScalarWriter::drawIntegerType() {
  if (policy.aimsAt(feature::typeI64))
    return builder.getI64Type();
  if (policy.wants("type.index", 0.18))
    return builder.getIndexType();
  return builder.getIntegerType(random.pick({8, 8, 8, 8, 16, 32, 32, 64}));
}

Type ScalarWriter::drawFloatType() {
  if (policy.wants(feature::typeHalf, 0.2))
    return random.pick<Type>({builder.getF16Type(), builder.getBF16Type()});
  return random.chance(0.75) ? builder.getF32Type() : builder.getF64Type();
}

Value ScalarWriter::create(StringRef name, ValueRange operands, Type type) {
  OperationState state(builder.getUnknownLoc(), name);
  state.addOperands(operands);
  state.addTypes(type ? type : operands.back().getType());
  return builder.create(state)->getResult(0);
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

Value ScalarWriter::constant(TypedAttr value) {
  OpBuilder::InsertionGuard guard(builder);
  Operation *parent = builder.getBlock()->getParentOp();
  while (parent && !isa<func::FuncOp>(parent))
    parent = parent->getParentOp();
  if (parent && !constantsInPlace) {
    // Only constants above the insertion point dominate it.
    Block &entry = parent->getRegion(0).front();
    Block::iterator limit = builder.getBlock() == &entry
                                ? builder.getInsertionPoint()
                                : entry.end();
    Block::iterator next = entry.begin();
    for (; next != limit && isa<arith::ConstantOp>(*next); ++next)
      if (cast<arith::ConstantOp>(*next).getValue() == value)
        return next->getResult(0);
    builder.setInsertionPoint(&entry, next);
  }
  return arith::ConstantOp::create(builder, builder.getUnknownLoc(), value);
}

static TypedAttr splat(const Scalar &scalar, Type type) {
  TypedAttr element = toAttribute(scalar, getElementTypeOrSelf(type));
  if (auto vector = dyn_cast<VectorType>(type))
    return DenseElementsAttr::get(vector, Attribute(element));
  return element;
}

Value ScalarWriter::number(Type type, int64_t value) {
  return constant(
      splat(isFloat(type) ? Scalar::real(value)
                          : Scalar::integer(ScalarType::of(type)->wrap(value)),
            type));
}

Value ScalarWriter::drawConstant(Type type) {
  if (policy.wants(feature::constantIdentity, 0.12))
    return isFloat(type)
               ? constant(splat(Scalar::real(random.pick(
                                    {0.0, -0.0, 1.0, -1.0, 2.0, 0.5})),
                                type))
               : number(type, random.pick({0, 1, -1, 2}));
  Flavor flavor = random.pick({Flavor::Small, Flavor::Tame});
  if (policy.wants("constant.boundary", 0.2))
    flavor = random.chance(0.8) ? Flavor::Boundary : Flavor::Wide;
  ScalarType element = *ScalarType::of(type);
  auto vector = dyn_cast<VectorType>(type);
  if (vector && random.chance(0.7))
    return constant(toAttribute(
        drawTensor(element, vector.getShape(), flavor, random), vector));
  return constant(splat(drawScalar(element, flavor, random), type));
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

Value ScalarWriter::variable(Type type, Value other) {
  if (other && other.getType() == type && policy.wants("operand.same", 0.04))
    return other;

  SmallVector<Value> fresh, used, convertible;
  for (Value value : pool) {
    if (value == other)
      continue;
    if (value.getType() == type)
      (value.use_empty() ? fresh : used).push_back(value);
    else if (shapeOf(value.getType()) == shapeOf(type) &&
             (isFloat(type) || !isFloat(value.getType())))
      convertible.push_back(value);
  }
  if (!fresh.empty() && random.chance(0.85))
    return fresh.back();
  llvm::append_range(used, fresh);
  if (!used.empty() && random.chance(0.7))
    return random.pick(used);
  if (!convertible.empty() && random.chance(0.15))
    return convert(random.pick(convertible), type);
  if (Value outside = input ? input(type) : Value();
      outside && outside != other)
    return outside;
  if (!used.empty())
    return random.pick(used);
  if (!convertible.empty())
    return convert(random.pick(convertible), type);
  return drawConstant(type);
}

Value ScalarWriter::operand(Type type, Value other) {
  return random.chance(0.4) ? drawConstant(type) : variable(type, other);
}

//===----------------------------------------------------------------------===//
// Conversion and combination
//===----------------------------------------------------------------------===//

Value ScalarWriter::convert(Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (isa<VectorType>(type) && !isa<VectorType>(value.getType()))
    return create("vector.broadcast",
                  convert(value, getElementTypeOrSelf(type)), type);

  Type from = getElementTypeOrSelf(value), to = getElementTypeOrSelf(type);
  auto through = [&](Type middle) {
    return convert(convert(value, shapedLike(type, middle)), type);
  };
  auto cast = [&](StringRef ifSigned, StringRef ifUnsigned) {
    bool isUnsigned = random.chance(from.isInteger(1) ? 0.7 : 0.25);
    return create(isUnsigned ? ifUnsigned : ifSigned, value, type);
  };
  if (from.isIndex() || to.isIndex())
    return isFloat(from) || isFloat(to)
               ? through(builder.getI32Type())
               : cast("arith.index_cast", "arith.index_castui");

  unsigned fromWidth = from.getIntOrFloatBitWidth();
  unsigned toWidth = to.getIntOrFloatBitWidth();
  if (isFloat(from) && isFloat(to))
    return fromWidth == toWidth
               ? through(builder.getF32Type())
               : create(fromWidth < toWidth ? "arith.extf" : "arith.truncf",
                        value, type);
  if (isFloat(to))
    return cast("arith.sitofp", "arith.uitofp");
  if (!isFloat(from))
    return fromWidth < toWidth ? cast("arith.extsi", "arith.extui")
                               : create("arith.trunci", value, type);
  if (toWidth < 8)
    return through(builder.getI8Type());
  // These two also turn NaN into a number.
  value = create("arith.maxnumf", {value, number(value.getType(), -128)});
  value = create("arith.minnumf", {value, number(value.getType(), 127)});
  return create("arith.fptosi", value, type);
}

Value ScalarWriter::mix(Value state, Value term) {
  Type type = state.getType();
  term = convert(term, type);
  if (isFloat(type))
    return create("arith.subf", {term, state});
  // An odd factor loses no bits, however often it is applied.
  Value scaled = create("arith.muli", {state, number(type, 3)});
  return create("arith.addi", {scaled, term});
}

Value ScalarWriter::gather(Type type, size_t mark) {
  Value sum;
  for (Value value : unused(mark)) {
    Value term = convert(value, type);
    StringRef name = isFloat(type)
                         ? random.pick<StringRef>({"arith.addf", "arith.subf"})
                         : random.pick<StringRef>({"arith.addi", "arith.addi",
                                                   "arith.subi", "arith.xori"});
    sum = sum ? create(name, {sum, term}) : term;
  }
  return sum ? sum : variable(type);
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

Value ScalarWriter::condition(Type type) {
  Type boolean = integerLike(*this, type, 1);
  if (random.chance(0.4))
    for (Value value : llvm::reverse(pool))
      if (value.getType() == boolean)
        return value;
  if (policy.wants("operand.constant-condition", 0.05))
    return drawConstant(boolean);
  SmallVector<Value, 2> operands = operandPair(*this, type);
  Value value = compare(*this, operands[0], operands[1]);
  if (policy.wants("chain.negated", 0.1))
    value = create("arith.xori", {value, number(boolean, 1)});
  offer(value);
  return value;
}

Value ScalarWriter::compute(Type type) {
  SmallVector<const Recipe *, 128> fitting;
  TypeSet wanted = types::nearest(type);
  llvm::copy_if(recipes, std::back_inserter(fitting),
                [&](const Recipe *recipe) { return recipe->types & wanted; });

  Value value;
  for (int attempt = 0; attempt < 8 && !value; ++attempt)
    value = policy.choose(llvm::make_pointee_range(fitting))
                .write(*this, type)
                .value_or(Value());
  if (!value)
    value = create(isFloat(type) ? "arith.addf" : "arith.addi",
                   operandPair(*this, type));
  offer(value);
  return value;
}

std::vector<StringRef> scalarOps(const Registry &registry) {
  std::vector<StringRef> names = opsWrittenBy<ScalarWriter>(registry);
  llvm::append_range(names, opsWrittenBy<ProgramWriter>(registry));
  llvm::append_values(names, "arith.constant", "arith.cmpi", "arith.cmpf",
                      "arith.extsi", "arith.extui", "arith.trunci",
                      "arith.index_cast", "arith.index_castui", "arith.extf",
                      "arith.truncf");
  return names;
}

} // namespace passfuzz::dialects::scalars
