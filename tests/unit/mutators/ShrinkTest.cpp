//===- ShrinkTest.cpp - Tests of the shrinking moves ----------------------===//

#include "mutators/Shrink.h"

#include "Interpret.h"
#include "generators/Editing.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::test {
namespace {

using testing::HasSubstr;

/// `module` with 3, 5, 7... in each argument.
Case caseOf(OwningModule module) {
  EntryPoint entry = findEntries(*module).front();
  Input input;
  for (Value argument : entry.getArguments())
    input.push_back(edit::numbered(*ScalarType::of(argument.getType()),
                                   edit::likelyShape(argument),
                                   [](int64_t i) { return 3 + 2 * i; }));
  return {std::move(module), entry.getName().str(), {}, std::move(input)};
}

/// The program, then its input as in "input: 1 2 | 3;".
std::string textOf(const Case &c) {
  return printModule(*c.module) + "input: " + describe({.results = *c.input}) +
         ";";
}

constexpr const char *scalars = R"(
  func.func private @twice(%x: i16, %unused: i16) -> (i16, i16) {
    %r = arith.shli %x, %x : i16
    return %r, %x : i16, i16
  }
  func.func @compute(%x: i16, %unused: f32) -> (i16, i16) {
    %nine = arith.constant 9 : i16
    %again = arith.constant 9 : i16
    %a = arith.muli %x, %nine overflow<nsw> : i16
    %b = arith.xori %again, %again : i16
    %c:2 = call @twice(%x, %b) : (i16, i16) -> (i16, i16)
    return %a, %c#0 : i16, i16
  })";

constexpr const char *loops = R"(
  func.func @compute(%a: memref<1x8xi32>, %x: i32) -> i32 {
    %view = memref.cast %a : memref<1x8xi32> to memref<1x?xi32>
    %zero = arith.constant 0 : index
    %r:2 = affine.for %i = 1 to 4 step 2 iter_args(%p = %x, %q = %x) -> (i32, i32) {
      %v = memref.load %view[%zero, %i] : memref<1x?xi32>
      affine.store %q, %a[0, %i * 2 + 1] : memref<1x8xi32>
      affine.yield %v, %p : i32, i32
    }
    affine.parallel (%j) = (0) to (2) {
      affine.store %x, %a[0, %j] : memref<1x8xi32>
    }
    return %r#0 : i32
  })";

constexpr const char *blocks = R"(
  func.func @compute(%c: i1, %x: i32) -> i32 {
    cf.cond_br %c, ^exit(%x : i32), ^square
  ^square:
    %s = arith.muli %x, %x : i32
    cf.br ^exit(%s : i32)
  ^exit(%r: i32):
    return %r : i32
  })";

constexpr const char *tensors = R"(
  func.func @compute(%x: tensor<1x4x4x1xf32>) -> tensor<12xf32> {
    %p = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x4x4x1xf32>) -> tensor<1x2x3x1xf32>
    %shape = tosa.const_shape {values = dense<6> : tensor<1xindex>} : () -> !tosa.shape<1>
    %f = tosa.reshape %p, %shape : (tensor<1x2x3x1xf32>, !tosa.shape<1>) -> tensor<6xf32>
    %r = tosa.concat %f, %f {axis = 0 : i32} : (tensor<6xf32>, tensor<6xf32>) -> tensor<12xf32>
    return %r : tensor<12xf32>
  })";

constexpr const char *deadAndFlat = R"(
  func.func @compute(%x: tensor<1x2xi32>) -> tensor<1x2xi32> {
    %dead = tosa.clz %x : (tensor<1x2xi32>) -> tensor<1x2xi32>
    %r = tosa.abs %x : (tensor<1x2xi32>) -> tensor<1x2xi32>
    return %r : tensor<1x2xi32>
  })";

constexpr const char *storeAndLoad = R"(
  func.func @compute(%a: memref<2xi32>, %x: i32) -> i32 {
    affine.store %x, %a[1] : memref<2xi32>
    %v = affine.load %a[1] : memref<2xi32>
    return %v : i32
  })";

constexpr const char *symbolic = R"(
  func.func @main(%n: index, %m: memref<4xi32>, %v: vector<1xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %i = %c0 to %n step %c1 {
      affine.for %j = 0 to %n {
        vector.store %v, %m[%j] : memref<4xi32>, vector<1xi32>
      }
    }
    return
  })";

struct Example {
  StringRef move;
  const char *program;
  /// Some site must give a case whose text has the first and lacks the
  /// second.
  StringRef has, lacks;
};

