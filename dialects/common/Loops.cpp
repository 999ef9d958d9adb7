//===- Loops.cpp - Counted loops, serial and parallel ---------------------===//

#include "dialects/common/Loops.h"
#include "dialects/common/Reduction.h"

namespace passfuzz::dialects::common {

static FailureOr<int64_t> countTrips(Interpreter &in, Operation *op,
                                     const LoopRange &range) {
  if (range.step <= 0)
    return in.undefined(op, "step " + Twine(int64_t(range.step)) +
                                " is not positive");
  if (range.lower >= range.upper)
    return 0;
  Wide trips = (range.upper - range.lower + range.step - 1) / range.step;
  if (range.lower + trips * range.step > range.greatest)
    return in.undefined(
        op, formatv("the induction variable wraps when step {0} takes it past "
                    "{1}",
                    int64_t(range.step), uint64_t(range.greatest)));
  return int64_t(std::min<Wide>(trips, INT64_MAX));
}

namespace {

/// The float values that a serial loop carries, for a pass that may reorder the
/// terms that they gather.
class ReorderedValues {
public:
  ReorderedValues(Interpreter &in, Block &body, ValueRange inits) : in(in) {
    if (!permits(in.options().rounding, Rounding::Reassociated))
      return;
    for (auto [i, init] : llvm::enumerate(inits)) {
      Recurrence recurrence(body.getArgument(i + 1),
                            body.getTerminator()->getOperand(i));
      if (!recurrence.rounds)
        continue;
      Entry &entry = entries.emplace_back(Entry{i, recurrence.term});
      if (recurrence.combiner && in.get(init).isScalar())
        entry.reduction.emplace(*recurrence.combiner, typeOf(init),
                                in.scalar(init));
    }
  }

  void afterIteration() {
    for (Entry &entry : entries)
      if (entry.reduction)
        entry.reduction->add(in.scalar(entry.term));
  }

  void loosen(MutableArrayRef<Datum> results) const {
    for (const Entry &entry : entries) {
      Datum &result = results[entry.position];
      result = entry.reduction
                   ? join(result.scalar(), entry.reduction->result())
                   : opened(result);
    }
  }

private:
  struct Entry {
    size_t position;
    Value term;
    /// Without one, nothing bounds the result.
    std::optional<Reduction> reduction;
  };
  Interpreter &in;
  SmallVector<Entry, 0> entries;
};

} // namespace

LogicalResult runSerialLoop(Interpreter &in, Operation *op,
                            const LoopRange &range, ValueRange inits) {
  FailureOr<int64_t> trips = countTrips(in, op, range);
  if (failed(trips))
    return failure();
  Region &body = op->getRegion(0);
  ScalarType type = typeOf(body.getArgument(0));
  ReorderedValues reordered(in, body.front(), inits);

  Data arguments(1);
  arguments.append(in.get(inits));
  MutableArrayRef<Datum> carried = MutableArrayRef(arguments).drop_front();
  for (int64_t trip = 0; trip < *trips; ++trip) {
    arguments[0] = Scalar::integer(type.wrap(range.lower + trip * range.step));
    // The body of a counted loop is a scope of automatic allocations.
    Memory::StackFrame frame(in.memory());
    FailureOr<Data> next = in.run(body, arguments);
    if (failed(next))
      return failure();
    llvm::move(*next, carried.begin());
    reordered.afterIteration();
  }
  reordered.loosen(carried);
  return in.set(op->getResults(), carried);
}

LogicalResult
runParallelLoop(Interpreter &in, Operation *op, ArrayRef<LoopRange> ranges,
                function_ref<LogicalResult(ArrayRef<Datum>)> iteration) {
  Dims counts;
  for (const LoopRange &range : ranges) {
    FailureOr<int64_t> trips = countTrips(in, op, range);
    if (failed(trips))
      return failure();
    counts.push_back(*trips);
  }
  // A nest of loops over an empty space may still run its outer loops.
  if (llvm::is_contained(counts, 0)) {
    uint64_t trips = 1;
    for (int64_t count : counts)
      trips = llvm::SaturatingMultiply<uint64_t>(trips,
                                                 std::max<int64_t>(count, 1));
    return in.charge(op, std::min<uint64_t>(trips, INT64_MAX / 2));
  }
  Memory::ParallelLoop loop(in.memory(), op);
  Data variables(ranges.size());
  return forEachIndex(counts, [&](ArrayRef<int64_t> trips) {
    for (auto [variable, range, trip] : llvm::zip(variables, ranges, trips))
      variable = Scalar::integer(range.lower + trip * range.step);
    loop.nextIteration();
    Memory::StackFrame frame(in.memory());
    return iteration(variables);
  });
}

} // namespace passfuzz::dialects::common
