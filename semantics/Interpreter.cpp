//===- Interpreter.cpp - The machine that op semantics run on -------------===//

#include "passfuzz/semantics/Interpreter.h"

#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Opaque.h"

#include "llvm/Support/SaveAndRestore.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace passfuzz {

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Interpreter::Interpreter(ModuleOp module, const RunOptions &options)
    : registry(Registry::of(module.getContext())), runOptions(options),
      heap(*this), meanings(32) {}

Data Interpreter::get(ValueRange values) const {
  Data data;
  for (Value value : values)
    data.push_back(get(value));
  return data;
}

const Datum *Interpreter::find(Value value) const {
  if (!frame)
    return nullptr;
  auto found = frame->find(value);
  return found == frame->end() ? nullptr : &found->second;
}

LogicalResult Interpreter::set(ValueRange values, ArrayRef<Datum> data) {
  for (auto [value, datum] : llvm::zip(values, data))
    (*frame)[value] = datum;
  return success();
}

FailureOr<int64_t> Interpreter::concrete(Operation *op, const Scalar &scalar) {
  if (scalar.isPoison())
    return poisonReached(scalar, "decides what " +
                                     op->getName().getStringRef() + " does");
  if (scalar.isOpen())
    return undecided(op, "open-control",
                     "depends on a value that the float rule leaves open");
  return scalar.asInt();
}

FailureOr<int64_t> Interpreter::concrete(Operation *op, OpFoldResult value) {
  if (auto attribute = dyn_cast<Attribute>(value))
    return toScalar(attribute).asInt();
  return concrete(op, scalar(cast<Value>(value)));
}

template <typename Range, typename Fn>
static FailureOr<Dims> collect(const Range &range, Fn toNumber) {
  Dims numbers;
  for (const auto &item : range) {
    FailureOr<int64_t> number = toNumber(item);
    if (failed(number))
      return failure();
    numbers.push_back(*number);
  }
  return numbers;
}

FailureOr<Dims> Interpreter::concrete(Operation *op, ValueRange values) {
  return collect(values,
                 [&](Value value) { return concrete(op, scalar(value)); });
}

FailureOr<Dims> Interpreter::concrete(Operation *op,
                                      ArrayRef<OpFoldResult> values) {
  return collect(values,
                 [&](OpFoldResult value) { return concrete(op, value); });
}

FailureOr<Dims> Interpreter::concrete(Operation *op, const Tensor &values) {
  return collect(values.elements,
                 [&](const Scalar &value) { return concrete(op, value); });
}

Dims Interpreter::shapeOf(VectorType type) const {
  Dims shape(type.getShape());
  for (auto [size, isScalable] : llvm::zip(shape, type.getScalableDims()))
    size *= isScalable ? runOptions.vscale : 1;
  return shape;
}

FailureOr<Tensor> Interpreter::makeTensor(Operation *op, ScalarType type,
                                          ArrayRef<int64_t> shape) {
  if (failed(chargeElements(op, shape)))
    return failure();
  return Tensor{type, Dims(shape), std::vector<Scalar>(elementCount(shape))};
}

static std::optional<Tensor> toComplexTensor(ElementsAttr attribute) {
  auto dense = dyn_cast<DenseElementsAttr>(attribute);
  std::optional<ScalarType> type = ScalarType::orComplex(attribute.getType());
  if (!dense || !type || type->kind != ScalarType::Complex)
    return std::nullopt;
  Tensor tensor{*type, Dims(dense.getType().getShape())};
  for (const std::complex<APFloat> &number :
       dense.getValues<std::complex<APFloat>>())
    tensor.elements.push_back(
        Scalar::complex(Scalar::real(number.real().convertToDouble()),
                        Scalar::real(number.imag().convertToDouble())));
  return tensor;
}

FailureOr<Datum> Interpreter::constant(Operation *op, Attribute attribute) {
  if (isa<IntegerAttr, FloatAttr>(attribute))
    return Datum(toScalar(attribute));
  if (auto splat = dyn_cast<SplatElementsAttr>(attribute))
    if (auto type = dyn_cast<VectorType>(splat.getType());
        type && type.isScalable()) {
      FailureOr<Tensor> lanes =
          makeTensor(op, *ScalarType::of(type), shapeOf(type));
      if (failed(lanes))
        return failure();
      llvm::fill(lanes->elements, toScalar(splat.getSplatValue<Attribute>()));
      return Datum(std::move(*lanes));
    }
  if (auto elementsAttr = dyn_cast<ElementsAttr>(attribute)) {
    if (failed(chargeElements(op, elementsAttr.getShapedType().getShape())))
      return failure();
    if (std::optional<Tensor> tensor = toTensor(elementsAttr))
      return Datum(std::move(*tensor));
    if (std::optional<Tensor> tensor = toComplexTensor(elementsAttr))
      return Datum(std::move(*tensor));
  }
  // The verifier does not look at a resource's data.
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute);
      resource && resource.getRawHandle().getBlob() &&
      resource.getElementType().isIntOrIndexOrFloat() &&
      ScalarType::of(resource.getType()))
    return undefined(op, formatv("its {0} bytes of data do not fit {1}",
                                 resource.getData().size(),
                                 Type(resource.getType())));
  return unsupported(op, "its constant cannot be read");
}

