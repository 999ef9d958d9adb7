//===- Integer.cpp - Integers of any width, and comparisons ---------------===//

#include "dialects/llvm/Families.h"
#include "dialects/llvm/Pointers.h"
#include "passfuzz/LibraryFunction.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

namespace {

/// The operands of an integer op in one lane. None is poison.
struct Lane {
  Interpreter &in;
  Operation *op;
  /// That of the result.
  unsigned width;
  APInt a = APInt(), b = APInt(), c = APInt();

  /// Poison, since the result for these operands `breaks` a rule.
  Datum poison(const Twine &breaks, bool isSigned = true) const {
    std::string operands = llvm::toString(a, 10, isSigned);
    if (op->getNumOperands() > 1)
      operands += " and " + llvm::toString(b, 10, isSigned);
    return in.poison(op, "the result for " + operands + " " + breaks);
  }
};

using L = const Lane &;
using Rule = Datum (*)(L);
/// One of APInt's operations that say whether they overflow.
using Checked = APInt (APInt::*)(const APInt &, bool &) const;

} // namespace

static Datum applyRule(Interpreter &in, Operation *op, ArrayRef<Datum> operands,
                       unsigned width, function_ref<Datum(L)> rule) {
  Lane lane{in, op, width};
  APInt *bits[] = {&lane.a, &lane.b, &lane.c};
  bool isOpen = false, lastIsOpen = false;
  const Datum *undef = nullptr;
  for (auto [operand, type, slot] :
       llvm::zip(operands, op->getOperandTypes(), bits)) {
    if (isUndef(in, operand)) {
      undef = &operand;
      continue;
    }
    if (isPoison(operand))
      return operand;
    Integer integer = toInteger(operand, getElementTypeOrSelf(type));
    *slot = std::move(integer.bits);
    isOpen |= lastIsOpen = integer.isOpen;
  }
  if (undef) {
    if (in.options().isReference &&
        !isa<AndOp, OrOp, ShlOp, LShrOp, ZExtOp>(op))
      return *undef;
    Scalar mixed = partlyUnwritten(in, op, {});
    return mixed.isPoison() ? mixed : toDatum({APInt(width, 0), true});
  }
  Datum result = rule(lane);
  bool shiftsTooFar =
      isa<ShlOp, LShrOp, AShrOp>(op) && !lastIsOpen && lane.b.uge(width);
  if (!isOpen || shiftsTooFar)
    return result;
  // That the nominal operands give poison says nothing of the true ones.
  Type type = IntegerType::get(op->getContext(), width);
  return toDatum(
      {isPoison(result) ? APInt(width, 0) : toInteger(result, type).bits,
       /*isOpen=*/true});
}

