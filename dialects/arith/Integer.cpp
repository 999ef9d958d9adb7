//===- Integer.cpp - The integer ops of arith, and index ------------------===//

#include "dialects/common/Elementwise.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"

using namespace passfuzz;
using namespace passfuzz::core;

using UnsignedWide = unsigned __int128;

/// The result of an op that wraps, unless its flags promise that it does not.
/// It is given as computed without wrapping, from each reading of the operands.
static Scalar wrapping(const Element &e, Wide asSigned,
                       UnsignedWide asUnsigned) {
  Scalar result = e.wrap(asSigned);
  bool signedWrap = asSigned != result.asInt();
  bool unsignedWrap = asUnsigned != e.result.asUnsigned(result.asInt());
  if (!signedWrap && !unsignedWrap)
    return result;
  auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(e.op);
  signedWrap &= flags && flags.hasNoSignedWrap();
  unsignedWrap &= flags && flags.hasNoUnsignedWrap();
  if (!signedWrap && !unsignedWrap)
    return result;
  std::string operands =
      signedWrap ? std::to_string(e.x()) : std::to_string(e.ux());
  if (e.arity == 2)
    operands +=
        " and " + (signedWrap ? std::to_string(e.y()) : std::to_string(e.uy()));
  return e.poison(formatv("the result for {0} overflows i{1} despite {2}",
                          operands, unsigned(e.result.width),
                          signedWrap ? "nsw" : "nuw"));
}

/// The result of a division or a right shift, which `exact` forbids to round.
static Scalar dropping(const Element &e, int64_t result, bool rounded) {
  if (rounded && e.op->hasAttr("isExact"))
    return e.poison(formatv("the result for {0} and {1} is rounded despite "
                            "'exact'",
                            e.x(), e.y()));
  return e.wrap(result);
}

static Scalar add(const Element &e) {
  return wrapping(e, Wide(e.x()) + e.y(), UnsignedWide(e.ux()) + e.uy());
}
static Scalar subtract(const Element &e) {
  return wrapping(e, Wide(e.x()) - e.y(), UnsignedWide(e.ux()) - e.uy());
}
static Scalar multiply(const Element &e) {
  return wrapping(e, Wide(e.x()) * e.y(), UnsignedWide(e.ux()) * e.uy());
}

static bool shiftsTooFar(const Element &e) { return e.uy() >= e.type.width; }
static Scalar badShift(const Element &e) {
  return e.poison(
      formatv("shift amount {0} is outside 0..{1}", e.y(), e.type.width - 1));
}
static bool shiftsOutOnes(const Element &e) {
  return e.ux() & llvm::maskTrailingOnes<uint64_t>(e.uy());
}
static Scalar shiftLeft(const Element &e) {
  return shiftsTooFar(e) ? badShift(e)
                         : wrapping(e, Wide(e.x()) << e.uy(),
                                    UnsignedWide(e.ux()) << e.uy());
}
static Scalar shiftRightSigned(const Element &e) {
  return shiftsTooFar(e) ? badShift(e)
                         : dropping(e, e.x() >> e.uy(), shiftsOutOnes(e));
}
static Scalar shiftRightUnsigned(const Element &e) {
  return shiftsTooFar(e) ? badShift(e)
                         : dropping(e, e.ux() >> e.uy(), shiftsOutOnes(e));
}

static Scalar signExtend(const Element &e) { return e.wrap(e.x()); }
static Scalar zeroExtend(const Element &e) { return e.wrap(e.ux()); }

