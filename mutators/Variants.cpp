//===- Variants.cpp - What an op could be instead -------------------------===//

#include "mutators/Variants.h"

#include "generators/Editing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz {
using namespace edit;

//===--- Siblings ---===//

namespace {
/// The element types that every member of a family takes as its first
/// operand. TOSA's verifiers accept more than its ops are defined on.
enum Elements : uint8_t { Any, Bools, Narrow, Int32, Floats };

struct Family {
  Elements elements;
  std::vector<StringRef> names;
};
} // namespace

/// An op belongs to the first family that has its name and its elements.
static ArrayRef<Family> families() {
  static const Family all[] = {
      {Any, {"arith.addi",      "arith.subi",     "arith.muli",
             "arith.xori",      "arith.andi",     "arith.ori",
             "arith.minsi",     "arith.maxsi",    "arith.minui",
             "arith.maxui",     "arith.shli",     "arith.shrsi",
             "arith.shrui",     "arith.divsi",    "arith.divui",
             "arith.remsi",     "arith.remui",    "arith.floordivsi",
             "arith.ceildivsi", "arith.ceildivui"}},
      {Any,
       {"arith.addf", "arith.subf", "arith.mulf", "arith.maximumf",
        "arith.minimumf", "arith.maxnumf", "arith.minnumf", "arith.divf",
        "math.copysign", "math.powf"}},
      {Any,
       {"arith.negf", "math.absf", "math.floor", "math.ceil", "math.round",
        "math.roundeven", "math.trunc", "math.sqrt"}},
      {Any,
       {"math.exp", "math.exp2", "math.expm1", "math.log", "math.log2",
        "math.log1p", "math.rsqrt", "math.sin", "math.cos", "math.tanh",
        "math.sinh", "math.cosh", "math.asinh", "math.erf"}},
      {Any, {"math.absi", "math.ctpop", "math.ctlz", "math.cttz"}},
      {Any, {"arith.extsi", "arith.extui"}},
      {Any, {"arith.index_cast", "arith.index_castui"}},
      {Any, {"arith.sitofp", "arith.uitofp"}},
      {Any, {"arith.fptosi", "arith.fptoui"}},
      {Any, {"arith.mulsi_extended", "arith.mului_extended"}},
      {Any, {"affine.min", "affine.max"}},
      {Any, {"memref.alloc", "memref.alloca"}},
      {Any,
       {"linalg.add", "linalg.sub", "linalg.mul", "linalg.max", "linalg.min",
        "linalg.div"}},
      {Int32,
       {"tosa.add", "tosa.sub", "tosa.mul", "tosa.maximum", "tosa.minimum",
        "tosa.bitwise_xor", "tosa.bitwise_and", "tosa.bitwise_or",
        "tosa.intdiv", "tosa.arithmetic_right_shift", "tosa.logical_left_shift",
        "tosa.logical_right_shift"}},
      {Narrow,
       {"tosa.bitwise_xor", "tosa.bitwise_and", "tosa.bitwise_or",
        "tosa.arithmetic_right_shift", "tosa.logical_left_shift",
        "tosa.logical_right_shift"}},
      {Floats,
       {"tosa.add", "tosa.sub", "tosa.mul", "tosa.maximum", "tosa.minimum",
        "tosa.pow"}},
      {Bools, {"tosa.logical_xor", "tosa.logical_and", "tosa.logical_or"}},
      {Any, {"tosa.greater", "tosa.greater_equal", "tosa.equal"}},
      {Int32,
       {"tosa.abs", "tosa.negate", "tosa.bitwise_not", "tosa.clz",
        "tosa.identity"}},
      {Narrow, {"tosa.bitwise_not", "tosa.negate", "tosa.identity"}},
      {Floats,
       {"tosa.abs", "tosa.negate", "tosa.floor", "tosa.ceil", "tosa.identity",
        "tosa.reciprocal", "tosa.exp", "tosa.log", "tosa.rsqrt", "tosa.tanh",
        "tosa.sigmoid", "tosa.erf", "tosa.sin", "tosa.cos"}},
      {Int32, {"tosa.reduce_sum", "tosa.reduce_max", "tosa.reduce_min"}},
      {Narrow, {"tosa.reduce_max", "tosa.reduce_min"}},
      {Floats,
       {"tosa.reduce_sum", "tosa.reduce_max", "tosa.reduce_min",
        "tosa.reduce_product"}},
      {Bools, {"tosa.reduce_any", "tosa.reduce_all"}},
  };
  return all;
}

static Elements elementsOf(Value value) {
  Type type = getElementTypeOrSelf(value);
  if (isa<FloatType>(type))
    return Floats;
  if (type.isSignlessInteger(1))
    return Bools;
  if (type.isSignlessInteger(8) || type.isSignlessInteger(16))
    return Narrow;
  return type.isSignlessInteger(32) ? Int32 : Any;
}

ArrayRef<StringRef> siblingsOf(Operation *op) {
  // These have no sibling with the same results.
  if (isa<tosa::MulOp>(op) && getElementTypeOrSelf(op->getOperand(0)) !=
                                  getElementTypeOrSelf(op->getResult(0)))
    return {};
  for (const Family &family : families())
    if (llvm::is_contained(family.names, op->getName().getStringRef()) &&
        (family.elements == Any ||
         family.elements == elementsOf(op->getOperand(0))))
      return family.names;
  return {};
}

static Value makeZeroParameter(OpBuilder &builder, Type element) {
  return makeConstant(
      builder, RankedTensorType::get({1}, element),
      numbered(*ScalarType::of(element), {1}, [](int64_t) { return 0; }));
}

