//===- PeepholeRecipes.cpp - The few ops that a local rewrite matches -----===//
//
// Such a rewrite needs two or three particular ops, one on top of the other,
// often with the same constant or with flags. Ops that are drawn one by one
// seldom meet so.
//
//===----------------------------------------------------------------------===//

#include "dialects/llvm/Writer.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

namespace {

/// Ops of one list undo each other, or merge.
const std::initializer_list<StringRef> integerFamilies[] = {
    {"add", "sub"},
    {"mul", "udiv", "sdiv"},
    {"mul", "urem", "srem", "shl"},
    {"shl", "lshr", "ashr"},
    {"and", "lshr", "shl"},
    {"and", "or", "xor"},
    {"intr.smax", "intr.smin", "intr.umax", "intr.umin"}};
const std::initializer_list<StringRef> floatFamilies[] = {
    {"fadd", "fsub"}, {"fmul", "fdiv"}, {"fmul", "fadd", "fsub"}};

class PeepholeWriter {
public:
  explicit PeepholeWriter(Writer &w)
      : w(w), random(w.random), number(random.pick({1, 1, 2, 3, 4, 7, 8})) {}

  /// Two ops of a family, or one.
  Value arithmetic(Value value);
  Value unary(Value value);
  /// To another type, and mostly back.
  Value casts(Value value);
  /// A comparison, and what takes it.
  Value choice(Value value);

private:
  Value operandFor(Value value);
  Value binary(StringRef name, Value value);
  Value cast(Value value, Type type);
  /// `value` with `bits` of room at its top, so that `flags` hold.
  Value makeRoom(Value value, IntegerOverflowFlags flags, int64_t bits);
  IntegerOverflowFlags drawFlags();

  Writer &w;
  Random &random;
  /// Most constants of the pattern are this one.
  int64_t number;
  /// The operand that the last op took beside its subject.
  Value last;
};

} // namespace

Value PeepholeWriter::operandFor(Value value) {
  Type type = value.getType();
  if (last && last.getType() == type && random.chance(0.5))
    return last;
  switch (random.weighted({5, 2, 2, 0.7})) {
  case 0:
    return last = w.constant(type, number);
  case 1:
    return last = w.drawConstant(type);
  case 2:
    return last = w.variable(type);
  default:
    return value;
  }
}

IntegerOverflowFlags PeepholeWriter::drawFlags() {
  using enum IntegerOverflowFlags;
  return random.pick({none, none, nsw, nuw});
}

Value PeepholeWriter::makeRoom(Value value, IntegerOverflowFlags flags,
                               int64_t bits) {
  // An op of the pattern must stay next to its user.
  if (flags == IntegerOverflowFlags::none || last)
    return value;
  Type type = value.getType();
  return w.write(
      flags == IntegerOverflowFlags::nsw ? "llvm.ashr" : "llvm.lshr",
      {value, w.constant(type, std::min<int64_t>(bits, widthOf(type) - 1))});
}

Value PeepholeWriter::binary(StringRef name, Value value) {
  bool wraps = llvm::is_contained({"add", "sub", "mul", "shl"}, name);
  IntegerOverflowFlags flags = wraps ? drawFlags() : IntegerOverflowFlags::none;
  // Only 0 and 1 may be multiplied by the least integer without overflow.
  if (name == "mul" && flags != IntegerOverflowFlags::none && !last &&
      random.chance(0.2)) {
    Type type = value.getType();
    last = w.constant(type, llvm::minIntN(std::min(widthOf(type), 64U)));
    return w.create<MulOp>(w.create<AndOp>(value, w.constant(type, 1)), last,
                           flags);
  }
  value = name == "sub" && flags == IntegerOverflowFlags::nuw && !last
              ? w.write("llvm.or", {value, w.constant(value.getType(), 15)})
              : makeRoom(value, flags, name == "shl" ? number : 3);
  std::array operands = {value, operandFor(value)};
  if (random.chance(0.1))
    std::swap(operands[0], operands[1]);
  Value result = w.write(("llvm." + name).str(), operands);
  if (wraps)
    result.getDefiningOp<IntegerOverflowFlagsInterface>().setOverflowFlags(
        flags);
  return result;
}

