//===- LoopWriter.h - The state of a function being written -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_AFFINE_GENERATOR_LOOPWRITER_H
#define PASSFUZZ_DIALECTS_AFFINE_GENERATOR_LOOPWRITER_H

#include "dialects/affine/generator/Indices.h"
#include "dialects/arith/generator/ScalarWriter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz::dialects::loops {

using scalars::ScalarWriter;
using Shape = SmallVector<int64_t, 4>;

/// A memref whose every element has been written.
struct Array {
  Value memref;
  /// Known even where the type does not say it.
  Shape shape;
  /// The allocation that it is a view of, or itself.
  Value root;
  bool isConstant = false;
  /// The number of parallel loops around its allocation.
  int level = 0;

  MemRefType type() const { return cast<MemRefType>(memref.getType()); }
};

/// An element of an array. The subscripts are in bounds.
struct Access {
  Array array;
  SmallVector<AffineExpr, 4> subscripts;
};

/// What is known at the insertion point, and no longer after its region.
struct Surroundings {
  /// Induction variables and their like, the innermost last.
  SmallVector<Value> counters;
  /// Other index values with known ranges.
  SmallVector<Value> indices;
  /// Local arrays and views.
  SmallVector<Array, 2> arrays;
  /// Earlier accesses, for later ones to depend on.
  SmallVector<Access, 2> accesses;
  /// At most how often an op here runs.
  int64_t trips = 1;
  /// The number of regions and branches around it.
  int depth = 0;

  /// The number of parallel loops around it. An array from outside the
  /// innermost one may only be read, except for the part that is `owned`.
  int level = 0;
  /// The elements that belong to this iteration alone; a null subscript is
  /// free.
  std::optional<Access> owned;
  /// The roots that other iterations write.
  SmallVector<Value> contested;
};

/// Writes statements into one function. The recipes do the writing; this holds
/// what they share.
class LoopWriter : public ProgramWriter, OpBuilder::Listener {
public:
  /// Arguments and results are added to `function` as needed, if
  /// `ownsSignature`. The caller sets the insertion point.
  LoopWriter(func::FuncOp function, bool ownsSignature, Type element,
             Policy &policy, Random &random);

  /// Moves into `block`, before its terminator if it has one. At the end of its
  /// life it moves back, and forgets all that was defined inside.
  class Scope {
  public:
    Scope(LoopWriter &writer, Block *block);
    ~Scope();

  private:
    LoopWriter &writer;
    OpBuilder::InsertionGuard guard;
    Surroundings saved;
    size_t mark;
  };

  OpBuilder &opBuilder() override { return builder; }
  Value valueOf(Type type) override { return scalars.operand(type); }

  /// Moves to before the op of `region` that holds the insertion point.
  void moveOutTo(Region &region);

  /// Whether the function is still short of its intended size.
  bool hasRoom() const { return written < budget; }

  /// Writes one statement by any recipe, or by one that is aimed at. Inside a
  /// region, only those that open no further region are preferred.
  void statement(bool preferAimed = false);
  /// Writes the statements of a region, and gives values of `types` to yield.
  /// `types` may be empty only if `canWrite`.
  SmallVector<Value> body(TypeRange types);
  /// Types for a region to yield; none only if `canWrite`.
  SmallVector<Type> drawResultTypes(double chanceOfAny);

  /// Whether there is memory that may be written here.
  bool canWrite() const;
  /// Folds all that is unused since `mark` into memory. Needs `canWrite`.
  void drain(size_t mark);

  /// An argument of the scalar type `type`, or null if none can be had.
  Value argument(Type type);
  Value addArgument(Type type);
  /// A name that the module does not have yet.
  std::string freshName(StringRef stem);

  Value index(int64_t value);
  /// A valid affine symbol with a known range.
  Value symbol();
  /// `expr` as a value.
  Value materialize(AffineExpr expr);
  /// Offers a computed index for use in both subscripts and arithmetic.
  void offerIndex(Value value);

  func::FuncOp function;
  const bool ownsSignature;
  /// The type of most values and array elements.
  const Type element;
  OpBuilder builder;
  const Location loc;
  ScalarWriter scalars;
  Indices indices;

  Surroundings here;
  /// The arrays that are visible throughout the function.
  SmallVector<Array> arguments;
  /// The number of ops after which no more regions are opened.
  int budget = 0;

private:
  void notifyOperationInserted(Operation *, OpBuilder::InsertPoint) override {
    ++written;
  }

  SmallVector<const Recipe *, 0> allRecipes;
  int written = 0;
};

/// One of `forms`, which have a `name` and a `weight`. The first is the plain
/// one, and no program switches it off.
template <typename Form, size_t N>
const Form &chooseForm(LoopWriter &w, const Form (&forms)[N]) {
  SmallVector<double, N> weights = {forms[0].weight};
  for (const Form &form : llvm::drop_begin(forms))
    weights.push_back(w.policy.weight(form.name, form.weight));
  const Form &form = forms[w.random.weighted(weights)];
  w.policy.use(form.name);
  return form;
}

} // namespace passfuzz::dialects::loops

#endif // PASSFUZZ_DIALECTS_AFFINE_GENERATOR_LOOPWRITER_H
