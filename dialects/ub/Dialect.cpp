//===- Dialect.cpp - Poison and unreachable code --------------------------===//

#include "dialects/common/Shapes.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::ub {

using namespace common;

static LogicalResult poison(Interpreter &in, Operation *op) {
  Value result = op->getResult(0);
  Scalar value = in.poison(op, "ub.poison is poison");
  auto type = dyn_cast<ShapedType>(result.getType());
  // So is an object.
  if (result.getType().isIntOrIndexOrFloat() ||
      (!isa<BaseMemRefType>(result.getType()) &&
       !ScalarType::orComplex(result.getType())))
    return in.set(result, value);
  if (!type)
    return in.unsupported(op, "its type has no elements to be poison");

  Dims shape;
  if (auto vector = dyn_cast<VectorType>(type))
    shape = in.shapeOf(vector);
  else if (type.hasRank())
    for (int64_t size : type.getShape())
      shape.push_back(ShapedType::isDynamic(size) ? 0 : size);
  if (!isa<BaseMemRefType>(type))
    return setResult(in, op, filled(in, op, typeOf(result), shape, value));

  // It may be passed around but not accessed, as a freed buffer may.
  FailureOr<MemRef> view =
      in.memory().allocate(op, typeOf(result), shape, Storage::Heap);
  if (failed(view) || failed(in.memory().free(op, *view)))
    return failure();
  return in.set(result, *view);
}

constexpr StringLiteral examples = R"(
  func.func @compute(%a: i32) {
    %0 = scf.execute_region -> i32 {
      %even = arith.addi %a, %a : i32
      %odd = arith.trunci %even : i32 to i1
      cf.cond_br %odd, ^never, ^done
    ^never:
      ub.unreachable
    ^done:
      scf.yield %even : i32
    }
    return
  })";

void registerDialect(Registry &registry) {
  registry.add(OpExamples{"ub", examples});
  registry.add(LoadedDialect{"ub"});
  registry.define("ub.poison", poison).is(OpModel::Objects);
  registry.define("ub.unreachable", [](Interpreter &in, Operation *op) {
    return in.undefined(op, "control reaches ub.unreachable");
  });
}

} // namespace passfuzz::dialects::ub
