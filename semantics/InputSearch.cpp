//===- InputSearch.cpp - Inputs that no plain draw gives ------------------===//

#include "semantics/InputSearch.h"

#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Layout.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

namespace passfuzz {
namespace {

/// One number of an input.
struct Variable {
  enum Kind : uint8_t {
    /// A dynamic size.
    Size,
    /// An `index` argument, and one of another integer type.
    Index,
    Integer,
    /// The greatest element of a shaped argument of integers.
    Elements,
  };
  Kind kind;
  unsigned argument, dimension = 0;
};

/// Which other variables follow one that changes, since they may have to agree.
enum class Followers : uint8_t { None, SameDimension, SameValue, Some };

/// Changes the inputs of one function, and counts the work of running them.
class InputEditor {
public:
  InputEditor(EntryPoint entry, uint64_t seed, const RunOptions &options);

  int64_t get(const Input &input, const Variable &variable) const;
  /// Call `fill` afterwards.
  void set(Input &input, const Variable &variable, int64_t value);
  void set(Input &input, const Variable &variable, int64_t value,
           Followers followers);
  /// Gives an argument the sizes of some value of the program.
  void copyShape(Input &input);
  /// A number that the program or `input` holds, or one close to such.
  int64_t drawNumber(const Input &input);
  /// Draws the elements of each argument whose shape has changed. Fails if the
  /// arguments would have more than `most` elements.
  LogicalResult fill(Input &input, Flavor flavor, int64_t most);
  /// Also sets `progress`.
  Trial run(Input input, int64_t mostSteps);

