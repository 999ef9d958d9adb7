//===- Generator.cpp - Programs of SPIR-V ops -----------------------------===//

#include "dialects/common/TextWriter.h"
#include "dialects/spirv/Families.h"

namespace passfuzz::dialects::spirv {

using namespace common;

namespace {

constexpr const char *binaries[] = {
    "IAdd",       "ISub",    "IMul",   "SDiv",       "SMod",
    "SRem",       "UDiv",    "UMod",   "BitwiseAnd", "BitwiseOr",
    "BitwiseXor", "GL.SMax", "GL.SMin"};
constexpr const char *unaries[] = {"SNegate", "Not", "BitCount", "BitReverse"};
constexpr const char *shifts[] = {"ShiftLeftLogical", "ShiftRightArithmetic",
                                  "ShiftRightLogical"};
constexpr const char *comparisons[] = {
    "IEqual",       "INotEqual",         "SLessThan", "SLessThanEqual",
    "SGreaterThan", "SGreaterThanEqual", "ULessThan", "ULessThanEqual",
    "UGreaterThan", "UGreaterThanEqual"};
constexpr const char *logicals[] = {"LogicalAnd", "LogicalOr", "LogicalEqual",
                                    "LogicalNotEqual"};
constexpr const char *extendeds[] = {"IAddCarry", "SMulExtended",
                                     "UMulExtended"};
constexpr const char *others[] = {
    "Constant",           "Select",           "LogicalNot",
    "CompositeConstruct", "CompositeExtract", "CompositeInsert",
    "SConvert",           "UConvert",         "BitFieldInsert",
    "BitFieldSExtract",   "BitFieldUExtract"};

/// Writes integer arithmetic of one type, in which many operands are constants,
/// for the dialect's folders and for its lowering.
class OpWriter : TextWriter {
public:
  using TextWriter::TextWriter;
  OwningModule write(MLIRContext &context);

private:
  std::string typeOf(int bits) const {
    return absl::Substitute(lanes == 1 ? "i$0" : "vector<$1xi$0>", bits, lanes);
  }
  Name literal(function_ref<int64_t()> draw);
  Name operand();
  Name condition();
  Name clamp(const Name &value);
  Name bitField(const Name &value);
  Name throughComposite(const Name &value);
  Name step(const Name &value);

