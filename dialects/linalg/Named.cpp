//===- Named.cpp - What named ops compute, by their names -----------------===//

#include "dialects/linalg/Named.h"

#include "dialects/linalg/Convolutions.h"
#include "passfuzz/semantics/Floats.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::linalg {

using namespace common;

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Products of matrices whose maps are fixed, spelled as convolutions are.
constexpr Convolution products[] = {
    {"linalg.dot", "k", "k", ""},
    {"linalg.matvec", "mk", "k", "m"},
    {"linalg.vecmat", "k", "kn", "n"},
    {"linalg.batch_matvec", "bmk", "bk", "bm"},
    {"linalg.batch_vecmat", "bk", "bkn", "bn"},
    {"linalg.quantized_matmul", "mk", "kn", "mn"},
    {"linalg.quantized_batch_matmul", "bmk", "bkn", "bmn"},
    {"linalg.mmt4d", "mkxz", "nkyz", "mnxy"},
    {"linalg.batch_mmt4d", "bmkxz", "bnkyz", "bmnxy"}};

static const Convolution *findLayout(Operation *op) {
  for (const Convolution &layout :
       llvm::concat<const Convolution>(convolutions, products))
    if (layout.name == op->getName().getStringRef())
      return &layout;
  return nullptr;
}

/// The stride or the dilation of a window.
static int64_t stepOf(Operation *op, StringRef name, size_t window) {
  auto steps = dyn_cast_if_present<DenseIntElementsAttr>(
      op->getInherentAttr(name).value_or(nullptr));
  return steps ? steps.getValues<int64_t>()[window] : 1;
}

static LoopSpace spell(Operation *op, const Convolution &layout) {
  SmallString<16> loops = layout.result;
  for (char letter : layout.kernel)
    if (!loops.str().contains(letter))
      loops += letter;
  auto loop = [&](char letter) {
    return getAffineDimExpr(loops.find(letter), op->getContext());
  };
  auto mapOf = [&](StringRef letters) {
    SmallVector<AffineExpr> subscripts;
    size_t window = 0;
    for (char letter : letters) {
      size_t axis = StringRef("DHW").find(letter);
      if (axis == StringRef::npos) {
        subscripts.push_back(loop(letter));
        continue;
      }
      subscripts.push_back(loop("dhw"[axis]) * stepOf(op, "strides", window) +
                           loop("qrs"[axis]) * stepOf(op, "dilations", window));
      ++window;
    }
    return AffineMap::get(loops.size(), 0, subscripts, op->getContext());
  };
  LoopSpace space{{mapOf(layout.image), mapOf(layout.kernel)}};
  // Zero points are scalars.
  space.maps.resize(op->getNumOperands() - 1, mapOf(""));
  space.maps.push_back(mapOf(layout.result));
  space.iterators.assign(layout.result.size(), utils::IteratorType::parallel);
  space.iterators.resize(loops.size(), utils::IteratorType::reduction);
  return space;
}

/// For an op whose loops are those of its output.
static LoopSpace alongOutput(LinalgOp op) {
  int64_t rank = op.getRank(op.getDpsInitOperand(0));
  auto identity = AffineMap::getMultiDimIdentityMap(rank, op->getContext());
  LoopSpace space;
  for (Type type : op->getOperandTypes())
    space.maps.push_back(isa<TensorType, MemRefType>(type)
                             ? identity
                             : AffineMap::get(rank, 0, op->getContext()));
  if (auto broadcast = dyn_cast<BroadcastOp>(*op))
    space.maps[0] = identity.dropResults(broadcast.getDimensions());
  if (auto transpose = dyn_cast<TransposeOp>(*op)) {
    SmallVector<AffineExpr> subscripts(rank);
    for (auto [loop, source] : llvm::enumerate(transpose.getPermutation()))
      subscripts[source] = identity.getResult(loop);
    space.maps[0] = AffineMap::get(rank, 0, subscripts, op->getContext());
  }
  space.iterators.assign(rank, utils::IteratorType::parallel);
  return space;
}

