//===- Inputs.cpp - Drawing inputs on which a program is defined ----------===//

#include "passfuzz/semantics/Inputs.h"

#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Floats.h"
#include "passfuzz/semantics/IllFormed.h"
#include "passfuzz/semantics/Layout.h"
#include "semantics/InputSearch.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "llvm/ADT/SetVector.h"

namespace passfuzz {
namespace {

/// Draws the arguments of one function.
class InputDrawer {
public:
  InputDrawer(EntryPoint entry, uint64_t seed, int64_t vscale = 1);

  /// A fresh input, as adventurous as its place among the trials asks.
  void draw(size_t trial);
  /// Draws again, one flavor more tamely, the arguments that `fault` depends
  /// on. Fails if all arguments are tame.
  LogicalResult calm(const Fault &fault);
  void calmAll();

  Input input;

private:
  void drawArgument(unsigned position);
  void drawDynamicSize();
  void plantLandmark(Tensor &tensor);

  EntryPoint entry;
  int64_t vscale;
  Random random;
  SmallVector<Flavor> flavors;
  /// Every dynamic dimension has this size, so that they agree with each other.
  int64_t dynamicSize = 1;
  /// The static sizes in the program, with which it may have to agree as well.
  SmallVector<int64_t> staticSizes;
  bool hasDynamicSize = false;
  /// The program's own constants: behaviour changes at and next to them.
  SmallVector<Scalar> landmarks;
};

} // namespace

InputDrawer::InputDrawer(EntryPoint entry, uint64_t seed, int64_t vscale)
    : input(entry.getNumArguments()), entry(entry), vscale(vscale),
      random(seed), flavors(input.size()) {
  hasDynamicSize = llvm::any_of(entry.getArgumentTypes(), [](Type type) {
    return isa<ShapedType>(type) && !cast<ShapedType>(type).hasStaticShape();
  });
  entry.walk([&](Operation *op) {
    for (NamedAttribute named : op->getAttrs()) {
      Attribute value = named.getValue();
      if (auto splat = dyn_cast<SplatElementsAttr>(value))
        value = splat.getSplatValue<Attribute>();
      if (isa<IntegerAttr, FloatAttr>(value) &&
          ScalarType::of(cast<TypedAttr>(value).getType()))
        landmarks.push_back(toScalar(value));
    }
    if (!hasDynamicSize)
      return;
    for (Type type :
         llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        for (int64_t size : shaped.getShape())
          if (size > 0 && size <= 64)
            staticSizes.push_back(size);
  });
}

void InputDrawer::drawDynamicSize() {
  dynamicSize = !staticSizes.empty() && random.chance(0.6)
                    ? random.pick(staticSizes)
                    : random.pick({1, 2, 3, 4, 8});
  auto isTooLarge = [&](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasRank() || shaped.hasStaticShape())
      return false;
    Dims shape(shaped.getShape());
    llvm::replace(shape, ShapedType::kDynamic, dynamicSize);
    return elementCount(shape) > 1 << 18;
  };
  while (dynamicSize > 1 && llvm::any_of(entry.getArgumentTypes(), isTooLarge))
    dynamicSize /= 2;
}

void InputDrawer::plantLandmark(Tensor &tensor) {
  Scalar landmark = random.pick(landmarks);
  if (landmark.isFloat() != tensor.type.isFloat())
    return;
  int64_t nudge = random.between(-1, 1);
  tensor.elements[random.below(tensor.size())] =
      landmark.isFloat()
          ? Scalar::real(floats::round(
                landmark.asFloat() +
                    nudge * floats::ulp(landmark.asFloat(), tensor.type),
                tensor.type))
          : Scalar::integer(
                tensor.type.wrap(uint64_t(landmark.asInt()) + nudge));
}

void InputDrawer::drawArgument(unsigned position) {
  Type type = entry.getArgumentTypes()[position];
  Flavor flavor = flavors[position];
  Dims shape;
  if (auto shaped = dyn_cast<ShapedType>(type)) {
    shape =
        shaped.hasRank() ? Dims(shaped.getShape()) : Dims{ShapedType::kDynamic};
    llvm::replace(shape, ShapedType::kDynamic, dynamicSize);
  }
  if (auto vector = dyn_cast<VectorType>(type))
    for (auto [size, isScalable] : llvm::zip(shape, vector.getScalableDims()))
      size *= isScalable ? vscale : 1;
  llvm::append_range(shape, laneShapeOf(type));
  if (hasComplexElements(type))
    shape.push_back(2);
  Tensor &tensor = input[position] =
      drawTensor(*exchangedAs(type), shape, flavor, random);
  if (auto range = narrowedRangeOf(type)) {
    for (Scalar &element : tensor.elements)
      element = Scalar::integer(
          tensor.type.wrap(flavor == Flavor::Boundary && random.chance(0.5)
                               ? random.pick({range->first, range->second})
                               : random.between(range->first, range->second)));
    return;
  }

  // Overflow in an affine expression is undefined and rewrites reassociate, so
  // a large index could make a sound pass look wrong.
  if (getElementTypeOrSelf(type).isIndex() &&
      (entry.getConvention() ||
       !llvm::all_of(entry.getArgument(position).getUsers(),
                     llvm::IsaPred<CastOpInterface>))) {
    if (flavor != Flavor::Tame)
      for (Scalar &element : tensor.elements)
        element = Scalar::integer(random.between(-3, 12));
    return;
  }
  if (flavor != Flavor::Boundary || tensor.elements.empty())
    return;
  if (!landmarks.empty() && random.chance(tensor.size() == 1 ? 0.25 : 0.7))
    plantLandmark(tensor);
  // Random values are hardly ever equal, and ties are a boundary too.
  if (position > 0 && random.chance(0.15))
    if (unsigned other = random.below(position);
        entry.getArgumentTypes()[other] == type)
      tensor = input[other];
}

void InputDrawer::draw(size_t trial) {
  using enum Flavor;
  constexpr Flavor schedule[inputsPerProgram] = {
      Small, Boundary, Boundary, Wide, Boundary, Small, Boundary, Wide};
  drawDynamicSize();
  for (unsigned position = 0; position < input.size(); ++position) {
    flavors[position] = trial > 0 && random.chance(0.2)
                            ? random.pick({Boundary, Small})
                            : schedule[trial];
    drawArgument(position);
  }
}

/// The arguments of `entry` from which `op` takes values or control.
static SmallVector<unsigned> argumentsBehind(Operation *op, EntryPoint entry) {
  SmallVector<unsigned> positions;
  // Its block arguments are not those of its signature.
  if (entry.getConvention())
    return positions;
  llvm::SetVector<Operation *> slice;
  slice.insert(op);
  for (size_t next = 0; next < slice.size(); ++next) {
    if (slice[next] == entry)
      continue;
    for (Value operand : slice[next]->getOperands()) {
      auto argument = dyn_cast<BlockArgument>(operand);
      if (argument && argument.getOwner() == &entry.front())
        positions.push_back(argument.getArgNumber());
      else
        slice.insert(argument ? argument.getOwner()->getParentOp()
                              : operand.getDefiningOp());
    }
  }
  llvm::sort(positions);
  positions.erase(llvm::unique(positions), positions.end());
  return positions;
}

LogicalResult InputDrawer::calm(const Fault &fault) {
  auto isTame = [&](unsigned position) {
    return flavors[position] == Flavor::Tame;
  };
  SmallVector<unsigned> suspects = argumentsBehind(fault.op, entry);
  llvm::erase_if(suspects, isTame);
  if (suspects.empty() || hasDynamicSize) {
    suspects = llvm::to_vector(llvm::seq<unsigned>(input.size()));
    if (!hasDynamicSize)
      llvm::erase_if(suspects, isTame);
  }
  drawDynamicSize();
  for (unsigned position : suspects) {
    flavors[position] =
        flavors[position] < Flavor::Small ? Flavor::Small : Flavor::Tame;
    drawArgument(position);
  }
  return success(!suspects.empty());
}

void InputDrawer::calmAll() {
  for (unsigned position = 0; position < input.size(); ++position) {
    flavors[position] = Flavor::Tame;
    drawArgument(position);
  }
}

/// A program gets no more inputs once it has taken this many steps. Within the
/// limits for fuzzing, none does.
constexpr int64_t plentyOfSteps = 2'000'000;

/// Whether `entry` takes about as many steps on any input.
static bool hasFixedWork(EntryPoint entry) {
  auto isFixed = [](Type type) {
    return !isa<ShapedType>(type) || cast<ShapedType>(type).hasStaticShape();
  };
  return entry.getBody().hasOneBlock() &&
         llvm::all_of(entry.getArgumentTypes(), isFixed) &&
         llvm::all_of(entry.getOps(), [&](Operation &op) {
           return op.getNumRegions() == 0 && !isa<CallOpInterface>(op) &&
                  llvm::all_of(op.getResultTypes(), isFixed);
         });
}

std::vector<Trial> drawTrials(EntryPoint entry, uint64_t seed,
                              const RunOptions &options) {
  return drawTrials(entry, seed, options, Environment());
}

std::vector<Trial> drawTrials(EntryPoint entry, uint64_t seed,
                              const RunOptions &options,
                              Environment environment) {
  if (entry.getNumArguments() == 0 && !environment.runsOpaqueOps) {
    Input input;
    input.environment = environment;
    return {{input, interpret(entry, input, options)}};
  }

  constexpr int draws = 5;
  InputDrawer drawer(withExtents(entry, options.limits), seed, options.vscale);
  std::vector<Trial> trials;

  int64_t steps = 0;
  while (trials.size() < inputsPerProgram && steps < plentyOfSteps) {
    if (environment.runsOpaqueOps)
      environment.seed = seed * inputsPerProgram + trials.size();
    drawer.input.environment = environment;
    drawer.draw(trials.size());
    Run run = interpret(entry, drawer.input, options);
    for (int draw = 1;
         draw < draws && run.fault && entry.getNumArguments() > 0 &&
         run.fault->kind != Fault::Unsupported &&
         (run.fault->kind != Fault::Limit || !hasFixedWork(entry));
         ++draw) {
      // A run that reaches a limit is too slow to repeat often.
      if (run.fault->kind == Fault::Limit)
        draw = draws - 1;
      if (draw == draws - 1)
        drawer.calmAll();
      else if (failed(drawer.calm(*run.fault)))
        break;
      run = interpret(entry, drawer.input, options);
    }
    bool hopeless = run.fault && (run.fault->kind == Fault::Unsupported ||
                                  run.fault->kind == Fault::Limit);
    steps += run.steps;
    trials.push_back({drawer.input, std::move(run)});
    if (hopeless)
      break;
  }
  return trials;
}

std::vector<Input> drawUncheckedInputs(EntryPoint entry, uint64_t seed) {
  // Nothing can tell whether these are defined, so they are the likeliest to
  // be.
  InputDrawer drawer(withExtents(entry, Limits()), seed);
  std::vector<Input> inputs;
  int64_t elements = 0;
  while (inputs.size() < (entry.getNumArguments() ? inputsPerProgram : 1) &&
         elements < plentyOfSteps / 4) {
    drawer.draw(0);
    drawer.calmAll();
    inputs.push_back(drawer.input);
    for (const Tensor &argument : drawer.input)
      elements += argument.size();
  }
  return inputs;
}

std::optional<std::string> whyNoInputs(EntryPoint entry, const Limits &limits) {
  // All the inputs of a small program are held at once. A large one has a
  // single input, which is held with the results of each run on it.
  int64_t limit =
      limits.elements / (limits.steps > plentyOfSteps ? 4 : inputsPerProgram);
  int64_t total = 0;
  for (Type type : entry.getArgumentTypes()) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!exchangedAs(type) ||
        (!shaped && !type.isIntOrIndexOrFloat() && !hasComplexElements(type) &&
         !narrowedRangeOf(type)))
      return formatv("no input can be drawn for an argument of type {0}", type);
    if (!shaped || !shaped.hasRank())
      continue;
    Dims shape(shaped.getShape());
    llvm::replace(shape, ShapedType::kDynamic, int64_t(1));
    llvm::append_range(shape, laneShapeOf(type));
    if (elementCount(shape) > limit - total)
      return formatv("with {0}, the arguments pass the limit of {1} elements",
                     type, limit);
    total += elementCount(shape);
  }
  return findIllFormed(entry->getParentOp());
}

} // namespace passfuzz
