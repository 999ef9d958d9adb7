//===- Joining.cpp - A small program from examples of its ops -------------===//

#include "generators/small/Joining.h"

#include "generators/Editing.h"
#include "generators/learned/Generic.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/semantics/Exchange.h"

namespace passfuzz::small {

//===----------------------------------------------------------------------===//
// Adapting types
//===----------------------------------------------------------------------===//

static bool holdsNumbers(Type type) {
  return getElementTypeOrSelf(type).isSignlessIntOrIndexOrFloat();
}

Type withElement(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

static bool isStatic(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return !shaped || shaped.hasStaticShape();
}

/// Whether its definition allows it scalars, vectors and tensors alike.
static bool isElementwise(Operation *op) {
  return op->hasTrait<OpTrait::Elementwise>() && op->getNumRegions() == 0;
}

namespace {
/// Gives an example the type `to` where it has `from`, and its other types the
/// elements and the sizes that go with that.
struct Adaptation {
  Type operator()(Type type) const {
    if (from == to || !holdsNumbers(type))
      return type;
    Type element = getElementTypeOrSelf(type),
         fitted = element == getElementTypeOrSelf(from)
                      ? getElementTypeOrSelf(to)
                      : element;
    if (withElement(from, element) == type)
      return withElement(to, fitted);
    if (isa<RankedTensorType, VectorType>(type) && changesShape())
      return cast<ShapedType>(type).clone(
          resize(cast<ShapedType>(type).getShape()), fitted);
    return withElement(type, fitted);
  }
  /// A size that `from` has is taken to be that very dimension.
  Dims resize(ArrayRef<int64_t> shape) const {
    auto old = dyn_cast<ShapedType>(from), now = dyn_cast<ShapedType>(to);
    if (!old || !now || !old.hasStaticShape() || !now.hasStaticShape() ||
        old.getRank() != now.getRank())
      return Dims(shape);
    if (shape == old.getShape())
      return Dims(now.getShape());
    Dims sizes(shape);
    for (int64_t &size : sizes)
      if (auto *found = llvm::find(old.getShape(), size);
          found != old.getShape().end())
        size = now.getDimSize(found - old.getShape().begin());
    return sizes;
  }
  bool changesShape() const {
    return from != to && withElement(from, getElementTypeOrSelf(to)) != to;
  }

  Type from, to;
};

/// Which adaptations an op may have.
class Leeway {
public:
  explicit Leeway(Operation *op)
      : isRigid(edit::isUnknown(op)), takesAnyShape(isElementwise(op)),
        hasFixedElements(edit::has(op, OpModel::FixedElementTypes)),
        hasFewElements(edit::has(op, OpModel::FewElementTypes)) {}

  /// A weight, which is 0 if the adaptation is sure to fail.
  double promiseOf(Adaptation adaptation) const {
    auto [from, to] = adaptation;
    if (from == to)
      return 1;
    if (isRigid || (!takesAnyShape && kindOf(from) != kindOf(to)) ||
        !holdsNumbers(from) || !holdsNumbers(to))
      return 0;
    return ofElements(getElementTypeOrSelf(from), getElementTypeOrSelf(to)) *
           (adaptation.changesShape() ? ofShape(from, to) : 1);
  }

private:
  double ofElements(Type from, Type to) const {
    auto isCommon = [](Type type) {
      return type.isInteger(8) || type.isInteger(16) || type.isF16() ||
             type.isF32();
    };
    if (from == to)
      return 1;
    if (hasFixedElements || from.isFloat() != to.isFloat() ||
        (hasFewElements && !(isCommon(from) && isCommon(to))))
      return 0;
    return kindOf(from) == kindOf(to) ? 0.5 : 0.02;
  }

  double ofShape(Type from, Type to) const {
    if (takesAnyShape)
      return isa<BaseMemRefType>(to) ? 0 : 0.5;
    // The accessors of an op take the ranks of its operands on trust.
    return isStatic(from) && isStatic(to) &&
                   cast<ShapedType>(from).getRank() ==
                       cast<ShapedType>(to).getRank()
               ? 0.05
               : 0;
  }

  bool isRigid, takesAnyShape, hasFixedElements, hasFewElements;
};
} // namespace

/// The operands of `op` have their new types already.
static LogicalResult adapt(Operation *op, Adaptation adaptation) {
  if (adaptation.from == adaptation.to)
    return success();
  WalkResult walk = op->walk([&](Operation *part) -> WalkResult {
    for (Region &region : part->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setType(adaptation(argument.getType()));
    for (Value result : part->getResults())
      result.setType(adaptation(result.getType()));
    return edit::isConstant(part)
               ? edit::conformContents(part, part->getResult(0).getType())
               : success();
  });
  if (walk.wasInterrupted() || !adaptation.changesShape() || isElementwise(op))
    return failure(walk.wasInterrupted());
  auto *refit = edit::hookOf(op, &OpModel::refit);
  auto rule = [&](ArrayRef<int64_t> shape) { return adaptation.resize(shape); };
  auto isUnranked = llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>;
  return refit && llvm::none_of(op->getOperandTypes(), isUnranked) &&
                 llvm::none_of(op->getResultTypes(), isUnranked)
             ? (*refit)(op, rule)
             : success();
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

namespace {
class Joiner {
public:
  Joiner(MLIRContext *context, const Examples &all, bool isAlone,
         Random &random);

  /// `wanted` is what the next op takes, if there is one.
  LogicalResult append(ArrayRef<Example> examples, Kinds wanted);
  void chooseSettings(std::optional<uint64_t> variant);
  OwningModule finish() &&;

private:
  /// An input of an example, and the value that it becomes.
  struct Link {
    Value input, value;
  };

  Adaptation drawNarrowing(const Example &example);
  SmallVector<Value> offeredValues();
  Operation *copy(Operation *op, Adaptation adaptation, Link link,
                  Operation *place, int depth);
  Value valueFor(Value input, Adaptation adaptation, Operation *user,
                 int depth);
  Value drawConstant(Type type, Operation *user);
  Value drawEarlier(Type type, Operation *user);

  const Examples &all;
  Random &random;
  OwningModule module;
  func::FuncOp function;
  SmallVector<Operation *, 4> chain;
  /// How often an operand is an earlier value, and how often a constant. Each
  /// program has its own, since a pattern wants most operands one way.
  double sharing, constants;
  /// Without one, a folder leaves a pattern nothing to match.
  bool needsArgument;
};
} // namespace

OwningModule makeEmptyProgram(MLIRContext *context) {
  ImplicitLocOpBuilder builder(UnknownLoc::get(context), context);
  OwningModule module = ModuleOp::create(builder.getLoc());
  builder.setInsertionPointToEnd(module->getBody());
  auto function =
      func::FuncOp::create(builder, entryName, builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  func::ReturnOp::create(builder);
  return module;
}

Joiner::Joiner(MLIRContext *context, const Examples &all, bool isAlone,
               Random &random)
    : all(all), random(random), module(makeEmptyProgram(context)),
      function(cast<func::FuncOp>(module->getBody()->front())),
      sharing(random.pick({0.0, 0.3, 0.8})),
      constants(random.pick({0.0, 0.4, 0.9})),
      needsArgument(random.chance(isAlone ? 0.7 : 0.95)) {}

/// Whether the `index` operands of `op` are subscripts, sizes or bounds.
static bool takesPositions(Operation *op) {
  return !isElementwise(op) &&
         (op->getNumRegions() > 0 ||
          llvm::any_of(
              llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
              llvm::IsaPred<ShapedType>));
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
    contents.elements[0] = Scalar::integer(random.pick({0, 0, 1, 1, 2, 3}));
  else if (random.chance(0.4))
    contents.elements.assign(
        contents.size(), edit::scalarOf(*element, random.pick({0, 1, -1, 2})));
  else if (random.chance(0.5))
    contents.elements.assign(contents.size(), Scalar(contents.elements[0]));
  OpBuilder builder(user);
  return edit::makeConstant(builder, type, contents);
}

Value Joiner::drawEarlier(Type type, Operation *user) {
  return edit::pickValue(user, random,
                         [&](Value value) { return value.getType() == type; });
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

  // A user's op may want a constant, though nothing says so.
  if (edit::isUnknown(user) && isLeaf && canFollow) {
    Value other = random.chance(0.6) ? drawConstant(type, user) : Value();
    return other ? other : follow();
  }
  if (canFollow && (edit::isParameter(input) ||
                    (!exchangedAs(type) && !edit::isUnknown(user))))
    return follow();
  if (random.chance(sharing))
    if (Value earlier = drawEarlier(type, user))
      return earlier;
  // The example's own positions lie inside what they point into.
  bool isPosition = type.isIndex() && takesPositions(user);
  if (canFollow && random.chance(isPosition || depth > 0 ? 0.6
                                 : isLeaf                ? 0.3
                                                         : 0.05))
    return follow();
  if (random.chance(constants) && (function.front().getNumArguments() > 0 ||
                                   !needsArgument || random.chance(0.2)))
    if (Value constant = drawConstant(type, user))
      return constant;
  return learned::addArgument(function, type);
}

Operation *Joiner::copy(Operation *op, Adaptation adaptation, Link link,
                        Operation *place, int depth) {
  Operation *fresh = OpBuilder(place).clone(*op);
  for (Value input : inputsOf(op)) {
    Value value = input == link.input
                      ? link.value
                      : valueFor(input, adaptation, fresh, depth);
    if (!value)
      return nullptr;
    input.replaceUsesWithIf(value, [&](OpOperand &use) {
      return fresh->isAncestor(use.getOwner());
    });
  }
  if (depth > 0 && adaptation.changesShape() && !edit::isConstant(fresh))
    adaptation.to =
        withElement(adaptation.from, getElementTypeOrSelf(adaptation.to));
  return succeeded(adapt(fresh, adaptation)) ? fresh : nullptr;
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
  bool sharesAny = random.chance(0.05);
  for (Value input : inputsOf(chain.back()))
    if (sharesAny ||
        (isa<BaseMemRefType>(input.getType()) &&
         (chain.back()->getNumResults() == 0 || random.chance(0.4))))
      values.push_back(input);
  return values;
}

LogicalResult Joiner::append(ArrayRef<Example> examples, Kinds wanted) {
  struct Way {
    const Example *example;
    Link link;
  };
  SmallVector<Way, 64> ways;
  SmallVector<double, 64> weights;
  SmallVector<Value> offered =
      chain.empty() ? SmallVector<Value>() : offeredValues();
  Leeway leeway(examples.front().op);
  bool isUsers = edit::isUnknown(examples.front().op);
  for (const Example &example : examples) {
    double weight = !wanted || example.gives & wanted ? 1 : 0.02;
    if (chain.empty()) {
      ways.push_back({&example});
      weights.push_back(weight);
    }
    for (Value value : offered) {
      for (Value input : example.inputs) {
        double promise = leeway.promiseOf({input.getType(), value.getType()});
        Operation *origin = input.getDefiningOp();
        if (promise == 0 || edit::isParameter(input) ||
            (isUsers && origin && origin->getNumOperands() == 0))
          continue;
        ways.push_back({&example, {input, value}});
        weights.push_back(weight * promise);
      }
    }
  }
  if (ways.empty())
    return failure();
  auto [example, link] = ways[random.weighted(weights)];
  // A user's lowering may need them, as it may a data layout.
  if (isUsers)
    (*module)->setDiscardableAttrs(
        example->source->module.get()->getDiscardableAttrDictionary());
  chain.push_back(
      copy(example->op,
           link.input ? Adaptation{link.input.getType(), link.value.getType()}
                      : drawNarrowing(*example),
           link, &function.front().back(), /*depth=*/0));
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
      if ((result.use_empty() || random.chance(0.2)) &&
          (exchangedAs(result.getType()) || edit::isUnknown(op)))
        learned::addResult(function, result);
  learned::updateType(function);
  return std::move(module);
}

OwningModule join(const Chain &chain, const Examples &all, Random &random,
                  std::optional<uint64_t> variant) {
  Joiner joiner(chain.front().front().op->getContext(), all, chain.size() == 1,
                random);
  for (auto [place, examples] : llvm::enumerate(chain)) {
    bool isLast = place + 1 == chain.size();
    if (failed(joiner.append(
            examples, isLast ? 0 : kindsOf(chain[place + 1], &Example::takes))))
      return nullptr;
    joiner.chooseSettings(isLast ? variant : std::nullopt);
  }
  return std::move(joiner).finish();
}

bool mayJoin(const Chain &chain) {
  if (llvm::any_of(chain, std::mem_fn(&ArrayRef<Example>::empty)))
    return false;
  for (auto [first, second] : llvm::zip(chain, llvm::drop_begin(chain))) {
    Kinds takes = kindsOf(second, &Example::takes),
          gives = kindsOf(first, &Example::gives);
    if (!(takes & (gives | (kindsOf(first, &Example::takes) & buffers))) &&
        !(gives && isElementwise(second.front().op)))
      return false;
  }
  return true;
}

} // namespace passfuzz::small
