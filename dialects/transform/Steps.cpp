//===- Steps.cpp - Watching a schedule as it runs -------------------------===//

#include "dialects/transform/Steps.h"

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/Dialect/Transform/Transforms/TransformInterpreterUtils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace passfuzz::dialects::transform {

using namespace mlir::transform;

SmallVector<int64_t> Step::numbers(StringRef attribute) const {
  if (auto dense = op->getAttrOfType<DenseI64ArrayAttr>(attribute))
    return llvm::to_vector(dense.asArrayRef());
  if (auto array = op->getAttrOfType<ArrayAttr>(attribute))
    return extractFromIntegerArrayAttr<int64_t>(array);
  return {};
}

static std::optional<int64_t> numberIn(const Payload &payload) {
  if (payload.params.size() == 1)
    return getConstantIntValue(payload.params.front());
  if (payload.ops.size() == 1 && payload.ops.front()->getNumResults() == 1)
    return getConstantIntValue(payload.ops.front()->getResult(0));
  return std::nullopt;
}

SmallVector<int64_t> Step::sizes(StringRef attribute) const {
  SmallVector<int64_t> result = numbers(attribute);
  size_t operand = 1;
  for (int64_t &size : result)
    if (ShapedType::isDynamic(size) && operand < payloads.size())
      size = numberIn(payloads[operand++]).value_or(size);
  return result;
}

bool isStep(Operation *op) {
  auto transformOp = dyn_cast<TransformOpInterface>(op);
  return transformOp && isa<MemoryEffectOpInterface>(op) &&
         !llvm::is_contained({"transform.named_sequence", "transform.sequence",
                              "transform.include", "transform.foreach",
                              "transform.foreach_match",
                              "transform.alternatives",
                              "transform.with_pdl_patterns"},
                             op->getName().getStringRef()) &&
         doesModifyPayload(transformOp);
}

bool hasWork(const Step &step) {
  return llvm::none_of(step.payloads, [](const Payload &payload) {
    return payload.ops.empty() && payload.values.empty() &&
           payload.params.empty();
  });
}

SmallVector<Operation *> stepsOf(Operation *schedule) {
  SmallVector<Operation *> steps;
  schedule->walk([&](Operation *op) {
    if (isStep(op))
      steps.push_back(op);
  });
  return steps;
}

StringRef nameOfStep(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name == "transform.apply_patterns" &&
      llvm::hasSingleElement(op->getRegion(0).getOps()))
    return op->getRegion(0).op_begin()->getName().getStringRef();
  return name;
}

namespace {

/// Stands before a step, and has its `StepWatcher` as its location. MLIR's
/// interpreter of schedules offers no other way to look between two ops. It
/// reads the handles of its step, so that MLIR checks them before it runs.
class CheckpointOp
    : public Op<CheckpointOp, OpTrait::VariadicOperands, OpTrait::ZeroResults,
                MemoryEffectOpInterface::Trait, TransformOpInterface::Trait> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckpointOp)
  using Op::Op;

  static constexpr StringLiteral getOperationName() {
    return "transform.passfuzz.checkpoint";
  }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    onlyReadsHandle(getOperation()->getOpOperands(), effects);
    onlyReadsPayload(effects);
    // A step may apply patterns to the module that holds the schedule, and must
    // not find this op dead.
    effects.emplace_back(MemoryEffects::Write::get());
  }
  DiagnosedSilenceableFailure apply(TransformRewriter &, TransformResults &,
                                    TransformState &state);
};

struct CheckpointExtension : TransformDialectExtension<CheckpointExtension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckpointExtension)
  CheckpointExtension() { registerTransformOps<CheckpointOp>(); }
};

} // namespace

DiagnosedSilenceableFailure CheckpointOp::apply(TransformRewriter &,
                                                TransformResults &,
                                                TransformState &state) {
  auto *watcher =
      OpaqueLoc::getUnderlyingLocationOrNull<StepWatcher *>(getLoc());
  if (!watcher)
    return DiagnosedSilenceableFailure::success();
  Step step{getOperation()->getNextNode()};
  for (Value handle : step.op->getOperands()) {
    Payload &payload = step.payloads.emplace_back();
    if (isa<TransformHandleTypeInterface>(handle.getType()))
      llvm::append_range(payload.ops, state.getPayloadOps(handle));
    else if (isa<TransformValueHandleTypeInterface>(handle.getType()))
      llvm::append_range(payload.values, state.getPayloadValues(handle));
    else
      llvm::append_range(payload.params, state.getParams(handle));
  }
  return succeeded(watcher->watch(step))
             ? DiagnosedSilenceableFailure::success()
             : DiagnosedSilenceableFailure::definiteFailure();
}

StepWatcher::StepWatcher(Operation *schedule,
                         std::function<LogicalResult(const Step &)> watch)
    : watch(std::move(watch)) {
  Location self = OpaqueLoc::get(this, schedule->getContext());
  for (Operation *step : stepsOf(schedule))
    checkpoints.push_back(OpBuilder(step).create(OperationState(
        self, CheckpointOp::getOperationName(), step->getOperands(), {})));
}

StepWatcher::~StepWatcher() {
  for (Operation *checkpoint : checkpoints)
    checkpoint->erase();
}

LogicalResult runSequence(ModuleOp schedule, ModuleOp program,
                          ArrayRef<StringRef> options) {
  StringRef name = TransformDialect::kTransformEntryPointSymbolName;
  for (StringRef option : options)
    if (option.consume_front("entry-point="))
      name = option;
  TransformOpInterface entry =
      mlir::transform::detail::findTransformEntryPoint(schedule, nullptr, name);
  return entry ? applyTransformNamedSequence(
                     program, entry, nullptr,
                     TransformOptions().enableExpensiveChecks(
                         !llvm::is_contained(options, withoutHandleChecks)))
               : failure();
}

void addCheckpointOp(Registry &registry) {
  registry.dialects.addExtensions<CheckpointExtension>();
}

} // namespace passfuzz::dialects::transform
