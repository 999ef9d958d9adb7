//===- Statements.cpp - Constants, control flow and calls -----------------===//

#include "dialects/common/Meanings.h"
#include "dialects/emitc/Families.h"

#include "mlir/Dialect/EmitC/IR/EmitC.h"

namespace passfuzz::dialects::emitc {

using namespace common;
using namespace mlir::emitc;

/// Text is read only if it is an integer.
static LogicalResult fromText(Interpreter &in, Operation *op, StringRef text) {
  std::optional<CType> type = CType::of(op->getResult(0).getType());
  int64_t value = 0;
  if (!type || type->isFloat() || type->width == 1 ||
      text.getAsInteger(0, value) || value != type->wrap(value))
    return in.unsupported(op, "its value is C text");
  return in.set(Value(op->getResult(0)), Scalar::integer(value));
}

static LogicalResult constant(Interpreter &in, ConstantOp op) {
  if (auto opaque = dyn_cast<mlir::emitc::OpaqueAttr>(op.getValue()))
    return fromText(in, op, opaque.getValue());
  return setResult(in, op, in.constant(op, op.getValue()));
}

/// Runs a block of C, whose variables end with it.
static FailureOr<Data> runBlock(Interpreter &in, Region &region,
                                ArrayRef<Datum> arguments = {}) {
  Memory::StackFrame frame(in.memory());
  return in.run(region, arguments);
}

static LogicalResult expression(Interpreter &in, ExpressionOp op) {
  FailureOr<Data> value = in.run(op.getRegion(), in.get(op->getOperands()));
  if (failed(value))
    return failure();
  return value->front().isScalar() ? setValue(in, op, value->front().scalar())
                                   : in.set(op->getResults(), *value);
}

/// `for (T i = lower; i < upper; i += step)`. An index is an unsigned size_t.
static LogicalResult forLoop(Interpreter &in, ForOp op) {
  std::optional<CType> type = CType::of(op.getInductionVar().getType());
  if (!type)
    return in.unsupported(op, "its bounds are opaque");
  for (Scalar counter = in.scalar(op.getLowerBound());;
       counter = sum(in, op, *type, counter, in.scalar(op.getStep()))) {
    FailureOr<int64_t> goesOn = in.concrete(
        op, isLess(in, op, *type, counter, in.scalar(op.getUpperBound())));
    if (failed(goesOn) || !*goesOn)
      return goesOn;
    if (failed(runBlock(in, op.getRegion(), Datum(counter))))
      return failure();
  }
}

static LogicalResult doLoop(Interpreter &in, DoOp op) {
  while (true) {
    FailureOr<Data> condition;
    FailureOr<int64_t> goesOn;
    if (failed(runBlock(in, op.getBodyRegion())) ||
        failed(condition = in.run(op.getConditionRegion(), {})) ||
        failed(goesOn = in.concrete(op, condition->front().scalar())))
      return failure();
    if (!*goesOn)
      return success();
  }
}

static LogicalResult branch(Interpreter &in, IfOp op) {
  FailureOr<int64_t> condition = in.concrete(op, in.scalar(op.getCondition()));
  if (failed(condition))
    return failure();
  return runBlock(in, *condition ? op.getThenRegion() : op.getElseRegion());
}

static LogicalResult choose(Interpreter &in, SwitchOp op) {
  FailureOr<int64_t> value = in.concrete(op, in.scalar(op.getArg()));
  if (failed(value))
    return failure();
  // A label is converted to the promoted type of the argument.
  CType type = *CType::of(op.getArg().getType());
  int64_t promoted =
      type.isSigned || type.width >= 32 ? *value : type.asUnsigned(*value);
  ScalarType labels = ScalarType::integer(std::max<unsigned>(type.width, 32));
  for (auto [label, region] : llvm::zip(op.getCases(), op.getCaseRegions()))
    if (labels.wrap(label) == promoted)
      return runBlock(in, region);
  return runBlock(in, op.getDefaultRegion());
}

/// The op that means the same as this function of <math.h> or <cmath>.
static StringRef mathOpOf(StringRef function) {
  constexpr std::pair<StringRef, StringRef> functions[] = {
      {"acos", "math.acos"},   {"asin", "math.asin"}, {"atan", "math.atan"},
      {"atan2", "math.atan2"}, {"ceil", "math.ceil"}, {"cos", "math.cos"},
      {"exp", "math.exp"},     {"fabs", "math.absf"}, {"floor", "math.floor"},
      {"log", "math.log"},     {"pow", "math.powf"},  {"round", "math.round"},
      {"sin", "math.sin"},     {"sqrt", "math.sqrt"}, {"tan", "math.tan"},
      {"tanh", "math.tanh"}};
  for (auto [name, op] : functions)
    if (name == function)
      return op;
  return {};
}

static LogicalResult callOpaque(Interpreter &in, CallOpaqueOp op) {
  StringRef name = op.getCallee();
  if (std::optional<LogicalResult> result = callMemoryFunction(in, op, name))
    return *result;
  // Only a function that is called on its own type needs no conversions.
  bool isOverloaded = name.consume_front("std::");
  bool isSingle = !isOverloaded && name.consume_back("f");
  auto isItsType = [&](Type type) {
    return type == op->getResult(0).getType() &&
           (type.isF32() ? isOverloaded || isSingle
                         : type.isF64() && !isSingle);
  };
  StringRef mathOp = mathOpOf(name);
  if (mathOp.empty() || op.getArgs() || op.getNumResults() != 1 ||
      op.getNumOperands() != (name == "pow" || name == "atan2" ? 2 : 1) ||
      !llvm::all_of(op.getOperandTypes(), isItsType))
    return in.unsupported(op, op.getCallee() + " is unknown");
  return Registry::of(op.getContext()).findModel(mathOp)->meaning(in, op);
}

void addStatements(Registry &registry) {
  registry.defineYields<YieldOp, ReturnOp>();
  registry.define<ConstantOp>(constant);
  registry.define<LiteralOp>([](Interpreter &in, LiteralOp op) {
    return fromText(in, op, op.getValue());
  });
  registry.define<ExpressionOp>(expression);
  registry.define<ForOp>(forLoop);
  registry.define<DoOp>(doLoop);
  registry.define<IfOp>(branch);
  registry.define<SwitchOp>(choose);
  registry.define<CallOp>(callByName);
  registry.define<CallOpaqueOp>(callOpaque);
}

} // namespace passfuzz::dialects::emitc
