//===- Enumerator.cpp - Every op, every pair and every triple -------------===//

#include "generators/small/Enumerator.h"

#include "generators/Editing.h"
#include "generators/learned/Fragments.h"
#include "generators/learned/Signature.h"
#include "generators/learned/Variations.h"
#include "generators/learned/Writer.h"
#include "generators/small/Guessing.h"
#include "passfuzz/generators/OpExamples.h"
#include "passfuzz/semantics/IllFormed.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

namespace passfuzz::small {
namespace {

enum Grouping : uint8_t { ByOp, ByDialect, Together };

/// Counts through the tuples of one length whose ops are of one group.
struct Series {
  size_t length;
  Grouping grouping;
  /// Its tuples in each batch.
  uint64_t count;
};

/// Most rewrites match two ops of one dialect, and many the same op twice.
constexpr Series allSeries[] = {{1, Together, 6},   {2, ByOp, 4},
                                {2, ByDialect, 40}, {2, Together, 48},
                                {3, ByDialect, 10}, {3, Together, 8}};
constexpr int programsNearby = 48, mostSearches = 24;

} // namespace

static const learned::Model *learnedModel(const Generator &generator,
                                          MLIRContext &context) {
  return generator.name == learned::generatorName
             ? Registry::of(&context).all<learned::Model>().data()
             : nullptr;
}

std::vector<StringRef> opsOf(const Generator &generator,
                             const Registry &registry) {
  std::vector<StringRef> names = generator.ops(registry);
  llvm::append_range(names, orphansOf(generator, registry));
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names;
}

Enumerator::Enumerator(const Generator &generator, MLIRContext &context,
                       ArrayRef<const Generator *> lenders)
    : generator(generator), context(context),
      names(opsOf(generator, Registry::of(&context))),
      orphans(orphansOf(generator, Registry::of(&context))) {
  Random random(0);
  for (const OpExamples &given : Registry::of(&context).all<OpExamples>())
    if (llvm::is_contained(llvm::map_range(orphans, dialectOf), given.dialect))
      for (OwningModule &program : given.parse(context))
        examples.add({std::move(program)}, random);
  auto canJoin = [&](StringRef op) {
    context.getOrLoadDialect(dialectOf(op));
    return isStatement(OperationName(op, &context));
  };
  llvm::erase_if(names, std::not_fn(canJoin));
  for (const Generator *lender : lenders)
    for (StringRef op : lender->ops(Registry::of(&context)))
      if (!llvm::binary_search(names, op) && canJoin(op))
        borrowed[op].push_back(lender);
  for (const StringRef &op : names)
    groups[ByOp].emplace_back(op);
  for (Group rest = names; !rest.empty();
       rest = rest.drop_front(groups[ByDialect].back().size()))
    groups[ByDialect].push_back(rest.take_while(
        [&](StringRef op) { return dialectOf(op) == dialectOf(rest[0]); }));
  // The pairs of other dialects are for other generators to go through.
  llvm::StringSet<> own = ownDialectsOf(generator, Registry::of(&context));
  if (auto isForeign =
          [&](Group group) { return !own.contains(dialectOf(group[0])); };
      !llvm::all_of(groups[ByDialect], isForeign))
    llvm::erase_if(groups[ByDialect], isForeign);
  groups[Together] = {names};
}

//===----------------------------------------------------------------------===//
// Gathering examples
//===----------------------------------------------------------------------===//

void Enumerator::learnFromProgram(const Generator &writer, Aim aim,
                                  Random &random) {
  Policy policy(random, aim);
  if (OwningModule module = writer.write(context, policy, random))
    examples.add({std::move(module), policy.used()}, random);
}

void Enumerator::search(StringRef op, Random &random) {
  if (llvm::is_contained(orphans, op)) {
    if (OwningModule module = guessProgram({op, &context}, random))
      examples.add({std::move(module)}, random);
    return;
  }
  // Not every recipe is named for its ops.
  std::vector<std::string> features;
  if (!examples.of(op).empty())
    features = random.pick(examples.of(op)).source->features;
  std::vector<StringRef> aim = {op};
  llvm::append_range(aim, features);
  auto lenders = borrowed.find(op);
  learnFromProgram(lenders == borrowed.end() ? generator
                                             : *random.pick(lenders->second),
                   aim, random);
}

/// Looks for an example of `op`, unless it has `enough`. Nothing else renews
/// those of a borrowed op.
void Enumerator::stockUp(StringRef op, Random &random, size_t enough) {
  if (const learned::Model *model = learnedModel(generator, context)) {
    if (auto found = model->examples.find(op);
        searches[op]++ == 0 && found != model->examples.end())
      for (const learned::Fragment &fragment : found->second)
        if (OwningModule module = learned::parseFragment(fragment, context))
          examples.add({std::move(module)}, random);
  } else if ((examples.of(op).size() < enough || borrowed.contains(op)) &&
             searches[op]++ < mostSearches) {
    search(op, random);
  }
}

ArrayRef<Example> Enumerator::examplesOf(StringRef op, Random &random) {
  stockUp(op, random);
  return examples.of(op);
}

ArrayRef<Example> Enumerator::searchExamples(StringRef op, Random &random) {
  constexpr size_t enough = 8;
  for (int count = 0; count < mostSearches && examples.of(op).size() < enough;
       ++count)
    search(op, random);
  return examples.of(op);
}

bool Enumerator::fits(StringRef producer, StringRef consumer) const {
  auto keyOf = [](Value value) {
    auto shaped = dyn_cast<ShapedType>(value.getType());
    return std::pair(kindOf(value.getType()),
                     shaped && shaped.hasRank() ? shaped.getRank() : -1);
  };
  llvm::SmallDenseSet<std::pair<Kinds, int64_t>, 16> given;
  for (const Example &example : examples.of(producer))
    given.insert_range(llvm::map_range(example.op->getResults(), keyOf));
  return llvm::any_of(examples.of(consumer), [&](const Example &example) {
    return llvm::any_of(example.inputs, [&](Value input) {
      return given.contains(keyOf(input));
    });
  });
}

//===----------------------------------------------------------------------===//
// Writing programs
//===----------------------------------------------------------------------===//

/// Makes `module` a program that a user's front end could have written.
static LogicalResult keepHabits(const learned::Model &model, ModuleOp module,
                                Random &random) {
  func::FuncOp function = learned::functionOf(module);
  if (random.chance(0.4)) {
    learned::Editor editor{function, model, random};
    if (failed(learned::varySetting(
            editor, random.pick(learned::statementsIn(function)))) ||
        !llvm::all_of(editor.risks, [&](StringRef risk) {
          return random.chance(model.trust(risk));
        }))
      return failure();
    learned::updateType(function);
  }
  learned::useBuiltinSignature(model, function, random);
  if (failed(model.habits.fitSignature(function)))
    return failure();
  model.habits.useOwnFunction(module);
  return success();
}

void Enumerator::write(const Chain &chain, std::vector<OwningModule> &into,
                       Random &random, std::optional<uint64_t> variant) {
  constexpr int attempts = 4;
  const learned::Model *model = learnedModel(generator, context);
  if (!mayJoin(chain))
    return;
  for (int attempt = 0; attempt < attempts; ++attempt)
    if (OwningModule module = join(chain, examples, random, variant);
        module && (!model || succeeded(keepHabits(*model, *module, random))) &&
        isValidDraft(*module) && !findIllFormed(*module))
      return into.push_back(std::move(module));
}

/// The tuple at `position` of an order that has each once, and then begins
/// again. `round` says how often it has.
static SmallVector<StringRef, 3> tupleAt(uint64_t position, size_t length,
                                         ArrayRef<ArrayRef<StringRef>> groups,
                                         uint64_t &round) {
  auto tuplesOf = [&](ArrayRef<StringRef> group) {
    return uint64_t(std::pow(group.size(), length));
  };
  uint64_t total = 0;
  for (ArrayRef<StringRef> group : groups)
    total += tuplesOf(group);
  round = position / total;
  // A stride that is prime to the total spreads each batch over all the ops.
  constexpr uint64_t prime = 2654435761;
  uint64_t number = position % total * prime % total;
  for (; number >= tuplesOf(groups.front()); groups = groups.drop_front())
    number -= tuplesOf(groups.front());
  SmallVector<StringRef, 3> tuple;
  for (; tuple.size() < length; number /= groups.front().size())
    tuple.push_back(groups.front()[number % groups.front().size()]);
  return tuple;
}

std::vector<OwningModule> Enumerator::batch(uint64_t number, Aim aim,
                                            Random &random) {
  std::vector<OwningModule> programs;
  if (names.empty())
    return programs;
  learnFromProgram(generator, aim, random);
  // The op with the fewest examples, of a few.
  std::array<StringRef, 16> some;
  for (StringRef &op : some)
    op = random.pick(names);
  search(*std::ranges::min_element(
             some, {}, [&](StringRef op) { return examples.of(op).size(); }),
         random);
  for (auto [length, grouping, count] : allSeries) {
    for (uint64_t position : llvm::seq(number * count, (number + 1) * count)) {
      uint64_t round;
      SmallVector<StringRef, 3> ops =
          tupleAt(position, length, groups[grouping], round);
      for (StringRef op : ops)
        stockUp(op, random);
      write(llvm::map_to_vector<4>(
                ops, [&](StringRef op) { return examples.of(op); }),
            programs, random,
            length == 1 ? std::optional(round) : std::nullopt);
    }
  }
  return programs;
}

/// Single ops come first.
void Enumerator::listMissing(const PairLog &log, Random &random) {
  std::vector<Missing> pairs;
  for (StringRef producer : names)
    for (StringRef consumer :
         std::ranges::equal_range(names, dialectOf(producer), {}, dialectOf))
      if (!log.has(producer, consumer))
        pairs.push_back({producer, consumer});
  random.shuffle(pairs);
  missing.emplace(pairs.begin(), pairs.end());
  for (StringRef op : names)
    missing->push_front({op});
}

std::vector<OwningModule> Enumerator::batchOfMissing(const PairLog &log,
                                                     Random &random) {
  constexpr int pairsInBatch = 160, mostTries = 12;
  if (!missing)
    listMissing(log, random);
  std::vector<OwningModule> programs;
  int attempts = 0;
  for (size_t left = missing->size(); left > 0 && attempts < pairsInBatch;
       --left) {
    auto [producer, consumer, tries] = missing->front();
    missing->pop_front();
    if (log.has(producer, consumer))
      continue;
    SmallVector<StringRef, 2> ops = {producer};
    if (!consumer.empty())
      ops.push_back(consumer);
    // An op that does not fit may have another form that does.
    for (StringRef op : ops)
      stockUp(op, random, /*enough=*/1 + 3 * tries);
    Chain chain = llvm::map_to_vector<4>(
        ops, [&](StringRef op) { return examples.of(op); });
    attempts += mayJoin(chain);
    write(chain, programs, random);
    if (tries < mostTries)
      missing->push_back({producer, consumer, tries + 1});
  }
  return programs;
}

void Enumerator::favour(ArrayRef<std::string> ops) {
  favoured.clear();
  for (StringRef op : ops)
    if (auto found = borrowed.find(op); found != borrowed.end())
      favoured.push_back(found->getKey());
    else
      llvm::append_range(favoured, std::ranges::equal_range(names, op));
}

StringRef Enumerator::drawNeighbour(StringRef op, Random &random) const {
  Group alike = std::ranges::equal_range(names, dialectOf(op), {}, dialectOf);
  Group choices[] = {std::ranges::equal_range(names, op), alike, names,
                     favoured};
  double weights[] = {2, 9, 9, 12};
  for (auto [choice, weight] : llvm::zip_equal(choices, weights))
    weight *= !choice.empty();
  return random.pick(choices[random.weighted(weights)]);
}

/// Where `own` has examples of an op, they are mostly used.
void Enumerator::writeNear(ArrayRef<StringRef> given, const Examples &own,
                           std::vector<OwningModule> &into, Random &random) {
  SmallVector<StringRef, 4> ops(given);
  for (double chance = ops.size() == 1 ? 0.9 : 0.6;
       !names.empty() && ops.size() < 4 && random.chance(chance);
       chance = 0.15) {
    size_t place = random.below(ops.size());
    StringRef other = drawNeighbour(ops[place], random);
    // A pattern looks at the operands of its op more often than at its users.
    if (ops.size() > 1 && random.chance(0.3))
      ops[place] = other;
    else
      ops.insert(ops.begin() + random.below(ops.size() + random.chance(0.5)),
                 other);
  }
  for (StringRef op : ops)
    stockUp(op, random);
  bool usesOwn = random.chance(0.6);
  write(llvm::map_to_vector<4>(ops,
                               [&](StringRef op) {
                                 return usesOwn && !own.of(op).empty()
                                            ? own.of(op)
                                            : examples.of(op);
                               }),
        into, random);
}

/// The ops that give `op` an input, or use one of its buffers before it.
static SmallVector<Operation *> predecessorsOf(Operation *op) {
  SmallVector<Operation *> found;
  for (Value input : inputsOf(op)) {
    if (Operation *origin = input.getDefiningOp();
        origin && !edit::isConstant(origin))
      found.push_back(origin);
    if (isa<BaseMemRefType>(input.getType()))
      for (Operation *user : input.getUsers())
        if (user->getBlock() == op->getBlock() && user->isBeforeInBlock(op))
          found.push_back(user);
  }
  return found;
}

std::vector<OwningModule> Enumerator::batchNear(OwningModule parent,
                                                Random &random) {
  ModuleOp module = *parent;
  Examples own;
  own.add({std::move(parent)}, random);
  // Without an example, nothing keeps the program.
  SmallVector<Operation *> roots;
  if (!own.empty())
    roots = learned::statementsIn(module);
  llvm::erase_if(roots, [&](Operation *op) {
    return own.of(op->getName().getStringRef()).empty() || edit::isConstant(op);
  });
  // Which form of these ops the pass gets wrong is not known.
  for (int count = 0; count < 2 && !roots.empty(); ++count)
    search(random.pick(roots)->getName().getStringRef(), random);
  auto consumers = llvm::filter_to_vector<6>(
      roots, [](Operation *op) { return !predecessorsOf(op).empty(); });
  std::vector<OwningModule> programs;
  for (int count = 0; count < programsNearby && !roots.empty(); ++count) {
    size_t length = random.pick({1, 2, 2, 2, 3, 3});
    SmallVector<Operation *> candidates =
        length > 1 && !consumers.empty() ? consumers : roots;
    SmallVector<StringRef, 3> ops;
    while (ops.size() < length && !candidates.empty()) {
      Operation *op = random.pick(candidates);
      ops.insert(ops.begin(), op->getName().getStringRef());
      candidates = predecessorsOf(op);
    }
    writeNear(ops, own, programs, random);
  }
  return programs;
}

std::vector<OwningModule> Enumerator::batchAround(StringRef op,
                                                  Random &random) {
  std::vector<OwningModule> programs;
  search(op, random);
  for (int count = 0; count < 2 * programsNearby; ++count)
    writeNear(op, {}, programs, random);
  return programs;
}

} // namespace passfuzz::small