const Example examples[] = {
    {"drop-dead-code", deadAndFlat, "tosa.abs", "tosa.clz"},
    {"drop-results", scalars, "return %0 : i16", "#0"},
    {"delete-statements", loops, "affine.for", "affine.parallel"},
    {"statement-to-input", storeAndLoad, "input: 3 3 | 3;", "affine.store"},
    {"inline-call", scalars, "arith.shli %arg0, %arg0", "@twice"},
    {"simplify-branches", blocks, "cf.br", "arith.muli"},
    {"return-earlier", scalars, "arith.xori", "arith.muli"},
    {"inline-region", loops, "memref.load", "affine.for"},
    {"drop-carried", loops, "-> (i32)", "(i32, i32)"},
    {"result-to-argument", scalars, "input: 3 | 3.0 | 27;", "arith.muli"},
    {"forward-operand", scalars, "return %arg0, ", "arith.muli"},
    {"result-to-constant", scalars, "arith.constant 27", "arith.muli"},
    {"reuse-value", scalars, "@twice(%arg0, %0)", "arith.xori"},
    {"bypass-view", loops, "memref.load %arg0", "memref.cast"},
    {"drop-operand", tensors, "-> tensor<6xf32> {", "tensor<12xf32>"},
    {"drop-callee-result", scalars, "(i16, i16) -> i16", "#0"},
    {"isolate-op", scalars, "arith.shli %arg0, %arg0", "arith.muli"},
    {"drop-arguments", scalars, "input: 3;", "f32"},
    {"pin-bounds", symbolic, "to %c3 step", "%c0 to %arg0"},
    {"constant-to-argument", scalars, "input: 3 | 3.0 | 9;", "%c9_i16_0"},
    {"simplify-parallel", loops, "= 0 to 2 {", "affine.parallel"},
    {"plain-op", scalars, "arith.addi", "arith.xori"},
    {"plain-access", loops, "affine.load", "memref.load"},
    {"default-attribute", scalars, "arith.muli", "nsw"},
    {"plain-element-type", scalars, "9 : i32", "i16"},
    {"shrink-step", loops, "1 to 4 iter_args", "step"},
    {"shrink-formula", loops, "[0, %arg2 + 1]", "* 2"},
    {"shrink-window", tensors, "tensor<18xf32>", "tensor<12xf32>"},
    {"simplify-constant", scalars, "arith.constant 4", "%c9_i16_0"},
    {"share-constants", scalars, "arith.xori %c9_i16, %c9_i16", "%c9_i16_0"},
    {"shrink-extent", tensors, "input: 3.0 5.0 11.0 13.0;", "4x4"},
    {"shrink-rank", deadAndFlat, "tensor<2xi32>", "1x2"},
    {"simplify-input", deadAndFlat, "input: 1 2;", "input: 3"},
    {"narrow-element-type", deadAndFlat, "tensor<1x2xi8>", "i32"},
};

TEST(Shrink, EachMoveDoesItsJob) {
  for (const ShrinkMove &move : allShrinkMoves()) {
    SCOPED_TRACE(move.name.str());
    const Example *example = llvm::find_if(
        examples, [&](const Example &e) { return e.move == move.name; });
    ASSERT_NE(example, std::end(examples));
    Case c = caseOf(parse(example->program));
    std::string seen;
    bool found = false;
    for (size_t site = 0; site < move.countSites(c); ++site) {
      if (std::optional<Case> child = shrink(c, move, site)) {
        std::string text = textOf(*child);
        found |= StringRef(text).contains(example->has) &&
                 !StringRef(text).contains(example->lacks);
        seen += text + "\n";
      }
    }
    EXPECT_TRUE(found) << seen;
  }
}

bool never() { return false; }

Case shrinkKeeping(const char *program, StringRef text) {
  return shrinkWhile(
      caseOf(parse(program)),
      [&](const Case &s) { return StringRef(textOf(s)).contains(text); },
      never);
}

// Otherwise one fault of a loop pass ends with many sets of traits.
TEST(Shrink, BoundsBecomeConstantsAndOneLaneAScalar) {
  Case shrunk = shrinkWhile(
      caseOf(parse(symbolic)),
      [](const Case &c) {
        std::string text = textOf(c);
        return StringRef(text).contains("affine.for") &&
               StringRef(text).contains("store");
      },
      never);
  std::string text = textOf(shrunk);
  for (StringRef gone : {"vector", ": index"})
    EXPECT_FALSE(StringRef(text).contains(gone)) << text;
}

TEST(Shrink, ReachesTheOneOpThatMatters) {
  for (auto [program, op] :
       {std::pair(scalars, "arith.shli"), std::pair(blocks, "arith.muli"),
        std::pair(tensors, "tosa.max_pool2d")}) {
    Case least = shrinkKeeping(program, op);
    EXPECT_EQ(countOps(*least.module), 1) << textOf(least);
  }
  EXPECT_THAT(textOf(shrinkKeeping(tensors, "tosa.max_pool2d")),
              HasSubstr("(tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>"));
}