Scalar Interpreter::poison(Operation *op, const Twine &message,
                           Fault::Kind kind, StringRef dispute) {
  // A loop can make poison without end. Past this many notes, an op reuses its
  // last one, which still names the rule and a value that broke it.
  constexpr size_t plentyOfNotes = 1024;
  if (poisonNotes.size() >= plentyOfNotes)
    for (size_t note = poisonNotes.size(); note-- > 0;)
      if (poisonNotes[note].op == op && poisonNotes[note].kind == kind)
        return Scalar::poison(note);
  poisonNotes.push_back({kind, op, message.str(), dispute});
  return Scalar::poison(poisonNotes.size() - 1);
}

Scalar Interpreter::unwritten(Operation *op) {
  return poison(op, "an element is read that was never written",
                Fault::Unwritten);
}

//===----------------------------------------------------------------------===//
// Control
//===----------------------------------------------------------------------===//

/// Succeeds if `datum` is of the kind, and has the static sizes, of `type`.
static LogicalResult checkShape(Interpreter &in, Operation *op,
                                const Datum &datum, ShapedType type) {
  if (datum.isScalar() || datum.isObject() || !type.hasRank())
    return success();
  ArrayRef<int64_t> shape =
      datum.isTensor() ? datum.tensor().shape : datum.memRef().shape;
  // A memref of vectors has their dimensions after its own.
  if (isa<VectorType>(type.getElementType()))
    shape = shape.take_front(type.getRank());
  auto vector = dyn_cast<VectorType>(type);
  Dims sizes = vector ? in.shapeOf(vector) : Dims(type.getShape());
  if (llvm::equal(shape, sizes, [](int64_t size, int64_t declared) {
        return size == declared || ShapedType::isDynamic(declared);
      }))
    return success();
  return in.undefined(op, formatv("shape {0} is not that of {1}",
                                  dimsToString(shape), Type(type)));
}

/// The common case of `checkShape`, at a fraction of its cost.
static bool hasStaticShapeOf(const Datum &datum, Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return datum.isTensor() &&
           tensor.getShape() == ArrayRef(datum.tensor().shape);
  auto memRef = dyn_cast<MemRefType>(type);
  return memRef && datum.isMemRef() &&
         memRef.getShape() == ArrayRef(datum.memRef().shape);
}

LogicalResult Interpreter::checkShapes(Operation *op) {
  for (Value result : op->getResults()) {
    const Datum &datum = get(result);
    if (hasStaticShapeOf(datum, result.getType()))
      continue;
    if (auto type = dyn_cast<ShapedType>(result.getType()))
      if (failed(checkShape(*this, op, datum, type)))
        return failure();
  }
  return success();
}

static bool takesObjects(const Registry &registry, Operation *op) {
  auto declares = [&](StringRef name) {
    const OpModel *model = registry.findModel(name);
    return model && model->properties & OpModel::Objects;
  };
  return op->hasTrait<OpTrait::IsTerminator>() ||
         isa<CallOpInterface, RegionBranchOpInterface>(op) ||
         declares(op->getName().getStringRef()) ||
         declares(op->getName().getDialectNamespace());
}

static bool isObjectType(const Registry &registry, Type type) {
  return !isa<IndexType, Float32Type, Float64Type, MemRefType>(type) &&
         !type.isInteger(32) && !type.isInteger(64) &&
         llvm::any_of(registry.all<ObjectType>(), [&](const ObjectType &types) {
           return types.contains(type);
         });
}

LogicalResult Interpreter::execute(Operation *op) {
  auto [entry, fresh] = meanings.try_emplace(op->getName());
  if (fresh)
    if (const OpModel *model = registry.findModel(op->getName().getStringRef());
        model && model->meaning)
      entry->second = {&model->meaning, takesObjects(registry, op)};
  auto [meaning, withObjects] = entry->second;
  if (runOptions.beforeOp)
    runOptions.beforeOp(*this, op);
  if (!meaning) {
    if (failed(runOpaque(*this, op, "the interpreter lacks this op")))
      return failure();
    return runOptions.afterOp ? runOptions.afterOp(*this, op) : success();
  }

  if (hasObjects && !withObjects)
    for (Type type : op->getOperandTypes())
      if (isObjectType(registry, type))
        return unsupported(op,
                           formatv("the interpreter lacks it on {0}", type));

  bool shaped = false;
  for (Type type : op->getResultTypes()) {
    if (auto integer = dyn_cast<IntegerType>(type);
        integer ? integer.getWidth() - 1 < 64
                : isa<IndexType, Float32Type, Float64Type>(type))
      continue;
    if (withObjects && isObjectType(registry, type)) {
      hasObjects = true;
      continue;
    }
    auto memRefType = dyn_cast<MemRefType>(type);
    Type held = memRefType ? memRefType.getElementType() : type;
    if (!ScalarType::orComplex(held) ||
        (memRefType && isa<BaseMemRefType>(held)))
      return unsupported(op,
                         formatv("the interpreter lacks the type {0}", type));
    shaped |= !type.isIntOrFloat();
  }
  // An op takes about as long as this many elements do.
  constexpr int64_t stepsPerOp = 5;
  if (failed(charge(op, stepsPerOp)) || failed((*meaning)(*this, op)))
    return failure();
  if (shaped && failed(checkShapes(op)))
    return failure();
  return runOptions.afterOp ? runOptions.afterOp(*this, op) : success();
}

