//===- ControlFlow.cpp - Conditionals, loops and variables ----------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Step.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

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

static LogicalResult condIf(Interpreter &in, IfOp op) {
  Step step(in, op);
  FailureOr<int64_t> condition = readCondition(step, step.operand(0));
  if (failed(condition))
    return failure();
  Region &graph = *condition ? op.getThenGraph() : op.getElseGraph();
  FailureOr<Data> outputs = runGraph(step, graph, in.get(op.getInputList()));
  return failed(outputs) ? failure() : in.set(op.getResults(), *outputs);
}

static LogicalResult whileLoop(Interpreter &in, WhileOp op) {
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
static FailureOr<VariableOp> findVariable(const Step &step, StringAttr name,
                                          Value value) {
  auto variable = dyn_cast_or_null<VariableOp>(
      step.in.lookUp(step.op, FlatSymbolRefAttr::get(name)));
  if (!variable)
    return step.undefined("variable '{0}' is not declared", name.getValue());
  if (!(specTypeOf(value) & (I8 | F16 | F32)))
    step.in.noteOutsideSpec();
  return variable;
}

static LogicalResult readVariable(Interpreter &in, VariableReadOp op) {
  Step step(in, op);
  FailureOr<VariableOp> variable =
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

static LogicalResult writeVariable(Interpreter &in, VariableWriteOp op) {
  Step step(in, op);
  FailureOr<VariableOp> variable =
      findVariable(step, op.getNameAttr(), op.getInput1());
  const Datum &value = in.get(op.getInput1());
  if (failed(variable) ||
      failed(requireFits(step, value, tosa::getVariableType(*variable))))
    return failure();
  in.global(*variable) = value;
  return success();
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

namespace {

/// While it lives, ops go into a new block of `region` that takes `inputs`.
class Body {
public:
  /// With `captures`, the values around the region stay in reach.
  Body(GraphWriter &graph, Region &region, ValueRange inputs, bool captures)
      : graph(graph), guard(graph.builder), outer(graph.scope) {
    if (!captures)
      graph.scope = {.mayAddArguments = false};
    graph.scope.depth = outer.depth + 1;
    graph.scope.mayWiden = false;
    Block *block = graph.builder.createBlock(&region);
    for (Value input : inputs)
      arguments.push_back(
          graph.define(block->addArgument(input.getType(), graph.loc),
                       graph.shapeOf(input)));
  }
  ~Body() { graph.scope = outer; }

  SmallVector<Value> arguments;

private:
  GraphWriter &graph;
  OpBuilder::InsertionGuard guard;
  Scope outer;
};

} // namespace

/// A value of the very type of `x`, a few ops on.
static Value evolve(GraphWriter &graph, Value x, int steps) {
  Value value = x;
  for (; steps > 0; --steps)
    value = graph.apply(graph.chooseFor(value, Recipe::KeepsType), value);
  return graph.retype(value, x.getType());
}

/// `x`, and at times a second value of its type.
static SmallVector<Value> drawCarried(GraphWriter &graph, Value x) {
  SmallVector<Value> values = {x};
  if (graph.random.chance(0.4))
    values.push_back(graph.retype(
        graph.operand(elementOf(x), graph.shapeOf(x), Domain::modest()),
        x.getType()));
  return values;
}

/// Takes each of `values` a few ops on, and at times swaps them.
static SmallVector<Value> evolveAll(GraphWriter &graph, ValueRange values) {
  SmallVector<Value> evolved;
  for (Value value : values)
    evolved.push_back(evolve(graph, value, graph.random.pick({0, 1, 1, 1, 2})));
  if (graph.random.chance(0.3))
    std::reverse(evolved.begin(), evolved.end());
  return evolved;
}

static Value buildBranch(GraphWriter &graph, StringRef name, Value x) {
  SmallVector<Value> inputs = drawCarried(graph, x);
  Value condition = graph.operand(graph.builder.getI1Type(), {});
  bool captures = graph.policy.wants("control.capture", 0.3);
  ValueRange passed = captures ? ValueRange() : ValueRange(inputs);
  auto branch = IfOp::create(graph.builder, graph.loc,
                             ValueRange(inputs).getTypes(), condition, passed);
  for (Region &region : branch->getRegions()) {
    Body body(graph, region, passed, captures);
    YieldOp::create(graph.builder, graph.loc,
                    evolveAll(graph, captures ? inputs : body.arguments));
  }
  for (Value result : branch.getResults())
    graph.define(result, graph.shapeOf(x));
  return branch.getResults().back();
}

static Value buildLoop(GraphWriter &graph, StringRef name, Value x) {
  Type i32 = graph.builder.getI32Type();
  auto integer = [&](int64_t value) {
    return graph.constant(i32, {}, Scalar::integer(value));
  };
  int64_t start = graph.random.between(-1, 2);
  int64_t trips = graph.random.pick({0, 1, 2, 2, 3, 3});
  SmallVector<Value> inputs = drawCarried(graph, x);
  inputs.insert(inputs.begin(), integer(start));
  bool captures = graph.policy.wants("control.capture", 0.3);
  auto loop = WhileOp::create(graph.builder, graph.loc,
                              ValueRange(inputs).getTypes(), inputs);
  {
    Body test(graph, loop.getCondGraph(), inputs, /*captures=*/false);
    YieldOp::create(graph.builder, graph.loc,
                    compare(graph, "tosa.greater", integer(start + trips),
                            test.arguments.front()));
  }
  {
    Body body(graph, loop.getBodyGraph(), inputs, captures);
    SmallVector<Value> next =
        evolveAll(graph, ValueRange(body.arguments).drop_front());
    next.insert(next.begin(),
                binary(graph, "tosa.add", body.arguments.front(), integer(1)));
    YieldOp::create(graph.builder, graph.loc, next);
  }
  for (auto [result, input] : llvm::zip(loop.getResults(), inputs))
    graph.define(result, graph.shapeOf(input));
  return loop.getResults().back();
}

/// A name that the module does not have yet.
static std::string freshName(GraphWriter &graph, StringRef stem) {
  for (int number = 0;; ++number)
    if (std::string name = formatv("{0}{1}", stem, number);
        !SymbolTable::lookupSymbolIn(graph.entry->getParentOp(), name))
      return name;
}

/// Calls a function that is not told the sizes of its arguments. Unlike a
/// `tensor.cast`, it hides them from the canonicalizer for good.
static Value buildCall(GraphWriter &graph, StringRef name, Value x) {
  SmallVector<Value> inputs = {graph.hideSizes(x)};
  if (graph.random.chance(0.6))
    inputs.push_back(graph.hideSizes(graph.partner(x)));
  OpBuilder outside(graph.entry);
  auto callee =
      func::FuncOp::create(outside, graph.loc, freshName(graph, "callee"),
                           outside.getFunctionType({}, {}));
  callee.setPrivate();

  SmallVector<Dims> shapes;
  {
    Body body(graph, callee.getBody(), inputs, /*captures=*/false);
    graph.scope.mayWiden = true;
    Value value = body.arguments.front();
    for (int steps = graph.random.between(1, 2);
         steps > 0 &&
         elementCount(graph.shapeOf(value)) <= GraphWriter::sizeLimit;
         --steps)
      value = graph.apply(graph.chooseFor(value, Recipe::Dynamic), value);
    SmallVector<Value> results = graph.results();
    for (Value result : results)
      shapes.push_back(graph.shapeOf(result));
    func::ReturnOp::create(graph.builder, graph.loc, results);
    callee.setType(outside.getFunctionType(ValueRange(inputs).getTypes(),
                                           ValueRange(results).getTypes()));
  }
  auto call = func::CallOp::create(graph.builder, graph.loc, callee, inputs);
  for (auto [result, shape] : llvm::zip(call.getResults(), shapes))
    graph.define(result, shape);
  return call.getResults().back();
}

/// Declares a variable that can hold `x`, and gives its name.
static NamedAttribute declareVariable(GraphWriter &graph, Value x,
                                      bool initialized) {
  Dims shape = graph.shapeOf(x);
  Attribute initial;
  if (initialized)
    initial = graph.drawElements(elementOf(x), shape, Domain::modest());
  OpBuilder outside(graph.entry);
  StringAttr name = outside.getStringAttr(freshName(graph, "state"));
  VariableOp::create(outside, graph.loc, name.getValue(),
                     RankedTensorType::get(shape, elementOf(x)), initial);
  return {"name", name};
}

static Value emitRead(GraphWriter &graph, NamedAttribute variable, Value like) {
  return graph.emit("tosa.variable_read", {}, elementOf(like),
                    graph.shapeOf(like), variable);
}

static void emitWrite(GraphWriter &graph, NamedAttribute variable,
                      Value value) {
  Type type = RankedTensorType::get(graph.shapeOf(value), elementOf(value));
  Value sized = graph.retype(value, type);
  VariableWriteOp::create(graph.builder, graph.loc,
                          cast<StringAttr>(variable.getValue()), sized);
}

/// Mostly a new value with no other use. For any other, MLIR's bufferization
/// stores fresh memory instead, which would drown all else about variables.
static Value drawStored(GraphWriter &graph, Value x, Value other) {
  if (graph.random.chance(0.1))
    return x;
  return binary(graph,
                typeBitOf(x) == types::I1 ? "tosa.logical_xor" : "tosa.maximum",
                x, other);
}

/// Reads on both sides of a write, which must not be merged or reordered.
static Value buildReads(GraphWriter &graph, StringRef name, Value x) {
  NamedAttribute variable = declareVariable(graph, x, /*initialized=*/true);
  Value before = emitRead(graph, variable, x);
  emitWrite(graph, variable, drawStored(graph, x, before));
  return emitRead(graph, variable, x);
}

/// One write or two, of which the last must win.
static Value buildWrites(GraphWriter &graph, StringRef name, Value x) {
  NamedAttribute variable =
      declareVariable(graph, x, /*initialized=*/!graph.allowsUnlowered());
  for (int writes = graph.random.between(1, 2); writes > 0; --writes) {
    Value other = graph.operand(elementOf(x), graph.shapeOf(x));
    emitWrite(graph, variable, drawStored(graph, x, other));
  }
  return emitRead(graph, variable, x);
}

void addControlFlowOps(Registry &registry) {
  registry.define<IfOp>(condIf);
  registry.define<WhileOp>(whileLoop);
  registry.defineYields<YieldOp>();
  // A variable gets its initial value when it is first read.
  registry.define("tosa.variable",
                  [](Interpreter &, Operation *) { return success(); });
  registry.define<VariableReadOp>(readVariable);
  registry.define<VariableWriteOp>(writeVariable);

  registry.add<Recipe>({
      {"tosa.cond_if", 0.9, buildBranch, types::Any},
      {"tosa.while_loop", 0.7, buildLoop, types::Any},
      {"tosa.variable_read", 0.25, buildReads, types::Any},
      {"tosa.variable_write", 0.25, buildWrites, types::Any},
      {"dynamic.call", 2.5, buildCall, types::Any, 0, 1},
  });

  registry.model<IfOp>().is(OpModel::Choice);
  // The first region of a loop yields only its condition.
  registry.model<WhileOp>().shrinkBy(
      Move::DropCarried, [](Operation *op, Edits &edits) {
        if (op->getNumOperands() == op->getNumResults())
          edit::offerToDropCarried(op, edits, /*firstYielding=*/1);
      });
  registry.model<VariableOp>().initialValue = "initial_value";
  addProperties<VariableReadOp, VariableWriteOp>(registry,
                                                 OpModel::FixedElementTypes);
}

} // namespace passfuzz::dialects::tosa
