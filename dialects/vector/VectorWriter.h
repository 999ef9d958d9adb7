//===- VectorWriter.h - The state of one vector program ---------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_VECTORWRITER_H
#define PASSFUZZ_DIALECTS_VECTOR_VECTORWRITER_H

#include "dialects/arith/generator/ScalarWriter.h"
#include "dialects/vector/Features.h"
#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

/// One dimension of a vector.
struct Axis {
  int64_t size;
  bool isScalable = false;

  bool operator==(const Axis &) const = default;
  bool isUnit() const { return size == 1 && !isScalable; }
};
using Axes = SmallVector<Axis, 4>;

/// A scalar has none.
Axes axesOf(Type type);
VectorType vectorOf(ArrayRef<Axis> axes, Type element);
/// The same, but `element` itself if there are no axes.
Type vectorOrScalar(ArrayRef<Axis> axes, Type element);

/// Two positions in `type` whose axes are equal, so that swapping them keeps
/// the type. Nothing if there are none.
std::optional<std::pair<size_t, size_t>> pickEqualAxes(VectorType type,
                                                       Random &random);

/// A memref or a tensor, with the sizes that its type may hide.
struct Array {
  Value value;
  Dims shape;

  ShapedType type() const { return cast<ShapedType>(value.getType()); }
  bool isTensor() const { return isa<TensorType>(value.getType()); }
};

/// Appends ops to a function, before its return. A recipe for it takes a vector
/// as its subject, mostly the latest, and gives the value to go on with: the
/// subject again if it only stores. It is given a scalable subject only if it
/// has the trait `Recipe::Dynamic`. A recipe that takes a type is a source: it
/// writes a new vector of that type.
///
/// What it writes is defined on any data, for a `vscale` of up to 4, as long as
/// no `index` argument is negative.
class VectorWriter : public ProgramWriter {
public:
  static constexpr int maxRank = 4;

  VectorWriter(func::ReturnOp exit, Policy &policy, Random &random);

  OpBuilder &opBuilder() override { return builder; }

  /// Writes one recipe.
  void step();
  /// Writes the recipe `name`. Null if it declines, or `subject` is not for it.
  Value apply(StringRef name, Value subject);
  /// Makes all that was computed a result. Fails if nothing was written.
  LogicalResult finish();

  //===--- Types ---===//

  /// Mostly the one that the rest of the program has.
  Type drawElement(TypeSet allowed = types::Numbers);
  Type drawAnyElement(TypeSet allowed = types::Numbers);
  /// In a scalable program, the `last` axis of a vector is mostly scalable.
  Axis drawAxis(bool last = false);
  /// Whether a vector of these axes is small enough to write.
  bool hasRoomFor(ArrayRef<Axis> axes) const;
  /// A random order of `0..count - 1`, which is seldom the rising one.
  Dims drawPermutation(int64_t count);
  CombiningKind drawKind(Type element);

  /// Whether to write a form that no pass lowers. Only the interpreter can
  /// judge those, so they are rare unless a pass aims at them.
  bool wantsUnlowered(StringRef form = feature::formUnlowered) {
    return policy.wants(form, 0.002);
  }

  //===--- Values ---===//

  /// A scalar or a vector: an earlier one, a new one, an argument or a
  /// constant.
  Value valueOf(Type type) override;
  /// A new vector, from one of the sources.
  Value fresh(VectorType type);
  Value argument(Type type);
  Value constant(Type type);
  /// A mask with the axes of `type`.
  Value maskFor(Type type);
  /// Adds to what later recipes build on. What none uses becomes a result.
  Value offer(Value value);

  Value index(int64_t number);
  /// A small index that no pass knows: an argument, or a loop's counter.
  Value unknownIndex();
  /// An index below `size`: a constant, or one that no pass knows.
  Value position(int64_t size);

  //===--- Regions ---===//

  /// Now and then puts `op`, which has no users yet, inside a vector.mask.
  /// Gives the result of whichever is outermost.
  Value perhapsMasked(Operation *op);

  /// An scf.for from zero that carries `start`, unless that is null. `body`
  /// gives the next value. What it offers is forgotten afterwards.
  Value loop(Value end, int64_t stride, Value start,
             function_ref<Value(Value counter, Value carried)> body);
  /// Moves the builder out of all loops.
  void leaveLoops();

  OpBuilder builder;
  scalars::ScalarWriter scalars;
  /// Whether this program has scalable vectors.
  const bool isScalable;
  /// What can be read and written here: see Arrays.h.
  SmallVector<Array, 0> arrays;
  /// The buffers that are no arguments. `finish` copies them to where they
  /// show.
  SmallVector<Value> hiddenBuffers;

private:
  bool suits(const Recipe &recipe, Value subject) const;
  Value subjectFor(const Recipe &recipe);
  Value scalableArgument(VectorType type);
  Value pickEarlier(Type type);
  void expose(Value value, SmallVectorImpl<Value> &results);

  func::ReturnOp exit;
  SmallVector<const Recipe *, 0> recipes, sources;
  Type mainElement;
  /// Most sizes are this one, so that confusing two axes still verifies.
  int64_t mainSize;
  const bool isLarge;
  SmallVector<Value> pool, counters;
  size_t inherited;
  bool hasWritten = false;
  /// How many sources are being written, each for an operand of the last.
  int depth = 0;
};

/// One arithmetic op on two scalars or vectors of one type. It is defined on
/// all values.
Value combineLanes(VectorWriter &w, Value left, Value right);

} // namespace passfuzz::dialects::vector

#endif // PASSFUZZ_DIALECTS_VECTOR_VECTORWRITER_H