Value PeepholeWriter::arithmetic(Value value) {
  auto families = isa<FloatType>(value.getType()) ? ArrayRef(floatFamilies)
                                                  : ArrayRef(integerFamilies);
  ArrayRef<StringRef> family = random.pick(families);
  for (int64_t count = random.between(1, 2); count > 0; --count)
    value = binary(random.pick(family), value);
  return value;
}

Value PeepholeWriter::unary(Value value) {
  Type type = value.getType();
  if (isa<FloatType>(type))
    return w.write(random.pick({"llvm.fneg", "llvm.intr.fabs"}), value);
  switch (random.below(6)) {
  case 0:
    return w.create<SubOp>(w.constant(type, 0), value);
  case 1:
    return w.create<XOrOp>(value, w.constant(type, -1));
  case 2:
    return w.create<AbsOp>(type, value, false);
  case 3:
    return w.create<CountLeadingZerosOp>(type, value, false);
  case 4:
    return w.create<CountTrailingZerosOp>(type, value, false);
  default:
    return w.write("llvm.intr.ctpop", value);
  }
}

Value PeepholeWriter::cast(Value value, Type type) {
  Type from = value.getType();
  if (isa<FloatType>(from) && isa<IntegerType>(type)) {
    // What comes from an integer mostly fits it again; anything else may not.
    bool isSigned = !value.getDefiningOp<UIToFPOp>();
    return isa_and_present<SIToFPOp, UIToFPOp>(value.getDefiningOp())
               ? w.write(isSigned ? "llvm.fptosi" : "llvm.fptoui", value, type)
               : w.convert(value, type);
  }
  if (isa<FloatType>(from) || isa<FloatType>(type) ||
      widthOf(type) >= widthOf(from))
    return w.convert(value, type);
  IntegerOverflowFlags flags = drawFlags();
  return w.create<TruncOp>(
      type, makeRoom(value, flags, widthOf(from) - widthOf(type)), flags);
}

Value PeepholeWriter::casts(Value value) {
  Type first = value.getType();
  Type other =
      random.chance(isa<FloatType>(first) ? 0.8 : 0.3)
          ? random.pick<Type>({w.builder.getF32Type(), w.builder.getF64Type()})
          : w.builder.getIntegerType(random.pick({8, 16, 32, 64}));
  // The greatest integers round to a float that no longer fits.
  if (isa<IntegerType>(first) && isa<FloatType>(other) && random.chance(0.7))
    value = w.write("llvm.lshr", {value, w.constant(first, 2)});
  value = cast(value, other);
  if (random.chance(0.25))
    value = arithmetic(value);
  return random.chance(0.75) ? cast(value, first) : value;
}

Value PeepholeWriter::choice(Value value) {
  Type type = value.getType(), bit = w.builder.getI1Type();
  Value other = operandFor(value);
  auto compare = [&]() -> Value {
    using enum FCmpPredicate;
    if (isa<FloatType>(type))
      return w.create<FCmpOp>(
          random.pick({oeq, olt, olt, ogt, ogt, ole, oge, one, une, ult, uge}),
          value, other);
    return w.create<ICmpOp>(
        ICmpPredicate(random.between(0, getMaxEnumValForICmpPredicate())),
        value, other);
  };
  Value condition = compare();
  switch (random.below(6)) {
  case 0:
    return w.convert(condition, w.drawInteger());
  case 1:
    return w.create<XOrOp>(condition, w.constant(bit, 1));
  case 2:
    return w.write(random.pick({"llvm.and", "llvm.or"}),
                   {condition, compare()});
  case 3: {
    // A logical `and`, whose first half keeps poison out of the second.
    Value amount = w.variable(w.drawInteger());
    Type word = amount.getType();
    Value fits = w.create<ICmpOp>(ICmpPredicate::ult, amount,
                                  w.constant(word, widthOf(word)));
    Value shifted = w.create<ShlOp>(w.variable(word), amount);
    return w.create<SelectOp>(
        fits,
        w.create<ICmpOp>(ICmpPredicate::sgt, shifted, w.constant(word, number)),
        w.constant(bit, random.below(2)));
  }
  default:
    std::array arms = {value, other};
    if (random.chance(0.3))
      arms = {w.constant(type, random.pick({1, -1})), w.constant(type, 0)};
    random.shuffle(arms);
    return w.create<SelectOp>(condition, arms[0], arms[1]);
  }
}

