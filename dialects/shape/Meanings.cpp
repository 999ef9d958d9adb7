//===- Meanings.cpp - Shapes, sizes and witnesses -------------------------===//

// A shape is a tensor of extents, a size an integer, and a witness a boolean.
// An error is poison, which is undefined once it leaves the dialect's types.

#include "dialects/common/Objects.h"
#include "dialects/common/Shapes.h"
#include "dialects/shape/Families.h"

#include "mlir/Dialect/Shape/IR/Shape.h"

namespace passfuzz::dialects::shape {

using namespace common;
using namespace mlir::shape;

namespace {

/// The operands of an op, none of which is an error.
struct Operands {
  Interpreter &in;
  Operation *op;
  /// A size or a condition has one element.
  SmallVector<Dims, 2> all;

  const Dims &operator[](size_t position) const { return all[position]; }
  int64_t size(size_t position) const { return all[position].front(); }

  /// Sets a result. Of a size or a condition, `numbers` is the one value.
  LogicalResult give(ArrayRef<int64_t> numbers, unsigned position = 0) const;
  LogicalResult giveTruth(bool truth) const { return give(truth ? -1 : 0); }
  /// An error, or undefined behaviour if a result cannot hold one.
  LogicalResult error(const Twine &why) const;
  /// A constraint is an assertion.
  LogicalResult require(bool holds, const Twine &why) const {
    return holds ? giveTruth(true) : in.undefined(op, why);
  }
};

using O = const Operands &;

} // namespace

LogicalResult Operands::give(ArrayRef<int64_t> numbers,
                             unsigned position) const {
  Value result = op->getResult(position);
  if (isa<SizeType>(result.getType()) && numbers.front() < 0)
    return in.undefined(op, "size " + Twine(numbers.front()) + " is negative");
  if (!isa<ShapeType, TensorType>(result.getType()))
    return in.set(result, Scalar::integer(numbers.front()));
  FailureOr<Tensor> extents =
      in.makeTensor(op, ScalarType(), {int64_t(numbers.size())});
  if (failed(extents))
    return failure();
  llvm::transform(numbers, extents->elements.begin(), Scalar::integer);
  return in.set(result, std::move(*extents));
}

LogicalResult Operands::error(const Twine &why) const {
  for (Value result : op->getResults()) {
    if (!isa<ShapeType, SizeType>(result.getType()))
      return in.undefined(op, why);
    (void)in.set(result, in.poison(op, why));
  }
  return success();
}

static LogicalResult apply(Interpreter &in, Operation *op,
                           LogicalResult (*rule)(O)) {
  Operands operands{in, op};
  for (Value value : op->getOperands()) {
    const Datum &datum = in.get(value);
    if (isa<ShapeType, SizeType>(value.getType()) && datum.isScalar() &&
        datum.scalar().isPoison())
      return isa<ShapeEqOp, IsBroadcastableOp>(op)
                 ? in.undecided(op, "it tests an error")
                 : operands.error("an operand is an error");
    Dims &numbers = operands.all.emplace_back();
    for (const Scalar &element : elementsOf(datum)) {
      // These ops are pure, so poison must not make them undefined.
      if (!element.isExact() || element.isPoison())
        return in.undecided(op, "an operand is not one number");
      if (datum.isTensor() && element.asInt() < 0)
        return in.undecided(op,
                            "a negative extent may stand for an unknown one");
      numbers.push_back(element.asInt());
    }
  }
  return rule(operands);
}

static std::optional<Dims> broadcast(ArrayRef<Dims> shapes) {
  Dims result;
  for (const Dims &shape : shapes) {
    if (shape.size() > result.size())
      result.insert(result.begin(), shape.size() - result.size(), 1);
    for (auto [whole, extent] :
         llvm::zip(llvm::reverse(result), llvm::reverse(shape))) {
      if (whole == 1)
        whole = extent;
      else if (extent != 1 && extent != whole)
        return std::nullopt;
    }
  }
  return result;
}

static LogicalResult arithmetic(O o, Wide result) {
  if (result != int64_t(result))
    return o.in.undecided(o.op, "its result overflows");
  return o.give(result);
}

static LogicalResult divide(O o) {
  if (o.size(1) == 0 || (o.size(0) == INT64_MIN && o.size(1) == -1))
    return o.in.undefined(
        o.op, formatv("{0} cannot be divided by {1}", o.size(0), o.size(1)));
  if (isa<SizeType>(o.op->getResult(0).getType()) &&
      (o.size(0) < 0 || o.size(1) < 0))
    return o.in.undefined(o.op, "an operand is negative");
  return o.give(llvm::divideFloorSigned(o.size(0), o.size(1)));
}

static LogicalResult extremum(O o) {
  if (o[0].size() != o[1].size() ||
      o.op->getOperand(0).getType() != o.op->getOperand(1).getType())
    return o.error("its operands differ in rank or type");
  Dims result;
  for (auto [a, b] : llvm::zip(o[0], o[1]))
    result.push_back(isa<MaxOp>(o.op) ? std::max(a, b) : std::min(a, b));
  return o.give(result);
}

static LogicalResult extentOf(O o, ArrayRef<int64_t> shape, int64_t position) {
  if (position < 0 || position >= int64_t(shape.size()))
    return o.error(formatv("shape {0} has no dimension {1}",
                           dimsToString(shape), position));
  return o.give(shape[position]);
}

static LogicalResult split(O o) {
  int64_t rank = o[0].size(), at = o.size(1);
  if (at < -rank || at > rank)
    return o.in.undefined(o.op,
                          formatv("{0} is outside a rank of {1}", at, rank));
  at += at < 0 ? rank : 0;
  return failure(failed(o.give(ArrayRef(o[0]).take_front(at))) ||
                 failed(o.give(ArrayRef(o[0]).drop_front(at), 1)));
}

static LogicalResult concatenate(O o) {
  Dims result;
  for (const Dims &part : o.all)
    result.append(part);
  if (llvm::any_of(result, [](int64_t extent) { return extent < 0; }))
    return o.in.undecided(o.op, "an extent is negative");
  return o.give(result);
}

static LogicalResult same(O o) { return o.give(o[0]); }

constexpr std::pair<StringRef, LogicalResult (*)(O)> rules[] = {
    {"shape.add",
     [](O o) { return arithmetic(o, Wide(o.size(0)) + o.size(1)); }},
    {"shape.mul",
     [](O o) { return arithmetic(o, Wide(o.size(0)) * o.size(1)); }},
    {"shape.div", divide},
    {"shape.max", extremum},
    {"shape.min", extremum},
    {"shape.broadcast",
     [](O o) {
       std::optional<Dims> result = broadcast(o.all);
       return result ? o.give(*result) : o.error("the shapes do not broadcast");
     }},
    {"shape.is_broadcastable",
     [](O o) { return o.giveTruth(broadcast(o.all).has_value()); }},
    {"shape.shape_eq", [](O o) { return o.giveTruth(llvm::all_equal(o.all)); }},
    {"shape.meet",
     [](O o) {
       return o[0] == o[1] ? same(o) : o.error("its operands differ");
     }},
    {"shape.any",
     [](O o) {
       return llvm::all_equal(o.all) && !o.all.empty()
                  ? same(o)
                  : o.in.undecided(o.op, "its operands differ");
     }},
    {"shape.rank", [](O o) { return o.give(o[0].size()); }},
    {"shape.num_elements",
     [](O o) {
       int64_t count = elementCount(o[0]);
       return arithmetic(o, Wide(count) + (count == INT64_MAX));
     }},
    {"shape.get_extent", [](O o) { return extentOf(o, o[0], o.size(1)); }},
    {"shape.split_at", split},
    {"shape.concat", concatenate},
    {"shape.from_extents", concatenate},
    {"shape.from_extent_tensor", same},
    {"shape.to_extent_tensor", same},
    {"shape.index_to_size", same},
    {"shape.size_to_index", same},
    {"shape.cstr_broadcastable",
     [](O o) {
       return o.require(broadcast(o.all).has_value(),
                        "the shapes do not broadcast");
     }},
    {"shape.cstr_eq",
     [](O o) {
       return o.require(llvm::all_equal(o.all), "the shapes differ");
     }},
    {"shape.cstr_require",
     [](O o) { return o.require(o.size(0), "its condition is false"); }},
    {"shape.assuming_all",
     [](O o) { return o.giveTruth(!llvm::is_contained(o.all, Dims{0})); }},
    {"shape.const_shape",
     [](O o) {
       return o.give(llvm::to_vector(
           cast<ConstShapeOp>(o.op).getShape().getValues<int64_t>()));
     }},
    {"shape.const_size",
     [](O o) {
       return o.give(cast<ConstSizeOp>(o.op).getValue().getSExtValue());
     }},
    {"shape.const_witness",
     [](O o) { return o.giveTruth(cast<ConstWitnessOp>(o.op).getPassing()); }},
};

static LogicalResult reduce(Interpreter &in, ReduceOp op) {
  Datum shape = in.get(op.getShape());
  if (!shape.isTensor())
    return in.undecided(op, "it reduces an error");
  Data carried = in.get(op.getInitVals());
  for (auto [position, extent] : llvm::enumerate(shape.tensor().elements)) {
    carried.insert(carried.begin(), {Scalar::integer(position), extent});
    FailureOr<Data> next = in.run(op.getRegion(), carried);
    if (failed(next))
      return failure();
    carried = std::move(*next);
  }
  return in.set(op.getResults(), carried);
}

void addMeanings(Registry &registry) {
  addObjectTypes<ShapeType, SizeType, WitnessType>(registry, "shape");
  for (auto [name, rule] : rules)
    registry.define(name, [rule](Interpreter &in, Operation *op) {
      return apply(in, op, rule);
    });
  registry.defineYields<YieldOp, AssumingYieldOp>();
  registry.define<ReduceOp>(reduce);
  registry.define<ShapeOfOp>([](Interpreter &in, ShapeOfOp op) {
    return Operands{in, op}.give(shapeOf(in.get(op.getArg())));
  });
  registry.define<DimOp>([](Interpreter &in, DimOp op) {
    const Scalar &position = in.scalar(op.getIndex());
    if (!position.isExact() || position.isPoison())
      return in.undecided(op, "its index is not one number");
    return extentOf({in, op}, shapeOf(in.get(op.getValue())), position.asInt());
  });
  registry.define<AssumingOp>([](Interpreter &in, AssumingOp op) {
    return in.scalar(op.getWitness()).asBool()
               ? runForResults(in, op, op.getDoRegion())
               : in.undefined(op, "its witness is false");
  });
}

} // namespace passfuzz::dialects::shape
