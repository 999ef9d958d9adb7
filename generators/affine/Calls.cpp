//===- Calls.cpp - Private functions and calls to them --------------------===//

#include "generators/affine/Recipes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::loops {

/// A private function that takes `operands` and as yet only returns.
static func::FuncOp newCallee(Writer &w, ValueRange operands) {
  OpBuilder outside(w.function);
  auto callee =
      func::FuncOp::create(outside, w.loc, w.freshName("callee"),
                           outside.getFunctionType(operands.getTypes(), {}));
  callee.setPrivate();
  outside.setInsertionPointToStart(callee.addEntryBlock());
  func::ReturnOp::create(outside, w.loc);
  return callee;
}

static void setResults(func::FuncOp callee, Operation *exit,
                       ValueRange results) {
  exit->setOperands(results);
  callee.setType(FunctionType::get(
      callee.getContext(), callee.getArgumentTypes(), results.getTypes()));
}

Value accessInCallee(Writer &w, const Access &access, Value value) {
  SmallVector<Value> operands = subscriptValues(w, access);
  size_t rank = operands.size();
  operands.push_back(access.array.memref);
  if (value)
    operands.push_back(value);

  func::FuncOp callee = newCallee(w, operands);
  Operation *exit = callee.front().getTerminator();
  OpBuilder inside(exit);
  ValueRange arguments = callee.getArguments();
  if (value)
    memref::StoreOp::create(inside, w.loc, arguments.back(), arguments[rank],
                            arguments.take_front(rank));
  else
    setResults(callee, exit,
               memref::LoadOp::create(inside, w.loc, arguments[rank],
                                      arguments.take_front(rank))
                   .getResult());
  auto call = w.create<func::CallOp>(callee, operands);
  return value ? Value() : call.getResult(0);
}

/// Writes a callee whose last argument is `array`, if there is one, and calls
/// it.
static void writeCall(Writer &w, std::optional<Array> array) {
  auto drawOperand = [&](Value other) {
    return w.policy.wants("call.constant-argument", 0.25)
               ? w.scalars.drawConstant(w.element)
               : w.scalars.variable(w.element, other);
  };
  SmallVector<Value> operands;
  for (int64_t count = w.random.between(1, 3); count > 0; --count)
    operands.push_back(
        drawOperand(operands.empty() ? Value() : operands.back()));
  size_t scalarCount = operands.size();
  if (w.random.chance(0.3))
    operands.push_back(w.here.counters.empty() ? w.symbol()
                                               : w.here.counters.back());
  if (array)
    operands.push_back(array->memref);

  func::FuncOp callee = newCallee(w, operands);
  Operation *exit = callee.front().getTerminator();
  Writer inner(callee, /*ownsSignature=*/false, w.element, w.policy, w.random);
  inner.builder.setInsertionPoint(exit);
  inner.budget = w.random.between(0, 5);
  inner.here.trips = 2 * w.here.trips;
  inner.here.level = w.here.level;
  inner.scalars.offer(callee.getArguments().take_front(scalarCount));
  for (auto [operand, argument] : llvm::drop_begin(
           llvm::zip(operands, callee.getArguments()), scalarCount))
    if (std::optional<Interval> range = w.indices.rangeOf(operand))
      inner.indices.assume(argument, *range);
  if (array) {
    Value memref = callee.getArguments().back();
    inner.arguments.push_back({memref, array->shape, memref,
                               !mayUse(w, *array, Use::Write), w.here.level});
  }
  SmallVector<Type> types(w.random.between(!inner.canWrite(), 2), w.element);
  setResults(callee, exit, inner.body(types));

  for (int count = w.random.pick({1, 1, 2}); count > 0; --count) {
    ValueRange results = w.create<func::CallOp>(callee, operands).getResults();
    w.scalars.offer(results.drop_back(
        results.size() > 1 && w.policy.wants("call.unused-result", 0.4)));
    if (count == 1)
      break;
    operands[w.random.below(scalarCount)] = w.scalars.operand(w.element);
    if (w.policy.wants("call.twin", 0.15)) {
      callee = cast<func::FuncOp>(OpBuilder(w.function).insert(callee.clone()));
      callee.setName(w.freshName("callee"));
    }
  }
}

static bool onScalars(Writer &w) {
  writeCall(w, std::nullopt);
  return true;
}

static bool onArray(Writer &w) {
  writeCall(w, maybeView(w, *pickArray(w, Use::Read)));
  return true;
}

Family calls() {
  static constexpr Recipe recipes[] = {
      {"call.scalars", 1, onScalars, true},
      {"call.array", 0.6, onArray, true},
  };
  static constexpr StringRef ops[] = {"func.call", "func.func", "func.return"};
  return {recipes, ops};
}

} // namespace passfuzz::loops