static void writePeepholes(Writer &w) {
  using Step = Value (PeepholeWriter::*)(Value);
  constexpr Step steps[] = {&PeepholeWriter::arithmetic, &PeepholeWriter::casts,
                            &PeepholeWriter::choice, &PeepholeWriter::unary};
  for (int64_t patterns = w.random.between(1, 3); patterns > 0; --patterns) {
    PeepholeWriter pattern(w);
    Value value = w.variable(w.random.chance(0.3)
                                 ? w.random.pick<Type>({w.builder.getF32Type(),
                                                        w.builder.getF64Type()})
                                 : w.drawInteger());
    for (int64_t count = w.random.between(1, 2);
         count > 0 && !value.getType().isInteger(1); --count)
      value = (pattern.*steps[w.random.weighted({5, 2.5, 2.5, 1})])(value);
    w.offer(value);
  }
}

/// Compares two pointers into one slot, or gets from one to the other by
/// integer arithmetic.
static void writeAddresses(Writer &w) {
  Slot whole = w.drawSlot(/*toWrite=*/false);
  Slot first = w.drawPart(whole, /*toLeaf=*/true),
       second = w.drawPart(whole, /*toLeaf=*/true);
  if (w.random.chance(0.5))
    return w.offer(
        w.create<ICmpOp>(w.random.pick({ICmpPredicate::eq, ICmpPredicate::ne,
                                        ICmpPredicate::ult}),
                         first.pointer, second.pointer)
            .getResult());
  auto numberOf = [&](const Slot &slot) {
    return w.create<PtrToIntOp>(w.builder.getI64Type(), slot.pointer);
  };
  Value start = numberOf(first),
        distance = w.create<SubOp>(numberOf(second), start);
  second.pointer = w.create<IntToPtrOp>(
      w.pointerType, w.create<AddOp>(start, distance).getResult());
  w.offer({distance, w.load(second)});
}

/// A division that only its branch keeps from dividing by zero.
static bool writeGuardedDivision(Writer &w) {
  if (!w.here.mayBranch)
    return false;
  Type type = w.drawInteger();
  Value dividend = w.variable(type), divisor = w.variable(type),
        zero = w.constant(type, 0);
  Value isSafe = w.create<ICmpOp>(ICmpPredicate::sgt, divisor, zero);
  Block *join = w.splitOff(type), *before = w.builder.getBlock();
  Block *guarded = w.builder.createBlock(join);
  w.create<BrOp>(w.write(w.random.pick({"llvm.udiv", "llvm.sdiv", "llvm.urem",
                                        "llvm.srem"}),
                         {dividend, divisor}),
                 join);
  w.builder.setInsertionPointToEnd(before);
  w.create<CondBrOp>(isSafe, guarded, ValueRange(), join, zero);
  w.resumeAt(join);
  return true;
}

void addPeepholeRecipes(Registry &registry) {
  registry.add<Recipe>({
      {"number.peephole", 8, writePeepholes},
      {"pointer.addresses", 0.6, writeAddresses},
      {"block.guard", 0.4, writeGuardedDivision},
  });
  registry.add(WrittenOps::by<Writer>({"llvm.fptosi", "llvm.fptoui"}));
}

} // namespace passfuzz::dialects::llvmir
