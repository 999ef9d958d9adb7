//===- PatternTracer.cpp - Watching patterns as passes run ----------------===//

#include "fuzz/feedback/PatternTracer.h"

#include "oracle/verdict/Compare.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/xxhash.h"

#include <bit>

namespace passfuzz {

/// Changes when anything in `op` does. It is taken after every try of every
/// pattern, for which `OperationFingerPrint`, a SHA-1, is far too slow. It
/// follows no operand, so it is safe on IR that a pass has broken.
static uint64_t fingerprint(Operation *op, uint64_t hash = 0) {
  auto mix = [&](const void *word) {
    hash = (std::rotl(hash, 23) ^ reinterpret_cast<uintptr_t>(word)) *
           0x9E3779B97F4A7C15;
  };
  mix(op);
  mix(op->getName().getAsOpaquePointer());
  mix(op->getRawDictionaryAttrs().getAsOpaquePointer());
  for (OpOperand &operand : op->getOpOperands())
    mix(operand.get().getAsOpaquePointer());
  for (OpResult result : op->getOpResults())
    mix(result.getType().getAsOpaquePointer());
  for (BlockOperand &successor : op->getBlockOperands())
    mix(successor.get());
  for (const void *word :
       ArrayRef(op->getPropertiesStorage().as<const void **>(),
                op->getPropertiesStorageSize() / sizeof(void *)))
    mix(word);
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      for (BlockArgument argument : block.getArguments())
        mix(argument.getType().getAsOpaquePointer());
      for (Operation &child : block)
        hash = fingerprint(&child, hash);
      mix(&block);
    }
  }
  return hash;
}

PatternTracer::Root PatternTracer::describe(Operation *op) const {
  // Names and numbers, and no addresses, so that all processes agree.
  uint64_t hash = 0;
  for (Value operand : op->getOperands().take_front(3)) {
    if (!operand)
      continue;
    if (Operation *source = operand.getDefiningOp())
      hash += llvm::xxh3_64bits(source->getName().getStringRef());
    Type type = operand.getType(), element = getElementTypeOrSelf(type);
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      hash += 1 + 2 * shaped.getRank() + shaped.hasStaticShape();
    if (element.isIntOrFloat())
      hash += 64 * (2 * element.getIntOrFloatBitWidth() + element.isInteger());
    hash *= 0x9E3779B97F4A7C15;
  }
  // An op that a rewrite has made has the location of the one that it replaces.
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return {place ? sites.lookup_or(place, -1) : -1, uint8_t(1 << (hash >> 61))};
}

uint64_t PatternTracer::introduce(PatternName name) {
  names.try_emplace(name.id(), name);
  return trace.names.emplace_back(std::move(name)).id();
}

uint64_t PatternTracer::idOf(StringRef debugName,
                             std::optional<OperationName> root) {
  uint64_t hash = llvm::xxh3_64bits(debugName) >> 1;
  if (!root)
    rootless.insert(hash);
  else if (!debugName.empty() && rootless.contains(hash))
    root.reset();
  auto [entry, isNew] = patternIds.try_emplace(
      {hash, root ? root->getAsOpaquePointer() : nullptr});
  if (isNew)
    entry->second = introduce(PatternName::ofPattern(
        debugName,
        root ? root->getStringRef() : StringRef(PatternName::anyRoot)));
  return entry->second;
}

PassTrace &PatternTracer::currentPass() {
  if (uint32_t now = progress.serial; std::exchange(serial, now) != now) {
    StringRef name = progress.pass;
    passHash = llvm::xxh3_64bits(name);
    passPlace = std::ranges::find(trace.passes, name, &PassTrace::pass) -
                trace.passes.begin();
    if (passPlace == trace.passes.size())
      trace.passes.push_back({name.str()});
    unsettled.push_back(passPlace);
  }
  return trace.passes[passPlace];
}

PatternUse &PatternTracer::useOf(uint64_t id) {
  std::vector<PatternUse> &uses = currentPass().uses;
  auto [place, isNew] = usePlaces.try_emplace({passPlace, id}, uses.size());
  return isNew ? uses.emplace_back(PatternUse{id}) : uses[place->second];
}

void PatternTracer::noteTry(uint64_t id, Root root, bool fired) {
  PatternUse &use = useOf(id);
  if (use.site < 0 || (fired && !use.fired))
    use.site = root.site;
  use.tried = true;
  use.fired |= fired;
  use.ways |= fired ? root.way : 0;
}

void PatternTracer::onOffer(const Pattern &pattern) {
  // Every case offers hundreds. A name is that of a type, with one address.
  std::optional<OperationName> root = pattern.getRootKind();
  currentPass();
  uint64_t offer =
      passHash + reinterpret_cast<uintptr_t>(pattern.getDebugName().data());
  if (offers.insert({offer, root ? root->getAsOpaquePointer() : nullptr})
          .second ||
      watch.allOffers)
    useOf(idOf(pattern.getDebugName(), root));
}

