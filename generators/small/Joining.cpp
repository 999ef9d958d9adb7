//===- Joining.cpp - A small program from examples of its ops -------------===//

#include "generators/small/Joining.h"

#include "generators/Editing.h"
#include "generators/learned/Fragments.h"
#include "generators/learned/Generic.h"
#include "generators/small/Adaptation.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/semantics/Exchange.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

namespace passfuzz::small {

namespace {
class Joiner {
public:
  Joiner(OwningModule start, const Examples &all, bool isAlone, Random &random);

  /// `next` has the examples of the next op, if there is one.
  LogicalResult append(ArrayRef<Example> examples, ArrayRef<Example> next);
  LogicalResult insert(ArrayRef<Example> examples, const Gap &gap);
  void chooseSettings(std::optional<uint64_t> variant);
  OwningModule finish() &&;

private:
  /// An input of an example, and the value that it becomes.
  struct Link {
    Value input, value;
  };

  LogicalResult add(ArrayRef<Example> examples, Operation *place,
                    std::optional<ArrayRef<Value>> offered, Type goal,
                    Kinds wanted);
  Adaptation drawNarrowing(const Example &example);
  SmallVector<Value> offeredValues();
  Operation *copy(Operation *op, Adaptation adaptation, Link link,
                  Operation *place, int depth);
  Value valueFor(Value input, Adaptation adaptation, Operation *user,
                 int depth);
  Value drawConstant(Type type, Operation *user);
  Value drawEarlier(Type type, Operation *user);
  Value makeTwin(Type type, Operation *user);

