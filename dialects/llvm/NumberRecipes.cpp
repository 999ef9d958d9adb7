//===- NumberRecipes.cpp - Arithmetic, aggregates and vectors -------------===//

#include "dialects/llvm/Writer.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OpModel.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

//===----------------------------------------------------------------------===//
// Flags
//===----------------------------------------------------------------------===//

/// Adds a flag that `value`'s op may have. Inputs are then drawn that keep it.
static Value withFlag(Writer &w, Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !w.policy.wants("operand.flags", 0.2))
    return value;
  using enum IntegerOverflowFlags;
  if (auto wrapping = dyn_cast<IntegerOverflowFlagsInterface>(op))
    wrapping.setOverflowFlags(w.random.pick({nsw, nsw, nuw, nsw | nuw}));
  if (auto cast = dyn_cast<NonNegFlagInterface>(op))
    cast.setNonNeg(true);
  if (isa<FAddOp, FSubOp, FMulOp, FDivOp>(op))
    op->setAttr("fastmathFlags",
                FastmathFlagsAttr::get(
                    op->getContext(),
                    w.random.pick({FastmathFlags::nnan, FastmathFlags::ninf,
                                   FastmathFlags::nsz})));
  return value;
}

/// Takes back what `op` promises. Fails if it promises nothing.
static LogicalResult dropFlags(Operation *op) {
  bool changed = false;
  if (auto wrapping = dyn_cast<IntegerOverflowFlagsInterface>(op)) {
    changed = wrapping.getOverflowFlags() != IntegerOverflowFlags::none;
    wrapping.setOverflowFlags(IntegerOverflowFlags::none);
  }
  if (auto address = dyn_cast<GEPOp>(op)) {
    changed = address.getNoWrapFlags() != GEPNoWrapFlags::none;
    address.setNoWrapFlags(GEPNoWrapFlags::none);
  }
  for (StringRef name :
       {"isExact", "isDisjoint", "nonNeg", "volatile_", "invariant", "tbaa"})
    if (op->getInherentAttr(name).value_or(nullptr)) {
      op->removeAttr(name);
      changed = true;
    }
  if (auto loose = dyn_cast<FastmathFlagsInterface>(op);
      loose && loose.getFastmathAttr() &&
      loose.getFastmathAttr().getValue() != FastmathFlags::none) {
    op->setAttr("fastmathFlags",
                FastmathFlagsAttr::get(op->getContext(), FastmathFlags::none));
    changed = true;
  }
  return success(changed);
}

/// How many promises `op` makes.
static int64_t countFlags(Operation *op) {
  auto wrapping = dyn_cast<IntegerOverflowFlagsInterface>(op);
  auto address = dyn_cast<GEPOp>(op);
  auto loose = dyn_cast<FastmathFlagsInterface>(op);
  return (wrapping &&
          wrapping.getOverflowFlags() != IntegerOverflowFlags::none) +
         (address && address.getNoWrapFlags() != GEPNoWrapFlags::none) +
         (loose && loose.getFastmathAttr() &&
          loose.getFastmathAttr().getValue() != FastmathFlags::none) +
         llvm::count_if(op->getAttrs(), [](NamedAttribute attribute) {
           return isa<UnitAttr>(attribute.getValue());
         });
}

static LogicalResult repair(Operation *op, Fault::Kind kind, Random &random) {
  if (succeeded(dropFlags(op)))
    return success();
  if (isa<ShlOp, LShrOp, AShrOp>(op))
    return edit::fitShiftAmount(op, kind, random);
  return isa<SDivOp, UDivOp, SRemOp, URemOp>(op)
             ? edit::fitDivisor(op, kind, random)
             : failure();
}

//===----------------------------------------------------------------------===//
// Integers and floats
//===----------------------------------------------------------------------===//

constexpr StringRef plainOps[] = {"llvm.add", "llvm.sub", "llvm.mul",
                                  "llvm.and", "llvm.or",  "llvm.xor"};
constexpr StringRef shifts[] = {"llvm.shl", "llvm.lshr", "llvm.ashr"};
constexpr StringRef divisions[] = {"llvm.sdiv", "llvm.udiv", "llvm.srem",
                                   "llvm.urem"};
constexpr StringRef intrinsics[] = {"llvm.intr.smax",     "llvm.intr.smin",
                                    "llvm.intr.umax",     "llvm.intr.umin",
                                    "llvm.intr.sadd.sat", "llvm.intr.uadd.sat",
                                    "llvm.intr.ssub.sat", "llvm.intr.usub.sat"};
