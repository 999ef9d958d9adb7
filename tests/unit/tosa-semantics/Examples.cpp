//===- Examples.cpp - One TOSA op on given operands -----------------------===//

#include "Examples.h"

#include "passfuzz/semantics/Floats.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz::test {

static SmallVector<StringRef> fields(StringRef text, StringRef separators) {
  SmallVector<StringRef> parts;
  llvm::SplitString(text, parts, separators);
  return parts;
}

static Scalar parseElement(StringRef text, ScalarType type) {
  if (text == "?")
    return type.isFloat() ? Scalar::openReal(1) : Scalar::openInteger(1);
  if (!type.isFloat())
    return Scalar::integer(type.wrap(std::stoll(text.str())));
  auto [low, high] = text.split("..");
  auto number = [&](StringRef digits) {
    return Scalar::real(
        floats::round(std::strtod(digits.str().c_str(), nullptr), type));
  };
  return high.empty() ? number(low) : join(number(low), number(high));
}

static Tensor parseTensor(StringRef typeText, ArrayRef<StringRef> words) {
  auto type = cast<ShapedType>(
      parseType(("tensor<" + typeText + ">").str(), &context()));
  Tensor tensor = {*ScalarType::of(type), Dims(type.getShape())};
  for (size_t i = 0; i < size_t(type.getNumElements()); ++i)
    tensor.elements.push_back(
        parseElement(words[std::min(i, words.size() - 1)], tensor.type));
  return tensor;
}

Run run(const Example &example) {
  Input input;
  std::string shapes;
  std::vector<std::string> arguments, values, types;
  for (StringRef operand : fields(example.operands, ";")) {
    SmallVector<StringRef> words = fields(operand, " ");
    StringRef type = words.front();
    ArrayRef<StringRef> elements = ArrayRef(words).drop_front();
    values.push_back(formatv("%v{0}", values.size()));
    if (type == "shape") {
      types.push_back(formatv("!tosa.shape<{0}>", elements.size()));
      shapes += formatv("{0} = tosa.const_shape {{values = dense<[{1}]> : "
                        "tensor<{2}xindex>} : () -> {3}\n",
                        values.back(), llvm::join(elements, ", "),
                        elements.size(), types.back());
      continue;
    }
    bool hidden = type.consume_front("*");
    input.push_back(parseTensor(type, elements));
    types.push_back(formatv("tensor<{0}{1}>", hidden ? "*x" : "",
                            hidden ? fields(type, "x").back() : type));
    arguments.push_back(values.back() + ": " + types.back());
  }

  std::vector<std::string> results, resultTypes;
  for (StringRef type : fields(example.results, "; ")) {
    results.push_back(formatv("%r{0}", results.size()));
    resultTypes.push_back(
        formatv(type.starts_with("shape") ? "!tosa.{0}" : "tensor<{0}>", type));
  }
  auto [name, attributes] = StringRef(example.op).split(' ');
  OwningModule module = parse(
      formatv("func.func @f({0}) -> ({1}) {{\n{2}{3} = tosa.{4} {5} {{{6}} : "
              "({7}) -> ({1})\nreturn {3} : {1}\n}",
              llvm::join(arguments, ", "), llvm::join(resultTypes, ", "),
              shapes, llvm::join(results, ", "), name, llvm::join(values, ", "),
              attributes, llvm::join(types, ", ")));
  return interpret(*module->getOps<func::FuncOp>().begin(), input);
}

static void check(ArrayRef<Example> examples) {
  for (const Example &example : examples) {
    SCOPED_TRACE(formatv("{0} on {1}", example.op, example.operands).str());
    Run outcome = run(example);
    if (outcome.fault && StringRef(example.expected).starts_with("un"))
      EXPECT_THAT(describe(outcome), testing::StartsWith(example.expected));
    else
      EXPECT_EQ(describe(outcome), example.expected);
  }
}

TEST(Tosa, ElementwiseOps) { check(elementwiseExamples()); }
TEST(Tosa, MovementAndShapeOps) { check(movementExamples()); }
TEST(Tosa, TensorOps) { check(tensorExamples()); }

TEST(Tosa, EveryOpHasAnExampleWithValues) {
  // These need whole programs: see ControlFlowTest.cpp.
  llvm::StringSet<> tested = {"const",         "const_shape",   "cond_if",
                              "while_loop",    "yield",         "variable",
                              "variable_read", "variable_write"};
  for (ArrayRef<Example> table :
       {elementwiseExamples(), movementExamples(), tensorExamples()})
    for (const Example &example : table)
      if (!StringRef(example.expected).starts_with("un"))
        tested.insert(StringRef(example.op).split(' ').first);
  int count = 0;
  for (StringRef name : test::registry().definedOps())
    if (name.consume_front("tosa.")) {
      ++count;
      EXPECT_TRUE(tested.contains(name)) << name.str();
    }
  // MLIR 22 has 94. The three block-scaled ops and custom cannot be run.
  EXPECT_GE(count, 90);
}

} // namespace passfuzz::test