  int width, lanes;
  std::string type;
  double constantShare;
  SmallVector<Name> values;
};

} // namespace

TextWriter::Name OpWriter::literal(function_ref<int64_t()> draw) {
  std::string text = std::to_string(draw());
  if (lanes > 1 && random.chance(0.6)) {
    for (int lane = 1; lane < lanes; ++lane)
      text += ", " + std::to_string(draw());
    text = "[" + text + "]";
  }
  return let("spirv.Constant $0 : $1", lanes > 1 ? "dense<" + text + ">" : text,
             type);
}

TextWriter::Name OpWriter::operand() {
  if (random.chance(constantShare))
    return literal([&] {
      return random.pick<int64_t>({0, 1, -1, 2, 4, 8, random.between(-20, 20),
                                   random.between(-20, 20),
                                   llvm::minIntN(width), llvm::maxIntN(width)});
    });
  if (values.empty() || random.chance(0.3))
    values.push_back(argument(type));
  return random.pick(values);
}

TextWriter::Name OpWriter::condition() {
  Name a = operand(), b = operand();
  Name truth =
      let("spirv.$0 $1, $2 : $3", random.pick(comparisons), a, b, type);
  if (random.chance(0.25)) {
    Name other = condition();
    truth = let("spirv.$0 $1, $2 : $3", random.pick(logicals), truth, other,
                typeOf(1));
  }
  return random.chance(0.25) ? let("spirv.LogicalNot $0 : $1", truth, typeOf(1))
                             : truth;
}

/// Two selects between a value and a bound that it is compared with. Some of
/// these chains are clamps, and the others nearly.
TextWriter::Name OpWriter::clamp(const Name &value) {
  const char *comparison = random.pick(comparisons);
  Name result = value;
  for (int count = 0; count < 2; ++count) {
    Name bound = operand();
    SmallVector<Name, 2> sides = {random.chance(0.5) ? value : result, bound},
                         arms = {result, bound};
    random.shuffle(sides);
    random.shuffle(arms);
    Name truth =
        let("spirv.$0 $1, $2 : $3", comparison, sides[0], sides[1], type);
    result = let("spirv.Select $0, $1, $2 : $3, $4", truth, arms[0], arms[1],
                 typeOf(1), type);
  }
  return result;
}

TextWriter::Name OpWriter::bitField(const Name &value) {
  int64_t bits = random.chance(0.15) ? width : random.between(0, width);
  Name offset = let("spirv.Constant $0 : i32", random.between(0, width - bits));
  Name count = let("spirv.Constant $0 : i32", bits);
  if (random.chance(0.6))
    return let("spirv.BitField$0Extract $1, $2, $3 : $4, i32, i32",
               random.pick({"S", "U"}), value, offset, count, type);
  Name field = operand();
  return let("spirv.BitFieldInsert $0, $1, $2, $3 : $4, i32, i32", value, field,
             offset, count, type);
}

/// Builds a pair of pairs, replaces pairs and members of it, and takes a member
/// out again, in one step or in two.
TextWriter::Name OpWriter::throughComposite(const Name &value) {
  std::string pair = absl::Substitute("!spirv.array<2 x $0>", type),
              nest = absl::Substitute("!spirv.array<2 x $0>", pair);
  auto construct = [&](const Name &a, const Name &b, const std::string &part,
                       const std::string &whole) {
    return let("spirv.CompositeConstruct $0, $1 : ($2, $2) -> $3", a, b, part,
               whole);
  };
  Name whole = construct(value, operand(), type, pair);
  whole = construct(whole, whole, pair, nest);
  for (int64_t count = random.between(1, 3); count > 0; --count) {
    int64_t outer = random.below(2), inner = random.below(2);
    Name member = operand();
    whole = random.chance(0.5)
                ? let("spirv.CompositeInsert $0, $1[$2 : i32, $3 : i32] : $4 "
                      "into $5",
                      member, whole, outer, inner, type, nest)
                : let("spirv.CompositeInsert $0, $1[$2 : i32] : $3 into $4",
                      construct(member, value, type, pair), whole, outer, pair,
                      nest);
  }
  int64_t outer = random.below(2), inner = random.below(2);
  if (random.chance(0.5))
    return let("spirv.CompositeExtract $0[$1 : i32, $2 : i32] : $3", whole,
               outer, inner, nest);
  return let(
      "spirv.CompositeExtract $0[$1 : i32] : $2",
      let("spirv.CompositeExtract $0[$1 : i32] : $2", whole, outer, nest),
      inner, pair);
}

TextWriter::Name OpWriter::step(const Name &value) {
  if (policy.wants("chain.clamp", 0.03))
    return clamp(value);
  if (policy.wants("chain.bit-field", 0.05))
    return bitField(value);
  if (policy.wants("chain.composite", 0.05))
    return throughComposite(value);
  Name a = value, b = operand();
  if (random.chance(0.3))
    std::swap(a, b);
  switch (random.below(10)) {
  case 0:
    return let("spirv.$0 $1 : $2", random.pick(unaries), value, type);
  case 1: {
    Name amount = literal([&] { return random.below(width); });
    return let("spirv.$0 $1, $2 : $3, $3", random.pick(shifts), value, amount,
               type);
  }
  case 2:
  case 3:
    return let("spirv.Select $0, $1, $2 : $3, $4", condition(), a, b, typeOf(1),
               type);
  case 4: {
    std::string pair = absl::Substitute("!spirv.struct<($0, $0)>", type);
    Name both = let("spirv.$0 $1, $2 : $3", random.pick(extendeds), a, b, pair);
    return let("spirv.CompositeExtract $0[$1 : i32] : $2", both,
               random.below(2), pair);
  }
  case 5: {
    std::string narrow = typeOf(8);
    Name byte = let("spirv.SConvert $0 : $1 to $2", value, type, narrow);
    return let("spirv.$0Convert $1 : $2 to $3", random.pick({"S", "U"}), byte,
               narrow, type);
  }
  default:
    return let("spirv.$0 $1, $2 : $3", random.pick(binaries), a, b, type);
  }
}

OwningModule OpWriter::write(MLIRContext &context) {
  width = random.pick({32, 32, 32, 16, 64});
  lanes = random.pick({1, 1, 1, 2, 3, 4});
  type = typeOf(width);
  constantShare = random.pick({0.3, 0.6, 0.9});
  Name value = operand();
  for (int64_t count = random.between(2, 5); count > 0; --count) {
    values.push_back(value = step(value));
    if (count == 1 || random.chance(0.2))
      addResult(value, type);
  }
  return finish(context);
}

void addGenerator(Registry &registry) {
  auto ops = [](const Registry &registry) {
    std::vector<StringRef> names = registry.definedOps();
    llvm::erase_if(names, [](StringRef name) {
      auto isAmong = [&](const auto &...lists) {
        return (llvm::is_contained(lists, name) || ...);
      };
      return !name.consume_front("spirv.") ||
             !isAmong(binaries, unaries, shifts, comparisons, logicals,
                      extendeds, others);
    });
    return names;
  };
  registry.add(Generator{
      "spirv",
      [](MLIRContext &context, Policy &policy, Random &random) {
        return OpWriter(policy, random).write(context);
      },
      growWithLoops, ops,
      [](ModuleOp module) { return usesDialect(module, "spirv") ? 40 : 0; }});
}

} // namespace passfuzz::dialects::spirv