constexpr StringRef floatOps[] = {
    "llvm.fadd",         "llvm.fsub",         "llvm.fmul",
    "llvm.fdiv",         "llvm.intr.maxnum",  "llvm.intr.minnum",
    "llvm.intr.maximum", "llvm.intr.minimum", "llvm.intr.copysign"};

/// One of the usual ops, with `subject` for an operand.
static Value extend(Writer &w, Value subject, bool byConstant) {
  Type type = subject.getType();
  auto other = [&] {
    return byConstant ? w.drawConstant(type) : w.valueOf(type);
  };
  if (isa<FloatType>(getElementTypeOrSelf(type)))
    return w.random.chance(0.2)
               ? w.write(w.random.pick({"llvm.fneg", "llvm.intr.fabs"}),
                         subject)
               : withFlag(w,
                          w.write(w.random.pick(floatOps), {subject, other()}));
  int64_t width = widthOf(getElementTypeOrSelf(type));
  switch (w.random.weighted({6, 2, 1.5, 0.7})) {
  case 0: {
    std::array operands = {subject, other()};
    if (w.random.chance(0.15))
      std::swap(operands[0], operands[1]);
    return withFlag(w, w.write(w.random.pick(plainOps), operands));
  }
  case 1: {
    Value amount =
        byConstant || w.random.chance(0.7)
            ? w.constant(type,
                         w.random.pick<int64_t>({0, 1, 2, 3, 4, width - 1}))
            : w.write("llvm.and", {w.variable(type), w.constant(type, 7)});
    return withFlag(w, w.write(w.random.pick(shifts), {subject, amount}));
  }
  case 2: {
    Value divisor =
        byConstant || w.random.chance(0.6)
            ? w.constant(type, w.random.pick({1, 2, 3, 4, 7, 8, 16, -2, -3}))
            : w.variable(type);
    return w.write(w.random.pick(divisions), {subject, divisor});
  }
  default:
    return w.write(w.random.pick(intrinsics), {subject, other()});
  }
}

static void writeArithmetic(Writer &w) {
  w.offer(extend(w, w.variable(w.drawNumber()), /*byConstant=*/false));
}

/// Ops with constants, one on top of the other, as peepholes match them.
static void writeChain(Writer &w) {
  Value value = extend(w, w.variable(w.drawNumber()), /*byConstant=*/true);
  Operation *last = value.getDefiningOp();
  if (llvm::is_contained(plainOps, last->getName().getStringRef()) &&
      w.random.chance(0.5))
    value = withFlag(w, w.write(last->getName().getStringRef(),
                                {value, w.drawConstant(value.getType())}));
  else
    value = extend(w, value, /*byConstant=*/true);
  w.offer(value);
}

/// Flags that hold of any operand.
static void writeKeptPromise(Writer &w) {
  Type type = w.drawInteger();
  Value bits = w.constant(type, w.random.between(1, 3));
  Value high = w.create<ShlOp>(w.variable(type), bits);
  if (w.random.chance(0.5)) {
    auto both = w.create<OrOp>(
        high, w.create<AndOp>(w.variable(type), w.constant(type, 1)));
    both.setIsDisjoint(true);
    return w.offer(both.getResult());
  }
  Value back =
      w.random.chance(0.5)
          ? w.write(w.random.pick({"llvm.lshr", "llvm.ashr"}), {high, bits})
          : w.write(w.random.pick({"llvm.sdiv", "llvm.udiv"}),
                    {high, w.constant(type, 2)});
  cast<ExactFlagInterface>(back.getDefiningOp()).setIsExact(true);
  w.offer(back);
}

static void writeCasts(Writer &w) {
  Value value = w.variable(w.drawNumber());
  for (int64_t count = w.random.between(1, 2); count > 0; --count) {
    Type type = w.builder.getIntegerType(w.random.pick({1, 8, 16, 32, 64}));
    if (w.random.chance(0.2))
      type = w.drawNumber();
    if (type != value.getType())
      value = withFlag(w, w.convert(value, type));
  }
  w.offer(value);
}

static void writeBitcast(Writer &w) {
  Type integer = w.builder.getI32Type();
  Value bits = w.variable(integer);
  Type other = w.random.pick<Type>(
      {w.builder.getF32Type(), VectorType::get(4, w.builder.getI8Type()),
       VectorType::get(2, w.builder.getI16Type())});
  Value value = w.create<BitcastOp>(other, bits);
  if (w.random.chance(0.5))
    value = extend(w, value, /*byConstant=*/true);
  w.offer(w.create<BitcastOp>(integer, value).getResult());
}