TEST(Shrink, ALoopOfBlocksBecomesItsBody) {
  Case least = shrinkKeeping(R"(
    func.func @compute(%x: i32, %n: i32) -> i32 {
      %one = arith.constant 1 : i32
      %four = arith.constant 4 : i32
      cf.br ^head(%one, %x : i32, i32)
    ^head(%i: i32, %total: i32):
      %more = arith.cmpi slt, %i, %four : i32
      cf.cond_br %more, ^body, ^exit
    ^body:
      %product = arith.muli %total, %n : i32
      %next = arith.addi %i, %one : i32
      cf.br ^head(%next, %product : i32, i32)
    ^exit:
      return %total : i32
    })",
                             "arith.muli");
  EXPECT_EQ(countOps(*least.module), 1) << textOf(least);
}

TEST(Shrink, AGlobalTensorShrinksWithItsUsers) {
  Case least = shrinkKeeping(R"(
    ml_program.global private mutable @state(dense<0> : tensor<2x3xi32>) : tensor<2x3xi32>
    func.func @compute() -> tensor<2x3xi32> {
      %0 = ml_program.global_load @state : tensor<2x3xi32>
      return %0 : tensor<2x3xi32>
    })",
                             "ml_program.global_load");
  EXPECT_THAT(textOf(least), HasSubstr("(dense<0> : tensor<1x1xi32>)"));
}

// Its verifier reads the maps without a look at whether they are there.
TEST(Shrink, OutlivesAVerifierThatDies) {
  Case least = shrinkKeeping(R"(
    func.func @compute(%a: memref<4xi16>, %b: memref<4xi16, 1>, %tag: memref<1xi16>, %n: index) {
      affine.dma_start %a[1], %b[0], %tag[0], %n : memref<4xi16>, memref<4xi16, 1>, memref<1xi16>
      return
    })",
                             "affine.dma_start");
  EXPECT_THAT(textOf(least), HasSubstr("affine.dma_start"));
}

TEST(Shrink, KeepsDeadCodeThatMatters) {
  Case least = shrinkKeeping(deadAndFlat, "tosa.clz");
  EXPECT_EQ(countOps(*least.module), 1);
  EXPECT_THAT(textOf(least), HasSubstr("tensor<1xi32>"));
}

TEST(Shrink, DropsTheStateOfAWhileLoopButEmptiesNoLoop) {
  constexpr const char *program = R"(
    func.func @compute(%x: i32, %y: f32, %go: i1) -> i32 {
      %no = arith.constant false
      %r:3 = scf.while (%c = %go, %f = %y) : (i1, f32) -> (f32, i32, f32) {
        scf.condition(%c) %f, %x, %f : f32, i32, f32
      } do {
      ^bb0(%a: f32, %b: i32, %d: f32):
        scf.yield %no, %a : i1, f32
      }
      %s = affine.for %i = 0 to 5 iter_args(%t = %r#1) -> i32 {
        affine.yield %t : i32
      }
      return %s : i32
    })";
  EXPECT_THAT(textOf(shrinkKeeping(program, "scf.while")),
              HasSubstr(": (i1) -> f32 {"));
  EXPECT_THAT(textOf(shrinkKeeping(program, "affine.for")),
              HasSubstr("0 to 1"));
}

TEST(Shrink, StopsWhenOutOfTime) {
  int calls = 0;
  Case result = shrinkWhile(
      caseOf(parse(scalars)), [&](const Case &) { return ++calls > 0; },
      [&] { return calls > 0; });
  EXPECT_EQ(calls, 1);
}

/// Whatever the program, candidates verify and are defined on their own input,
/// and one op is isolated in few calls.
TEST(Shrink, IsolatesAnOpOfAGeneratedProgram) {
  Random random(5);
  std::vector<int> sizes, costs;
  for (const Generator *generator :
       llvm::make_pointer_range(test::registry().all<Generator>())) {
    for (int i = 0; i < 10; ++i) {
      OwningModule module = generate(*generator, context(), random, 1);
      OperationName wanted =
          random.pick(edit::opsIn(findEntries(*module).front()))->getName();
      Input input =
          drawTrials(findEntries(*module).front(), 1, {}).front().input;
      int calls = 0;
      Case least = shrinkWhile(
          {std::move(module), entryName.str(), {}, input},
          [&](const Case &s) {
            ++calls;
            EXPECT_TRUE(verifyModule(*s.module).ok());
            EXPECT_FALSE(interpret(s.entryPoint(), *s.input).fault);
            return llvm::any_of(edit::opsIn(*s.module), [&](Operation *op) {
              return op->getName() == wanted;
            });
          },
          never);
      sizes.push_back(countOps(*least.module));
      costs.push_back(calls);
    }
  }
  llvm::sort(sizes);
  llvm::sort(costs);
  EXPECT_LE(sizes[sizes.size() / 2], 3);
  EXPECT_LE(costs[costs.size() * 9 / 10], 200);
}

} // namespace
} // namespace passfuzz::test
