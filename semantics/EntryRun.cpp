//===- EntryRun.cpp - What goes into a run, and comes out -----------------===//

#include "passfuzz/semantics/Interpreter.h"

#include "passfuzz/semantics/Aliasing.h"
#include "passfuzz/semantics/Bytes.h"
#include "passfuzz/semantics/CallingConvention.h"
#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Floats.h"
#include "passfuzz/semantics/Layout.h"
#include "passfuzz/semantics/OpenPoison.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {

/// The fault of poison that was made at `origin`, and has come to `use`.
static Fault reach(Fault origin, const Twine &use) {
  origin.message += (origin.kind == Fault::Unwritten ? ", and its value "
                                                     : ", and the poison ") +
                    use.str();
  return origin;
}

LogicalResult Interpreter::poisonReached(const Scalar &poison,
                                         const Twine &use) {
  return fail(reach(originOf(poison), use));
}

FailureOr<Tensor> Interpreter::observe(Operation *op, const Datum &datum,
                                       Type type, const Twine &use) {
  if (!exchangedAs(type))
    return unsupported(op, formatv("a value of type {0} {1}", type, use.str()));
  FailureOr<Tensor> seen =
      datum.isMemRef() ? heap.read(op, datum.memRef())
      : datum.isTensor()
          ? datum.tensor()
          : Tensor{*ScalarType::orComplex(type), {}, {datum.scalar()}};
  if (failed(seen))
    return failure();
  if (hasComplexElements(type))
    seen = splitComplex(*seen);
  for (Scalar &element : seen->elements) {
    if (element.isPoison() && runOptions.keepsPoison) {
      if (!outcome.poison.contains(element.poisonNote()))
        outcome.poison.emplace(element.poisonNote(),
                               reach(originOf(element), use));
    } else if (element.isPoison()) {
      if (!runEnvironment.opensUnwritten ||
          originOf(element).kind != Fault::Unwritten)
        return poisonReached(element, use);
      tolerate(unwrittenResult);
      element = Scalar::fromBits(0, seen->type).opened();
    } else if (element.isFloat()) {
      element = floats::round(element, seen->type);
    }
  }
  return seen;
}

LogicalResult Interpreter::print(Operation *op, const Datum &datum, Type type) {
  FailureOr<Tensor> seen = observe(op, datum, type, "is printed");
  // A printed scalar takes as much room as a few elements do.
  if (failed(seen) || failed(chargeElements(op, {8})) ||
      failed(chargeElements(op, seen->shape)))
    return failure();
  printed.push_back(std::move(*seen));
  return success();
}

/// An input is drawn for a `vscale` of 1, and repeats to fill a larger vector.
static Tensor repeatedTo(const Dims &shape, const Tensor &drawn) {
  Tensor lanes{drawn.type, shape};
  for (int64_t lane = 0; lane < elementCount(shape); ++lane)
    lanes.elements.push_back(drawn.elements[lane % drawn.size()]);
  return lanes;
}

static bool fits(const Tensor &value, Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return !isa<TensorType, BaseMemRefType>(type) || !shaped.hasRank() ||
         succeeded(verifyCompatibleShape(
             ArrayRef(value.shape).drop_back(laneShapeOf(type).size()),
             shaped.getShape()));
}

static std::vector<Allocation> listAllocations(const Memory &memory,
                                               ArrayRef<Datum> arguments,
                                               ArrayRef<Datum> returned) {
  std::vector<Allocation> allocations;
  auto add = [&](const std::shared_ptr<Buffer> &buffer) {
    bool isReturned = llvm::any_of(returned, [&](const Datum &datum) {
      return datum.isMemRef() && datum.memRef().buffer == buffer;
    });
    allocations.push_back({buffer->origin, buffer->type,
                           int64_t(buffer->cells.size()),
                           !buffer->alive ? Allocation::Freed
                           : isReturned   ? Allocation::Returned
                                          : Allocation::Kept,
                           buffer->storage == Storage::Argument});
  };
  llvm::for_each(memory.heapBuffers(), add);
  for (const Datum &argument : arguments)
    if (argument.isMemRef())
      add(argument.memRef().buffer);
  return allocations;
}

/// Nothing if only this module can see `definition`, or if it holds an object.
static FailureOr<std::optional<Event>>
observeGlobal(Memory &memory, Operation *definition, const Datum &datum) {
  auto symbol = dyn_cast<SymbolOpInterface>(definition);
  if (!symbol || !symbol.isPublic() || datum.isObject() || datum.isScalar() ||
      (datum.isMemRef() && datum.memRef().buffer->storage == Storage::Constant))
    return std::optional<Event>();
  FailureOr<Tensor> contents = datum.isMemRef()
                                   ? memory.read(definition, datum.memRef())
                                   : datum.tensor();
  if (failed(contents))
    return failure();
  if (contents->type.kind == ScalarType::Complex)
    return std::optional<Event>();
  return std::optional(Event{
      definition, ("@" + symbol.getName()).str(), {std::move(*contents)}});
}

