//===- Dialect.cpp - Global variables -------------------------------------===//

#include "dialects/common/Shapes.h"
#include "passfuzz/Editing.h"
#include "passfuzz/generators/OpExamples.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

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
}

} // namespace passfuzz::dialects::ml_program
