//===- Statements.cpp - What recipes of statements share ------------------===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/affine/generator/Loops.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <numeric>

namespace passfuzz::dialects::loops {

Array newGlobal(LoopWriter &w, ArrayRef<int64_t> shape, bool isConstant) {
  Tensor contents{*ScalarType::of(w.element), Dims(shape)};
  SmallVector<int64_t> numbers(elementCount(shape));
  std::iota(numbers.begin(), numbers.end(), w.random.between(-4, 4));
  w.random.shuffle(numbers);
  for (int64_t number : numbers)
    contents.elements.push_back(
        contents.type.isFloat() ? Scalar::real(number)
                                : Scalar::integer(contents.type.wrap(number)));

  std::string name = w.freshName("table");
  auto type = MemRefType::get(shape, w.element);
  OpBuilder outside(w.function);
  memref::GlobalOp::create(
      outside, w.loc, name, w.builder.getStringAttr("private"), type,
      toAttribute(contents, RankedTensorType::get(shape, w.element)),
      isConstant,
      /*alignment=*/IntegerAttr());

  // Above the statement that is being written, so that nests stay perfect.
  OpBuilder::InsertionGuard guard(w.builder);
  w.moveOutTo(w.function.getBody());
  Value memref = w.create<memref::GetGlobalOp>(type, name);
  return {memref, Shape(shape), memref, isConstant};
}

void assign(LoopWriter &w, const Access &target, ArrayRef<Access> sources) {
  Type type = target.array.type().getElementType();
  size_t mark = w.scalars.mark();
  for (const Access &source : sources)
    load(w, source);
  if (!w.here.counters.empty() && w.policy.wants("value.counter", 0.15))
    w.scalars.offer(w.scalars.convert(w.random.pick(w.here.counters), type));

  if (w.policy.wants("value.computed", 0.2)) {
    w.scalars.compute(type);
  } else if (SmallVector<Value> terms = w.scalars.unused(mark);
             !terms.empty() && w.random.chance(terms.size() == 1 ? 0.8 : 0.3)) {
    // A plain copy would hide a second run of the same assignment.
    Value first = w.scalars.convert(terms.front(), type);
    w.scalars.offer(
        terms.size() > 1
            ? w.scalars.mix(first, terms.back())
            : w.scalars.create(
                  type.isFloat() ? "arith.addf" : "arith.addi",
                  {first,
                   w.random.chance(0.5)
                       ? w.scalars.variable(type, first)
                       : w.scalars.number(type, w.random.between(1, 9))}));
  }
  store(w, w.scalars.gather(type, mark), target);
}

bool update(LoopWriter &w) {
  if (!w.canWrite())
    return false;
  Access target = drawAccess(w, Use::Write);
  SmallVector<Access, 2> sources;
  if (w.random.chance(0.4))
    sources.push_back(target);
  for (int count = w.random.pick({0, 1, 1, 1, 1, 2});
       count > 0 && sources.size() < 2; --count)
    sources.push_back(drawAccess(w, Use::Read));
  assign(w, target, sources);
  return true;
}

Value drawCondition(LoopWriter &w) {
  if (!w.here.counters.empty() && w.random.chance(0.5)) {
    using Predicate = arith::CmpIPredicate;
    Value counter = w.random.pick(w.here.counters);
    Interval range = *w.indices.rangeOf(counter);
    Value limit = w.index(w.random.between(range.low, range.high));
    return w.create<arith::CmpIOp>(
        w.random.pick({Predicate::eq, Predicate::ne, Predicate::slt,
                       Predicate::sge, Predicate::ule}),
        counter, limit);
  }
  Value flag =
      w.random.chance(0.25) ? w.argument(w.builder.getI1Type()) : Value();
  return flag ? flag : w.scalars.condition(w.element);
}

func::FuncOp newCallee(LoopWriter &w, ValueRange operands) {
  OpBuilder outside(w.function);
  auto callee =
      func::FuncOp::create(outside, w.loc, w.freshName("callee"),
                           outside.getFunctionType(operands.getTypes(), {}));
  callee.setPrivate();
  outside.setInsertionPointToStart(callee.addEntryBlock());
  func::ReturnOp::create(outside, w.loc);
  return callee;
}

void setResults(func::FuncOp callee, Operation *exit, ValueRange results) {
  exit->setOperands(results);
  callee.setType(FunctionType::get(
      callee.getContext(), callee.getArgumentTypes(), results.getTypes()));
}

Value accessInCallee(LoopWriter &w, const Access &access, Value value) {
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

} // namespace passfuzz::dialects::loops
