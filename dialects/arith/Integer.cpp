//===- Integer.cpp - The integer ops of arith, and index ------------------===//

#include "dialects/arith/Families.h"
#include "dialects/arith/generator/Operands.h"
#include "dialects/common/ElementRule.h"
#include "passfuzz/Editing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"

namespace passfuzz::dialects::arith {

using namespace common;
using namespace scalars;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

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
  auto flags = dyn_cast<ArithIntegerOverflowFlagsInterface>(e.op);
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
    return e.in.undecided(e.op, "open-divisor", "the divisor is open");
  if (e.y() == 0)
    return e.in.undefined(e.op, "division by zero");
  if (!isSigned || e.y() != -1 || e.a().isPoison())
    return success();
  if (e.a().isOpen())
    return e.in.undecided(e.op, "open-dividend",
                          "an open value is divided by -1");
  if (e.x() == e.type.least())
    return e.in.undefined(e.op, Twine(e.x()) + " divided by -1 overflows");
  return success();
}

static void addDivisions(Registry &registry, ArrayRef<SharedRule> divisions,
                         bool isSigned) {
  for (const SharedRule &entry : divisions)
    for (StringRef name : {entry.arith, entry.index})
      defineByRule(
          registry,
          {name, [rule = entry.rule, isSigned](E e) -> FailureOr<Scalar> {
             if (failed(checkDivision(e, isSigned)))
               return failure();
             return applyIntegerRule(e, rule);
           }});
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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// An op that may promise not to overflow.
static Value writeWrapping(ScalarWriter &s, StringRef name, Type type) {
  using Flags = IntegerOverflowFlags;
  if (!s.policy.wants("operand.overflow-flags", 0.1))
    return scalars::binary(s, name, type);
  Flags flags =
      s.random.pick({Flags::nsw, Flags::nuw, Flags::nsw | Flags::nuw});
  return withFlags(s.create(name, {tame(s, type), tame(s, type)}),
                   name == "arith.subi" ? Flags::nsw : flags);
}

static Value writeDivision(ScalarWriter &s, StringRef name, Type type) {
  Value dividend = subject(s, type), divisor;
  if (s.random.chance(0.3))
    divisor = tame(s, type);
  else if (s.random.chance(0.2))
    divisor =
        s.create("arith.ori", {subject(s, type, dividend), s.number(type, 1)});
  else if (s.random.chance(0.2))
    divisor = s.number(type, drawLimit(s, type));
  else
    divisor =
        s.number(type, s.random.pick({1, 2, 3, 4, 5, 7, 8, -1, -2, -3, -5}));
  return s.create(name, {dividend, divisor});
}

static Value writeShift(ScalarWriter &s, StringRef name, Type type) {
  // An `index` may be 32 bits wide elsewhere, so folders stop at 31.
  int64_t most = isIndex(type) ? 31 : widthOf(type) - 1;
  Value value = subject(s, type), amount;
  if (s.random.chance(0.2))
    amount = tame(s, type);
  else if (s.random.chance(0.3))
    amount =
        s.create("arith.andi", {s.variable(type, value), s.number(type, most)});
  else
    amount =
        s.number(type, s.random.pick<int64_t>({0, 1, 2, 3, most / 2, most}));
  return s.create(name, {value, amount});
}

/// An op whose second result is the carry or the high half.
static Value writeExtended(ScalarWriter &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  OperationState state(s.builder.getUnknownLoc(), name);
  state.addOperands(operandPair(s, type));
  state.addTypes(
      {type, name == "arith.addui_extended" ? integerLike(s, type, 1) : type});
  Operation *op = s.builder.create(state);
  if (s.random.chance(0.6))
    s.offer(op->getResult(0));
  return s.convert(op->getResult(1), type);
}

template <auto Build>
static Value onIndex(ScalarWriter &s, StringRef name, Type type) {
  return type.isIndex() ? Build(s, name, type) : Value();
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static SmallVector<Attribute> overflowChoices(Operation *op) {
  using enum IntegerOverflowFlags;
  if (!isa<ArithIntegerOverflowFlagsInterface>(op))
    return {};
  SmallVector<Attribute> choices;
  for (IntegerOverflowFlags flags : {none, nsw, nuw, nsw | nuw})
    choices.push_back(IntegerOverflowFlagsAttr::get(op->getContext(), flags));
  return choices;
}

static void addHooks(Registry &registry) {
  for (OpModel *model : modelsOf<ShLIOp, ShRSIOp, ShRUIOp, index::ShlOp,
                                 index::ShrSOp, index::ShrUOp>(registry))
    model->repair = edit::fitShiftAmount;
  for (const SharedRule &entry :
       llvm::concat<const SharedRule>(signedDivisions, unsignedDivisions))
    for (StringRef name : {entry.arith, entry.index})
      registry.model(name).repair = edit::fitDivisor;

  registry.add(Setting{"overflowFlags", overflowChoices, /*isPromise=*/true});
  registry.add(Setting{"isExact",
                       [](Operation *op) -> SmallVector<Attribute> {
                         return {Attribute(), UnitAttr::get(op->getContext())};
                       },
                       /*isPromise=*/true});
  registry.add<Siblings>({
      {.names = {"arith.addi",      "arith.subi",     "arith.muli",
                 "arith.xori",      "arith.andi",     "arith.ori",
                 "arith.minsi",     "arith.maxsi",    "arith.minui",
                 "arith.maxui",     "arith.shli",     "arith.shrsi",
                 "arith.shrui",     "arith.divsi",    "arith.divui",
                 "arith.remsi",     "arith.remui",    "arith.floordivsi",
                 "arith.ceildivsi", "arith.ceildivui"}},
      {.names = {"arith.extsi", "arith.extui"}},
      {.names = {"arith.index_cast", "arith.index_castui"}},
      {.names = {"arith.mulsi_extended", "arith.mului_extended"}},
  });
}

void addIntegerOps(Registry &registry) {
  for (const SharedRule &entry : totalRules)
    addIntegerRules(registry,
                    {{entry.arith, entry.rule}, {entry.index, entry.rule}});
  addIntegerRules(registry, {{"arith.extsi", signExtend},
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

  registry.define<ConstantOp>([](Interpreter &in, ConstantOp op) {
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

  registry.add<Recipe>({
      {"arith.addi", 4, writeWrapping, types::Integers},
      {"arith.subi", 3, writeWrapping, types::Integers},
      {"arith.muli", 3, writeWrapping, types::Integers},
      {"arith.andi", 1, scalars::binary, types::Integers},
      {"arith.ori", 1, scalars::binary, types::Integers},
      {"arith.xori", 1.5, scalars::binary, types::Integers},
      {"arith.maxsi", 1, scalars::binary, types::Integers},
      {"arith.minsi", 1, scalars::binary, types::Integers},
      {"arith.maxui", 1, scalars::binary, types::Integers},
      {"arith.minui", 1, scalars::binary, types::Integers},
      {"arith.divsi", 1, writeDivision, types::Integers},
      {"arith.divui", 1, writeDivision, types::Integers},
      {"arith.remsi", 1, writeDivision, types::Integers},
      {"arith.remui", 1, writeDivision, types::Integers},
      {"arith.ceildivsi", 1, writeDivision, types::Integers},
      {"arith.ceildivui", 1, writeDivision, types::Integers},
      {"arith.floordivsi", 1, writeDivision, types::Integers},
      {"arith.shli", 1, writeShift, types::Integers},
      {"arith.shrsi", 1, writeShift, types::Integers},
      {"arith.shrui", 1, writeShift, types::Integers},
      {"arith.addui_extended", 0.5, writeExtended, types::Integers},
      {"arith.mulsi_extended", 0.5, writeExtended, types::Integers},
      {"arith.mului_extended", 0.5, writeExtended, types::Integers},
      {"index.add", 3, onIndex<scalars::binary>, types::Integers},
      {"index.sub", 3, onIndex<scalars::binary>, types::Integers},
      {"index.mul", 3, onIndex<scalars::binary>, types::Integers},
      {"index.and", 2, onIndex<scalars::binary>, types::Integers},
      {"index.or", 2, onIndex<scalars::binary>, types::Integers},
      {"index.xor", 2, onIndex<scalars::binary>, types::Integers},
      {"index.maxs", 2, onIndex<scalars::binary>, types::Integers},
      {"index.mins", 2, onIndex<scalars::binary>, types::Integers},
      {"index.maxu", 2, onIndex<scalars::binary>, types::Integers},
      {"index.minu", 2, onIndex<scalars::binary>, types::Integers},
      {"index.divs", 2, onIndex<writeDivision>, types::Integers},
      {"index.divu", 2, onIndex<writeDivision>, types::Integers},
      {"index.rems", 2, onIndex<writeDivision>, types::Integers},
      {"index.remu", 2, onIndex<writeDivision>, types::Integers},
      {"index.ceildivs", 2, onIndex<writeDivision>, types::Integers},
      {"index.ceildivu", 2, onIndex<writeDivision>, types::Integers},
      {"index.floordivs", 2, onIndex<writeDivision>, types::Integers},
      {"index.shl", 2, onIndex<writeShift>, types::Integers},
      {"index.shrs", 2, onIndex<writeShift>, types::Integers},
      {"index.shru", 2, onIndex<writeShift>, types::Integers},
      {"arith.andi", 1, scalars::binary, types::I1},
      {"arith.ori", 1, scalars::binary, types::I1},
      {"arith.xori", 1, scalars::binary, types::I1},
  });

  addHooks(registry);
}

} // namespace passfuzz::dialects::arith
