//===- Named.h - What named ops compute, by their names ---------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_NAMED_H
#define PASSFUZZ_DIALECTS_LINALG_NAMED_H

#include "dialects/common/ElementRule.h"
#include "dialects/common/Reduction.h"
#include "dialects/linalg/Families.h"

/// MLIR gives a named op maps and a region, from which all its lowerings start.
/// A fault in those would be in every run, so the interpreter has its own.
namespace passfuzz::dialects::linalg {

/// The loops of a structured op, and the subscripts of each of its operands.
struct LoopSpace {
  SmallVector<AffineMap> maps;
  SmallVector<utils::IteratorType> iterators;
};

/// For an op whose name does not decide them, these are the op's own.
LoopSpace loopSpaceOf(LinalgOp op);

/// What a named op computes at one point of its loops.
class Formula {
public:
  /// Nothing if the user writes the op's region, or if the documentation gives
  /// no formula for the op or its types.
  static std::optional<Formula> of(LinalgOp op);

  /// Whether it reads the operand at `position`.
  bool reads(unsigned position) const;
  /// What one evaluation counts against the limit of steps.
  int64_t stepsOfPoint() const { return 5 + 3 * steps.size(); }
  /// `arguments` has a scalar for each operand that it reads.
  FailureOr<Scalar> evaluate(Interpreter &in, ArrayRef<Datum> arguments);

  /// Set if it gathers float terms into its output, in an order that rounds.
  std::optional<common::Combiner> combiner;
  /// With a `combiner`: the term of the last evaluation.
  const Scalar &term() const { return values[steps.back().operands[1]]; }

private:
  /// The place of a value. The operands of the op come first, and then the
  /// result of each step.
  using Slot = unsigned;
  struct Step {
    const common::ElementRule *rule;
    ScalarType type, result;
    SmallVector<Slot, 3> operands;
  };
  /// The ops that do one thing to each kind of number. Empty where none does.
  struct Function {
    StringRef name, onFloats, onIntegers, onBooleans, onComplex;
  };

  explicit Formula(LinalgOp op);
  static const Function *findFunction(StringRef name);
  Slot add(StringRef rule, ArrayRef<Slot> operands, Type type);
  Slot apply(StringRef function, ArrayRef<Slot> operands);
  Slot convert(Slot operand);
  Slot factor(Slot operand);
  Slot build();

  LinalgOp op;
  SmallVector<Type> types;
  SmallVector<Step> steps;
  SmallVector<Scalar> values;
  Slot output, result = 0;
  bool isComplete = true;
};

} // namespace passfuzz::dialects::linalg

#endif // PASSFUZZ_DIALECTS_LINALG_NAMED_H
