//===- Generator.cpp - Programs of loops over buffers ---------------------===//

#include "passfuzz/generators/Generator.h"

#include "dialects/affine/generator/Statements.h"
#include "dialects/common/Callers.h"
#include "dialects/common/EmptyProgram.h"
#include "passfuzz/generators/Sweep.h"
#include "passfuzz/semantics/Scalar.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::loops {

/// Appends `values` to the results of the function that `exit` ends.
static void addResults(func::ReturnOp exit, ValueRange values) {
  exit.getOperandsMutable().append(values);
  func::FuncOp function = exit.getParentOp();
  function.setType(FunctionType::get(function.getContext(),
                                     function.getArgumentTypes(),
                                     exit.getOperandTypes()));
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

/// Mostly integers, which stay exact however often they are combined.
static Type drawElementType(Builder builder, Policy &policy, Random &random) {
  if (policy.wants("type.float-elements", 0.1))
    return random.chance(0.8) ? builder.getF32Type() : builder.getF64Type();
  if (policy.wants("type.index-elements", 0.06))
    return builder.getIndexType();
  return builder.getIntegerType(random.pick({8, 8, 8, 16, 32, 32, 32, 64}));
}

/// Arithmetic with no memory and no control flow.
static void writeStraight(LoopWriter &w, bool onFloats) {
  auto drawType = [&] {
    return onFloats ? w.scalars.drawFloatType() : w.scalars.drawIntegerType();
  };
  Type type = drawType();
  for (int64_t count = w.random.between(1, 5); count > 0 && w.hasRoom();
       --count) {
    if (w.random.chance(0.15))
      type = drawType();
    if (w.random.chance(0.12)) {
      w.scalars.condition(type);
      if (w.random.chance(0.3))
        w.scalars.compute(w.builder.getI1Type());
      continue;
    }
    Value value = w.scalars.compute(type);
    // A later op may mask what is wrong with this one, so some are returned
    // too.
    if (count > 1 && w.random.chance(0.3))
      addResults(cast<func::ReturnOp>(w.function.front().getTerminator()),
                 value);
  }
}

static OwningModule write(MLIRContext &context, Policy &policy,
                          Random &random) {
  auto [module, entry, exit] = common::EmptyProgram(context);
  OpBuilder builder(&context);

  LoopWriter w(entry, /*ownsSignature=*/true,
               drawElementType(builder, policy, random), policy, random);
  w.builder.setInsertionPoint(exit);
  w.budget = random.between(6, 20);

  bool integers = policy.aimsAt(feature::straightIntegers),
       floats = policy.aimsAt(feature::straightFloats);
  if (random.chance(integers || floats ? 0.9 : 0.2)) {
    writeStraight(w, integers == floats ? random.chance(0.4) : floats);
  } else {
    do
      w.statement(/*preferAimed=*/random.chance(0.9));
    while (w.hasRoom() && random.chance(0.75));
  }
  if (w.arguments.empty() && w.scalars.unused().empty())
    w.scalars.compute(w.element);
  addResults(exit, w.scalars.unused());
  eraseDeadOpsAndArguments(*module, entry);
  return std::move(module);
}

//===----------------------------------------------------------------------===//
// Growing
//===----------------------------------------------------------------------===//

/// The ops that a statement may be put before. Parallel loops are left alone,
/// since what their iterations own is not known here.
static SmallVector<Operation *> findPlaces(func::FuncOp function) {
  SmallVector<Operation *> places;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == function)
      return WalkResult::advance();
    if (!isa<arith::ConstantOp>(op))
      places.push_back(op);
    return isa<affine::AffineForOp, affine::AffineIfOp, scf::ForOp, scf::IfOp,
               scf::WhileOp, scf::IndexSwitchOp>(op)
               ? WalkResult::advance()
               : WalkResult::skip();
  });
  return places;
}

static bool isPlainScalar(Type type) {
  return type.isSignlessIntOrIndexOrFloat() && ScalarType::of(type);
}