LoopSpace loopSpaceOf(LinalgOp op) {
  // These have their maps, or their reduced dimensions, as an attribute.
  if (isa<GenericOp, ReduceOp, ElementwiseOp, MatmulOp, BatchMatmulOp,
          BatchReduceMatmulOp, ContractOp>(op))
    return {op.getIndexingMapsArray(), op.getIteratorTypesArray()};
  const Convolution *layout = findLayout(op);
  return layout ? spell(op, *layout) : alongOutput(op);
}

//===----------------------------------------------------------------------===//
// Formulas
//===----------------------------------------------------------------------===//

const Formula::Function *Formula::findFunction(StringRef name) {
  static constexpr Function functions[] = {
      {"add", "arith.addf", "arith.addi", "arith.ori", "complex.add"},
      {"sub", "arith.subf", "arith.subi", "", "complex.sub"},
      {"mul", "arith.mulf", "arith.muli", "arith.andi", "complex.mul"},
      {"div", "arith.divf", "arith.divsi", "", "complex.div"},
      {"div_unsigned", "", "arith.divui"},
      {"max", "arith.maximumf", "arith.maxsi", "arith.maxsi"},
      {"min", "arith.minimumf", "arith.minsi", "arith.minsi"},
      {"max_unsigned", "arith.maximumf", "arith.maxui", "arith.maxui"},
      {"min_unsigned", "arith.minimumf", "arith.minui", "arith.minui"},
      {"select", "arith.select", "arith.select", "arith.select"},
      {"negf", "arith.negf"},
      {"abs", "math.absf"},
      {"ceil", "math.ceil"},
      {"erf", "math.erf"},
      {"exp", "math.exp"},
      {"floor", "math.floor"},
      {"log", "math.log"},
      {"powf", "math.powf"},
      {"round", "math.round"},
      {"rsqrt", "math.rsqrt"},
      {"sqrt", "math.sqrt"},
      {"tanh", "math.tanh"}};
  name.consume_back("_signed");
  const Function *found =
      llvm::find_if(functions, [&](const Function &function) {
        return function.name == name;
      });
  return found == std::end(functions) ? nullptr : found;
}

Formula::Formula(LinalgOp op) : op(op), output(op->getNumOperands() - 1) {
  for (Type type : op->getOperandTypes()) {
    types.push_back(getElementTypeOrSelf(type));
    isComplete &= (types.back().isSignlessIntOrIndexOrFloat() ||
                   isa<ComplexType>(types.back())) &&
                  ScalarType::orComplex(types.back());
  }
  values.resize(types.size());
}

Formula::Slot Formula::add(StringRef name, ArrayRef<Slot> operands, Type type) {
  const ElementRule *rule =
      ElementRule::find(Registry::of(op->getContext()), name);
  isComplete &= rule != nullptr;
  if (!isComplete)
    return output;
  steps.push_back({rule, *ScalarType::orComplex(types[operands.front()]),
                   *ScalarType::orComplex(type),
                   SmallVector<Slot, 3>(operands)});
  types.push_back(type);
  values.emplace_back();
  return types.size() - 1;
}

Formula::Slot Formula::apply(StringRef name, ArrayRef<Slot> operands) {
  const Function *function = findFunction(name);
  Type type = types[output];
  isComplete &= function && llvm::all_of(operands.take_back(2), [&](Slot slot) {
                  return types[slot] == type;
                });
  if (!isComplete)
    return output;
  return add(isa<FloatType>(type)     ? function->onFloats
             : isa<ComplexType>(type) ? function->onComplex
             : type.isInteger(1)      ? function->onBooleans
                                      : function->onIntegers,
             operands, type);
}