static void writeSelect(Writer &w) {
  Value condition = w.condition();
  Operation *compare = condition.getDefiningOp();
  if (w.random.chance(0.25))
    return w.offer(w.convert(condition, w.drawInteger()));
  if (w.random.chance(0.2))
    condition = w.write(w.random.pick({"llvm.and", "llvm.or", "llvm.xor"}),
                        {condition, w.condition()});
  Type type = w.drawNumber();
  SmallVector<Value, 2> arms(compare->getOperands());
  if (arms.empty() || w.random.chance(0.6))
    arms = {w.valueOf(type), w.valueOf(type)};
  w.random.shuffle(arms);
  w.offer(w.create<SelectOp>(condition, arms[0], arms[1]).getResult());
}

static void writeBitCount(Writer &w) {
  Type type = w.drawInteger();
  Value x = w.variable(type);
  switch (w.random.below(6)) {
  case 0:
    return w.offer(w.create<AbsOp>(type, x, false).getResult());
  case 1:
    return w.offer(w.create<CountLeadingZerosOp>(type, x, false).getResult());
  case 2:
    return w.offer(w.create<CountTrailingZerosOp>(type, x, false).getResult());
  case 3:
    return w.offer(w.write(w.random.pick({"llvm.intr.fshl", "llvm.intr.fshr"}),
                           {x, w.variable(type), w.valueOf(type)}));
  default:
    return w.offer(
        w.write(w.random.pick({"llvm.intr.ctpop", "llvm.intr.bitreverse"}), x));
  }
}

Value drawPoisonAtTimes(Writer &w) {
  Type type = w.drawInteger();
  Value x = w.variable(type), value;
  switch (w.random.weighted({5, 2, 1, 1, 1})) {
  case 0:
    value = w.write(w.random.pick({"llvm.add", "llvm.sub", "llvm.mul"}),
                    {x, w.valueOf(type)});
    cast<IntegerOverflowFlagsInterface>(value.getDefiningOp())
        .setOverflowFlags(w.random.pick(
            {IntegerOverflowFlags::nsw, IntegerOverflowFlags::nuw}));
    break;
  case 1:
    value = w.write(w.random.pick(shifts), {x, w.variable(type)});
    break;
  case 2:
    value = w.write(w.random.pick({"llvm.lshr", "llvm.ashr", "llvm.udiv"}),
                    {x, w.constant(type, 2)});
    cast<ExactFlagInterface>(value.getDefiningOp()).setIsExact(true);
    break;
  case 3:
    value = w.write("llvm.or", {x, w.valueOf(type)});
    value.getDefiningOp<OrOp>().setIsDisjoint(true);
    break;
  default:
    value = w.create<SelectOp>(w.condition(), x, w.create<PoisonOp>(type));
  }
  // An op that cannot make poison still passes it on.
  if (w.random.chance(0.3))
    value = w.random.chance(0.3)
                ? w.convert(value, w.drawInteger())
                : w.write(w.random.pick(plainOps), {value, w.valueOf(type)});
  return value;
}

/// Only what may be poison gives a `freeze` work.
static void writeFreeze(Writer &w) {
  w.offer(w.create<FreezeOp>(drawPoisonAtTimes(w)).getResult());
}

constexpr StringRef checkedOps[] = {
    "llvm.intr.sadd.with.overflow", "llvm.intr.uadd.with.overflow",
    "llvm.intr.ssub.with.overflow", "llvm.intr.usub.with.overflow",
    "llvm.intr.smul.with.overflow", "llvm.intr.umul.with.overflow"};

static void writeChecked(Writer &w) {
  Type type = w.drawInteger();
  Value pair =
      w.write(w.random.pick(checkedOps), {w.variable(type), w.valueOf(type)},
              LLVMStructType::getLiteral(type.getContext(),
                                         {type, w.builder.getI1Type()}));
  w.offer(
      {w.create<ExtractValueOp>(pair, 1), w.create<ExtractValueOp>(pair, 0)});
}

static void writeWide(Writer &w) {
  Type word = w.builder.getI64Type(), wide = w.builder.getIntegerType(128);
  Value value =
      w.write(w.random.pick(plainOps), {w.convert(w.variable(word), wide),
                                        w.convert(w.valueOf(word), wide)});
  value = w.write(w.random.pick(shifts),
                  {value, w.constant(wide, w.random.pick({1, 32, 64, 100}))});
  w.offer(w.convert(value, word));
}

//===----------------------------------------------------------------------===//
// Aggregates and vectors
//===----------------------------------------------------------------------===//

