//===- Aggregates.cpp - Constants, and ops on values of any type ----------===//

#include "dialects/common/FloatRules.h"
#include "dialects/common/Meanings.h"
#include "dialects/llvm/Families.h"
#include "dialects/llvm/Values.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

static LogicalResult extractValue(Interpreter &in, ExtractValueOp op) {
  Datum part = in.get(op.getContainer());
  for (int64_t position : op.getPosition())
    part = partOf(part, position);
  return give(in, op, part);
}

static FailureOr<Datum> withPart(Interpreter &in, Operation *op, Type type,
                                 const Datum &whole, ArrayRef<int64_t> path,
                                 const Datum &part) {
  if (path.empty())
    return part;
  return assemble(in, op, type, [&](int64_t position) -> FailureOr<Datum> {
    if (position != path.front())
      return partOf(whole, position);
    return withPart(in, op, typeOfPart(type, position), partOf(whole, position),
                    path.drop_front(), part);
  });
}

static LogicalResult insertValue(Interpreter &in, InsertValueOp op) {
  return give(in, op,
              withPart(in, op, op.getType(), in.get(op.getContainer()),
                       op.getPosition(), in.get(op.getValue())));
}

/// What may be either of two values. It is poison only if both are.
static FailureOr<Datum> either(Interpreter &in, Operation *op, Type type,
                               const Datum &a, const Datum &b) {
  if (hasParts(type))
    return assemble(in, op, type, [&](int64_t position) {
      return either(in, op, typeOfPart(type, position), partOf(a, position),
                    partOf(b, position));
    });
  if (isPoison(a) && isPoison(b))
    return a;
  if (isPoison(a) || isPoison(b) || !a.isScalar())
    return zeroOf(type, /*isOpen=*/true);
  return Datum(join(a.scalar(), b.scalar()));
}

/// A float that a select or a call gives, under the op's fast-math flags.
static Scalar underFlags(Interpreter &in, Operation *op, const Scalar &x) {
  using enum arith::FastMathFlags;
  bool noNaN = common::hasFastMath(op, nnan);
  bool noInfinity = common::hasFastMath(op, ninf);
  if (noNaN && x.isNaN())
    return in.poison(op, "a NaN under fastmath<nnan>");
  if (noInfinity && x.isExact() && std::isinf(x.asFloat()))
    return in.poison(op, "an infinity under fastmath<ninf>");
  if ((noNaN || noInfinity) && !x.isExact() && !common::isFinite(x))
    return x.opened();
  return common::hasFastMath(op, nsz) ? common::withEitherZero(x) : x;
}

static LogicalResult select(Interpreter &in, SelectOp op) {
  bool byLane = isa<VectorType>(op.getCondition().getType()) ||
                (isa<VectorType>(op.getType()) &&
                 op.getFastmathFlags() != FastmathFlags::none);
  Type type = byLane ? typeOfPart(op.getType(), 0) : op.getType();
  auto choose = [&](ArrayRef<Datum> x) -> FailureOr<Datum> {
    const Scalar &condition = x[0].scalar();
    if (condition.isPoison())
      return x[0];
    const Datum &chosen = x[condition.asBool() ? 1 : 2];
    FailureOr<Datum> result =
        condition.isOpen()
            ? either(in, op, type, chosen, x[condition.asBool() ? 2 : 1])
            : chosen;
    if (succeeded(result) && isa<FloatType>(type) && !isPoison(*result))
      return Datum(underFlags(in, op, result->scalar()));
    return result;
  };
  return give(in, op,
              byLane ? mapLanes(in, op, op.getType(), choose)
                     : choose(in.get(op->getOperands())));
}

static LogicalResult bitcast(Interpreter &in, BitcastOp op) {
  Type from = op.getArg().getType(), to = op.getType();
  const Datum &source = in.get(op.getArg());
  if (from == to)
    return give(in, op, source);
  auto countLanes = [&](Type type) {
    return isa<VectorType>(type) ? countParts(type, in.options().vscale) : 1;
  };
  Data lanes;
  for (int64_t lane = 0; lane < countLanes(from); ++lane)
    lanes.push_back(partOf(source, lane));
  if (getElementTypeOrSelf(from) != getElementTypeOrSelf(to))
    lanes = regroupBits(in, op, lanes, getElementTypeOrSelf(from),
                        getElementTypeOrSelf(to), countLanes(to));
  if (!isa<VectorType>(to))
    return give(in, op, lanes.front());
  return give(in, op,
              assemble(in, op, to, [&](int64_t lane) { return lanes[lane]; }));
}

void addAggregateOps(Registry &registry) {
  define<ConstantOp>(registry, [](Interpreter &in, ConstantOp op) {
    return give(in, op, valueOfAttribute(in, op, op.getValue(), op.getType()));
  }).is(OpModel::Glue);
  define<ZeroOp>(registry, [](Interpreter &in, ZeroOp op) {
    return give(in, op, fillLeaves(in, op, op.getType(), [](Type leaf) {
                  return zeroOf(leaf, /*isOpen=*/false);
                }));
  }).is(OpModel::Glue);
  define<UndefOp>(registry, [](Interpreter &in, UndefOp op) {
    return give(in, op,
                Datum(in.poison(op, "undef is used", Fault::Unwritten)));
  }).is(OpModel::Glue);
  define<PoisonOp>(registry, [](Interpreter &in, PoisonOp op) {
    return give(in, op, Datum(in.poison(op, "llvm.mlir.poison is poison")));
  }).is(OpModel::Glue);

  define<ExtractValueOp>(registry, extractValue);
  define<InsertValueOp>(registry, insertValue);
  // That depends on how far the program has been optimized.
  define<IsConstantOp>(registry, [](Interpreter &in, IsConstantOp op) {
    return in.set(op.getResult(), Scalar::openInteger(0));
  });
  define<SelectOp>(registry, select);
  define<BitcastOp>(registry, bitcast);
  for (StringRef name :
       {"llvm.addrspacecast", "llvm.intr.expect",
        "llvm.intr.expect.with.probability", "llvm.intr.ssa.copy",
        "llvm.intr.launder.invariant.group", "llvm.intr.strip.invariant.group",
        "llvm.intr.threadlocal.address"})
    define(registry, name, [](Interpreter &in, Operation *op) {
      return give(in, op, in.get(op->getOperand(0)));
    });
  for (StringRef name :
       {"llvm.intr.dbg.declare", "llvm.intr.dbg.label", "llvm.intr.dbg.value",
        "llvm.intr.prefetch", "llvm.fence"})
    define(registry, name,
           [](Interpreter &, Operation *) { return success(); });
}

} // namespace passfuzz::dialects::llvmir