/// An operand, cast to the type of the output.
Formula::Slot Formula::convert(Slot operand) {
  Type from = types[operand], to = types[output];
  if (from == to)
    return operand;
  auto cast = dyn_cast_if_present<TypeFnAttr>(
      op->getInherentAttr("cast").value_or(nullptr));
  bool isUnsigned = cast ? cast.getValue() == TypeFn::cast_unsigned
                         : op->getName().getStringRef().ends_with("_unsigned");
  StringRef rule;
  if (from.isIntOrFloat() && to.isIntOrFloat()) {
    bool widens = from.getIntOrFloatBitWidth() < to.getIntOrFloatBitWidth();
    if (from.isInteger() && to.isInteger())
      rule = !widens      ? "arith.trunci"
             : isUnsigned ? "arith.extui"
                          : "arith.extsi";
    else if (from.isInteger())
      rule = isUnsigned ? "arith.uitofp" : "arith.sitofp";
    else if (to.isInteger())
      rule = isUnsigned ? "arith.fptoui" : "arith.fptosi";
    else
      rule = widens ? "arith.extf" : "arith.truncf";
  }
  return add(rule, operand, to);
}

/// One of the two operands of a product, less its zero point if it has one.
Formula::Slot Formula::factor(Slot operand) {
  Slot value = convert(operand);
  return output == 4 ? apply("sub", {value, convert(operand + 2)}) : value;
}

Formula::Slot Formula::build() {
  StringRef name = op->getName().stripDialect();
  if (isa<CopyOp, FillOp, TransposeOp, BroadcastOp>(op))
    return convert(0);
  if (name.consume_front("pooling_")) {
    StringRef function = name.split('_').second;
    return apply(function == "sum" ? "add" : function, {output, convert(0)});
  }
  if (findLayout(op) ||
      isa<MatmulOp, BatchMatmulOp, BatchReduceMatmulOp, ContractOp>(op))
    return apply("add", {output, apply("mul", {factor(0), factor(1)})});

  if (auto elementwise = dyn_cast<ElementwiseOp>(*op))
    name = stringifyElementwiseKind(elementwise.getKind());
  if (name == "square")
    return apply("mul", {0, 0});
  if (name == "reciprocal" && isa<FloatType>(types[output])) {
    types.push_back(types[output]);
    values.push_back(Scalar::real(1));
    return apply("div", {Slot(types.size() - 1), 0});
  }
  return apply(name, llvm::to_vector(llvm::seq(output)));
}

std::optional<Formula> Formula::of(LinalgOp op) {
  if (isa<GenericOp, MapOp, ReduceOp, FillRng2DOp>(op) ||
      op.getNumDpsInits() != 1)
    return std::nullopt;
  Formula formula(op);
  formula.result = formula.build();
  if (!formula.isComplete)
    return std::nullopt;
  if (formula.reads(formula.output) &&
      formula.steps.back().rule->name == "arith.addf")
    formula.combiner = Combiner::addf;
  return formula;
}

bool Formula::reads(unsigned position) const {
  return result == position || llvm::any_of(steps, [&](const Step &step) {
           return llvm::is_contained(step.operands, position);
         });
}

FailureOr<Scalar> Formula::evaluate(Interpreter &in,
                                    ArrayRef<Datum> arguments) {
  // A step takes far less time than an op of a region does.
  if (failed(in.charge(op, stepsOfPoint())))
    return failure();
  for (auto [value, argument] : llvm::zip(values, arguments))
    value = argument.scalar();
  Scalar *next = values.end() - steps.size();
  for (const Step &step : steps) {
    Element e{in, op, step.type, step.result, unsigned(step.operands.size())};
    for (auto [value, slot] : llvm::zip(e.operands, step.operands))
      value = values[slot];
    FailureOr<Scalar> value = step.rule->apply(e);
    if (failed(value))
      return failure();
    // A product that is fused into the sum is not rounded.
    if (combiner && permits(in.options().rounding, Rounding::Approximated) &&
        step.rule->name == "arith.mulf" && value->isFloat())
      value = floats::widen(
          *value, [&](double end) { return floats::ulp(end, step.result); });
    *next++ = *value;
  }
  return values[result];
}

} // namespace passfuzz::dialects::linalg