void PatternTracer::onFold(Operation *op, bool folded) {
  auto [entry, isNew] = foldIds.try_emplace(op->getName());
  if (isNew)
    entry->second =
        introduce(PatternName::ofFold(op->getName().getStringRef()));
  if (folded || !useOf(entry->second).tried)
    noteTry(entry->second, describe(op), folded);
  if (folded)
    lastFailed = nullptr;
}

void PatternTracer::tryPattern(function_ref<void()> perform,
                               const tracing::Action &action) {
  auto *op = cast<Operation *>(action.getContextIRUnits().front());
  // The action gives away its pattern only in print.
  SmallString<256> text;
  llvm::raw_svector_ostream stream(text);
  action.print(stream);
  uint64_t id = idOf(text.str().split("pattern: ").second, op->getName());

  bool isNext = std::exchange(lastFailed, nullptr) == op;
  Root root = isNext ? lastRoot : describe(op);
  uint64_t before = isNext ? lastFingerprint : fingerprint(top);
  perform();
  lastFingerprint = fingerprint(top);
  lastRoot = root;
  lastFailed = lastFingerprint == before ? op : nullptr;
  noteTry(id, root, /*fired=*/!lastFailed);
}

void PatternTracer::handle(function_ref<void()> perform,
                           const tracing::Action &action) {
  if (top && action.getTag() == ApplyPatternAction::tag)
    return tryPattern(perform, action);
  lastFailed = nullptr;
  if (!top && !action.getContextIRUnits().empty()) {
    top = dyn_cast<Operation *>(action.getContextIRUnits().front());
    while (top && top->getParentOp())
      top = top->getParentOp();
    if (auto module = dyn_cast_or_null<ModuleOp>(top)) {
      settleChanges(structuralHash(module));
      // Hashing runs MLIR's code, and the pass has yet to begin.
      coverage.clear();
      serial = 0;
    }
  }
  currentPass();
  perform();
}

/// The program is hashed where it is known to be whole: as the next pass
/// starts, and once the last has passed the verifier.
void PatternTracer::settleChanges(llvm::hash_code now) {
  for (size_t place : std::exchange(unsettled, {}))
    trace.passes[place].changed |= lastHash && now != *lastHash;
  lastHash = now;
}

void PatternTracer::beginCase(ModuleOp program, Watch what) {
  watch = std::move(what);
  isTracing = true;
  for (const std::string &op : watch.ops)
    trace.ops.push_back({introduce(anyRewriteOf(op))});
  int32_t site = 0;
  program.walk([&](Operation *op) {
    for (auto [name, use] : llvm::zip_equal(watch.ops, trace.ops))
      if (op->getName().getStringRef() == name)
        use = {.id = use.id, .tried = true, .site = site};
    sites.try_emplace(op->getLoc(), site++);
  });
}

void PatternTracer::beginPass() {
  // Blame runs the passes again, and has a handler of its own.
  if (!isTracing || context.hasActionHandler())
    return;
  inPass = true;
  top = lastFailed = nullptr;
  serial = 0;
  context.registerActionHandler(
      [this](function_ref<void()> perform, const tracing::Action &action) {
        handle(perform, action);
      });
  if (usesHooks)
    hooks.emplace(static_cast<Listener &>(*this));
}

void PatternTracer::endPass() {
  if (!std::exchange(inPass, false))
    return;
  hooks.reset();
  context.registerActionHandler(nullptr);
}

/// Of the ops of one name in `module`, with what they hold and what they use.
static size_t hashOps(ModuleOp module, StringRef name) {
  size_t sum = 0;
  module.walk([&](Operation *op) {
    if (op->getName().getStringRef() != name)
      return;
    op->walk([&](Operation *part) { sum += hashAlone(part); });
    for (Value operand : op->getOperands())
      if (Operation *source = operand.getDefiningOp())
        sum += hashAlone(source);
  });
  return sum;
}

void PatternTracer::noteChange(ModuleOp before, ModuleOp after) {
  if (!std::exchange(isTracing, false))
    return;
  if (trace.passes.size() == 1)
    trace.passes.front().changed = true;
  else
    settleChanges(structuralHash(after));
  unsettled.clear();
  for (auto [name, use] : llvm::zip_equal(watch.ops, trace.ops)) {
    size_t hash = hashOps(before, name);
    use.fired = hash != 0 && hash != hashOps(after, name);
    use.tried |= use.fired;
    use.ways = use.fired;
  }
}

bool PatternTracer::hasMissed() const {
  auto isHit = [&](const PatternUse &use) {
    return use.fired && llvm::any_of(watch.names, [&](StringRef name) {
             return isNamed(names.at(use.id), name);
           });
  };
  return (!watch.names.empty() || !watch.ops.empty()) &&
         !trace.passes.empty() &&
         llvm::none_of(trace.ops, std::mem_fn(&PatternUse::fired)) &&
         llvm::none_of(trace.passes, [&](const PassTrace &pass) {
           return llvm::any_of(pass.uses, isHit);
         });
}

PatternTrace PatternTracer::endCase() {
  isTracing = false;
  sites.clear();
  usePlaces.clear();
  unsettled.clear();
  lastHash.reset();
  return std::exchange(trace, {});
}

} // namespace passfuzz
