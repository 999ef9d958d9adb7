//===- Promises.cpp - What a call says that it does with memory -----------===//

#include "dialects/llvm/Pointers.h"

namespace passfuzz::dialects::llvmir {

AddressSpace::Call::Call(AddressSpace &space, Operation *callee)
    : space(space), callee(callee), firstOwnBuffer(space.nextBuffer) {
  space.calls.push_back(this);
}

AddressSpace::Call::~Call() {
  for (const Argument &argument : arguments)
    if (argument.promises.noCapture)
      space.provenances[argument.provenance].endedWith = callee;
  // Threads that take turns end their calls in any order.
  llvm::erase(space.calls, this);
}

FailureOr<Scalar> AddressSpace::Call::promise(const Scalar &pointer,
                                              PointerPromises promises) {
  uint32_t parent = pointer.isExact() ? space.provenanceOf(pointer) : 0;
  if (!parent)
    return pointer;
  Place place = space.placeOf(pointer);
  FailureOr<uint32_t> number = space.addProvenance(
      callee, {place.buffer, 0, space.provenances[parent].own, parent});
  if (failed(number))
    return failure();
  arguments.push_back({*number, promises, DenseMap<int64_t, uint8_t>()});
  return Scalar::integer(space.provenances[*number].start + place.offset);
}

static LogicalResult breaks(Interpreter &in, Operation *op, const Twine &what,
                            StringRef promise, Operation *callee) {
  return in.undefined(op,
                      formatv("{0} despite '{1}' on @{2}", what.str(), promise,
                              SymbolTable::getSymbolName(callee).getValue()));
}

LogicalResult AddressSpace::checkCaptures(Operation *op, uint32_t provenance) {
  for (; provenance; provenance = provenances[provenance].parent)
    if (Operation *callee = provenances[provenance].endedWith)
      return breaks(in, op, "uses an argument after the call", "nocapture",
                    callee);
  return success();
}

AddressSpace::Call::Limit
AddressSpace::Call::limitOn(uint32_t provenance, const Buffer &buffer) const {
  bool isArgument = false, mayBeArgument = false;
  for (const Argument &argument : arguments) {
    const Provenance &promised = space.provenances[argument.provenance];
    if (promised.buffer.get() != &buffer)
      continue;
    bool isBased = space.isBasedOn(provenance, argument.provenance);
    isArgument |= isBased;
    mayBeArgument |= promised.isExposed;
    Rights own = argument.promises.rights;
    if (isBased && !own.isFull())
      return {{own.reads && overArguments.reads,
               own.writes && overArguments.writes},
              own.reads    ? "readonly"
              : own.writes ? "writeonly"
                           : "readnone"};
  }
  // A global is made at its first use, so its id says nothing of its age.
  bool isOlder =
      buffer.storage == Storage::Global ||
      buffer.storage == Storage::Argument ||
      (buffer.storage != Storage::Constant && buffer.id < firstOwnBuffer);
  if (!isOlder)
    return {};
  Rights rights = isArgument ? overArguments : overTheRest;
  if (!isArgument && mayBeArgument)
    rights = {rights.reads || overArguments.reads,
              rights.writes || overArguments.writes};
  return {rights, "memory_effects"};
}

LogicalResult AddressSpace::Call::check(Operation *op, uint32_t provenance,
                                        const Place &place, int64_t size,
                                        bool writes) {
  auto [rights, claim] = limitOn(provenance, *place.buffer);
  // What may only be written may still be read: see `hidePriorContents`.
  if (!rights.writes && (writes || !rights.reads))
    return breaks(space.in, op,
                  Twine(writes ? "writes" : "reads") + " its caller's memory",
                  claim, callee);
  if (writes && mayHideContents())
    for (int64_t byte = place.offset; byte < place.offset + size; ++byte)
      written.insert({place.buffer->id, byte});

  enum Use : uint8_t { Based = 1, Other = 2, Written = 4, All = 7 };
  for (Argument &argument : arguments) {
    const Provenance &promised = space.provenances[argument.provenance];
    if (promised.buffer != place.buffer || !argument.promises.noAlias ||
        promised.isExposed)
      continue;
    bool isBased = space.isBasedOn(provenance, argument.provenance);
    for (int64_t byte = place.offset; byte < place.offset + size; ++byte)
      if ((argument.uses[byte] |=
           (isBased ? Based : Other) | (writes ? Written : 0)) == All)
        return breaks(space.in, op, "two pointers reach a byte that is written",
                      "noalias", callee);
  }
  return success();
}

bool AddressSpace::Call::mayHideContents() const {
  return !overArguments.reads || !overTheRest.reads ||
         llvm::any_of(arguments, [](const Argument &argument) {
           return !argument.promises.rights.reads;
         });
}

Place AddressSpace::hidePriorContents(Operation *op, const Scalar &pointer,
                                      const Place &place, int64_t size) {
  Place seen = place;
  for (const Call *call : calls) {
    auto [rights, claim] = call->limitOn(provenanceOf(pointer), *place.buffer);
    if (rights.reads)
      continue;
    if (seen.buffer == place.buffer) {
      seen = {std::make_shared<Buffer>(*place.buffer)};
      seen.buffer->bytes = std::make_shared<Bytes>(size, Scalar::poison(0));
      seen.bytes().copy(0, place.bytes(), place.offset, size);
    }
    Scalar poison = in.poison(
        op,
        formatv("reads what @{0} has not written despite '{1}'",
                SymbolTable::getSymbolName(call->callee).getValue(), claim));
    for (int64_t byte = 0; byte < size; ++byte)
      if (!call->written.contains({place.buffer->id, place.offset + byte}))
        seen.bytes().fill(byte, 1, poison);
  }
  return seen;
}

} // namespace passfuzz::dialects::llvmir
