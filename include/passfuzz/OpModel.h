//===- OpModel.h - What passfuzz knows of one op ----------------*- C++ -*-===//
//
// The engines ask MLIR's own interfaces first: `ConstantLike`, `Elementwise`,
// `LoopLikeOpInterface`, `DestinationStyleOpInterface`, `CastOpInterface`,
// `OffsetSizeAndStrideOpInterface` and memory effects. A model says what those
// do not. Editing.h has helpers for its hooks.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_OPMODEL_H
#define PASSFUZZ_OPMODEL_H

#include "passfuzz/Registry.h"
#include "passfuzz/semantics/Reference.h"

#include <set>

namespace passfuzz {

struct Case;
class Policy;
class Random;

/// A function of an op and `Args`. It may take the op as an `Operation *`, as
/// its own class or as an interface.
template <typename Result, typename... Args>
class Hook : public std::function<Result(Operation *, Args...)> {
public:
  Hook() = default;
  template <typename Fn>
    requires(!std::is_same_v<Fn, Hook>)
  Hook(Fn fn)
      : std::function<Result(Operation *, Args...)>(
            [fn](Operation *op, Args... args) -> Result {
              using OpT = typename llvm::function_traits<Fn>::template arg_t<0>;
              if constexpr (std::is_same_v<OpT, Operation *>)
                return fn(op, args...);
              else
                return fn(cast<OpT>(op), args...);
            }) {}
};

/// `low..high`, both included.
struct IndexRange {
  int64_t low, high;
};

/// Gives the shape that stands for an old one after a change of sizes.
using ShapeRule = function_ref<Dims(ArrayRef<int64_t>)>;

/// What a mutator has to work with.
struct Mutation {
  ModuleOp module;
  /// The first entry of `module`; null if it has none, or not a plain
  /// `func.func`.
  func::FuncOp entry;
  Policy &policy;
  Random &random;
};

/// The mutators to which an op can add: `change-attribute`, `change-bounds`
/// and `change-formula`. After the first, result shapes are recomputed.
enum class Change : uint8_t { Attribute, Bounds, Formula };

/// One way to make a case simpler. After a failure the case is thrown away.
using Edit = std::function<LogicalResult(Case &)>;
/// The most promising come first.
using Edits = std::vector<Edit>;

/// The shrinking moves to which an op can add, in the order in which they are
/// tried. docs/mutators.md describes them.
enum class Move : uint8_t {
  InlineCall,
  SimplifyBranches,
  InlineRegion,
  DropCarried,
  DropOperand,
  SimplifyParallel,
  PlainOp,
  PlainAccess,
  DefaultAttribute,
  ShrinkStep,
  ShrinkFormula,
  ShrinkWindow,
  SimplifyConstant,
};

/// What makes an op hard to read, beside its values and types. Shrinking keeps
/// an edit that removes nothing only if it lowers one of these.
struct Cost {
  /// A plainer op could do its job.
  bool isUnusual = false;
  /// Numbers that count before sizes, since lowering them may enlarge a result.
  int64_t windows = 0;
  int64_t attributes = 0;
};

/// Words beside op names that tell one cause of findings from another. A
/// finding's id is a hash of them, so those of an op must never change.
struct TraitWords {
  /// Such as "iter_args". If a program has any, its ops' names do not count.
  std::set<std::string> structure;
  /// Such as "view". These count only beside a structure.
  std::set<std::string> companions;
};

/// Every part may be left out. The model that is named for a dialect, as in
/// `registry.model("tosa")`, gives its properties, mutations and moves to all
/// the dialect's ops, and each other hook to those that lack it.
struct OpModel {
  Meaning meaning;

  //===--- What kind of op it is ---===//

  enum Property : uint16_t {
    /// Reduction leaves it in any program, so it says nothing of a cause.
    Glue = 1 << 0,
    /// It reads or writes its first memref or tensor operand at the subscripts
    /// that follow it, or at the results of its affine `map` over those.
    Subscripted = 1 << 1,
    /// Its result holds nothing until it is written.
    NoContents = 1 << 2,
    /// It takes any positive number of operands.
    Variadic = 1 << 3,
    /// It is the same op at any rank.
    AnyRank = 1 << 4,
    /// Its element types depend on each other in ways that go unverified.
    FixedElementTypes = 1 << 5,
    /// In a program that has it, i8 and i16 may stand for each other, and f16
    /// and f32, but no other element types.
    FewElementTypes = 1 << 6,
    /// Its regions must use no value from outside, though that would verify.
    Isolated = 1 << 7,
    /// Any op may stand in its regions.
    HoldsStatements = 1 << 8,
    /// It runs one of its regions once, and gives what that yields.
    Choice = 1 << 9,
    /// Its body takes induction variables, and then the values that it carries.
    CountedLoop = 1 << 10,
    /// Its meaning takes and gives objects: see `ObjectType`.
    Objects = 1 << 11,
  };
  unsigned properties = 0;

  /// Operands from this position on configure the op, as a zero point does.
  /// They stay constants, and mutators leave their values alone.
  unsigned firstParameter = -1U;
  /// The positions of operands that keep their element type when others change.
  SmallVector<unsigned, 2> fixedTypeOperands;
  /// For a global: the name of the attribute that holds its first contents.
  StringRef initialValue;