/// The arguments that are arrays. Other memory may be unwritten or freed, and
/// what a private function is given may be constant.
static SmallVector<Array> findArrays(func::FuncOp function) {
  SmallVector<Array> arrays;
  for (Value argument : function.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (type && type.hasStaticShape() && type.getNumElements() > 0 &&
        type.getLayout().isIdentity() && !type.getMemorySpace() &&
        isPlainScalar(type.getElementType()) &&
        !type.getElementType().isInteger(1))
      arrays.push_back(
          {argument, Shape(type.getShape()), argument, function.isPrivate()});
  }
  return arrays;
}

/// Tells `w` of the loops around `place` and the values above it.
static void survey(LoopWriter &w, Operation *place) {
  Block *block = place->getBlock();
  Operation *parent = block->getParentOp();
  if (parent != w.function) {
    survey(w, parent);
    ++w.here.depth;
  }
  Value counter = isa<affine::AffineForOp, scf::ForOp>(parent)
                      ? block->getArgument(0)
                      : Value();
  if (std::optional<Interval> range =
          counter ? w.indices.rangeOf(counter) : std::nullopt) {
    w.here.counters.push_back(counter);
    w.here.trips *= std::min<int64_t>(range->size(), 100);
  } else if (isa<LoopLikeOpInterface>(parent)) {
    w.here.trips *= 6;
  }

  SmallVector<Value> values(block->getArguments());
  for (Operation &op : llvm::make_range(block->begin(), place->getIterator()))
    if (!isa<arith::ConstantOp>(op))
      llvm::append_range(values, op.getResults());
  for (Value value : values)
    if (isPlainScalar(value.getType()) && value != counter)
      isa<OpResult>(value) ? w.offerIndex(value) : w.scalars.offer(value);
}

/// An operand at or after `place` whose value ends up in the results.
static OpOperand *findOutlet(Operation *place) {
  for (Operation *op = place; op; op = op->getNextNode())
    if (isa<func::ReturnOp, affine::AffineYieldOp, affine::AffineStoreOp>(op) &&
        op->getNumOperands() > 0 && isPlainScalar(op->getOperand(0).getType()))
      return &op->getOpOperand(0);
  return nullptr;
}

static LogicalResult grow(func::FuncOp entry, Policy &policy, Random &random) {
  if (entry.isExternal())
    return failure();
  bool ownsSignature = entry.isPublic() && entry.getName() != "main" &&
                       common::hasFreeSignature(entry);
  SmallVector<Array> arrays = findArrays(entry);
  SmallVector<Operation *> places = findPlaces(entry);
  if (!ownsSignature && (arrays.empty() || entry.isPrivate()))
    llvm::erase_if(places, [](Operation *place) { return !findOutlet(place); });
  if (places.empty())
    return failure();
  Operation *place = random.pick(places);

  Type element = arrays.empty() ? drawElementType(Builder(entry.getContext()),
                                                  policy, random)
                                : random.pick(arrays).type().getElementType();
  LoopWriter w(entry, ownsSignature, element, policy, random);
  w.arguments = arrays;
  w.budget = random.between(1, 8);
  w.builder.setInsertionPoint(place);
  survey(w, place);
  size_t mark = w.scalars.mark();
  w.statement(/*preferAimed=*/random.chance(0.6));
  if (w.scalars.unused(mark).empty())
    return success();

  OpOperand *outlet = findOutlet(place);
  if (outlet && (!w.canWrite() || random.chance(0.6))) {
    w.builder.setInsertionPoint(outlet->getOwner());
    outlet->set(w.scalars.mix(outlet->get(),
                              w.scalars.gather(outlet->get().getType(), mark)));
  } else {
    w.drain(mark);
  }
  return success();
}

static std::vector<StringRef> ops(const Registry &registry) {
  std::vector<StringRef> names = opsWrittenBy<LoopWriter>(registry);
  llvm::append_range(names, scalars::scalarOps(registry));
  return names;
}

void addGenerator(Registry &registry) {
  registry.add(
      Generator{"affine", write, grow, ops, [](ModuleOp) { return 10; }});
}

} // namespace passfuzz::dialects::loops
