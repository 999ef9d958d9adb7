//===- ControlFlow.cpp - Conditionals, loops and variables ----------------===//

#include "dialects/tosa/Step.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::spec {

static LogicalResult requireFits(const Step &step, const Datum &value,
                                 Type type) {
  auto shaped = cast<ShapedType>(type);
  ArrayRef<int64_t> shape = value.tensor().shape;
  if (ScalarType::of(type) != value.tensor().type)
    return step.unsupportedTypes();
  if (shaped.hasRank() &&
      failed(verifyCompatibleShape(shape, shaped.getShape())))
    return step.undefined("shape {0} contradicts the declared type",
                          dimsToString(shape));
  return success();
}

static FailureOr<Data> runGraph(const Step &step, Region &graph,
                                ArrayRef<Datum> inputs) {
  if (failed(step.requireEqual("the number of graph arguments",
                               graph.getNumArguments(), inputs.size())))
    return failure();
  for (auto [input, type] : llvm::zip(inputs, graph.getArgumentTypes()))
    if (failed(requireFits(step, input, type)))
      return failure();
  return step.in.run(graph, inputs);
}

static FailureOr<int64_t> readCondition(const Step &step,
                                        const Tensor &condition) {
  if (condition.size() != 1)
    return step.undefined("the condition has {0} elements, not 1",
                          condition.size());
  return step.in.concrete(step.op, condition.elements[0]);
}

static LogicalResult condIf(Interpreter &in, tosa::IfOp op) {
  Step step(in, op);
  FailureOr<int64_t> condition = readCondition(step, step.operand(0));
  if (failed(condition))
    return failure();
  Region &graph = *condition ? op.getThenGraph() : op.getElseGraph();
  FailureOr<Data> outputs = runGraph(step, graph, in.get(op.getInputList()));
  return failed(outputs) ? failure() : in.set(op.getResults(), *outputs);
}

static LogicalResult whileLoop(Interpreter &in, tosa::WhileOp op) {
  Step step(in, op);
  Data state = in.get(op.getInputList());
  while (true) {
    FailureOr<Data> test = runGraph(step, op.getCondGraph(), state);
    if (failed(test))
      return failure();
    FailureOr<int64_t> condition = readCondition(step, test->front().tensor());
    if (failed(condition))
      return failure();
    if (!*condition)
      return in.set(op.getResults(), state);
    FailureOr<Data> next = runGraph(step, op.getBodyGraph(), state);
    if (failed(next))
      return failure();
    for (auto [after, before] : llvm::zip(*next, state))
      if (failed(step.requireShape("a value that the body yields",
                                   after.tensor().shape,
                                   before.tensor().shape)))
        return failure();
    state = std::move(*next);
  }
}

/// The declaration of the variable that is accessed through `value`.
static FailureOr<tosa::VariableOp> findVariable(const Step &step,
                                                StringAttr name, Value value) {
  auto variable = dyn_cast_or_null<tosa::VariableOp>(
      step.in.lookUp(step.op, FlatSymbolRefAttr::get(name)));
  if (!variable)
    return step.undefined("variable '{0}' is not declared", name.getValue());
  if (!(typeSetOf(value) & (I8 | F16 | F32)))
    step.in.noteOutsideSpec();
  return variable;
}

static LogicalResult readVariable(Interpreter &in, tosa::VariableReadOp op) {
  Step step(in, op);
  FailureOr<tosa::VariableOp> variable =
      findVariable(step, op.getNameAttr(), op.getOutput1());
  if (failed(variable))
    return failure();
  if (!in.global(*variable)) {
    Attribute initial = variable->getInitialValueAttr();
    if (!initial)
      return step.undefined("variable '{0}' is read before it is written",
                            op.getName());
    if (!isa<ElementsAttr>(initial))
      return in.unsupported(
          op, "the initial value of the variable is not a tensor");
    FailureOr<Datum> value = in.constant(op, initial);
    if (failed(value) ||
        failed(requireFits(step, *value, tosa::getVariableType(*variable))))
      return failure();
    in.global(*variable) = *value;
  }
  return in.set(op.getOutput1(), *in.global(*variable));
}

static LogicalResult writeVariable(Interpreter &in, tosa::VariableWriteOp op) {
  Step step(in, op);
  FailureOr<tosa::VariableOp> variable =
      findVariable(step, op.getNameAttr(), op.getInput1());
  const Datum &value = in.get(op.getInput1());
  if (failed(variable) ||
      failed(requireFits(step, value, tosa::getVariableType(*variable))))
    return failure();
  in.global(*variable) = value;
  return success();
}

void addControlFlowOps(Registry &registry) {
  registry.define<tosa::IfOp>(condIf);
  registry.define<tosa::WhileOp>(whileLoop);
  registry.defineYields<tosa::YieldOp>();
  // A variable gets its initial value when it is first read.
  registry.define("tosa.variable",
                  [](Interpreter &, Operation *) { return success(); });
  registry.define<tosa::VariableReadOp>(readVariable);
  registry.define<tosa::VariableWriteOp>(writeVariable);
}

} // namespace passfuzz::spec