FailureOr<Data> Interpreter::run(Region &region, ArrayRef<Datum> arguments) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > runOptions.limits.depth)
    return fail(Fault::Limit, region.getParentOp(),
                formatv("calls and regions nest deeper than the limit of {0}",
                        runOptions.limits.depth));
  if (region.empty())
    return Data();

  hasObjects |= llvm::any_of(arguments, std::mem_fn(&Datum::isObject));
  Block *block = &region.front();
  (void)set(block->getArguments(), arguments);
  // Some verifiers let a region have arguments that its op never gives.
  for (size_t n = arguments.size(); n < block->getNumArguments(); ++n)
    if (!find(block->getArgument(n)))
      return unsupported(region.getParentOp(),
                         "nothing gives its region's arguments a value");
  while (true) {
    for (Operation &op : *block)
      if (failed(execute(&op)))
        return failure();
    if (!nextBlock)
      break;
    block = std::exchange(nextBlock, nullptr);
  }
  // An empty body counts too, or an empty loop could run without end.
  if (block->empty() && failed(charge(region.getParentOp(), 1)))
    return failure();
  return !block->empty() && block->back().hasTrait<OpTrait::IsTerminator>()
             ? get(block->back().getOperands())
             : Data();
}

LogicalResult Interpreter::branch(Block *successor, ValueRange operands) {
  nextBlock = successor;
  return set(successor->getArguments(), get(operands));
}

FailureOr<Data> Interpreter::call(FunctionOpInterface callee,
                                  ArrayRef<Datum> arguments) {
  Frame locals(64);
  llvm::SaveAndRestore inCallee(frame, &locals);
  Memory::StackFrame stack(heap);
  return run(callee.getFunctionBody(), arguments);
}

//===----------------------------------------------------------------------===//
// Faults
//===----------------------------------------------------------------------===//

LogicalResult Interpreter::fail(Fault fault) {
  if (outcome.fault)
    return failure();
  if (fault.kind == Fault::Undecided &&
      llvm::none_of(outcome.exemptions, [](const Exemption &exemption) {
        return exemption.kind == Exemption::Undecided;
      }))
    exempt({Exemption::Undecided, fault.op->getName().getStringRef()});
  outcome.fault = std::move(fault);
  return failure();
}

LogicalResult Interpreter::checkBounds(Operation *op, ArrayRef<int64_t> index,
                                       ArrayRef<int64_t> shape) {
  for (size_t d = 0; d < index.size(); ++d)
    if (index[d] < 0 || index[d] >= shape[d])
      return fail(Fault::OutOfBounds, op,
                  formatv("subscript {0} is outside dimension {1}, of size {2}",
                          index[d], d, shape[d]));
  return success();
}

LogicalResult Interpreter::chargeElements(Operation *op,
                                          ArrayRef<int64_t> shape) {
  if (llvm::any_of(shape, [](int64_t size) { return size < 0; }))
    return undefined(
        op, formatv("shape {0} has a negative size", dimsToString(shape)));
  const Limits &limits = runOptions.limits;
  int64_t count = elementCount(shape);
  // Compiled code still loops over the sizes that come before an empty one.
  if (elementCount(shape.take_until([](int64_t size) { return size == 0; })) >
      limits.elements)
    return fail(Fault::Limit, op,
                formatv("shape {0} passes the limit of {1} elements",
                        dimsToString(shape), limits.elements));
  if ((elements += count) > limits.totalElements)
    return fail(Fault::Limit, op,
                formatv("the run passes the limit of {0} elements in all",
                        limits.totalElements));
  return charge(op, count);
}

LogicalResult Interpreter::outOfSteps(Operation *op) {
  return fail(Fault::Limit, op,
              formatv("the run passes the limit of {0} steps",
                      runOptions.limits.steps));
}

std::string Exemption::id() const {
  constexpr StringLiteral kinds[] = {"undecided", "precondition", "tolerance"};
  return (kinds[kind] + "/" + name).str();
}

Limits Limits::forFuzzing() { return {200'000, 1 << 14, 1 << 18, 64}; }

} // namespace passfuzz
