//===- UnknownOpsTest.cpp - Editing programs that cannot be interpreted ---===//

#include "Interpret.h"
#include "mutators/Mutator.h"
#include "mutators/Shrink.h"

namespace passfuzz::test {

namespace {

using testing::HasSubstr;
using testing::Not;

/// The interpreter lacks both the registered op and the unregistered ones.
constexpr const char *foreign = R"(
  func.func @compute(%x: i32, %y: i32, %t: tensor<4xf32>) -> (i32, tensor<4xf32>) {
    %two = arith.constant 2 : i32
    %a = arith.muli %x, %two : i32
    %b = llvm.add %a, %y : i32
    %c = "acme.mix"(%b, %x) <{rounds = 3 : i64}> : (i32, i32) -> i32
    %d = "acme.scope"(%c) ({
    ^bb0(%inner: i32):
      %e = "acme.spin"(%inner) {fast = true} : (i32) -> i32
      "acme.yield"(%e) : (i32) -> ()
    }) : (i32) -> i32
    %u = "acme.blur"(%t) : (tensor<4xf32>) -> tensor<4xf32>
    return %d, %u : i32, tensor<4xf32>
  })";

constexpr const char *noInputs = R"(
  func.func @compute(%h: !acme.handle, %x: i32) -> (!acme.handle, i32) {
    %g = "acme.open"(%h, %x) : (!acme.handle, i32) -> !acme.handle
    %f = "acme.spin"(%g) : (!acme.handle) -> !acme.handle
    %y = arith.addi %x, %x : i32
    return %f, %y : !acme.handle, i32
  })";

constexpr const char *noEntry = R"(
  llvm.func @first(%x: i32) -> i32 {
    %y = llvm.add %x, %x : i32
    llvm.return %y : i32
  }
  llvm.func @second(%x: i32, %y: i32) -> i32 {
    %a = llvm.mul %x, %y : i32
    %b = llvm.sub %a, %y : i32
    llvm.return %b : i32
  })";

constexpr const char *scheduled = R"(
  func.func @compute(%x: tensor<4xi16>) -> tensor<4xi16> {
    %r = arith.muli %x, %x : tensor<4xi16>
    return %r : tensor<4xi16>
  }
  module @schedule attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
      %size = transform.param.constant 4 : i16 -> !transform.param<i16>
      %unused = transform.structured.match ops{["arith.muli"]} in %root : (!transform.any_op) -> !transform.any_op
      transform.yield
    }
  })";

class UnknownOps : public testing::Test {
protected:
  UnknownOps() { context().allowUnregisteredDialects(); }
  ~UnknownOps() override { context().allowUnregisteredDialects(false); }

  /// The texts of the mutants that a few tries of that mutator give.
  static std::vector<std::string> mutantsOf(const char *program,
                                            const Mutator &mutator) {
    OwningModule parent = parse(program);
    std::vector<std::string> texts;
    Random random(1);
    for (int i = 0; i < 12; ++i)
      if (OwningModule mutant = mutate(mutator, *parent, 1, {}, random))
        texts.push_back(printModule(*mutant));
    return texts;
  }

  static const Mutator &named(StringRef name) {
    return *llvm::find_if(allMutators(),
                          [&](const Mutator &m) { return m.name == name; });
  }

  static Case shrinkKeeping(const char *program, StringRef entry,
                            std::optional<Input> input, StringRef text) {
    return shrinkWhile(
        {parse(program), entry.str(), {}, std::move(input)},
        [&](const Case &c) {
          return StringRef(printModule(*c.module)).contains(text);
        },
        [] { return false; });
  }
};

TEST_F(UnknownOps, AreMutated) {
  for (StringRef name :
       {"rewire-operand", "swap-operands", "replace-op", "operand-to-constant",
        "grow", "duplicate-op", "wrap-in-loop", "delete-op", "change-constant",
        "change-shape", "change-type"})
    EXPECT_THAT(mutantsOf(foreign, named(name)),
                testing::Contains(HasSubstr("acme.")))
        << name.str();
}

TEST_F(UnknownOps, HaveTheirAttributesAndPropertiesChanged) {
  std::vector<std::string> mutants =
      mutantsOf(foreign, named("change-attribute"));
  EXPECT_THAT(mutants, testing::Contains(HasSubstr("fast = false")));
  EXPECT_THAT(mutants,
              testing::Contains(testing::AllOf(HasSubstr("rounds = "),
                                               Not(HasSubstr("rounds = 3")))));
}

TEST_F(UnknownOps, AreMutatedWithoutAnInputOrAnEntry) {
  for (const char *program : {noInputs, noEntry}) {
    size_t count = 0;
    for (const Mutator &mutator : allMutators())
      count += mutantsOf(program, mutator).size();
    EXPECT_GT(count, 20u) << program;
  }
}

TEST_F(UnknownOps, ShrinkToTheOneThatMatters) {
  Tensor one{ScalarType::integer(32), {}, {Scalar::integer(1)}};
  Tensor four{{ScalarType::F32, 32}, {4}, std::vector(4, Scalar::real(1))};
  for (StringRef op : {"llvm.add", "acme.mix", "acme.spin", "acme.blur"}) {
    Case least = shrinkKeeping(foreign, "compute", Input{one, one, four}, op);
    EXPECT_EQ(countOps(*least.module), 1) << printModule(*least.module);
    EXPECT_EQ(least.input->size(), least.entryFunction().getNumArguments());
  }
}

TEST_F(UnknownOps, ShrinkWithoutAnInputOrAnEntry) {
  Case least = shrinkKeeping(noInputs, "compute", std::nullopt, "acme.spin");
  EXPECT_EQ(countOps(*least.module), 1) << printModule(*least.module);
  EXPECT_THAT(
      printModule(*shrinkKeeping(noEntry, "", std::nullopt, "llvm.sub").module),
      Not(testing::AnyOf(HasSubstr("@first"), HasSubstr("llvm.mul"))));
}

TEST_F(UnknownOps, AScheduleIsLeftAlone) {
  auto scheduleIn = [](StringRef text) {
    return text.split("module @schedule").second.str();
  };
  std::string schedule = scheduleIn(printModule(*parse(scheduled)));
  ASSERT_THAT(schedule, HasSubstr("structured.match"));
  size_t count = 0;
  for (const Mutator &mutator : allMutators()) {
    for (const std::string &mutant : mutantsOf(scheduled, mutator)) {
      EXPECT_EQ(scheduleIn(mutant), schedule) << mutator.name.str();
      ++count;
    }
  }
  EXPECT_GT(count, 20u);
  Case least =
      shrinkKeeping(scheduled, "compute", std::nullopt, "arith.muli %");
  EXPECT_EQ(scheduleIn(printModule(*least.module)), schedule);
  EXPECT_EQ(countOps(*least.module), 1);
}

} // namespace

} // namespace passfuzz::test
