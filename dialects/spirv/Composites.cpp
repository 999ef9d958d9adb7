//===- Composites.cpp - Constants, vectors, structs, arrays ---------------===//

#include "dialects/common/Shapes.h"
#include "dialects/spirv/Families.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVTypes.h"

namespace passfuzz::dialects::spirv {

using namespace common;
using mlir::spirv::ArrayType;
using mlir::spirv::CompositeType;
using mlir::spirv::StructType;

FailureOr<Datum> assemble(Interpreter &in, Operation *op, Type type,
                          function_ref<FailureOr<Scalar>(ScalarType)> next) {
  if (isa<ArrayType, StructType>(type)) {
    auto whole = cast<CompositeType>(type);
    if (failed(in.chargeElements(op, {whole.getNumElements()})))
      return failure();
    Composite composite;
    for (unsigned i = 0; i < whole.getNumElements(); ++i) {
      FailureOr<Datum> member = assemble(in, op, whole.getElementType(i), next);
      if (failed(member))
        return failure();
      composite.members.push_back(std::move(*member));
    }
    return Datum::of(std::move(composite));
  }
  auto vector = dyn_cast<VectorType>(type);
  std::optional<ScalarType> element = ScalarType::of(type);
  if (!element || (!vector && !type.isIntOrFloat()))
    return in.unsupported(op,
                          formatv("the interpreter lacks the type {0}", type));
  Tensor lanes{*element, {vector ? vector.getNumElements() : 1}};
  while (lanes.size() < lanes.shape[0]) {
    FailureOr<Scalar> lane = next(*element);
    if (failed(lane))
      return failure();
    lanes.elements.push_back(*lane);
  }
  return vector ? Datum(std::move(lanes)) : Datum(lanes.elements.front());
}

static LogicalResult constant(Interpreter &in, Operation *op) {
  std::vector<Scalar> scalars;
  SmallVector<Attribute> pending = {op->getAttr("value")};
  while (!pending.empty()) {
    Attribute attribute = pending.pop_back_val();
    if (auto array = dyn_cast<ArrayAttr>(attribute)) {
      llvm::append_range(pending, llvm::reverse(array));
      continue;
    }
    FailureOr<Datum> part = in.constant(op, attribute);
    if (failed(part))
      return failure();
    llvm::append_range(scalars, elementsOf(*part));
  }
  size_t position = 0;
  return setResult(in, op,
                   assemble(in, op, op->getResult(0).getType(),
                            [&](ScalarType) -> FailureOr<Scalar> {
                              if (position == scalars.size())
                                return in.undefined(op,
                                                    "it has too few values");
                              return scalars[position++];
                            }));
}

static LogicalResult undefinedValue(Interpreter &in, Operation *op) {
  Scalar poison = in.poison(op, "the value is undefined");
  return setResult(
      in, op, assemble(in, op, op->getResult(0).getType(), [&](ScalarType) {
        return FailureOr<Scalar>(poison);
      }));
}

static LogicalResult setLanes(Interpreter &in, Operation *op,
                              std::vector<Scalar> lanes) {
  Value result = op->getResult(0);
  if (!isa<VectorType>(result.getType()))
    return in.set(result, lanes.front());
  return in.set(
      result,
      Tensor{typeOf(result), {int64_t(lanes.size())}, std::move(lanes)});
}

static std::vector<Scalar> allLanes(Interpreter &in, Operation *op) {
  std::vector<Scalar> lanes;
  for (Value operand : op->getOperands())
    llvm::append_range(lanes, elementsOf(in.get(operand)));
  return lanes;
}

static LogicalResult construct(Interpreter &in, Operation *op) {
  if (isa<VectorType>(op->getResult(0).getType()))
    return setLanes(in, op, allLanes(in, op));
  return in.set(Value(op->getResult(0)),
                Datum::of(Composite{in.get(op->getOperands())}));
}

static Dims numbersOf(Operation *op, StringRef attribute) {
  return llvm::map_to_vector<6>(
      op->getAttrOfType<ArrayAttr>(attribute),
      [](Attribute number) { return toScalar(number).asInt(); });
}

/// Poison stands for a composite of poison.
static Datum memberAt(const Datum &whole, ArrayRef<int64_t> path) {
  if (path.empty() || whole.isScalar())
    return whole;
  if (whole.isTensor())
    return whole.tensor().elements[path.front()];
  return memberAt(whole.object<Composite>()->members[path.front()],
                  path.drop_front());
}

static Datum withMember(const Datum &whole, ArrayRef<int64_t> path,
                        const Datum &member) {
  if (path.empty())
    return member;
  if (whole.isTensor()) {
    Tensor lanes = whole.tensor();
    lanes.elements[path.front()] = member.scalar();
    return lanes;
  }
  Composite copy = *whole.object<Composite>();
  Datum &part = copy.members[path.front()];
  part = withMember(part, path.drop_front(), member);
  return Datum::of(std::move(copy));
}

static LogicalResult insert(Interpreter &in, Operation *op) {
  const Datum &whole = in.get(op->getOperand(1));
  if (whole.isScalar())
    return in.undecided(op, "the whole composite is poison");
  return in.set(
      Value(op->getResult(0)),
      withMember(whole, numbersOf(op, "indices"), in.get(op->getOperand(0))));
}

static LogicalResult shuffle(Interpreter &in, Operation *op) {
  std::vector<Scalar> sources = allLanes(in, op), lanes;
  for (int64_t source : numbersOf(op, "components"))
    lanes.push_back(source < 0 ? in.poison(op, "the lane has no source")
                               : sources[source]);
  return setLanes(in, op, std::move(lanes));
}

/// VectorExtractDynamic and VectorInsertDynamic, whose index comes last.
static LogicalResult accessLane(Interpreter &in, Operation *op) {
  std::vector<Scalar> lanes = in.tensor(op->getOperand(0)).elements;
  const Scalar &index = in.scalar(op->getOperands().back());
  if (index.isOpen())
    return in.undecided(op, "its index is open");
  if (index.isPoison() || uint64_t(index.asInt()) >= lanes.size())
    llvm::fill(lanes, index.isPoison()
                          ? index
                          : in.poison(op, "the index is outside the vector"));
  else if (op->getNumOperands() == 3)
    lanes[index.asInt()] = in.scalar(op->getOperand(1));
  else
    lanes = {lanes[index.asInt()]};
  return setLanes(in, op, std::move(lanes));
}

/// The first lanes hold the lowest bits.
static LogicalResult bitcast(Interpreter &in, Operation *op) {
  Type type = op->getResult(0).getType();
  if (!ScalarType::of(op->getOperand(0).getType()) || !ScalarType::of(type))
    return in.unsupported(op, "it casts a pointer");
  ScalarType from = typeOf(op->getOperand(0));
  std::vector<Scalar> sources = allLanes(in, op);
  unsigned position = 0;
  auto next = [&](ScalarType to) -> FailureOr<Scalar> {
    unsigned start = std::exchange(position, position + to.width);
    uint64_t bits = 0;
    bool isKnown = true;
    for (unsigned bit = start; bit < position; bit += from.width) {
      const Scalar &source = sources[bit / from.width];
      if (source.isPoison())
        return source;
      isKnown &= source.isExact() && !(from.isFloat() && source.mayBeNaN());
      bits |= source.toBits(from) >> bit % from.width << (bit - start);
    }
    Scalar result = Scalar::fromBits(bits & llvm::maxUIntN(to.width), to);
    return isKnown ? result : result.opened();
  };
  return setResult(in, op, assemble(in, op, type, next));
}

/// The sum of the products of two vectors, or of the bytes of two words. With
/// an accumulator, only its addition saturates, and the rest must not overflow.
static LogicalResult dot(Interpreter &in, Operation *op, bool isFirstSigned,
                         bool isSecondSigned) {
  Value result = op->getResult(0);
  for (const Scalar &lane : allLanes(in, op))
    if (!lane.isExact())
      return in.set(result, lane.isPoison() ? lane : Scalar::openInteger(0));
  constexpr unsigned wide = 160;
  auto lanesOf = [&](Value operand, bool isSigned) {
    ArrayRef<Scalar> lanes = elementsOf(in.get(operand));
    bool isPacked = !isa<VectorType>(operand.getType());
    unsigned width = isPacked ? 8 : typeOf(operand).width;
    return llvm::map_to_vector(
        llvm::seq<size_t>(isPacked ? 4 : lanes.size()), [&](size_t lane) {
          APInt bits(width,
                     isPacked ? lanes[0].asInt() >> 8 * lane
                              : lanes[lane].asInt(),
                     /*isSigned=*/true, /*implicitTrunc=*/true);
          return isSigned ? bits.sext(wide) : bits.zext(wide);
        });
  };
  unsigned width = typeOf(result).width;
  auto fits = [&](const APInt &number) {
    return isFirstSigned ? number.isSignedIntN(width) : number.isIntN(width);
  };
  APInt sum(wide, 0);
  bool overflows = false;
  for (auto [a, b] : llvm::zip(lanesOf(op->getOperand(0), isFirstSigned),
                               lanesOf(op->getOperand(1), isSecondSigned))) {
    sum += a * b;
    overflows |= !fits(a * b) || !fits(sum);
  }
  sum = sum.trunc(width);
  if (op->getNumOperands() == 3) {
    if (overflows)
      return in.set(result, in.poison(op, "its dot product overflows"));
    APInt start(width, in.scalar(op->getOperand(2)).asInt(), /*isSigned=*/true);
    sum = isFirstSigned ? sum.sadd_sat(start) : sum.uadd_sat(start);
  }
  return in.set(result, Scalar::integer(sum.getSExtValue()));
}

void addComposites(Registry &registry) {
  registry.define("spirv.Constant", constant);
  registry.define("spirv.Undef", undefinedValue);
  registry.define("spirv.CompositeConstruct", construct);
  registry.define("spirv.CompositeExtract", [](Interpreter &in, Operation *op) {
    return in.set(Value(op->getResult(0)), memberAt(in.get(op->getOperand(0)),
                                                    numbersOf(op, "indices")));
  });
  registry.define("spirv.CompositeInsert", insert);
  registry.define("spirv.VectorShuffle", shuffle);
  registry.define("spirv.VectorExtractDynamic", accessLane);
  registry.define("spirv.VectorInsertDynamic", accessLane);
  registry.define("spirv.Bitcast", bitcast);
  for (StringRef name : {"spirv.SDot", "spirv.SDotAccSat", "spirv.SUDot",
                         "spirv.SUDotAccSat", "spirv.UDot", "spirv.UDotAccSat"})
    registry.define(name, [name](Interpreter &in, Operation *op) {
      return dot(in, op, name.starts_with("spirv.S"), !name.contains("UDot"));
    });
}

} // namespace passfuzz::dialects::spirv