/// The predicates of arith.cmpi and index.cmp have the same names.
template <typename OpT>
static Scalar compare(const Element &e) {
  auto predicate = [&] {
    if constexpr (std::is_same_v<OpT, arith::CmpIOp>)
      return cast<OpT>(e.op).getPredicate();
    else
      return *arith::symbolizeCmpIPredicate(
          stringifyEnum(cast<OpT>(e.op).getPred()));
  }();
  using enum arith::CmpIPredicate;
  switch (predicate) {
  case eq:
    return Scalar::boolean(e.x() == e.y());
  case ne:
    return Scalar::boolean(e.x() != e.y());
  case slt:
    return Scalar::boolean(e.x() < e.y());
  case sle:
    return Scalar::boolean(e.x() <= e.y());
  case sgt:
    return Scalar::boolean(e.x() > e.y());
  case sge:
    return Scalar::boolean(e.x() >= e.y());
  case ult:
    return Scalar::boolean(e.ux() < e.uy());
  case ule:
    return Scalar::boolean(e.ux() <= e.uy());
  case ugt:
    return Scalar::boolean(e.ux() > e.uy());
  case uge:
    return Scalar::boolean(e.ux() >= e.uy());
  }
  llvm_unreachable("unknown predicate");
}

namespace {

using E = const Element &;

/// An op of arith, and the op of index that follows the same rule.
struct SharedRule {
  StringRef arith, index;
  Rule rule;
};

constexpr SharedRule totalRules[] = {
    {"arith.addi", "index.add", add},
    {"arith.subi", "index.sub", subtract},
    {"arith.muli", "index.mul", multiply},
    {"arith.andi", "index.and", [](E e) { return e.wrap(e.x() & e.y()); }},
    {"arith.ori", "index.or", [](E e) { return e.wrap(e.x() | e.y()); }},
    {"arith.xori", "index.xor", [](E e) { return e.wrap(e.x() ^ e.y()); }},
    {"arith.shli", "index.shl", shiftLeft},
    {"arith.shrsi", "index.shrs", shiftRightSigned},
    {"arith.shrui", "index.shru", shiftRightUnsigned},
    {"arith.maxsi", "index.maxs",
     [](E e) { return e.wrap(std::max(e.x(), e.y())); }},
    {"arith.minsi", "index.mins",
     [](E e) { return e.wrap(std::min(e.x(), e.y())); }},
    {"arith.maxui", "index.maxu",
     [](E e) { return e.wrap(std::max(e.ux(), e.uy())); }},
    {"arith.minui", "index.minu",
     [](E e) { return e.wrap(std::min(e.ux(), e.uy())); }},
    {"arith.index_cast", "index.casts", signExtend},
    {"arith.index_castui", "index.castu", zeroExtend},
};

constexpr SharedRule signedDivisions[] = {
    {"arith.divsi", "index.divs",
     [](E e) { return dropping(e, e.x() / e.y(), e.x() % e.y()); }},
    {"arith.remsi", "index.rems", [](E e) { return e.wrap(e.x() % e.y()); }},
    {"arith.ceildivsi", "index.ceildivs",
     [](E e) { return e.wrap(llvm::divideCeilSigned(e.x(), e.y())); }},
    {"arith.floordivsi", "index.floordivs",
     [](E e) { return e.wrap(llvm::divideFloorSigned(e.x(), e.y())); }},
};

constexpr SharedRule unsignedDivisions[] = {
    {"arith.divui", "index.divu",
     [](E e) { return dropping(e, e.ux() / e.uy(), e.ux() % e.uy()); }},
    {"arith.remui", "index.remu", [](E e) { return e.wrap(e.ux() % e.uy()); }},
    {"arith.ceildivui", "index.ceildivu",
     [](E e) { return e.wrap(e.ux() / e.uy() + (e.ux() % e.uy() != 0)); }},
};

} // namespace

static LogicalResult checkDivision(const Element &e, bool isSigned) {
  if (e.b().isPoison())
    return e.in.poisonReached(e.b(), "a divisor");
  if (e.b().isOpen())
    return e.in.undecided(e.op, "the divisor is open");
  if (e.y() == 0)
    return e.in.undefined(e.op, "division by zero");
  if (!isSigned || e.y() != -1 || e.a().isPoison())
    return success();
  if (e.a().isOpen())
    return e.in.undecided(e.op, "an open value is divided by -1");
  if (e.x() == e.type.least())
    return e.in.undefined(e.op, Twine(e.x()) + " divided by -1 overflows");
  return success();
}

