//===- Tasks.cpp - Work that runs beside its creator ----------------------===//

#include "dialects/common/Tasks.h"

namespace passfuzz::dialects::common {

void Clock::raise(size_t task, uint32_t time) {
  if (task >= times.size())
    times.resize(task + 1);
  times[task] = std::max(times[task], time);
}

void Clock::join(const Clock &other) {
  for (size_t task = other.times.size(); task-- > 0;)
    raise(task, other[task]);
}

bool Clock::precedes(const Clock &other) const {
  return llvm::all_of(llvm::seq(times.size()),
                      [&](size_t task) { return times[task] <= other[task]; });
}

FailureOr<size_t> Tasks::fork(Interpreter &in, Operation *op) {
  if (failed(in.charge(op, clocks.size())))
    return failure();
  if (clocks.size() == 1)
    in.memory().raceDetectors.emplace_back(
        [this, &in](Operation *user, const Buffer &buffer, int64_t cell,
                    Memory::Use use) {
          if (cell >= 0)
            return note(in, user, use, histories[{buffer.id, cell}]);
          for (int64_t each : llvm::seq(buffer.cells.size()))
            if (failed(note(in, user, use, histories[{buffer.id, each}])))
              return failure();
          return success();
        });
  Clock clock = release();
  clock.raise(clocks.size(), 1);
  clocks.push_back(std::move(clock));
  return std::exchange(current, clocks.size() - 1);
}

Clock Tasks::release() {
  Clock past = clocks[current];
  clocks[current].raise(current, past[current] + 1);
  return past;
}

LogicalResult Tasks::note(Interpreter &in, Operation *op, Memory::Use use,
                          SmallVectorImpl<Access> &history) {
  const Clock &now = clocks[current];
  auto isPast = [&](const Access &old) { return old.time <= now[old.task]; };
  for (const Access &old : history)
    if (std::optional<Fault::Kind> kind = use.conflictWith(old.use);
        kind && !isPast(old))
      return in.fail(*kind, op,
                     formatv("it does not wait for a task in which {0} {1} the "
                             "same element",
                             old.op->getName(),
                             old.use.writes ? "writes" : "reads"));
  // Whatever would race with one of these races with the new access too.
  llvm::erase_if(history, [&](const Access &old) {
    return old.use == use && isPast(old);
  });
  history.push_back({uint32_t(current), now[current], use, op});
  return in.charge(op, history.size() - 1);
}

} // namespace passfuzz::dialects::common