/// A way into `type`, to a part whose type it leaves there.
static SmallVector<int64_t> drawPath(Writer &w, Type &type, double goesOn) {
  SmallVector<int64_t> path;
  while (isa<LLVMStructType, LLVMArrayType>(type) &&
         (path.empty() || w.random.chance(goesOn))) {
    path.push_back(w.random.below(countParts(type, 1)));
    type = typeOfPart(type, path.back());
  }
  return path;
}

static bool writeAggregate(Writer &w) {
  Type type = w.drawLayout();
  if (!isa<LLVMStructType, LLVMArrayType>(type))
    return false;
  Value whole = w.valueOf(type);
  for (int64_t count = w.random.between(0, 2); count > 0; --count) {
    Type part = type;
    SmallVector<int64_t> path = drawPath(w, part, 0.6);
    whole = w.create<InsertValueOp>(whole, w.valueOf(part), path);
  }
  if (w.random.chance(0.15))
    whole = w.create<SelectOp>(w.condition(), whole, w.valueOf(type));
  for (int64_t count = w.random.between(1, 2); count > 0; --count) {
    Value value = whole;
    for (Type part = type; isa<LLVMStructType, LLVMArrayType>(part);)
      value = w.create<ExtractValueOp>(value, drawPath(w, part, 0.6));
    w.offer(value);
  }
  return true;
}

constexpr StringRef reductions[] = {
    "llvm.intr.vector.reduce.add", "llvm.intr.vector.reduce.xor",
    "llvm.intr.vector.reduce.smax", "llvm.intr.vector.reduce.umin"};

static void writeLanes(Writer &w) {
  int32_t count = w.random.pick({1, 2, 4, 4});
  Type element = w.drawNumber(), type = VectorType::get(count, element);
  auto drawLane = [&] {
    return w.random.chance(0.25)
               ? w.below(count)
               : w.constant(w.builder.getI32Type(), w.random.below(count));
  };
  Value vector = w.valueOf(type);
  for (int64_t steps = w.random.between(1, 3); steps > 0; --steps) {
    SmallVector<int32_t> mask;
    while (int32_t(mask.size()) < count)
      mask.push_back(w.random.below(2 * count));
    if (w.random.chance(0.4))
      vector =
          w.create<InsertElementOp>(vector, w.valueOf(element), drawLane());
    else if (w.random.chance(0.6))
      vector = w.create<ShuffleVectorOp>(vector, w.valueOf(type), mask);
    else
      vector = extend(w, vector, /*byConstant=*/false);
  }
  if (w.random.chance(0.5))
    vector = w.create<ExtractElementOp>(vector, drawLane());
  else if (isa<IntegerType>(element) && w.random.chance(0.5))
    vector = w.write(w.random.pick(reductions), vector, element);
  w.offer(vector);
}

void addNumberRecipes(Registry &registry) {
  registry.add<Recipe>({
      {"number.arithmetic", 4, writeArithmetic},
      {"number.chain", 3, writeChain},
      {"number.kept-promise", 0.5, writeKeptPromise},
      {"number.casts", 2, writeCasts},
      {"number.bitcast", 0.4, writeBitcast},
      {"number.select", 2, writeSelect},
      {"number.bit-count", 0.7, writeBitCount},
      {"number.freeze", 0.7, writeFreeze},
      {"number.checked", 0.4, writeChecked},
      {"number.wide", 0.3, writeWide},
      {"aggregate.fields", 1.5, writeAggregate},
      {"aggregate.lanes", 1, writeLanes},
  });
  for (ArrayRef<StringRef> names : std::initializer_list<ArrayRef<StringRef>>{
           plainOps, shifts, divisions, intrinsics, floatOps, checkedOps,
           reductions})
    registry.add(WrittenOps::by<Writer>(names));
  registry.add(WrittenOps::by<Writer>(
      {"llvm.bitcast", "llvm.extractelement", "llvm.extractvalue", "llvm.fneg",
       "llvm.freeze", "llvm.insertelement", "llvm.intr.abs",
       "llvm.intr.bitreverse", "llvm.intr.ctlz", "llvm.intr.ctpop",
       "llvm.intr.cttz", "llvm.intr.fabs", "llvm.intr.fshl", "llvm.intr.fshr",
       "llvm.select", "llvm.shufflevector"}));

  OpModel &dialect = registry.model("llvm");
  dialect.repair = repair;
  dialect.cost = [](Operation *op) {
    return Cost{.attributes = countFlags(op)};
  };
  dialect.shrinkBy(Move::DefaultAttribute, [](Operation *op, Edits &edits) {
    if (countFlags(op) > 0)
      edits.push_back([op](Case &) { return dropFlags(op); });
  });
}

} // namespace passfuzz::dialects::llvmir