  SmallVector<Variable> variables;
  Random random;
  /// The steps of all runs so far, and the ops that the last one reached.
  int64_t work = 0;
  size_t progress = 0;

private:
  EntryPoint entry;
  RunOptions options;
  llvm::SetVector<int64_t> numbers;
  llvm::SetVector<ArrayRef<int64_t>> shapes;
};

} // namespace

/// No size, offset or trip count that the search takes from a program is
/// larger.
constexpr int64_t largestNumber = 4096;

InputEditor::InputEditor(EntryPoint entry, uint64_t seed,
                         const RunOptions &options)
    : random(seed), entry(entry), options(options) {
  for (auto [position, type] : llvm::enumerate(entry.getArgumentTypes())) {
    unsigned argument = position;
    auto shaped = dyn_cast<ShapedType>(type);
    if (shaped && !isa<VectorType>(type) && !narrowedRangeOf(type))
      for (unsigned d = 0; d < (shaped.hasRank() ? shaped.getRank() : 1); ++d)
        if (!shaped.hasRank() || shaped.isDynamicDim(d))
          variables.push_back({Variable::Size, argument, d});
    Type element = getElementTypeOrSelf(type);
    if (element.isIntOrIndex())
      variables.push_back({shaped              ? Variable::Elements
                           : element.isIndex() ? Variable::Index
                                               : Variable::Integer,
                           argument});
  }
  numbers.insert_range(ArrayRef<int64_t>{0, 1, 2, 4, 8});
  auto addNumber = [&](int64_t number) {
    if (number > 0 && number <= largestNumber)
      numbers.insert(number);
  };
  entry.walk([&](Operation *op) {
    for (Type type :
         llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
      if (auto shaped = dyn_cast<ShapedType>(type);
          shaped && shaped.hasRank()) {
        shapes.insert(shaped.getShape());
        llvm::for_each(shaped.getShape(), addNumber);
      }
    op->getAttrDictionary().walk([&](Attribute attribute) {
      if (auto number = dyn_cast<IntegerAttr>(attribute);
          number && ScalarType::of(number.getType()))
        addNumber(toScalar(number).asInt());
      if (auto list = dyn_cast<DenseI64ArrayAttr>(attribute))
        llvm::for_each(list.asArrayRef(), addNumber);
      if (auto map = dyn_cast<AffineMapAttr>(attribute))
        map.getValue().walkExprs([&](AffineExpr part) {
          if (auto constant = dyn_cast<AffineConstantExpr>(part))
            addNumber(constant.getValue() < 0 ? -uint64_t(constant.getValue())
                                              : constant.getValue());
        });
    });
  });
}

int64_t InputEditor::get(const Input &input, const Variable &variable) const {
  const Tensor &argument = input[variable.argument];
  if (variable.kind == Variable::Size)
    return argument.shape[variable.dimension];
  return argument.elements.empty() ? 0 : argument.elements.front().asInt();
}

void InputEditor::set(Input &input, const Variable &variable, int64_t value) {
  Tensor &argument = input[variable.argument];
  if (variable.kind == Variable::Size) {
    argument.shape[variable.dimension] = std::max<int64_t>(value, 0);
    return;
  }
  for (Scalar &element : argument.elements)
    element = Scalar::integer(argument.type.wrap(
        variable.kind == Variable::Elements && value > 1 && random.chance(0.5)
            ? random.between(0, value)
            : value));
}

void InputEditor::set(Input &input, const Variable &variable, int64_t value,
                      Followers followers) {
  int64_t old = get(input, variable);
  for (const Variable &other : variables) {
    bool isAlike = other.kind == variable.kind;
    bool follows = &other == &variable;
    if (followers == Followers::SameDimension)
      follows |= isAlike && other.dimension == variable.dimension;
    else if (followers != Followers::None)
      follows |= other.kind <= Variable::Index &&
                 (isAlike || followers == Followers::Some) &&
                 get(input, other) == old &&
                 (followers == Followers::SameValue || random.chance(0.4));
    if (follows)
      set(input, other, value);
  }
}

void InputEditor::copyShape(Input &input) {
  unsigned argument = random.pick(variables).argument;
  SmallVector<ArrayRef<int64_t>> alike;
  for (ArrayRef<int64_t> shape : shapes)
    if (shape.size() == input[argument].shape.size())
      alike.push_back(shape);
  if (alike.empty())
    return;
  ArrayRef<int64_t> shape = random.pick(alike);
  for (const Variable &variable : variables)
    if (variable.kind == Variable::Size && variable.argument == argument &&
        ShapedType::isStatic(shape[variable.dimension]))
      set(input, variable, shape[variable.dimension]);
}

int64_t InputEditor::drawNumber(const Input &input) {
  auto draw = [&] {
    return random.chance(0.7)
               ? random.pick(numbers.getArrayRef())
               : std::clamp<int64_t>(get(input, random.pick(variables)), 0,
                                     largestNumber);
  };
  int64_t a = draw(), b = draw();
  return random.pick<int64_t>({0, 1, a, a, a, a, a, a + b, std::abs(a - b),
                               std::min(a * b, largestNumber),
                               a / std::max<int64_t>(b, 1), a + 1});
}

LogicalResult InputEditor::fill(Input &input, Flavor flavor, int64_t most) {
  for (const Tensor &argument : input)
    if ((most -= std::min<int64_t>(elementCount(argument.shape), INT32_MAX)) <
        0)
      return failure();
  for (Tensor &argument : input)
    if (argument.size() != elementCount(argument.shape))
      argument = drawTensor(argument.type, argument.shape, flavor, random);
  return success();
}

Trial InputEditor::run(Input input, int64_t mostSteps) {
  DenseSet<Operation *> reached;
  auto note = [&](Interpreter &, Operation *op) {
    reached.insert(op);
    return success();
  };
  RunOptions bounded = options;
  bounded.limits.steps = std::min(options.limits.steps, mostSteps);
  bounded.afterOp = note;
  Run outcome = interpret(entry, input, bounded);
  progress = reached.size();
  // Setting up a run takes about as long as this many steps do.
  work += outcome.steps + 200;
  return {std::move(input), std::move(outcome)};
}

static int64_t countElements(const Input &input) {
  int64_t count = 0;
  for (const Tensor &argument : input)
    count += argument.size();
  return count;
}

std::optional<Trial> searchDefinedInput(EntryPoint entry, const Trial &start,
                                        uint64_t seed,
                                        const RunOptions &options) {
  constexpr int mostRuns = 600;
  constexpr int64_t mostWork = 6'000'000, mostElements = 1 << 18;
  InputEditor editor(entry, seed, options);
  Random &random = editor.random;
  bool hasSeed = start.input.environment.runsOpaqueOps;
  // Dynamic sizes start small, so that only static ones can be too large.
  Input best = start.input;
  for (const Variable &variable : editor.variables)
    if (variable.kind == Variable::Size)
      editor.set(best, variable, 1);
  if ((editor.variables.empty() && !hasSeed) ||
      failed(editor.fill(best, Flavor::Tame, mostElements)))
    return std::nullopt;

  // The first runs give all sizes one value, and all other numbers another.
  constexpr std::pair<int64_t, int64_t> evenly[] = {
      {4, 1},  {4, 0},  {1, 1},  {1, 0},  {2, 2},  {4, 4},
      {64, 1}, {64, 0}, {16, 0}, {16, 4}, {16, 2}, {16, 1}};
  size_t furthest = 0;
  int runs = editor.variables.empty() ? 48 : mostRuns;
  for (int count = 0; count < runs && editor.work < mostWork; ++count) {
    Input input = best;
    if (hasSeed && (editor.variables.empty() || random.chance(0.3)))
      input.environment.seed = start.input.environment.seed + 1 + count;
    if (size_t(count) < std::size(evenly)) {
      for (const Variable &variable : editor.variables)
        editor.set(input, variable,
                   variable.kind == Variable::Size ? evenly[count].first
                                                   : evenly[count].second);
    } else if (!editor.variables.empty()) {
      do {
        if (random.chance(0.15))
          editor.copyShape(input);
        else
          editor.set(input, random.pick(editor.variables),
                     editor.drawNumber(input),
                     random.pick({Followers::None, Followers::None,
                                  Followers::None, Followers::SameDimension,
                                  Followers::SameValue, Followers::Some}));
      } while (random.chance(0.4));
    }
    if (failed(editor.fill(input, Flavor::Tame, mostElements))) {
      editor.work += mostElements / 16;
      continue;
    }
    Trial trial = editor.run(std::move(input), mostWork / 3);
    if (!trial.reference.fault)
      return trial;
    // Large inputs would use up the work, so they must earn their place.
    bool isSmall = countElements(trial.input) <=
                   std::max<int64_t>(countElements(best), 8192);
    if (editor.progress >= furthest + !isSmall &&
        trial.reference.fault->kind != Fault::Limit) {
      furthest = editor.progress;
      best = std::move(trial.input);
    }
  }
  return std::nullopt;
}

std::vector<Trial> varyInput(EntryPoint entry, const Trial &start,
                             uint64_t seed, const RunOptions &options,
                             int64_t mostSteps) {
  constexpr size_t mostTrials = 48;
  constexpr int64_t mostWork = 600'000, stepsOfOne = 100'000;
  InputEditor editor(entry, seed, options);
  Random &random = editor.random;
  bool hasLayout = llvm::any_of(entry.getArgumentTypes(), hasDynamicLayout);
  std::vector<Trial> trials;
  auto attempt = [&](Input input) {
    if (hasLayout)
      input.environment.layout = random.between(1, INT32_MAX);
    int64_t steps = stepsOfOne + 2 * start.reference.steps;
    if (trials.size() == mostTrials ||
        editor.work >= std::min(mostWork, mostSteps) ||
        failed(editor.fill(input, Flavor::Small, steps / 4)))
      return false;
    Trial trial = editor.run(std::move(input), steps);
    if (trial.reference.fault)
      return false;
    trials.push_back(std::move(trial));
    return true;
  };
  for (int count = 0; hasLayout && count < 4; ++count)
    attempt(start.input);

  SmallVector<const Variable *> varied;
  for (const Variable &variable : editor.variables)
    if (variable.kind <= Variable::Index)
      varied.push_back(&variable);

  // Makes the numbers differ, as far as the program lets them.
  Input current = start.input;
  auto walk = [&](size_t moves) {
    size_t end = trials.size() + moves;
    for (size_t count = 0;
         count < 5 * moves && trials.size() < end && !varied.empty(); ++count) {
      Input input = current;
      const Variable &variable = *random.pick(varied);
      int64_t value =
          random.chance(0.6) ? random.between(2, 7) : editor.drawNumber(input);
      if (value == 0 || value == editor.get(input, variable))
        continue;
      editor.set(input, variable, value, Followers(random.below(4)));
      if (attempt(std::move(input)))
        current = trials.back().input;
    }
  };
  walk(4);

  // The search for `start` may have left its elements all alike.
  for (Flavor flavor : {Flavor::Small, Flavor::Boundary, Flavor::Wide}) {
    Input input = start.input;
    bool isRedrawn = false;
    for (auto [type, argument] : llvm::zip(entry.getArgumentTypes(), input))
      if (!getElementTypeOrSelf(type).isIndex() && !narrowedRangeOf(type)) {
        argument = drawTensor(argument.type, argument.shape, flavor, random);
        isRedrawn = true;
      }
    if (isRedrawn)
      attempt(std::move(input));
  }

  // Each number goes to each extreme. A short search gets any of these.
  SmallVector<std::pair<const Variable *, int64_t>> extremes;
  for (const Variable *variable : ArrayRef(varied).take_front(8))
    for (int64_t value : {0, 1, 37, 300})
      extremes.emplace_back(variable, value);
  random.shuffle(extremes);
  for (auto [variable, value] : extremes)
    for (Followers followers :
         {Followers::None, Followers::SameDimension, Followers::SameValue}) {
      Input input = current;
      editor.set(input, *variable, value, followers);
      if (attempt(std::move(input)))
        break;
    }
  walk(12);
  return trials;
}

std::vector<Input> widenIndices(EntryPoint entry, const Input &start) {
  std::vector<Input> inputs;
  for (auto [position, type] : llvm::enumerate(entry.getArgumentTypes()))
    if (type.isIndex())
      for (int64_t value : {(1L << 31) + 5, (1L << 32) + 3, -(1L << 32) - 2})
        inputs.emplace_back(start)[position].elements = {
            Scalar::integer(value)};
  return inputs;
}

} // namespace passfuzz
