//===- CoreTest.cpp - Runs the examples of the ops beside TOSA ------------===//

#include "CoreExamples.h"
#include "TargetExamples.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

namespace passfuzz::test {

constexpr const char *prelude = R"(
  %minus = arith.constant -1 : index
  %true = arith.constant true
  %false = arith.constant false
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %m = memref.alloc() : memref<2x3xi32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<2x3xi32>, memref<2x3xi32>) -> ()
  %v = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %w = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
  %static = arith.constant dense<[7, 8, 9]> : tensor<3xi32>
  %d = tensor.cast %static : tensor<3xi32> to tensor<?xi32>
  %nan = arith.constant 0x7FC00000 : f32
  %open = arith.bitcast %nan : f32 to i32
  %openIndex = arith.index_cast %open : i32 to index
  %poison = ub.poison : i32
  %poisonIndex = ub.poison : index
)";

static OwningModule wrap(const Twine &definitions, const Twine &ops) {
  std::string text =
      (definitions + "\nfunc.func @main() {\n" + ops + "\nreturn\n}").str();
  if (StringRef(text).contains("gpu.module"))
    text = "module attributes {gpu.container_module} {" + text + "}";
  OwningModule module = parse(text);
  auto main = module->lookupSymbol<func::FuncOp>("main");
  Operation *exit = main.getBody().back().getTerminator();
  exit->setOperands(exit->getPrevNode()->getResults());
  main.setType(FunctionType::get(&context(), {}, exit->getOperandTypes()));
  return module;
}

OwningModule programOf(const Example &example) {
  std::string indices;
  for (int i = 0; i <= 6; ++i)
    indices += formatv("%c{0} = arith.constant {0} : index\n", i);
  return wrap(example.definitions, indices + prelude + example.ops);
}

namespace {

/// The example on one of its lanes as scalars, or on all as vectors.
OwningModule programOf(const LaneExample &example, std::optional<size_t> lane) {
  StringRef type =
      StringRef(example.op).split('!').second.take_while(llvm::isAlnum);
  std::string aliases, ops;
  size_t count = 0;
  for (auto [name, list] : llvm::zip(StringRef("abc"), example.operands)) {
    SmallVector<StringRef> words(llvm::split(list, ' '));
    for (StringRef &word : words)
      word = word == "nan"    ? "0x7FC00000"
             : word == "inf"  ? "0x7F800000"
             : word == "-inf" ? "0xFF800000"
                              : word;
    count = words.size();
    ops += formatv("%{0} = arith.constant {1} : !{2}\n", name,
                   lane ? words[*lane].str()
                        : "dense<[" + llvm::join(words, ", ") + "]>",
                   type);
  }
  for (const char *name :
       {"i1", "i8", "i32", "i64", "index", "f16", "bf16", "f32", "f64"})
    aliases +=
        formatv(lane ? "!{0} = {0}\n// {1}\n" : "!{0} = vector<{1}x{0}>\n",
                name, count);
  return wrap(aliases, ops + "%r" +
                           (StringRef(example.op).contains("_extended") ||
                                    StringRef(example.op).contains("sincos")
                                ? ":2 = "
                                : " = ") +
                           example.op);
}

Run runMain(const OwningModule &module) {
  return interpret(module.get().lookupSymbol<func::FuncOp>("main"), {});
}

/// The runs of each lane as scalars, put together as one.
Run runLanes(const LaneExample &example) {
  Run all;
  for (size_t lane = 0; lane <= StringRef(example.operands[0]).count(' ');
       ++lane) {
    Run one = runMain(programOf(example, lane));
    if (one.fault)
      return one;
    if (lane == 0)
      all = one;
    else
      for (auto [whole, part] : llvm::zip(all.results, one.results))
        whole.elements.push_back(part.elements.front());
  }
  return all;
}

void expectOutcome(const Run &run, StringRef expected, StringRef what) {
  if (expected.contains(':'))
    EXPECT_THAT(describe(run), testing::StartsWith(expected.str()))
        << what.str();
  else
    EXPECT_EQ(describe(run), expected.str()) << what.str();
}

void check(ArrayRef<Example> examples) {
  for (const Example &example : examples)
    expectOutcome(runMain(test::programOf(example)), example.expected,
                  example.ops);
}

TEST(CoreOps, ElementwiseOnScalarsAndVectors) {
  for (const LaneExample &example : laneExamples()) {
    expectOutcome(runLanes(example), example.expected, example.op);
    if (!StringRef(example.op).starts_with("index."))
      expectOutcome(runMain(programOf(example, std::nullopt)), example.expected,
                    example.op);
  }
}

TEST(CoreOps, Control) { check(controlExamples()); }
TEST(CoreOps, Memory) { check(memoryExamples()); }
TEST(CoreOps, Types) { check(typeExamples()); }
TEST(CoreOps, Tensors) { check(tensorExamples()); }
TEST(CoreOps, Linalg) { check(linalgExamples()); }
TEST(CoreOps, Vectors) { check(vectorExamples()); }
TEST(CoreOps, Threads) { check(threadExamples()); }
TEST(CoreOps, Spirv) { check(spirvExamples()); }
TEST(CoreOps, Emitc) { check(emitcExamples()); }
TEST(CoreOps, ShapesAndSparseTensors) { check(shapeExamples()); }

TEST(CoreOps, EveryOpHasAnExample) {
  llvm::StringSet<> used;
  auto note = [&](OwningModule module) {
    module->walk([&](Operation *op) {
      // The region of a named op is not written out, and so tests nothing.
      Operation *parent = op->getParentOp();
      if (!parent || !isa<linalg::LinalgOp>(parent) ||
          isa<linalg::GenericOp>(parent))
        used.insert(op->getName().getStringRef());
    });
  };
  for (const LaneExample &example : laneExamples())
    note(programOf(example, 0));
  for (ArrayRef<Example> examples :
       {controlExamples(), memoryExamples(), typeExamples(), tensorExamples(),
        linalgExamples(), vectorExamples(), threadExamples(), spirvExamples(),
        emitcExamples(), shapeExamples()})
    for (const Example &example : examples)
      note(test::programOf(example));
  // Those two dialects have tests of their own.
  for (StringRef name : test::registry().definedOps())
    EXPECT_TRUE(name.starts_with("tosa.") || name.starts_with("llvm.") ||
                used.contains(name))
        << name.str();
}

TEST(CoreOps, TheDocsListEverySupportedOp) {
  auto page = llvm::MemoryBuffer::getFile(PASSFUZZ_SOURCE_DIR "/docs/ops.md");
  ASSERT_TRUE(page);
  std::map<StringRef, std::string> opsOf;
  for (StringRef name : test::registry().definedOps()) {
    auto [dialect, op] = name.split('.');
    opsOf[dialect] += (opsOf[dialect].empty() ? "" : ", ") + op.str();
  }
  std::string table = "| dialect | ops |\n|---|---|\n";
  for (const auto &[dialect, ops] : opsOf)
    table += formatv("| `{0}` | {1} |\n", dialect, ops);
  EXPECT_TRUE((*page)->getBuffer().contains(table + "\n"))
      << "docs/ops.md should hold:\n"
      << table;
}

} // namespace
} // namespace passfuzz::test
