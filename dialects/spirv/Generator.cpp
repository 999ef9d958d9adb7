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
constexpr const char *others[] = {"Constant",         "Select",   "LogicalNot",
                                  "CompositeExtract", "SConvert", "UConvert"};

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

TextWriter::Name OpWriter::step(const Name &value) {
  if (policy.wants("chain.clamp", 0.03))
    return clamp(value);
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
