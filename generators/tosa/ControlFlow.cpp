//===- ControlFlow.cpp - Branches, loops, calls and variables -------------===//

#include "generators/tosa/Ops.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::tosagen {
namespace {

/// While it lives, ops go into a new block of `region` that takes `inputs`.
class Body {
public:
  /// With `captures`, the values around the region stay in reach.
  Body(Graph &graph, Region &region, ValueRange inputs, bool captures)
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
  Graph &graph;
  OpBuilder::InsertionGuard guard;
  Scope outer;
};

} // namespace

/// A value of the very type of `x`, a few ops on.
static Value evolve(Graph &graph, Value x, int steps) {
  Value value = x;
  for (; steps > 0; --steps)
    value = graph.apply(graph.chooseFor(value, Recipe::KeepsType), value);
  return graph.retype(value, x.getType());
}

/// `x`, and at times a second value of its type.
static SmallVector<Value> drawCarried(Graph &graph, Value x) {
  SmallVector<Value> values = {x};
  if (graph.random.chance(0.4))
    values.push_back(graph.retype(
        graph.operand(elementOf(x), graph.shapeOf(x), Domain::modest()),
        x.getType()));
  return values;
}

/// Takes each of `values` a few ops on, and at times swaps them.
static SmallVector<Value> evolveAll(Graph &graph, ValueRange values) {
  SmallVector<Value> evolved;
  for (Value value : values)
    evolved.push_back(evolve(graph, value, graph.random.pick({0, 1, 1, 1, 2})));
  if (graph.random.chance(0.3))
    std::reverse(evolved.begin(), evolved.end());
  return evolved;
}

static Value buildBranch(Graph &graph, StringRef name, Value x) {
  SmallVector<Value> inputs = drawCarried(graph, x);
  Value condition = graph.operand(graph.builder.getI1Type(), {});
  bool captures = graph.policy.wants("control.capture", 0.3);
  ValueRange passed = captures ? ValueRange() : ValueRange(inputs);
  auto branch =
      tosa::IfOp::create(graph.builder, graph.loc,
                         ValueRange(inputs).getTypes(), condition, passed);
  for (Region &region : branch->getRegions()) {
    Body body(graph, region, passed, captures);
    tosa::YieldOp::create(graph.builder, graph.loc,
                          evolveAll(graph, captures ? inputs : body.arguments));
  }
  for (Value result : branch.getResults())
    graph.define(result, graph.shapeOf(x));
  return branch.getResults().back();
}

static Value buildLoop(Graph &graph, StringRef name, Value x) {
  Type i32 = graph.builder.getI32Type();
  auto integer = [&](int64_t value) {
    return graph.constant(i32, {}, Scalar::integer(value));
  };
  int64_t start = graph.random.between(-1, 2);
  int64_t trips = graph.random.pick({0, 1, 2, 2, 3, 3});
  SmallVector<Value> inputs = drawCarried(graph, x);
  inputs.insert(inputs.begin(), integer(start));
  bool captures = graph.policy.wants("control.capture", 0.3);
  auto loop = tosa::WhileOp::create(graph.builder, graph.loc,
                                    ValueRange(inputs).getTypes(), inputs);
  {
    Body test(graph, loop.getCondGraph(), inputs, /*captures=*/false);
    tosa::YieldOp::create(graph.builder, graph.loc,
                          compare(graph, "tosa.greater", integer(start + trips),
                                  test.arguments.front()));
  }
  {
    Body body(graph, loop.getBodyGraph(), inputs, captures);
    SmallVector<Value> next =
        evolveAll(graph, ValueRange(body.arguments).drop_front());
    next.insert(next.begin(),
                binary(graph, "tosa.add", body.arguments.front(), integer(1)));
    tosa::YieldOp::create(graph.builder, graph.loc, next);
  }
  for (auto [result, input] : llvm::zip(loop.getResults(), inputs))
    graph.define(result, graph.shapeOf(input));
  return loop.getResults().back();
}

/// A name that the module does not have yet.
static std::string freshName(Graph &graph, StringRef stem) {
  for (int number = 0;; ++number)
    if (std::string name = formatv("{0}{1}", stem, number);
        !SymbolTable::lookupSymbolIn(graph.entry->getParentOp(), name))
      return name;
}

/// Calls a function that is not told the sizes of its arguments. Unlike a
/// `tensor.cast`, it hides them from the canonicalizer for good.
static Value buildCall(Graph &graph, StringRef name, Value x) {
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
         steps > 0 && elementCount(graph.shapeOf(value)) <= Graph::sizeLimit;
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
static NamedAttribute declareVariable(Graph &graph, Value x, bool initialized) {
  Dims shape = graph.shapeOf(x);
  Attribute initial;
  if (initialized)
    initial = graph.drawElements(elementOf(x), shape, Domain::modest());
  OpBuilder outside(graph.entry);
  StringAttr name = outside.getStringAttr(freshName(graph, "state"));
  tosa::VariableOp::create(outside, graph.loc, name.getValue(),
                           RankedTensorType::get(shape, elementOf(x)), initial);
  return {"name", name};
}

static Value readVariable(Graph &graph, NamedAttribute variable, Value like) {
  return graph.emit("tosa.variable_read", {}, elementOf(like),
                    graph.shapeOf(like), variable);
}

static void writeVariable(Graph &graph, NamedAttribute variable, Value value) {
  Type type = RankedTensorType::get(graph.shapeOf(value), elementOf(value));
  Value sized = graph.retype(value, type);
  tosa::VariableWriteOp::create(graph.builder, graph.loc,
                                cast<StringAttr>(variable.getValue()), sized);
}

/// Mostly a new value with no other use. For any other, MLIR's bufferization
/// stores fresh memory instead, which would drown all else about variables.
static Value drawStored(Graph &graph, Value x, Value other) {
  if (graph.random.chance(0.1))
    return x;
  return binary(graph, typeOf(x) == I1 ? "tosa.logical_xor" : "tosa.maximum", x,
                other);
}

/// Reads on both sides of a write, which must not be merged or reordered.
static Value buildReads(Graph &graph, StringRef name, Value x) {
  NamedAttribute variable = declareVariable(graph, x, /*initialized=*/true);
  Value before = readVariable(graph, variable, x);
  writeVariable(graph, variable, drawStored(graph, x, before));
  return readVariable(graph, variable, x);
}

/// One write or two, of which the last must win.
static Value buildWrites(Graph &graph, StringRef name, Value x) {
  NamedAttribute variable =
      declareVariable(graph, x, /*initialized=*/!graph.allowsUnlowered());
  for (int writes = graph.random.between(1, 2); writes > 0; --writes) {
    Value other = graph.operand(elementOf(x), graph.shapeOf(x));
    writeVariable(graph, variable, drawStored(graph, x, other));
  }
  return readVariable(graph, variable, x);
}

ArrayRef<Recipe> controlFlowRecipes() {
  static constexpr Recipe recipes[] = {
      {"tosa.cond_if", 0.9, buildBranch, AnyType},
      {"tosa.while_loop", 0.7, buildLoop, AnyType},
      {"tosa.variable_read", 0.25, buildReads, AnyType},
      {"tosa.variable_write", 0.25, buildWrites, AnyType},
      {"dynamic.call", 2.5, buildCall, AnyType, 0, 1},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
