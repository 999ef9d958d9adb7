//===- Workgroup.cpp - The threads of one block ---------------------------===//

#include "dialects/gpu/Workgroup.h"

#include "passfuzz/semantics/RepeatedStores.h"

namespace passfuzz::dialects::gpu {

namespace {
struct Device {
  /// The innermost is last.
  SmallVector<Workgroup *> running;
};
} // namespace

Workgroup::Workgroup(Interpreter &in, Operation *launch, Triple gridSize,
                     Triple blockSize, Triple blockId)
    : gridSize(gridSize), blockSize(blockSize), blockId(blockId), in(in),
      races(in.memory(), launch, "threads") {
  in.state<Device>().running.push_back(this);
  in.state<RepeatedStores>().areAllowed = !in.options().isReference;
}

Workgroup::~Workgroup() {
  members.clear();
  in.state<Device>().running.pop_back();
  if (in.state<Device>().running.empty())
    in.state<RepeatedStores>().areAllowed = false;
}

Workgroup *Workgroup::around(Interpreter &in, Operation *op) {
  ArrayRef<Workgroup *> running = in.state<Device>().running;
  if (!running.empty())
    return running.back();
  (void)in.unsupported(op, "it runs outside a launch");
  return nullptr;
}

LogicalResult Workgroup::resume(int64_t number) {
  races.switchTo(current = number);
  return members[number].thread->resume();
}

LogicalResult Workgroup::run(function_ref<LogicalResult()> body, bool mayWait) {
  if (!mayWait) {
    for (current = 0; current < size(); ++current) {
      races.switchTo(current);
      if (failed(body()))
        return failure();
    }
    return success();
  }

  members.resize(size());
  for (Member &member : members)
    member.thread = std::make_unique<Thread>(in, body);
  while (true) {
    for (auto [number, member] : llvm::enumerate(members))
      if (!member.op && !member.thread->hasEnded() && failed(resume(number)))
        return failure();
    if (llvm::none_of(members, [](const Member &member) { return member.op; }))
      return success();
    if (failed(release()))
      return failure();
  }
}

LogicalResult Workgroup::meet(Operation *op, const Collective &collective) {
  Member &member = members[current];
  member.op = op;
  member.collective = &collective;
  member.arrival = {in.get(op->getOperands())};
  // A thread that is resumed while it still waits leads the exchange.
  while (true) {
    if (failed(member.thread->suspend()))
      return failure();
    if (!member.op)
      return in.set(op->getResults(), member.arrival.results);
    if (failed(collective.exchange(arrivals)))
      return failure();
  }
}

FailureOr<bool> Workgroup::tryExchange(int64_t leader, int64_t first,
                                       int64_t end) {
  Operation *op = members[leader].op;
  const Collective &collective = *members[leader].collective;
  MutableArrayRef<Member> range =
      MutableArrayRef(members).slice(first, end - first);
  arrivals.clear();
  for (Member &member : range)
    arrivals.push_back(member.op == op ? &member.arrival : nullptr);
  int64_t needed = collective.isOfBlock ? size() : collective.width;
  if (needed > end - first ||
      llvm::is_contained(ArrayRef(arrivals).take_front(needed), nullptr))
    return false;
  if (failed(resume(leader)))
    return failure();
  // Lowerings count on the lanes of a subgroup to wait for each other here.
  if (!collective.isOfBlock && !in.options().isReference)
    orderMemory();
  for (Member &member : range)
    if (member.op == op)
      member.op = nullptr;
  return true;
}

LogicalResult Workgroup::release() {
  const Member *stuck = nullptr;
  for (auto [number, member] : llvm::enumerate(members)) {
    if (!member.op)
      continue;
    bool isOfBlock = member.collective->isOfBlock;
    int64_t first = isOfBlock ? 0 : llvm::alignDown(number, subgroupSize);
    FailureOr<bool> hasRun = tryExchange(
        number, first,
        isOfBlock ? size() : std::min(first + subgroupSize, size()));
    if (failed(hasRun) || *hasRun)
      return hasRun;
    if (!stuck || member.collective->mayDiverge)
      stuck = &member;
  }
  return stuck->collective->mayDiverge
             ? in.undecided(stuck->op, "only some threads reach it")
             : in.undefined(stuck->op, "only some of the threads that must "
                                       "reach it together do");
}

} // namespace passfuzz::dialects::gpu
