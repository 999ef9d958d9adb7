//===- Func.cpp - Calls and returns ---------------------------------------===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/common/Functions.h"
#include "dialects/common/Meanings.h"
#include "dialects/func/Families.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Opaque.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::func {

using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

// The functions of MLIR's runner libraries that print.
constexpr StringRef valuePrinters[] = {
    "printMemrefI8",  "printMemrefI16", "printMemrefI32",  "printMemrefI64",
    "printMemrefInd", "printMemrefF16", "printMemrefBF16", "printMemrefF32",
    "printMemrefF64", "printI64",       "printU64",        "printF32",
    "printF64"};
constexpr StringRef punctuationPrinters[] = {"printNewline", "printOpen",
                                             "printClose", "printComma"};

static LogicalResult callExternal(Interpreter &in, CallOp op) {
  StringRef name = op.getCallee();
  if (op.getNumResults() == 0) {
    if (op.getNumOperands() == 1 && llvm::is_contained(valuePrinters, name))
      return in.print(op, in.get(op.getOperand(0)), op.getOperand(0).getType());
    if (llvm::is_contained(punctuationPrinters, name))
      return success();
  }
  if (const Meaning *meaning = common::findLibraryFunction(in, op, name))
    return (*meaning)(in, op);
  return runOpaque(in, op, "@" + name + " has no body");
}

static LogicalResult call(Interpreter &in, CallOp op) {
  auto callee = dyn_cast_or_null<FuncOp>(in.lookUp(op, op.getCalleeAttr()));
  if (!callee || callee.isExternal())
    return callExternal(in, op);
  FailureOr<Data> results = in.call(callee, in.get(op.getOperands()));
  return failed(results) ? failure() : in.set(op.getResults(), *results);
}

static LogicalResult nameFunction(Interpreter &in, ConstantOp op) {
  return in.set(op.getResult(),
                Datum::of(common::FunctionValue{cast<FunctionOpInterface>(
                    in.lookUp(op, op.getValueAttr()))}));
}

static LogicalResult callIndirectly(Interpreter &in, CallIndirectOp op) {
  const Datum &callee = in.get(op.getCallee());
  if (callee.isScalar())
    return in.poisonReached(callee.scalar(), "is called");
  FunctionOpInterface function =
      callee.object<common::FunctionValue>()->function;
  if (function.isExternal() ||
      function.getFunctionType() != op.getCallee().getType())
    return in.unsupported(op, "@" + function.getName() +
                                  " has no body of the type that is called");
  FailureOr<Data> results = in.call(function, in.get(op.getArgOperands()));
  return failed(results) ? failure() : in.set(op.getResults(), *results);
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Writes a callee whose last argument is `array`, if there is one, and calls
/// it.
static void writeCall(LoopWriter &w, std::optional<Array> array) {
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

  FuncOp callee = newCallee(w, operands);
  Operation *exit = callee.front().getTerminator();
  LoopWriter inner(callee, /*ownsSignature=*/false, w.element, w.policy,
                   w.random);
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
    Operation *call =
        w.policy.wants("call.indirect", 0.05)
            ? w.create<CallIndirectOp>(
                  w.create<ConstantOp>(callee.getFunctionType(),
                                       SymbolRefAttr::get(callee)),
                  operands)
            : w.create<CallOp>(callee, operands).getOperation();
    ValueRange results = call->getResults();
    w.scalars.offer(results.drop_back(
        results.size() > 1 && w.policy.wants("call.unused-result", 0.4)));
    if (count == 1)
      break;
    operands[w.random.below(scalarCount)] = w.scalars.operand(w.element);
    if (w.policy.wants(feature::callTwin, 0.15)) {
      callee = cast<FuncOp>(OpBuilder(w.function).insert(callee.clone()));
      callee.setName(w.freshName("callee"));
    }
  }
}

static bool onScalars(LoopWriter &w) {
  writeCall(w, std::nullopt);
  return true;
}

static bool onArray(LoopWriter &w) {
  writeCall(w, maybeView(w, *pickArray(w, Use::Read)));
  return true;
}

void addFuncOps(Registry &registry) {
  registry.defineYields<ReturnOp>();
  registry.define<CallOp>(call).is(OpModel::Glue);
  registry.add(ObjectType{[](Type type) { return isa<FunctionType>(type); }});
  registry.define<ConstantOp>(nameFunction).is(OpModel::Objects);
  registry.define<CallIndirectOp>(callIndirectly);

  registry.add<Recipe>({
      {feature::callScalars, 1, onScalars, types::Any, Recipe::Nests},
      {"call.array", 0.6, onArray, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>({"func.call", "func.call_indirect",
                                           "func.constant", "func.func",
                                           "func.return"}));
}

} // namespace passfuzz::dialects::func