/// Writes the body that the named linalg op `op` implies.
static LogicalResult buildImpliedBody(Operation *op) {
  auto dialect = cast<linalg::LinalgDialect>(op->getDialect());
  auto build = dialect->getRegionBuilder(op->getName().getStringRef());
  if (!build)
    return failure();
  Block &body = op->getRegion(0).emplaceBlock();
  for (Value operand : op->getOperands())
    body.addArgument(getElementTypeOrSelf(operand), op->getLoc());
  auto builder = ImplicitLocOpBuilder::atBlockBegin(op->getLoc(), &body);
  build(builder, body, {}, [&] { return op->emitError(); });
  return success();
}

LogicalResult replaceBySibling(Operation *op, StringRef name) {
  if (name == op->getName().getStringRef())
    return failure();
  OpBuilder builder(op);
  OperationState state(op->getLoc(), name);
  state.addTypes(op->getResultTypes());
  for (OpOperand &use : op->getOpOperands())
    if (!isParameter(use))
      state.addOperands(use.get());
  for (StringAttr known : state.name.getAttributeNames())
    if (Attribute value = op->getAttr(known))
      state.addAttribute(known, value);

  if (name == "tosa.mul") {
    state.addOperands(makeZeroParameter(builder, builder.getI8Type()));
  } else if (name == "tosa.negate") {
    Type element = getElementTypeOrSelf(op->getOperand(0));
    if (!ScalarType::of(element))
      return failure();
    state.operands.append(2, makeZeroParameter(builder, element));
  } else if (name == "tosa.arithmetic_right_shift") {
    state.addAttribute("round", builder.getBoolAttr(false));
  }
  if (op->getNumRegions())
    state.addRegion();

  Operation *sibling = builder.create(state);
  op->replaceAllUsesWith(sibling);
  op->erase();
  return sibling->getNumRegions() ? buildImpliedBody(sibling) : success();
}

//===--- Attributes ---===//

size_t Setting::choiceOf(Operation *op) const {
  Attribute value = op->getAttr(name);
  return value ? llvm::find(choices, value) - choices.begin() : 0;
}

template <typename AttrT, typename Enum>
static SmallVector<Attribute> choices(MLIRContext *context,
                                      std::initializer_list<Enum> values) {
  return llvm::map_to_vector(values, [&](Enum value) -> Attribute {
    return AttrT::get(context, value);
  });
}

SmallVector<Setting> settingsOf(Operation *op) {
  MLIRContext *context = op->getContext();
  Builder builder(context);
  auto predicates = [&](int64_t first, int64_t last) {
    SmallVector<Attribute> numbers;
    for (int64_t predicate = first; predicate <= last; ++predicate)
      numbers.push_back(builder.getI64IntegerAttr(predicate));
    return numbers;
  };
  using Overflow = arith::IntegerOverflowFlags;
  using FastMath = arith::FastMathFlags;
  using Kind = vector::CombiningKind;

  SmallVector<Setting> settings;
  for (StringAttr attribute : op->getName().getAttributeNames()) {
    StringRef name = attribute.getValue();
    SmallVector<Attribute> values;
    if (name == "overflowFlags")
      values = choices<arith::IntegerOverflowFlagsAttr>(
          context, {Overflow::none, Overflow::nsw, Overflow::nuw,
                    Overflow::nsw | Overflow::nuw});
    else if (name == "fastmath" && op->getAttr(name) &&
             op->getAttr(name) !=
                 arith::FastMathFlagsAttr::get(context, FastMath::none))
      // Flags can only be dropped: they would leave results open.
      values = choices<arith::FastMathFlagsAttr>(context, {FastMath::none});
    else if (name == "isExact" || name == "unsignedCmp")
      values = {Attribute(), builder.getUnitAttr()};
    else if (name == "round" || name == "inverse" || name == "local_bound")
      values = choices<BoolAttr>(context, {false, true});
    else if (name == "nan_mode")
      values = choices<tosa::NanPropagationModeAttr>(
          context, {tosa::NanPropagationMode::PROPAGATE,
                    tosa::NanPropagationMode::IGNORE});
    else if (name == "rounding_mode" && isa<tosa::RescaleOp>(op) &&
             cast<tosa::RescaleOp>(op).getScale32())
      values = choices<tosa::RoundingModeAttr>(
          context,
          {tosa::RoundingMode::SINGLE_ROUND, tosa::RoundingMode::DOUBLE_ROUND});
    else if (name == "predicate" && isa<arith::CmpIOp>(op))
      values = predicates(0, arith::getMaxEnumValForCmpIPredicate());
    else if (name == "predicate" && isa<arith::CmpFOp>(op))
      values = predicates(1, arith::getMaxEnumValForCmpFPredicate() - 1);
    else if (name == "kind" && isa<vector::ReductionOp>(op) &&
             op->getResult(0).getType().isInteger())
      values = choices<vector::CombiningKindAttr>(
          context, {Kind::ADD, Kind::MUL, Kind::XOR, Kind::AND, Kind::OR,
                    Kind::MINSI, Kind::MAXSI, Kind::MINUI, Kind::MAXUI});
    else if (name == "alignment")
      values = {Attribute()};
    if (!values.empty())
      settings.push_back({name, std::move(values)});
  }
  return settings;
}

SmallVector<WindowAttribute> windowAttributesOf(Operation *op) {
  constexpr WindowAttribute all[] = {{"pad", 0},
                                     {"out_pad", 0},
                                     {"stride", 1},
                                     {"dilation", 1},
                                     {"kernel", 1}};
  SmallVector<WindowAttribute> present;
  if (isTosa(op))
    for (const WindowAttribute &attribute : all)
      if (op->hasAttrOfType<DenseI64ArrayAttr>(attribute.name))
        present.push_back(attribute);
  return present;
}

} // namespace passfuzz