static void addDivisions(Registry &registry, ArrayRef<SharedRule> divisions,
                         bool isSigned) {
  for (const SharedRule &entry : divisions)
    for (StringRef name : {entry.arith, entry.index})
      registry.define(
          name, [rule = entry.rule, isSigned](Interpreter &in, Operation *op) {
            return mapElements(in, op, [&](E e) -> FailureOr<Scalar> {
              if (failed(checkDivision(e, isSigned)))
                return failure();
              return applyIntegerRule(e, rule);
            });
          });
}

/// Adds an op that gives the low half of its result, and then the rest.
static void addExtended(Registry &registry, StringRef name, Rule low,
                        Rule high) {
  registry.define(name, [low, high](Interpreter &in, Operation *op) {
    auto setHalf = [&](Rule rule, unsigned result) {
      return succeeded(mapElements(
          in, op, [&](E e) { return applyIntegerRule(e, rule); }, result));
    };
    return success(setHalf(low, 0) && setHalf(high, 1));
  });
}

/// Only the chosen operand's poison matters.
static Scalar choose(const Element &e) {
  if (e.a().isPoison())
    return e.a();
  const Scalar &chosen = e.a().asBool() ? e.b() : e.c();
  const Scalar &other = e.a().asBool() ? e.c() : e.b();
  if (!e.a().isOpen())
    return chosen;
  if (chosen.isPoison() != other.isPoison())
    return (chosen.isPoison() ? other : chosen).opened();
  return join(chosen, other);
}

static LogicalResult selectValue(Interpreter &in, arith::SelectOp op) {
  // One condition chooses between whole values, whose shapes may differ.
  const Datum &condition = in.get(op.getCondition());
  bool whole = condition.isScalar() && !in.get(op.getTrueValue()).isScalar();
  if (!whole ||
      (isa<VectorType>(op.getType()) && !condition.scalar().isExact()))
    return mapElements(in, op, choose);
  FailureOr<int64_t> chosen = in.concrete(op, condition.scalar());
  if (failed(chosen))
    return failure();
  return in.set(op.getResult(),
                in.get(*chosen ? op.getTrueValue() : op.getFalseValue()));
}

void core::addArithIntegerOps(Registry &registry) {
  for (const SharedRule &entry : totalRules)
    addIntegerRules(registry,
                    {{entry.arith, entry.rule}, {entry.index, entry.rule}});
  addIntegerRules(registry, {{"arith.cmpi", compare<arith::CmpIOp>},
                             {"index.cmp", compare<index::CmpOp>},
                             {"arith.extsi", signExtend},
                             {"arith.extui", zeroExtend},
                             {"arith.trunci",
                              [](E e) { return wrapping(e, e.x(), e.ux()); }}});
  addDivisions(registry, signedDivisions, /*isSigned=*/true);
  addDivisions(registry, unsignedDivisions, /*isSigned=*/false);

  addExtended(registry, "arith.addui_extended", add, [](E e) {
    return e.wrap((UnsignedWide(e.ux()) + e.uy()) >> e.type.width);
  });
  addExtended(registry, "arith.mulsi_extended", multiply, [](E e) {
    return e.wrap((Wide(e.x()) * e.y()) >> e.type.width);
  });
  addExtended(registry, "arith.mului_extended", multiply, [](E e) {
    return e.wrap((UnsignedWide(e.ux()) * e.uy()) >> e.type.width);
  });

  registry.define<arith::SelectOp>(selectValue);
  registry.define<arith::ConstantOp>([](Interpreter &in, arith::ConstantOp op) {
    return setResult(in, op, in.constant(op, op.getValue()));
  });
  registry.define<index::ConstantOp>([](Interpreter &in, index::ConstantOp op) {
    return in.set(op.getResult(), Scalar::integer(op.getValueAttr().getInt()));
  });
  registry.define<index::BoolConstantOp>(
      [](Interpreter &in, index::BoolConstantOp op) {
        return in.set(op.getResult(), Scalar::boolean(op.getValue()));
      });
  registry.define<index::SizeOfOp>([](Interpreter &in, index::SizeOfOp op) {
    return in.set(op.getResult(), Scalar::integer(64));
  });
}
