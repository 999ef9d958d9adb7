//===- Dialect.cpp - Global variables -------------------------------------===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/common/Shapes.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/Editing.h"
#include "passfuzz/generators/OpExamples.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::ml_program {

using namespace common;
using namespace mlir::ml_program;

static LogicalResult loadGlobal(Interpreter &in, Operation *op) {
  auto global = dyn_cast_or_null<GlobalOp>(
      in.lookUp(op, op->getAttrOfType<SymbolRefAttr>("global")));
  if (!global)
    return in.unsupported(op, "the global is not defined");
  Value result = op->getResult(0);
  if (const std::optional<Datum> &stored = in.global(global))
    return in.set(result, *stored);
  if (Attribute initial = global.getValueAttr())
    return setResult(in, op, in.constant(op, initial));

  if (result.getType().isIntOrIndexOrFloat())
    return in.set(result, in.unwritten(global));
  auto type = dyn_cast<RankedTensorType>(result.getType());
  if (!type || !type.hasStaticShape())
    return in.unsupported(op, "the global has neither a value nor a shape");
  return setResult(
      in, op,
      filled(in, op, typeOf(result), type.getShape(), in.unwritten(global)));
}

static LogicalResult storeGlobal(Interpreter &in, GlobalStoreOp op) {
  Operation *global = in.lookUp(op, op.getGlobal());
  if (!global)
    return in.unsupported(op, "the global is not defined");
  in.global(global) = in.get(op.getValue());
  return success();
}

static LogicalResult retypeGlobal(GlobalOp op, function_ref<Type(Type)> map) {
  op.setType(map(op.getType()));
  return op.getValueAttr() ? edit::conformContents(op, op.getType())
                           : success();
}

constexpr Feature globalState("state.global");

/// Loads `global` or stores `value` to it, inside `depth` branches and calls.
/// Gives the loaded element, or else `value`.
static Value access(loops::LoopWriter &w, GlobalOp global, Value value,
                    Value flag, int depth) {
  OpBuilder::InsertionGuard guard(w.builder);
  if (depth > 0 && w.random.chance(0.5)) {
    auto branch = w.create<scf::IfOp>(value.getType(), flag, true);
    w.builder.setInsertionPointToStart(branch.thenBlock());
    w.create<scf::YieldOp>(access(w, global, value, flag, depth - 1));
    w.builder.setInsertionPointToStart(branch.elseBlock());
    w.create<scf::YieldOp>(value);
    return branch.getResult(0);
  }
  if (depth > 0) {
    func::FuncOp callee = loops::newCallee(w, {value, flag});
    Operation *exit = callee.front().getTerminator();
    OpBuilder::InsertPoint caller = w.builder.saveInsertionPoint();
    w.builder.setInsertionPoint(exit);
    loops::setResults(callee, exit,
                      access(w, global, callee.getArgument(0),
                             callee.getArgument(1), depth - 1));
    w.builder.restoreInsertionPoint(caller);
    return w.create<func::CallOp>(callee, ValueRange{value, flag}).getResult(0);
  }
  auto name = SymbolRefAttr::get(global);
  if (w.random.chance(0.5))
    return w.create<tensor::ExtractOp>(
        w.create<GlobalLoadOp>(global.getType(), name), ValueRange());
  w.create<GlobalStoreOp>(
      name, w.create<tensor::FromElementsOp>(global.getType(), value));
  return value;
}

/// Accesses to one new global. Only a pass that aims at them gets any, since
/// they send a program of loops through bufferization.
static bool writeGlobalState(loops::LoopWriter &w) {
  if (!w.policy.aimsAt(globalState) || w.here.level > 0 ||
      !w.element.isIntOrFloat())
    return false;
  auto type = RankedTensorType::get({}, w.element);
  OpBuilder outside(w.function);
  auto global = GlobalOp::create(outside, w.loc, w.freshName("state"), type,
                                 /*is_mutable=*/true, outside.getZeroAttr(type),
                                 outside.getStringAttr("private"));
  for (int64_t count = w.random.between(3, 6); count > 0; --count) {
    Value value = w.scalars.operand(w.element), flag = loops::drawCondition(w);
    w.scalars.offer(
        access(w, global, value, flag, w.random.pick({0, 0, 0, 1, 2})));
  }
  return true;
}

constexpr StringLiteral examples = R"(
  !ints = tensor<2xi32>
  ml_program.global private @fixed(dense<[1, 2]> : !ints) : !ints
  ml_program.global private mutable @state(dense<[3, 4]> : !ints) : !ints
  func.func @compute(%t: !ints) {
    %fixed = ml_program.global_load_const @fixed : !ints
    %old = ml_program.global_load @state : !ints
    ml_program.global_store @state = %t : !ints
    %new = ml_program.global_load @state : !ints
    %0 = arith.subi %new, %old : !ints
    %1 = arith.muli %new, %fixed : !ints
    return
  })";

void registerDialect(Registry &registry) {
  registry.add(OpExamples{"ml_program", examples});
  registry.add(LoadedDialect{"ml_program"});
  registry.define("ml_program.global_load", loadGlobal);
  registry.define("ml_program.global_load_const", loadGlobal);
  registry.define<GlobalStoreOp>(storeGlobal);
  OpModel &global = registry.model<GlobalOp>();
  global.initialValue = "value";
  global.retype = retypeGlobal;
  // It lists no `WrittenOps`, since programs with no aim lack its ops.
  registry.add(Recipe{globalState, 1, writeGlobalState});
  registry.add(PassEntry{.name = "mlprogram-pipeline-globals",
                         .workloads = {{"affine", {globalState}}},
                         .standsAlone = true});
}

} // namespace passfuzz::dialects::ml_program