  const Examples &all;
  Random &random;
  OwningModule module;
  func::FuncOp function;
  SmallVector<Operation *, 4> chain;
  /// What the values of the examples have become.
  IRMapping copies;
  /// What most operands are, beside those that join the ops. Each program has
  /// one style, since a pattern wants its operands one way.
  enum Style : uint8_t {
    Arguments,
    Constants,
    /// Values that the program has already.
    Shared,
    /// Results of copies of the op before.
    Twins,
    /// Copies of the ops that gave them in the examples.
    Inherited,
    Mixed,
  } style;
  /// Without one, a folder leaves a pattern nothing to match.
  bool needsArgument;
  /// The next op asks for a size, which is folded at once unless it is dynamic.
  bool isMeasured = false;
};
} // namespace

static func::FuncOp entryOf(ModuleOp module) {
  return module.lookupSymbol<func::FuncOp>(entryName);
}

Joiner::Joiner(OwningModule start, const Examples &all, bool isAlone,
               Random &random)
    : all(all), random(random), module(std::move(start)),
      function(entryOf(*module)),
      style(Style(random.weighted({2, 3, 3, 1, 1, 2}))),
      needsArgument(random.chance(isAlone ? 0.7 : 0.95)) {}

/// Whether the `index` operands of `op` are subscripts, sizes or bounds.
static bool takesPositions(Operation *op) {
  return !isElementwise(op) &&
         (op->getNumRegions() > 0 ||
          llvm::any_of(
              llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
              llvm::IsaPred<ShapedType>));
}

/// Near the start, or anywhere up to the end of a dimension of an operand.
static int64_t drawPosition(Operation *user, Random &random) {
  Dims sizes;
  for (Type type : user->getOperandTypes())
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      llvm::copy_if(shaped.getShape(), std::back_inserter(sizes),
                    [](int64_t size) { return size > 2; });
  if (sizes.empty() || random.chance(0.6))
    return random.pick({0, 0, 1, 1, 2, 3});
  int64_t last = random.pick(sizes) - 1;
  return random.chance(0.5) ? last : random.between(0, last);
}

Value Joiner::drawConstant(Type type, Operation *user) {
  if (ArrayRef<Example> own = all.leavesOf(type);
      !own.empty() && edit::isUnknown(user))
    return OpBuilder(user)
        .clone(*own[random.below(own.size())].op)
        ->getResult(0);
  std::optional<ScalarType> element = exchangedAs(type);
  if (!element || !isStatic(type) || isa<BaseMemRefType>(type) ||
      !(holdsNumbers(type) || hasComplexElements(type)))
    return nullptr;
  Dims shape(isa<ShapedType>(type) ? cast<ShapedType>(type).getShape()
                                   : ArrayRef<int64_t>());
  if (hasComplexElements(type))
    shape.push_back(2);
  Tensor contents = drawTensor(
      *element, shape,
      random.pick({Flavor::Boundary, Flavor::Small, Flavor::Tame}), random);
  if (contents.elements.empty())
    return nullptr;
  if (type.isIndex() && takesPositions(user))
    contents.elements[0] = Scalar::integer(drawPosition(user, random));
  else if (random.chance(0.5))
    contents.elements.assign(
        contents.size(),
        edit::scalarOf(*element, random.pick({0, 0, 1, -1, 2})));
  else if (random.chance(0.5))
    contents.elements.assign(contents.size(), Scalar(contents.elements[0]));
  OpBuilder builder(user);
  return edit::makeConstant(builder, type, contents);
}

Value Joiner::drawEarlier(Type type, Operation *user) {
  bool mayRepeat = chain.empty() || random.chance(0.25),
       wantsConstant = style == Constants;
  return edit::pickValue(user, random, [&](Value value) {
    return value.getType() == type &&
           (mayRepeat || value.getDefiningOp() != chain.back()) &&
           (!wantsConstant || edit::isConstant(value.getDefiningOp()));
  });
}

/// A copy of the last op of the chain, on arguments of its own.
Value Joiner::makeTwin(Type type, Operation *user) {
  Operation *last = chain.empty() ? nullptr : chain.back();
  if (!last || last->getNumResults() != 1 ||
      last->getResult(0).getType() != type)
    return nullptr;
  IRMapping arguments;
  for (Value input : inputsOf(last))
    if (isa<BlockArgument>(input) &&
        (arguments.getValueMap().empty() || random.chance(0.5)))
      arguments.map(input, learned::addArgument(function, input.getType()));
  return OpBuilder(user).clone(*last, arguments)->getResult(0);
}

/// A constant for `user` that names a dimension of its operand, mostly a
/// dynamic one. Null if there is none.
static Value drawDimension(ShapedDimOpInterface user, Random &random) {
  auto type = cast<ShapedType>(user.getShapedValue().getType());
  if (!type.hasRank() || type.getRank() == 0)
    return nullptr;
  auto weights = llvm::map_to_vector(type.getShape(), [](int64_t size) {
    return ShapedType::isDynamic(size) ? 1 : 0.1;
  });
  OpBuilder builder(user);
  return edit::makeInteger(builder, builder.getIndexType(),
                           random.weighted(weights));
}

/// What `input` of an example becomes for `user`, its copy. Null on failure.
Value Joiner::valueFor(Value input, Adaptation adaptation, Operation *user,
                       int depth) {
  constexpr int deepest = 3;
  Type type = adaptation(input.getType());
  Operation *origin = input.getDefiningOp();
  bool isLeaf = origin && origin->getNumOperands() == 0,
       canFollow = origin && origin->getNumRegions() == 0 && depth < deepest &&
                   !isa<BaseMemRefType>(type) && isStatement(origin->getName());
  auto follow = [&]() -> Value {
    Operation *copied = copy(origin, adaptation, {}, user, depth + 1);
    return copied ? copied->getResult(cast<OpResult>(input).getResultNumber())
                  : Value();
  };

  if (auto dim = dyn_cast<ShapedDimOpInterface>(user);
      dim && type.isIndex() && random.chance(0.9))
    if (Value dimension = drawDimension(dim, random))
      return dimension;
  // Examples from one program keep the values that they have in common.
  if (Value copied = copies.lookupOrNull(input);
      copied && copied.getType() == type && random.chance(0.8))
    return copied;
  bool isUsers = edit::isUnknown(user);
  if (canFollow && (isFixed(input, user) || (!exchangedAs(type) && !isUsers))) {
    Value other =
        isUsers && random.chance(0.6) ? drawConstant(type, user) : Value();
    return other ? other : follow();
  }

  // Two accesses are the likelier to meet in a pattern if they meet in memory.
  bool isPosition = type.isIndex() && takesPositions(user);
  Style own = style != Mixed ? style : Style(random.below(Mixed));
  double sharing = isPosition         ? 0.5
                   : own == Shared    ? (chain.empty() ? 0.3 : 0.9)
                   : own == Constants ? 0.25
                                      : 0;
  if (Value earlier =
          random.chance(sharing) ? drawEarlier(type, user) : Value())
    return earlier;
  // It is for the verifier to say whether a destination may have other sizes.
  if (own == Shared && depth == 0 && !isUsers && isa<ShapedType>(type) &&
      user->getNumResults() == 1 &&
      user->getResult(0).getType() == input.getType() && random.chance(0.5))
    if (Value earlier = edit::pickValue(user, random, [&](Value value) {
          return isa<BlockArgument>(value) &&
                 differsInSizesOnly(value.getType(), type);
        }))
      return earlier;
  if (Value twin = own == Twins ? makeTwin(type, user) : Value())
    return twin;
  // The example's own positions lie inside what they point into.
  if (canFollow &&
      random.chance(isPosition || depth > 0 || own == Inherited ? 0.6
                    : isLeaf && own == Constants                ? 0.3
                                                                : 0.03))
    return follow();
  if (own == Constants &&
      random.chance(function.front().getNumArguments() > 0 || !needsArgument
                        ? 0.9
                        : 0.15))
    if (Value constant = drawConstant(type, user))
      return constant;
  return learned::addArgument(function, type);
}

Operation *Joiner::copy(Operation *op, Adaptation adaptation, Link link,
                        Operation *place, int depth) {
  Operation *fresh = OpBuilder(place).clone(*op);
  Type resized;
  for (Value input : inputsOf(op)) {
    Value value = input == link.input
                      ? link.value
                      : valueFor(input, adaptation, fresh, depth);
    if (!value)
      return nullptr;
    if (value.getType() != adaptation(input.getType()) &&
        op->getNumResults() > 0)
      resized = value.getType();
    copies.map(input, value);
    input.replaceUsesWithIf(value, [&](OpOperand &use) {
      return fresh->isAncestor(use.getOwner());
    });
  }
  if (depth > 0 && adaptation.changesShape() && !edit::isConstant(fresh))
    adaptation.to =
        withElement(adaptation.from, getElementTypeOrSelf(adaptation.to));
  if (failed(adapt(fresh, adaptation)))
    return nullptr;
  if (resized)
    fresh->getResult(0).setType(resized);
  return fresh;
}

/// Few bits let few inputs reach the values at which a rewrite goes wrong.
Adaptation Joiner::drawNarrowing(const Example &example) {
  if (example.inputs.empty())
    return {};
  Type from = example.inputs.front().getType(),
       element = getElementTypeOrSelf(from);
  if (!element.isSignlessInteger() || element.getIntOrFloatBitWidth() <= 8 ||
      random.chance(0.5))
    return {};
  Adaptation narrowing{
      from, withElement(from, IntegerType::get(from.getContext(), 8))};
  return Leeway(example.op).promiseOf(narrowing) > 0 ? narrowing : Adaptation();
}

/// The values through which the next op may depend on the last. Now and then
/// they only share an operand, as those that a pass may merge do.
SmallVector<Value> Joiner::offeredValues() {
  SmallVector<Value> values(chain.back()->getResults());
  if (random.chance(0.05))
    llvm::append_range(values, inputsOf(chain.back()));
  if (values.empty() || random.chance(0.4))
    for (Value value : edit::valuesBefore(chain.back()))
      if (isa<BaseMemRefType>(value.getType()))
        values.push_back(value);
  return values;
}

LogicalResult Joiner::append(ArrayRef<Example> examples,
                             ArrayRef<Example> next) {
  Kinds wanted = kindsOf(next, &Example::takes);
  isMeasured = !next.empty() && isa<ShapedDimOpInterface>(next.front().op);
  // Mostly an op adapts to the one before it, but not every op can.
  Type goal;
  if (chain.empty() && wanted && !isMeasured && random.chance(0.4))
    if (ArrayRef<Value> inputs = next[random.below(next.size())].inputs;
        !inputs.empty())
      goal =
          (random.chance(0.5) ? inputs.front() : random.pick(inputs)).getType();
  Operation *end = &function.front().back();
  return chain.empty() ? add(examples, end, std::nullopt, goal, wanted)
                       : add(examples, end, offeredValues(), goal, wanted);
}

/// If `op` is an access, gives it the subscripts of another to its buffer.
static void meetOtherAccess(Operation *op, Random &random) {
  std::optional<edit::Access> own = edit::Access::of(op);
  if (!own)
    return;
  SmallVector<Operation *> users(own->base->get().getUsers());
  random.shuffle(users);
  for (Operation *user : users) {
    std::optional<edit::Access> other = edit::Access::of(user);
    if (user == op || !other || bool(own->map) != bool(other->map) ||
        own->indices.size() != other->indices.size())
      continue;
    SmallVector<Value> before = edit::valuesBefore(op);
    for (auto [mine, theirs] : llvm::zip_equal(own->indices, other->indices))
      if (Operation *source = theirs.get().getDefiningOp();
          edit::isConstant(source))
        mine.set(OpBuilder(op).clone(*source)->getResult(0));
      else if (llvm::is_contained(before, theirs.get()))
        mine.set(theirs.get());
    if (own->map)
      op->setAttr("map", AffineMapAttr::get(other->map));
    return;
  }
}

/// An access takes a buffer of any sizes and layout.
static bool mayStandFor(Type type, OpOperand &use) {
  auto now = dyn_cast<MemRefType>(type),
       old = dyn_cast<MemRefType>(use.get().getType());
  return type == use.get().getType() ||
         (now && old && edit::has(use.getOwner(), OpModel::Subscripted) &&
          now.getRank() == old.getRank() &&
          now.getElementType() == old.getElementType());
}

LogicalResult Joiner::insert(ArrayRef<Example> examples, const Gap &gap) {
  Type goal = gap.use ? gap.use->get().getType() : Type();
  if (failed(gap.taken
                 ? add(examples, gap.place, ArrayRef(gap.taken), {},
                       goal ? kindOf(goal) : 0)
                 : add(examples, gap.place, std::nullopt, goal, kindOf(goal))))
    return failure();
  Operation *op = chain.back();
  if (random.chance(0.7))
    meetOtherAccess(op, random);
  if (!gap.use)
    return success();
  auto result = llvm::find_if(op->getResults(), [&](Value value) {
    return mayStandFor(value.getType(), *gap.use);
  });
  if (result == op->result_end())
    return failure();
  // A new buffer is for all later accesses, and a view may be for just one.
  bool isForAll = isa<BaseMemRefType>(goal) && (*result).getType() == goal &&
                  (!gap.taken || random.chance(0.3));
  gap.use->get().replaceUsesWithIf(*result, [&](OpOperand &use) {
    Operation *user = op->getBlock()->findAncestorOpInBlock(*use.getOwner());
    return &use == gap.use || (isForAll && user && op->isBeforeInBlock(user));
  });
  return success();
}

/// Adds an op that takes one of `offered`, if that is set. It had best give a
/// `goal`, or else one of the `wanted` kinds.
LogicalResult Joiner::add(ArrayRef<Example> examples, Operation *place,
                          std::optional<ArrayRef<Value>> offered, Type goal,
                          Kinds wanted) {
  struct Way {
    const Example *example;
    Link link;
    Adaptation adaptation;
  };
  SmallVector<Way, 64> ways;
  SmallVector<double, 64> weights;
  Leeway leeway(examples.front().op);
  // A few examples mostly suffice, once one of them fits well.
  constexpr double plenty = 6;
  double total = 0;
  size_t first = random.below(examples.size());
  for (size_t count = 0; count < examples.size() && total < plenty; ++count) {
    const Example &example = examples[(first + count) % examples.size()];
    double weight = !wanted || example.gives & wanted ? 1 : 0.02;
    if (isMeasured && llvm::all_of(example.op->getResultTypes(), isStatic))
      weight *= 0.02;
    auto add = [&](Link link, Adaptation adaptation, double promise) {
      promise *= leeway.promiseOf(adaptation);
      if (promise == 0)
        return;
      ways.push_back({&example, link, adaptation});
      total += weights.emplace_back(weight * promise);
    };
    if (goal && example.op->getNumResults() > 0)
      add({}, {example.op->getResult(0).getType(), goal}, 2);
    if (!offered)
      add({}, {}, goal ? 1e-3 : plenty);
    // Constants mostly stand last, and so a pattern looks at the first operand.
    for (Value value : offered.value_or(ArrayRef<Value>()))
      for (Value input : example.inputs)
        add({input, value}, {input.getType(), value.getType()},
            input == example.inputs.front() ? 1.5 : 1);
  }
  if (ways.empty())
    return failure();
  auto [example, link, adaptation] = ways[random.weighted(weights)];
  // A user's lowering may need them, as it may a data layout.
  if (edit::isUnknown(example->op))
    (*module)->setDiscardableAttrs(
        example->source->module.get()->getDiscardableAttrDictionary());
  chain.push_back(copy(example->op,
                       adaptation.to ? adaptation : drawNarrowing(*example),
                       link, place, /*depth=*/0));
  return success(chain.back() != nullptr);
}

void Joiner::chooseSettings(std::optional<uint64_t> variant) {
  for (const edit::Choices &choices : edit::choicesOf(chain.back())) {
    size_t count = choices.values.size();
    if (variant)
      chain.back()->setAttr(
          choices.name,
          choices.values[std::exchange(*variant, *variant / count) % count]);
    else if (random.chance(0.5))
      chain.back()->setAttr(choices.name, random.pick(choices.values));
  }
}

OwningModule Joiner::finish() && {
  // Some patterns want an op to have one user, and others forget to ask.
  for (Operation *op : chain)
    for (Value result : op->getResults())
      if (op->getParentOp() == function &&
          (result.use_empty() || random.chance(0.2)) &&
          (exchangedAs(result.getType()) || edit::isUnknown(op)))
        learned::addResult(function, result);
  learned::updateType(function);
  return std::move(module);
}

OwningModule join(const Chain &chain, const Examples &all, Random &random,
                  std::optional<uint64_t> variant) {
  Joiner joiner(
      learned::makeEmptyFunction(chain.front().front().op->getContext()), all,
      chain.size() == 1, random);
  for (auto [place, examples] : llvm::enumerate(chain)) {
    bool isLast = place + 1 == chain.size();
    if (failed(joiner.append(examples,
                             isLast ? ArrayRef<Example>() : chain[place + 1])))
      return nullptr;
    joiner.chooseSettings(isLast ? variant : std::nullopt);
  }
  return std::move(joiner).finish();
}

OwningModule insert(OwningModule program, const Gap &gap,
                    ArrayRef<Example> examples, Random &random) {
  Examples none;
  Joiner joiner(std::move(program), none, /*isAlone=*/false, random);
  if (failed(joiner.insert(examples, gap)))
    return nullptr;
  joiner.chooseSettings(std::nullopt);
  return std::move(joiner).finish();
}

bool mayJoin(const Chain &chain) {
  if (llvm::any_of(chain, std::mem_fn(&ArrayRef<Example>::empty)))
    return false;
  Kinds offered = 0;
  for (auto [first, second] : llvm::zip(chain, llvm::drop_begin(chain))) {
    Kinds takes = possibleKinds(second, &Example::takes),
          gives = kindsOf(first, &Example::gives);
    offered |= (kindsOf(first, &Example::takes) | gives) & buffers;
    if (!(takes & (gives | offered)))
      return false;
  }
  return true;
}

} // namespace passfuzz::small
