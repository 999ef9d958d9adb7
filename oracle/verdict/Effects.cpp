//===- Effects.cpp - What a run does beside giving results ----------------===//

#include "oracle/verdict/Effects.h"

#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Signatures.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Opaque.h"
#include "support/Source.h"

#include <set>

namespace passfuzz {

//===----------------------------------------------------------------------===//
// Events
//===----------------------------------------------------------------------===//

Operation *findNewOpaqueOp(ModuleOp before, ModuleOp after) {
  llvm::StringMap<SmallVector<Operation *>> known;
  before.walk([&](Operation *op) {
    if (isOpaque(op))
      known[eventNameOf(op)].push_back(op);
  });
  Operation *found = nullptr;
  after.walk([&](Operation *op) {
    if (!found && isOpaque(op) &&
        llvm::none_of(known[eventNameOf(op)], [&](Operation *old) {
          return llvm::equal(old->getOperandTypes(), op->getOperandTypes(),
                             carriesSameValues) &&
                 llvm::equal(old->getResultTypes(), op->getResultTypes(),
                             carriesSameValues);
        }))
      found = op;
  });
  return found;
}

/// Anything may take the place of poison.
static std::optional<Difference> compareValues(ArrayRef<Tensor> allowed,
                                               ArrayRef<Tensor> seen) {
  for (size_t value = 0; value < std::max(allowed.size(), seen.size());
       ++value) {
    if (value >= std::min(allowed.size(), seen.size()) ||
        allowed[value].shape != seen[value].shape)
      return Difference{value};
    for (auto [element, old, now] :
         llvm::enumerate(allowed[value].elements, seen[value].elements))
      if (!old.isPoison() && !old.isOpen() && !old.overlaps(now))
        return Difference{value, element};
  }
  return std::nullopt;
}

static bool matches(const Event &allowed, const Event &seen) {
  return allowed.name == seen.name &&
         !compareValues(allowed.values, seen.values);
}

static std::string describe(const Event &event) {
  std::string place = fileAndLine(event.op->getLoc());
  return event.name + (place.empty() ? "" : " at " + place);
}

/// "[1, 2] is 3, and should be 4".
static std::string describe(const Event &allowed, const Event &seen,
                            const Difference &place) {
  return formatv(
      "{0} is {1}, and should be {2}",
      place.element ? subscriptsOf(allowed.values[place.result], *place.element)
                    : "",
      valueAt(seen.values, place), valueAt(allowed.values, place));
}

/// The first of `allowed` that no order of `seen` has in its place.
static const Event *findUnmatched(ArrayRef<Event> allowed,
                                  ArrayRef<Event> seen) {
  // Most events are told apart by their integers, which saves a search.
  auto keyOf = [](const Event &event) {
    llvm::hash_code key = llvm::hash_value(event.name);
    for (const Tensor &value : event.values)
      if (value.size() == 1 && !value.type.isFloat())
        key = llvm::hash_combine(key, value.elements[0].asInt());
    return size_t(key);
  };
  std::multimap<size_t, const Event *> rest;
  for (const Event &event : seen)
    rest.emplace(keyOf(event), &event);
  for (const Event &event : allowed) {
    auto isMatch = [&](const auto &other) {
      return matches(event, *other.second);
    };
    auto match =
        std::find_if(rest.lower_bound(keyOf(event)), rest.end(), isMatch);
    if (match == rest.end() &&
        (match = llvm::find_if(rest, isMatch)) == rest.end())
      return &event;
    rest.erase(match);
  }
  return nullptr;
}

bool haveSameEvents(const Run &before, const Run &after) {
  return before.events.size() == after.events.size() &&
         !findUnmatched(before.events, after.events);
}

std::optional<std::string> compareEvents(const Run &before, const Run &after) {
  ArrayRef<Event> allowed = before.events, seen = after.events;
  // An op with a meaning is an event too if it is a volatile access. A lowering
  // may write those for a program that could not say so itself.
  auto isOfOpaqueOp = [](const Event &event) { return isOpaque(event.op); };
  std::vector<Event> opaque;
  if (llvm::all_of(allowed, isOfOpaqueOp) &&
      !llvm::all_of(seen, isOfOpaqueOp)) {
    llvm::copy_if(seen, std::back_inserter(opaque), isOfOpaqueOp);
    seen = opaque;
  }
  while (!allowed.empty() && !seen.empty()) {
    size_t count = allowed.take_while(std::mem_fn(&Event::isUnordered)).size();
    if (count > 0) {
      if (const Event *lost =
              findUnmatched(allowed.take_front(count), seen.take_front(count)))
        return describe(*lost) + " no longer runs on the operands that it had";
    } else if (allowed.front().name != seen.front().name) {
      return formatv("{0} runs where {1} should", seen.front().name,
                     describe(allowed.front()));
    } else if (std::optional<Difference> place =
                   compareValues(allowed.front().values, seen.front().values)) {
      return formatv("when {0} runs as event {1}, its operand {2}{3}",
                     describe(allowed.front()),
                     allowed.data() - before.events.data(), place->result,
                     describe(allowed.front(), seen.front(), *place));
    }
    allowed = allowed.drop_front(std::max<size_t>(count, 1));
    seen = seen.drop_front(std::max<size_t>(count, 1));
  }
  if (!allowed.empty())
    return describe(allowed.front()) + " runs less often than it should";
  if (!seen.empty())
    return seen.front().name + " runs more often than it should";
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Globals
//===----------------------------------------------------------------------===//

/// Nothing if the run has not used the global, and its first contents are not
/// known.
static std::optional<Event> lastContents(const Run &run, ModuleOp module,
                                         StringRef name) {
  for (const Event &global : run.globals)
    if (global.name == name)
      return global;
  Operation *definition = module.lookupSymbol(name.drop_front());
  const OpModel *model =
      definition ? Registry::of(module.getContext())
                       .findModel(definition->getName().getStringRef())
                 : nullptr;
  auto initial =
      model && !model->initialValue.empty()
          ? definition->getAttrOfType<ElementsAttr>(model->initialValue)
          : nullptr;
  std::optional<Tensor> contents = initial ? toTensor(initial) : std::nullopt;
  return contents ? std::optional(
                        Event{definition, name.str(), {std::move(*contents)}})
                  : std::nullopt;
}

std::optional<std::string> compareGlobals(const Run &before, ModuleOp original,
                                          const Run &after,
                                          ModuleOp transformed) {
  std::set<StringRef> names;
  for (const Event &global :
       llvm::concat<const Event>(before.globals, after.globals))
    names.insert(global.name);
  for (StringRef name : names) {
    std::optional<Event> allowed = lastContents(before, original, name),
                         seen = lastContents(after, transformed, name);
    // A pass may hold a global in another form, or make it private.
    if (!allowed || !seen || allowed->op->getName() != seen->op->getName() ||
        SymbolTable::getSymbolVisibility(allowed->op) !=
            SymbolTable::getSymbolVisibility(seen->op) ||
        allowed->values[0].type != seen->values[0].type ||
        allowed->values[0].shape != seen->values[0].shape)
      continue;
    if (std::optional<Difference> place =
            compareValues(allowed->values, seen->values))
      return ("the global " + name + describe(*allowed, *seen, *place)).str();
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Frees
//===----------------------------------------------------------------------===//

/// An op that makes a buffer from another, as a reallocation or a clone does,
/// may give the very one that it took.
static bool mayBeItsOperand(const Allocation &buffer) {
  return llvm::any_of(buffer.origin->getOperandTypes(),
                      llvm::IsaPred<BaseMemRefType>);
}

const Allocation *findDroppedFree(const Run &before, const Run &after) {
  // Passes move and copy allocations, so only their types and sizes tell them.
  using Kind = std::tuple<bool, ScalarType::Kind, uint8_t, int64_t>;
  auto kindOf = [](const Allocation &buffer) {
    return Kind(buffer.isArgument, buffer.type.kind, buffer.type.width,
                buffer.cells);
  };
  struct Change {
    int64_t frees = 0, leaks = 0;
  };
  std::map<Kind, Change> changes;
  int64_t moreLeaks = 0, moreKeptArguments = 0;
  for (auto [run, sign] : {std::pair(&before, -1), std::pair(&after, 1)})
    for (const Allocation &buffer : run->allocations) {
      Change &change = changes[kindOf(buffer)];
      change.frees += sign * (buffer.fate == Allocation::Freed);
      change.leaks += sign * (buffer.fate == Allocation::Kept);
      // An argument that is returned has not been freed either.
      if (buffer.isArgument ? buffer.fate == Allocation::Freed
                            : buffer.fate != Allocation::Kept)
        continue;
      moreLeaks += sign * !buffer.isArgument;
      moreKeptArguments +=
          sign * (buffer.isArgument || mayBeItsOperand(buffer));
    }
  for (const Allocation &buffer : after.allocations)
    if (const Change &change = changes[kindOf(buffer)];
        buffer.fate == Allocation::Kept &&
        (buffer.isArgument ? moreKeptArguments : moreLeaks) > 0 &&
        change.frees < 0 && change.leaks > 0)
      return &buffer;
  return nullptr;
}

} // namespace passfuzz
