//===- Integer.cpp - Integers, bits and truth values ----------------------===//

// What the specification leaves undefined gives poison. Its versions differ on
// whether that is only a value, so the program as written is held to the
// stricter reading, and the program after a pass to the looser.

#include "dialects/common/Elementwise.h"
#include "dialects/common/Shapes.h"
#include "dialects/spirv/Families.h"

namespace passfuzz::dialects::spirv {

using namespace common;
using E = const Element &;

void borrowMeanings(Registry &registry,
                    ArrayRef<std::pair<StringRef, StringRef>> pairs) {
  for (auto [name, model] : pairs)
    registry.define(name, registry.findModel(model)->meaning);
}

static Scalar wrapping(E e, Wide asSigned, unsigned __int128 asUnsigned) {
  Scalar result = e.wrap(asSigned);
  if ((asSigned != result.asInt() && e.op->hasAttr("no_signed_wrap")) ||
      (asUnsigned != e.result.asUnsigned(result.asInt()) &&
       e.op->hasAttr("no_unsigned_wrap")))
    return e.poison("it wraps despite its decoration");
  return result;
}

template <Rule rule, bool isSigned>
static Scalar division(E e) {
  if (e.y() == 0)
    return e.poison("it divides by zero");
  if (isSigned && e.x() == e.type.least() && e.y() == -1)
    return e.poison("it divides the least integer by -1");
  return rule(e);
}

template <Rule rule>
static Scalar shift(E e) {
  if (uint64_t(e.y()) >= e.type.width)
    return e.poison(
        formatv("shift amount {0} is outside 0..{1}", e.y(), e.type.width - 1));
  return rule(e);
}

template <bool isSigned>
static Scalar extractField(E e) {
  uint64_t offset = e.y(), count = e.c().asInt();
  if (offset > e.type.width || count > e.type.width - offset)
    return e.poison("the field is outside the operand");
  if (count == 0)
    return e.wrap(0);
  uint64_t field = e.ux() >> offset & llvm::maxUIntN(count);
  return e.wrap(isSigned ? llvm::SignExtend64(field, count) : field);
}

template <typename Int>
static Scalar clamp(E e, Int value, Int low, Int high) {
  return low > high ? e.poison("its bounds are in the wrong order")
                    : e.wrap(std::clamp(value, low, high));
}

using Unsigned = unsigned __int128;

constexpr NamedRule rules[] = {
    {"spirv.IAdd",
     [](E e) {
       return wrapping(e, Wide(e.x()) + e.y(), Unsigned(e.ux()) + e.uy());
     }},
    {"spirv.ISub",
     [](E e) {
       return wrapping(e, Wide(e.x()) - e.y(), Unsigned(e.ux()) - e.uy());
     }},
    {"spirv.IMul",
     [](E e) {
       return wrapping(e, Wide(e.x()) * e.y(), Unsigned(e.ux()) * e.uy());
     }},
    {"spirv.SNegate",
     [](E e) { return wrapping(e, -Wide(e.x()), -Unsigned(e.ux())); }},
    {"spirv.SDiv", division<[](E e) { return e.wrap(e.x() / e.y()); }, true>},
    {"spirv.SRem", division<[](E e) { return e.wrap(e.x() % e.y()); }, true>},
    {"spirv.SMod", division<[](E e) {
       return e.wrap(e.x() -
                     Wide(llvm::divideFloorSigned(e.x(), e.y())) * e.y());
     },
                            true>},
    {"spirv.UDiv",
     division<[](E e) { return e.wrap(e.ux() / e.uy()); }, false>},
    {"spirv.UMod",
     division<[](E e) { return e.wrap(e.ux() % e.uy()); }, false>},
    {"spirv.ShiftLeftLogical", shift<[](E e) {
       return wrapping(e, Wide(e.x()) << e.y(), Unsigned(e.ux()) << e.y());
     }>},
    {"spirv.ShiftRightArithmetic",
     shift<[](E e) { return e.wrap(e.x() >> e.y()); }>},
    {"spirv.ShiftRightLogical",
     shift<[](E e) { return e.wrap(e.ux() >> e.y()); }>},
    {"spirv.BitwiseXor", [](E e) { return e.wrap(e.x() ^ e.y()); }},
    {"spirv.Not", [](E e) { return e.wrap(~e.x()); }},
    {"spirv.LogicalNot", [](E e) { return e.wrap(~e.x()); }},
    {"spirv.BitCount", [](E e) { return e.wrap(llvm::popcount(e.ux())); }},
    {"spirv.BitReverse",
     [](E e) {
       return e.wrap(llvm::reverseBits(e.ux()) >> (64 - e.type.width));
     }},
    {"spirv.BitFieldSExtract", extractField<true>},
    {"spirv.BitFieldUExtract", extractField<false>},
    {"spirv.SConvert", [](E e) { return e.wrap(e.x()); }},
    {"spirv.UConvert", [](E e) { return e.wrap(e.ux()); }},

    {"spirv.IEqual", [](E e) { return Scalar::boolean(e.x() == e.y()); }},
    {"spirv.INotEqual", [](E e) { return Scalar::boolean(e.x() != e.y()); }},
    {"spirv.LogicalEqual", [](E e) { return Scalar::boolean(e.x() == e.y()); }},
    {"spirv.LogicalNotEqual",
     [](E e) { return Scalar::boolean(e.x() != e.y()); }},
    {"spirv.SLessThan", [](E e) { return Scalar::boolean(e.x() < e.y()); }},
    {"spirv.SLessThanEqual",
     [](E e) { return Scalar::boolean(e.x() <= e.y()); }},
    {"spirv.SGreaterThan", [](E e) { return Scalar::boolean(e.x() > e.y()); }},
    {"spirv.SGreaterThanEqual",
     [](E e) { return Scalar::boolean(e.x() >= e.y()); }},
    {"spirv.ULessThan", [](E e) { return Scalar::boolean(e.ux() < e.uy()); }},
    {"spirv.ULessThanEqual",
     [](E e) { return Scalar::boolean(e.ux() <= e.uy()); }},
    {"spirv.UGreaterThan",
     [](E e) { return Scalar::boolean(e.ux() > e.uy()); }},
    {"spirv.UGreaterThanEqual",
     [](E e) { return Scalar::boolean(e.ux() >= e.uy()); }},

    {"spirv.GL.SAbs", [](E e) { return e.wrap(e.x() < 0 ? -e.ux() : e.ux()); }},
    {"spirv.GL.SSign", [](E e) { return e.wrap((e.x() > 0) - (e.x() < 0)); }},
    {"spirv.GL.SMax", [](E e) { return e.wrap(std::max(e.x(), e.y())); }},
    {"spirv.GL.SMin", [](E e) { return e.wrap(std::min(e.x(), e.y())); }},
    {"spirv.GL.UMax", [](E e) { return e.wrap(std::max(e.ux(), e.uy())); }},
    {"spirv.GL.UMin", [](E e) { return e.wrap(std::min(e.ux(), e.uy())); }},
    {"spirv.GL.SClamp",
     [](E e) { return clamp(e, e.x(), e.y(), e.c().asInt()); }},
    {"spirv.GL.UClamp",
     [](E e) {
       return clamp(e, e.ux(), e.uy(), e.type.asUnsigned(e.c().asInt()));
     }},
    // Each gives -1 where there is no such bit.
    {"spirv.GL.FindUMsb",
     [](E e) { return e.wrap(llvm::bit_width(e.ux()) - 1); }},
    {"spirv.GL.FindSMsb",
     [](E e) {
       return e.wrap(llvm::bit_width(uint64_t(e.x() < 0 ? ~e.x() : e.x())) - 1);
     }},
    {"spirv.GL.FindILsb",
     [](E e) { return e.wrap(e.x() ? llvm::countr_zero(e.ux()) : -1); }},
};

/// An undefined value is still some value, so an operand that decides the
/// result alone hides it.
static LogicalResult bitwise(Interpreter &in, Operation *op, bool isAnd) {
  return mapElements(in, op, [&](E e) {
    for (const Scalar &operand : e.all())
      if (!in.options().isReference && !operand.isPoison() &&
          operand.isExact() && operand.asInt() == (isAnd ? 0 : -1))
        return operand;
    return applyIntegerRule(
        e, [&](E e) { return e.wrap(isAnd ? e.x() & e.y() : e.x() | e.y()); });
  });
}

static LogicalResult select(Interpreter &in, Operation *op) {
  if (in.get(op->getOperand(1)).isObject()) {
    FailureOr<int64_t> truth = in.concrete(op, in.scalar(op->getOperand(0)));
    return failed(truth) ? failure()
                         : in.set(Value(op->getResult(0)),
                                  in.get(op->getOperand(*truth ? 1 : 2)));
  }
  return mapElements(in, op, [](E e) {
    if (e.a().isPoison())
      return e.a();
    const Scalar &taken = e.x() ? e.b() : e.c(), &other = e.x() ? e.c() : e.b();
    if (!e.a().isOpen())
      return taken;
    return taken.isPoison() || other.isPoison()
               ? Scalar::fromBits(0, e.result).opened()
               : join(taken, other);
  });
}

/// For ops that give the low and the high half of a result, as a struct.
static void defineExtended(Registry &registry, StringRef name,
                           Unsigned (*whole)(E)) {
  registry.define(name, [whole](Interpreter &in, Operation *op) {
    ScalarType type = typeOf(op->getOperand(0));
    Composite halves;
    for (unsigned dropped : {0U, unsigned(type.width)}) {
      auto half = [&](const Scalar &a, const Scalar &b) {
        return applyIntegerRule({in, op, type, type, 2, {a, b}}, [&](E e) {
          return e.wrap(whole(e) >> dropped);
        });
      };
      const Datum &a = in.get(op->getOperand(0)),
                  &b = in.get(op->getOperand(1));
      if (a.isScalar()) {
        halves.members.push_back(half(a.scalar(), b.scalar()));
        continue;
      }
      Tensor lanes = a.tensor();
      for (auto [lane, other] : llvm::zip(lanes.elements, b.tensor().elements))
        lane = half(lane, other);
      halves.members.push_back(std::move(lanes));
    }
    return in.set(Value(op->getResult(0)), Datum::of(std::move(halves)));
  });
}

static LogicalResult insertField(Interpreter &in, Operation *op) {
  ScalarType type = typeOf(op->getOperand(0));
  Scalar mask = applyIntegerRule(
      {in,
       op,
       type,
       type,
       2,
       {in.scalar(op->getOperand(2)), in.scalar(op->getOperand(3))}},
      [](E e) {
        uint64_t offset = e.x(), count = e.y();
        if (offset > e.type.width || count > e.type.width - offset)
          return e.poison("the field is outside the operand");
        return e.wrap(count == 0 ? 0 : llvm::maxUIntN(count) << offset);
      });
  auto insert = [&](const Scalar &base, const Scalar &field) {
    return applyIntegerRule(
        {in, op, type, type, 3, {base, field, mask}}, [](E e) {
          uint64_t bits = e.c().asInt();
          return bits == 0 ? e.a()
                           : e.wrap((e.ux() & ~bits) |
                                    (e.uy() << llvm::countr_zero(bits) & bits));
        });
  };
  const Datum &base = in.get(op->getOperand(0)),
              &field = in.get(op->getOperand(1));
  if (base.isScalar())
    return in.set(Value(op->getResult(0)),
                  insert(base.scalar(), field.scalar()));
  Tensor lanes = base.tensor();
  for (auto [lane, other] : llvm::zip(lanes.elements, field.tensor().elements))
    lane = insert(lane, other);
  return in.set(Value(op->getResult(0)), std::move(lanes));
}

/// In the program as written, a division that gives poison is undefined.
static void makeStrict(OpModel &division) {
  division.meaning = [loose = division.meaning](Interpreter &in,
                                                Operation *op) {
    if (failed(loose(in, op)))
      return failure();
    if (!in.options().isReference)
      return success();
    for (const Scalar &element : elementsOf(in.get(op->getResult(0)))) {
      if (element.isPoison())
        return in.poisonReached(element, "comes from a division");
      if (element.isOpen())
        return in.undecided(op, "open-divisor", "an operand is open");
    }
    return success();
  };
}

void addIntegerOps(Registry &registry) {
  addIntegerRules(registry, rules);
  for (StringRef name :
       {"spirv.SDiv", "spirv.SRem", "spirv.SMod", "spirv.UDiv", "spirv.UMod"})
    makeStrict(registry.model(name));
  borrowMeanings(registry, {{"spirv.CL.s_abs", "spirv.GL.SAbs"},
                            {"spirv.CL.s_max", "spirv.GL.SMax"},
                            {"spirv.CL.s_min", "spirv.GL.SMin"},
                            {"spirv.CL.u_max", "spirv.GL.UMax"},
                            {"spirv.CL.u_min", "spirv.GL.UMin"}});
  for (StringRef name : {"spirv.BitwiseAnd", "spirv.BitwiseOr",
                         "spirv.LogicalAnd", "spirv.LogicalOr"})
    registry.define(name, [name](Interpreter &in, Operation *op) {
      return bitwise(in, op, name.ends_with("And"));
    });
  registry.define("spirv.Select", select);
  registry.define("spirv.BitFieldInsert", insertField);
  defineExtended(registry, "spirv.IAddCarry",
                 [](E e) { return Unsigned(e.ux()) + e.uy(); });
  defineExtended(registry, "spirv.ISubBorrow", [](E e) {
    return Unsigned(e.ux() < e.uy()) << e.type.width |
           e.type.asUnsigned(e.ux() - e.uy());
  });
  defineExtended(registry, "spirv.SMulExtended",
                 [](E e) { return Unsigned(Wide(e.x()) * e.y()); });
  defineExtended(registry, "spirv.UMulExtended",
                 [](E e) { return Unsigned(e.ux()) * e.uy(); });
}

} // namespace passfuzz::dialects::spirv