LogicalResult Interpreter::runEntry(EntryPoint entry, const Input &input) {
  Data arguments;
  for (auto [type, given] : llvm::zip_equal(entry.getArgumentTypes(), input)) {
    if (size_t first =
            findFirstAlias(entry.getArgumentTypes(), input, arguments.size());
        first < arguments.size()) {
      arguments.push_back(Datum(arguments[first]));
      continue;
    }
    bool isComplex = hasComplexElements(type);
    // An edit may have changed what a pointer is taken to lead to.
    if (given.type != exchangedAs(type) ||
        (isComplex && (given.shape.empty() || given.shape.back() != 2)))
      return unsupported(entry, "the input is not of its argument's type");
    Tensor joined = isComplex ? joinComplex(given) : Tensor();
    const Tensor &tensor = isComplex ? joined : given;
    if (!fits(tensor, type))
      return undefined(entry, formatv("shape {0} is not that of {1}",
                                      dimsToString(tensor.shape), type));
    if (isa<BaseMemRefType>(type)) {
      auto ranked = dyn_cast<MemRefType>(type);
      FailureOr<MemRef> view =
          ranked ? heap.allocate(entry, ranked, tensor.shape, Storage::Argument)
                 : heap.allocate(entry, tensor, Storage::Argument);
      if (failed(view) || failed(heap.write(entry, *view, tensor)))
        return failure();
      arguments.push_back(std::move(*view));
    } else if (!isa<ShapedType>(type)) {
      arguments.push_back(tensor.elements.front());
    } else if (auto vector = dyn_cast<VectorType>(type)) {
      arguments.push_back(repeatedTo(shapeOf(vector), tensor));
    } else {
      arguments.push_back(tensor);
    }
  }

  for (auto [argument, alignment] :
       llvm::zip(arguments, runOptions.argumentAlignments))
    if (argument.isMemRef()) {
      int64_t &own = argument.memRef().buffer->alignment;
      own = std::max(own, alignment);
    }

  const CallingConvention *convention = entry.getConvention();
  FailureOr<Data> returned = convention
                                 ? convention->call(*this, entry, arguments)
                                 : call(entry, arguments);
  if (failed(returned))
    return failure();
  auto keep = [&](const Datum &datum, Type type,
                  const Twine &use) -> LogicalResult {
    FailureOr<Tensor> seen = observe(entry, datum, type, use);
    if (succeeded(seen))
      outcome.results.push_back(std::move(*seen));
    return seen;
  };
  for (auto [datum, type] : llvm::zip_equal(*returned, entry.getResultTypes()))
    if (failed(keep(datum, type, "is returned")))
      return failure();
  for (auto [position, datum, type] :
       llvm::enumerate(arguments, entry.getArgumentTypes())) {
    if (!datum.isMemRef() ||
        llvm::is_contained(runOptions.scratchArguments, position))
      continue;
    if (datum.memRef().buffer->alive) {
      if (failed(keep(datum, type, "is left in an argument")))
        return failure();
      continue;
    }
    // The caller cannot look into a buffer that has been freed.
    tolerate("freed-argument");
    outcome.results.push_back(
        input[findFirstAlias(entry.getArgumentTypes(), input, position)]);
    for (Scalar &element : outcome.results.back().elements)
      element = element.opened();
  }
  outcome.allocations = listAllocations(heap, arguments, *returned);
  for (const Datum &argument : arguments)
    outcome.argumentAlignments.push_back(
        argument.isMemRef() ? argument.memRef().buffer->alignment : 1);
  for (const auto &[definition, state] : globals) {
    FailureOr<std::optional<Event>> global =
        state ? observeGlobal(heap, definition, *state)
              : std::optional<Event>();
    if (failed(global))
      return failure();
    if (*global)
      outcome.globals.push_back(std::move(**global));
  }
  llvm::sort(outcome.globals,
             [](const Event &a, const Event &b) { return a.name < b.name; });
  if (Operation *origin = heap.findLeak(*returned))
    outcome.leak = Fault{Fault::Lifetime, origin, "its buffer is never freed"};
  llvm::move(printed, std::back_inserter(outcome.results));
  return success();
}

Run Interpreter::start(EntryPoint entry, const Input &input) && {
  runEnvironment = input.environment;
  if (failed(runEntry(entry, input))) {
    outcome.results.clear();
    (void)unsupported(entry, "the interpreter stopped without a reason");
  }
  outcome.steps = steps;
  return std::move(outcome);
}

Run interpret(EntryPoint entry, const Input &input, const RunOptions &options) {
  auto module = entry->getParentOfType<ModuleOp>();
  Interpreter first(module, options);
  const Placement &placement = first.state<Placement>();
  Run run = std::move(first).start(entry, input);
  if (run.fault || !options.isReference || !placement.matters)
    return run;
  Interpreter second(module, options);
  second.state<Placement>().isSecond = true;
  return joinPlacements(entry, std::move(run),
                        std::move(second).start(entry, input));
}

} // namespace passfuzz