  /// Whether its region follows from its name and types, and is not printed.
  Hook<bool> hasImpliedBody;
  /// Whether the value, which has the right type, may be that operand.
  Hook<bool, OpOperand &, Value> accepts;
  /// Bounds on an index that is a result or a block argument of the op.
  Hook<std::optional<IndexRange>, Value> rangeOf;
  Hook<void, TraitWords &> addTraits;

  //===--- Keeping it valid and defined ---===//

  /// Edits the op so that a fault of this kind goes away. A loop is also asked
  /// about a `Race` or a `Limit` inside it. Fails if it changes nothing.
  Hook<LogicalResult, Fault::Kind, Random &> repair;
  /// Makes its attributes and results agree with the shapes of its operands,
  /// which are ranked. The rule is for sizes in its attributes.
  Hook<LogicalResult, ShapeRule> refit;
  /// The types of all values have gone through this map: its attributes follow.
  Hook<LogicalResult, function_ref<Type(Type)>> retype;
  /// Takes this dimension, of size 1, out of its attributes and subscripts.
  Hook<LogicalResult, int64_t> dropAxis;
  /// The same for an op whose values differ in rank or in kind. The test says
  /// which of their types lose the dimension.
  Hook<LogicalResult, int64_t, function_ref<bool(Type)>> dropAxisOfSome;

  //===--- Mutation and shrinking ---===//

  /// Makes a random edit. Gives false, having changed nothing, if it has none.
  using Mutate = Hook<bool, Mutation &>;
  /// Appends edits of the op. It changes nothing itself.
  using Shrink = Hook<void, Edits &>;
  std::vector<std::pair<Change, Mutate>> mutations;
  std::vector<std::pair<Move, Shrink>> moves;
  Hook<Cost> cost;

  OpModel &is(unsigned more) {
    properties |= more;
    return *this;
  }
  OpModel &mutateBy(Change change, Mutate mutate) {
    mutations.emplace_back(change, std::move(mutate));
    return *this;
  }
  OpModel &shrinkBy(Move move, Shrink shrink) {
    moves.emplace_back(move, std::move(shrink));
    return *this;
  }
};

/// The models of several ops, to add the same to each.
template <typename... OpTs>
std::array<OpModel *, sizeof...(OpTs)> modelsOf(Registry &registry) {
  return {&registry.model<OpTs>()...};
}

template <typename... OpTs>
void addProperties(Registry &registry, unsigned properties) {
  (registry.model<OpTs>().is(properties), ...);
}

//===----------------------------------------------------------------------===//
// What is not about one op. Add each with `registry.add`.
//===----------------------------------------------------------------------===//

/// Ops that take the same operands, parameters aside, and give the same
/// results. An op belongs to the first such group that names it and holds.
struct Siblings {
  /// The plainest comes first.
  std::vector<StringRef> names;
  /// If set, whether all of them are defined on the types of this one.
  bool (*holdFor)(Operation *op) = nullptr;
  /// If set, adds the parameters, attributes and regions that a new one needs.
  LogicalResult (*complete)(OpBuilder &builder, OperationState &op) = nullptr;
};

/// An attribute that may take any of a few values, whatever the op's types.
struct Setting {
  StringRef attribute;
  /// For an op that knows an attribute of that name. The default comes first,
  /// and null stands for absence. Empty if this entry is not about the op.
  SmallVector<Attribute> (*choices)(Operation *op);
  /// All but the default promise something, and repair may withdraw that.
  bool isPromise = false;
};

/// A loop or a branch that `wrap-in-loop` or `wrap-in-branch` can put an op in.
struct Wrapper {
  enum Kind : uint8_t { Loop, Branch } kind;
  /// How often it is chosen for this program; 1 is usual.
  double (*weight)(ModuleOp module);
  /// `op` has no result, or one that could be fed back into `feedback`. Fails
  /// if it changes nothing.
  LogicalResult (*wrap)(Operation *op, OpOperand *feedback, Mutation &mutation);
};

/// Writes the constants that are not, or not best, an `arith.constant`.
struct ConstantWriter {
  /// A value of `type`, or null to leave it to others.
  Value (*write)(OpBuilder &builder, Type type, const Tensor &contents);
};

/// A type whose values only configure ops, such as `!tosa.shape`.
struct ParameterType {
  /// The shape of what such a value holds; nothing for another type.
  std::optional<Dims> (*shapeOf)(Type type);
};

/// Writes an op that the interpreter prints `value` for. It need not verify.
struct PrintWriter {
  Operation *(*write)(OpBuilder &builder, Value value);
};

/// Writes a copy of a ranked tensor that bufferization may write into.
struct CopyWriter {
  Value (*write)(OpBuilder &builder, Value tensor);
};

/// Writes what may stand for a `buffer` of static shape and no layout.
struct BufferWriter {
  /// A new buffer of its type, which may start as a copy of it.
  Value (*writeLocal)(OpBuilder &builder, Value buffer, Random &random);
  /// A view of all of it, with the same subscripts.
  Value (*writeView)(OpBuilder &builder, Value buffer, Random &random);
};

/// Writes the text of `func.func @show()` and its helpers, for stock tools to
/// run. It calls @main, which has `type` and should give `results`, and prints
/// `marker`. Then for each result it prints the dynamic sizes and the elements,
/// each on two lines: as people read it, and its bits as a signed integer.
struct DriverWriter {
  std::string (*write)(FunctionType type, ArrayRef<Tensor> results,
                       StringRef marker);
};

} // namespace passfuzz

#endif // PASSFUZZ_OPMODEL_H