static FailureOr<Datum> mapIntegers(Interpreter &in, Operation *op, Type type,
                                    function_ref<Datum(L)> rule) {
  unsigned width = widthOf(getElementTypeOrSelf(type));
  return mapLanes(in, op, type, [&](ArrayRef<Datum> operands) {
    return applyRule(in, op, operands, width, rule);
  });
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static Datum unlessItWraps(L l, const APInt &result, bool signedWrap,
                           bool unsignedWrap) {
  if (!signedWrap && !unsignedWrap)
    return toDatum(result);
  auto flags = cast<IntegerOverflowFlagsInterface>(l.op);
  signedWrap &= flags.hasNoSignedWrap();
  if (!signedWrap && !(unsignedWrap && flags.hasNoUnsignedWrap()))
    return toDatum(result);
  return l.poison(formatv("overflows i{0} despite {1}", l.width,
                          signedWrap ? "nsw" : "nuw"),
                  signedWrap);
}

static Datum wrapping(L l, Checked asSigned, Checked asUnsigned) {
  bool signedWrap = false, unsignedWrap = false;
  APInt result = (l.a.*asSigned)(l.b, signedWrap);
  (void)(l.a.*asUnsigned)(l.b, unsignedWrap);
  return unlessItWraps(l, result, signedWrap, unsignedWrap);
}

static Datum unlessItRounds(L l, const APInt &result, bool rounds) {
  return rounds && cast<ExactFlagInterface>(l.op).getIsExact()
             ? l.poison("is rounded despite 'exact'")
             : toDatum(result);
}

/// `rule`, for a shift amount that is in range.
static Datum shifting(L l, Rule rule) {
  if (l.b.ult(l.width))
    return rule(l);
  return l.in.poison(l.op, formatv("shift amount {0} is outside 0..{1}",
                                   llvm::toString(l.b, 10, true), l.width - 1));
}

static bool shiftsOutOnes(L l) { return l.b.ugt(l.a.countr_zero()); }

static Datum funnelShift(L l, bool left) {
  unsigned amount = l.c.urem(l.width);
  return toDatum(
      l.a.concat(l.b).extractBits(l.width, left ? l.width - amount : amount));
}

static Datum countZeros(L l, unsigned count, bool isZeroPoison) {
  return isZeroPoison && l.a.isZero() ? l.poison("is poison by is_zero_poison")
                                      : toDatum(APInt(l.width, count));
}

static Datum threeWay(L l, bool less) {
  return toDatum(APInt(l.width, less ? -1 : l.a != l.b, /*isSigned=*/true));
}

static bool compare(ICmpPredicate predicate, const APInt &a, const APInt &b) {
  using enum ICmpPredicate;
  bool isSigned = llvm::is_contained({slt, sle, sgt, sge}, predicate);
  if (a == b)
    return llvm::is_contained({eq, sle, sge, ule, uge}, predicate);
  return (isSigned ? a.slt(b) : a.ult(b))
             ? llvm::is_contained({ne, slt, sle, ult, ule}, predicate)
             : llvm::is_contained({ne, sgt, sge, ugt, uge}, predicate);
}

namespace {

struct NamedRule {
  StringRef name;
  Rule rule;
};

constexpr NamedRule totalRules[] = {
    {"llvm.add",
     [](L l) { return wrapping(l, &APInt::sadd_ov, &APInt::uadd_ov); }},
    {"llvm.sub",
     [](L l) { return wrapping(l, &APInt::ssub_ov, &APInt::usub_ov); }},
    {"llvm.mul",
     [](L l) { return wrapping(l, &APInt::smul_ov, &APInt::umul_ov); }},
    {"llvm.and", [](L l) { return toDatum(l.a & l.b); }},
    {"llvm.or",
     [](L l) {
       return l.a.intersects(l.b) && cast<OrOp>(l.op).getIsDisjoint()
                  ? l.poison("has a bit from both despite 'disjoint'")
                  : toDatum(l.a | l.b);
     }},
    {"llvm.xor", [](L l) { return toDatum(l.a ^ l.b); }},
    {"llvm.shl",
     [](L l) {
       return shifting(l, [](L s) {
         APInt result = s.a.shl(s.b);
         return unlessItWraps(s, result, result.ashr(s.b) != s.a,
                              result.lshr(s.b) != s.a);
       });
     }},
    {"llvm.lshr",
     [](L l) {
       return shifting(l, [](L s) {
         return unlessItRounds(s, s.a.lshr(s.b), shiftsOutOnes(s));
       });
     }},
    {"llvm.ashr",
     [](L l) {
       return shifting(l, [](L s) {
         return unlessItRounds(s, s.a.ashr(s.b), shiftsOutOnes(s));
       });
     }},
    {"llvm.sext", [](L l) { return toDatum(l.a.sext(l.width)); }},
    {"llvm.zext",
     [](L l) {
       return l.a.isNegative() && cast<ZExtOp>(l.op).getNonNeg()
                  ? l.poison("is of a negative number despite 'nneg'")
                  : toDatum(l.a.zext(l.width));
     }},
    {"llvm.trunc",
     [](L l) {
       return unlessItWraps(l, l.a.trunc(l.width), !l.a.isSignedIntN(l.width),
                            !l.a.isIntN(l.width));
     }},
    {"llvm.intr.abs",
     [](L l) {
       return l.a.isMinSignedValue() && cast<AbsOp>(l.op).getIsIntMinPoison()
                  ? l.poison("is poison by is_int_min_poison")
                  : toDatum(l.a.abs());
     }},
    {"llvm.intr.smax",
     [](L l) { return toDatum(llvm::APIntOps::smax(l.a, l.b)); }},
    {"llvm.intr.smin",
     [](L l) { return toDatum(llvm::APIntOps::smin(l.a, l.b)); }},
    {"llvm.intr.umax",
     [](L l) { return toDatum(llvm::APIntOps::umax(l.a, l.b)); }},
    {"llvm.intr.umin",
     [](L l) { return toDatum(llvm::APIntOps::umin(l.a, l.b)); }},
    {"llvm.intr.scmp", [](L l) { return threeWay(l, l.a.slt(l.b)); }},
    {"llvm.intr.ucmp", [](L l) { return threeWay(l, l.a.ult(l.b)); }},
    {"llvm.intr.sadd.sat", [](L l) { return toDatum(l.a.sadd_sat(l.b)); }},
    {"llvm.intr.uadd.sat", [](L l) { return toDatum(l.a.uadd_sat(l.b)); }},
    {"llvm.intr.ssub.sat", [](L l) { return toDatum(l.a.ssub_sat(l.b)); }},
    {"llvm.intr.usub.sat", [](L l) { return toDatum(l.a.usub_sat(l.b)); }},
    {"llvm.intr.sshl.sat",
     [](L l) {
       return shifting(l, [](L s) {
         return toDatum(s.a.isZero() ? s.a : s.a.sshl_sat(s.b));
       });
     }},
    {"llvm.intr.ushl.sat",
     [](L l) {
       return shifting(l, [](L s) { return toDatum(s.a.ushl_sat(s.b)); });
     }},
    {"llvm.intr.fshl", [](L l) { return funnelShift(l, /*left=*/true); }},
    {"llvm.intr.fshr", [](L l) { return funnelShift(l, /*left=*/false); }},
    {"llvm.intr.bitreverse", [](L l) { return toDatum(l.a.reverseBits()); }},
    {"llvm.intr.bswap",
     [](L l) {
       return l.width % 16 ? l.poison("has no even number of bytes")
                           : toDatum(l.a.byteSwap());
     }},
    {"llvm.intr.ctpop",
     [](L l) { return toDatum(APInt(l.width, l.a.popcount())); }},
    {"llvm.intr.ctlz",
     [](L l) {
       return countZeros(l, l.a.countl_zero(),
                         cast<CountLeadingZerosOp>(l.op).getIsZeroPoison());
     }},
    {"llvm.intr.cttz",
     [](L l) {
       return countZeros(l, l.a.countr_zero(),
                         cast<CountTrailingZerosOp>(l.op).getIsZeroPoison());
     }},
};

constexpr NamedRule divisions[] = {
    {"llvm.sdiv",
     [](L l) {
       return unlessItRounds(l, l.a.sdiv(l.b), !l.a.srem(l.b).isZero());
     }},
    {"llvm.udiv",
     [](L l) {
       return unlessItRounds(l, l.a.udiv(l.b), !l.a.urem(l.b).isZero());
     }},
    {"llvm.srem", [](L l) { return toDatum(l.a.srem(l.b)); }},
    {"llvm.urem", [](L l) { return toDatum(l.a.urem(l.b)); }},
};

constexpr std::pair<StringRef, Checked> withOverflow[] = {
    {"llvm.intr.sadd.with.overflow", &APInt::sadd_ov},
    {"llvm.intr.uadd.with.overflow", &APInt::uadd_ov},
    {"llvm.intr.ssub.with.overflow", &APInt::ssub_ov},
    {"llvm.intr.usub.with.overflow", &APInt::usub_ov},
    {"llvm.intr.smul.with.overflow", &APInt::smul_ov},
    {"llvm.intr.umul.with.overflow", &APInt::umul_ov},
};

} // namespace

static LogicalResult checkDivision(Interpreter &in, Operation *op, Type type,
                                   const Datum &dividend,
                                   const Datum &divisor) {
  if (isPoison(divisor))
    return in.poisonReached(divisor.scalar(), "is a divisor");
  Integer b = toInteger(divisor, type);
  if (b.isOpen)
    return in.undecided(op, "open-divisor", "the divisor is open");
  if (b.bits.isZero())
    return in.undefined(op, "division by zero");
  if (!isa<SDivOp, SRemOp>(op) || !b.bits.isAllOnes())
    return success();
  // Poison may be the least integer. arith does not say so, and a program that
  // was lowered from it is not held to that.
  if (isPoison(dividend))
    return in.options().isReference
               ? in.poisonReached(dividend.scalar(), "is divided by -1")
               : success();
  Integer a = toInteger(dividend, type);
  if (a.isOpen)
    return in.undecided(op, "open-dividend", "an open value is divided by -1");
  if (a.bits.isMinSignedValue())
    return in.undefined(op, llvm::toString(a.bits, 10, true) +
                                " divided by -1 overflows");
  return success();
}

static LogicalResult divide(Interpreter &in, Operation *op, Rule rule) {
  Type type = op->getResult(0).getType(), lane = getElementTypeOrSelf(type);
  return give(
      in, op,
      mapLanes(in, op, type, [&](ArrayRef<Datum> x) -> FailureOr<Datum> {
        if (failed(checkDivision(in, op, lane, x[0], x[1])))
          return failure();
        return applyRule(in, op, x, widthOf(lane), rule);
      }));
}

static LogicalResult withFlag(Interpreter &in, Operation *op, Checked checked) {
  Type pair = op->getResult(0).getType();
  return give(in, op, assemble(in, op, pair, [&](int64_t field) {
                return mapIntegers(in, op, typeOfPart(pair, field), [&](L l) {
                  bool overflows = false;
                  APInt result = (l.a.*checked)(l.b, overflows);
                  return toDatum(field == 0 ? result : APInt(1, overflows));
                });
              }));
}

//===----------------------------------------------------------------------===//
// Pointers as integers
//===----------------------------------------------------------------------===//

/// Notes it if where memory lies decides how `a` and `b` compare.
static void noteComparison(Interpreter &in, ICmpOp op, const Scalar &a,
                           const Scalar &b) {
  auto &space = in.state<AddressSpace>();
  Place first = space.placeOf(a), second = space.placeOf(b);
  bool isEquality = op.getPredicate() == ICmpPredicate::eq ||
                    op.getPredicate() == ICmpPredicate::ne;
  if (first.buffer != second.buffer && !isEquality)
    in.state<Placement>().matters = true;
}

/// Whether two buffers may or may not have these addresses in common: one
/// pointer is not inside its buffer, or the buffer is gone.
static bool mayMeet(AddressSpace &space, const Scalar &a, const Scalar &b) {
  Place first = space.placeOf(a), second = space.placeOf(b);
  auto isInside = [](const Place &place) {
    return place.buffer->alive && place.offset >= 0 &&
           place.offset < place.bytes().size();
  };
  return first.buffer && second.buffer && first.buffer != second.buffer &&
         !(isInside(first) && isInside(second));
}

static LogicalResult compareIntegers(Interpreter &in, ICmpOp op) {
  auto rule = [&](L l) -> Datum {
    return Scalar::boolean(compare(op.getPredicate(), l.a, l.b));
  };
  if (!isPointer(getElementTypeOrSelf(op.getLhs())))
    return give(in, op, mapIntegers(in, op, op.getType(), rule));
  auto &space = in.state<AddressSpace>();
  auto comparePointers = [&](ArrayRef<Datum> pointers) -> Datum {
    const Scalar &a = pointers[0].scalar(), &b = pointers[1].scalar();
    Datum result =
        applyRule(in, op, {space.addressOf(a), space.addressOf(b)}, 1, rule);
    if (!a.isExact() || !b.isExact() || !in.options().isReference)
      return result;
    noteComparison(in, op, a, b);
    return mayMeet(space, a, b) ? result.scalar().opened() : result;
  };
  return give(in, op, mapLanes(in, op, op.getType(), comparePointers));
}

/// Both casts between pointers and integers.
static LogicalResult castAddress(Interpreter &in, Operation *op) {
  Type type = op->getResult(0).getType();
  return give(
      in, op, mapLanes(in, op, type, [&](ArrayRef<Datum> x) {
        Datum number = isa<PtrToIntOp>(op)
                           ? in.state<AddressSpace>().expose(x[0].scalar())
                           : x[0];
        return applyRule(in, op, number, widthOf(getElementTypeOrSelf(type)),
                         [](L l) { return toDatum(l.a.zextOrTrunc(l.width)); });
      }));
}

void addIntegerOps(Registry &registry) {
  for (const NamedRule &entry : totalRules)
    define(registry, entry.name, [&entry](Interpreter &in, Operation *op) {
      Type type = op->getResult(0).getType();
      return give(in, op, mapIntegers(in, op, type, entry.rule));
    });
  for (const NamedRule &entry : divisions)
    define(registry, entry.name, [&entry](Interpreter &in, Operation *op) {
      return divide(in, op, entry.rule);
    });
  for (const auto &entry : withOverflow)
    define(registry, entry.first, [&entry](Interpreter &in, Operation *op) {
      return withFlag(in, op, entry.second);
    });
  // Front ends also call intrinsics as functions.
  for (auto [names, arity] :
       {std::pair<StringRef, unsigned>("bitreverse bswap ctpop", 1),
        {"smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat", 2},
        {"fshl fshr", 3}})
    for (StringRef name : llvm::split(names, ' '))
      registry.add(LibraryFunction{
          ("llvm." + name).str(),
          [arity](Operation *call) {
            return call->getNumResults() == 1 &&
                   isa<IntegerType>(getElementTypeOrSelf(call->getResult(0))) &&
                   call->getNumOperands() == arity &&
                   llvm::count(call->getOperandTypes(),
                               call->getResult(0).getType()) == arity;
          },
          borrow(registry, ("llvm.intr." + name).str())});
  define<ICmpOp>(registry, compareIntegers);
  define(registry, "llvm.ptrtoint", castAddress);
  define(registry, "llvm.inttoptr", castAddress);

  for (StringRef flag : {"is_zero_poison", "is_int_min_poison"})
    registry.add(Setting{flag,
                         [](Operation *op) -> SmallVector<Attribute> {
                           return {BoolAttr::get(op->getContext(), false),
                                   BoolAttr::get(op->getContext(), true)};
                         },
                         /*isPromise=*/true});
  registry.add<Siblings>({
      {{"llvm.add", "llvm.sub", "llvm.mul", "llvm.and", "llvm.or", "llvm.xor",
        "llvm.shl", "llvm.lshr", "llvm.ashr", "llvm.sdiv", "llvm.udiv",
        "llvm.srem", "llvm.urem", "llvm.intr.smax", "llvm.intr.smin",
        "llvm.intr.umax", "llvm.intr.umin"}},
      {{"llvm.sext", "llvm.zext"}},
  });
}

} // namespace passfuzz::dialects::llvmir
