//===- Buffers.cpp - Bufferizing, promoting and moving buffers ------------===//

#include "dialects/transform/Scenarios.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::transform {

using mlir::memref::AllocaOp;
using mlir::memref::AllocOp;

static LogicalResult writeBufferize(StepWriter &w) {
  if (!w.pick([](Operation *op) {
        return llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
      }))
    return failure();
  return w.apply(
      w.maybe(0.5, "layout{IdentityLayoutMap} ") + "%root",
      attributes({"bufferize_function_boundaries = true",
                  w.maybe(0.7, "allow_return_allocs_from_loops = true"),
                  w.maybe(0.25, "memcpy_op = \"linalg.copy\"")}),
      1);
}

/// The hint "copy" asks for a buffer that a `memref.copy` fills.
static LogicalResult writeBufferizeToAllocation(StepWriter &w) {
  Operation *op = w.pick([](Operation *op) {
    auto structured = dyn_cast<LinalgOp>(op);
    return structured ? structured.hasPureTensorSemantics()
                      : isa<mlir::tensor::PadOp, mlir::tensor::InsertSliceOp,
                            mlir::tensor::InsertOp,
                            mlir::bufferization::AllocTensorOp>(op);
  });
  if (!op)
    return failure();
  StringRef copy =
      w.hint == "copy"
          ? "memref.copy"
          : w.random.pick<StringRef>({"", "memref.copy", "linalg.copy"});
  return w.applyInPlace(
      w.handle(op),
      attributes({copy.empty() ? "" : ("memcpy_op = \"" + copy + "\"").str(),
                  w.maybe(0.4, "bufferize_destination_only")}));
}

static void distrustShortLives(const Step &step, Require require) {
  auto allocation = step.op->getAttrOfType<StringAttr>("alloc_op");
  if (step.has("emit_dealloc") || (allocation && allocation == "memref.alloca"))
    distrust(step, require);
}

static LogicalResult writePromoteTensor(StepWriter &w) {
  Operation *op =
      w.pickNamed("linalg.|tensor.extract_slice", [](Operation *op) {
        return op->getNumResults() == 1 &&
               isa<RankedTensorType>(op->getResult(0).getType());
      });
  if (!op)
    return failure();
  return w.line("%value = transform.get_result " + w.handle(op) +
                "[0] : (!op) -> !transform.any_value\n" + w.name +
                " %value : !transform.any_value");
}

static bool isSubview(Value value) {
  return value.getDefiningOp<mlir::memref::SubViewOp>();
}

/// The hint "dynamic" asks for buffers on the stack, each as large as its tile,
/// and "full" for an op that runs over whole buffers.
static LogicalResult writePromote(StepWriter &w) {
  auto op = w.pick<LinalgOp>([](LinalgOp op) {
    return op.hasPureBufferSemantics() &&
           llvm::any_of(op->getOperands(), isSubview);
  });
  if (!op)
    return failure();
  SmallVector<int64_t> operands;
  bool isFull = w.hint == "full", takesAll = isFull || w.random.chance(0.5);
  for (OpOperand &operand : op->getOpOperands())
    if (isSubview(operand.get()) &&
        (takesAll || operands.empty() || w.random.chance(0.5)))
      operands.push_back(operand.getOperandNumber());
  bool isDynamic = w.hint == "dynamic";
  return w.apply(
      op,
      attributes({"operands_to_promote = " + list(operands),
                  w.maybe(isFull                   ? 1
                          : takesAll && !isDynamic ? 0.3
                                                   : 0,
                          "use_full_tiles_by_default"),
                  w.maybe(isDynamic ? 1 : 0.2, "use_original_subview_size"),
                  w.maybe(isDynamic ? 1 : 0.3, "use_alloca"),
                  w.maybe(0.2, "alignment = 16")}),
      1);
}

/// The op then runs over whole tiles, which are filled up with zeros.
static bool fullTilesAreHarmless(const Step &step) {
  auto flags = step.op->getAttrOfType<ArrayAttr>("use_full_tile_buffers");
  SmallVector<int64_t> promoted = step.numbers("operands_to_promote");
  auto isFull = [&](size_t operand) {
    return (promoted.empty() || llvm::is_contained(promoted, operand)) &&
           (flags && operand < flags.size()
                ? cast<BoolAttr>(flags[operand]).getValue()
                : step.has("use_full_tiles_by_default"));
  };
  for (Operation *target : step.targets()) {
    auto op = dyn_cast<LinalgOp>(target);
    if (!op || llvm::none_of(llvm::seq(op->getNumOperands()), isFull))
      continue;
    for (OpOperand &operand : op->getOpOperands())
      if (ShapedType::isDynamicShape(op.getShape(&operand)) &&
          !(isSubview(operand.get()) && isFull(operand.getOperandNumber())))
        return false;
    for (auto [loop, trips] : llvm::enumerate(op.getStaticLoopRanges()))
      if (ShapedType::isDynamic(trips) &&
          !toleratesPadding(op, int64_t(loop), {}))
        return false;
  }
  return true;
}

/// A `write` for an op without parameters that works on all functions, if they
/// hold an op that `accept` takes.
static std::function<LogicalResult(StepWriter &)>
inFunctionsWith(bool (*accept)(Operation *)) {
  return [=](StepWriter &w) {
    return w.pick(accept) ? w.applyInPlace(w.functions()) : failure();
  };
}

/// Whether an op computes into the empty tensor `op`, and its result is then
/// inserted into another tensor.
static bool isEmptyThatIsInserted(Operation *op) {
  return isa<mlir::tensor::EmptyOp>(op) &&
         llvm::any_of(op->getUsers(), [](Operation *writer) {
           return llvm::any_of(writer->getUses(), [](OpOperand &use) {
             return isa<mlir::tensor::InsertSliceOp>(use.getOwner()) &&
                    use.getOperandNumber() == 0;
           });
         });
}

/// Whether an input of `op` is computed into an empty tensor, and could as well
/// be computed into an output of `op` that exists by then.
static bool couldLendOutput(Operation *op) {
  auto consumer = dyn_cast<LinalgOp>(op);
  if (!consumer || consumer.getNumReductionLoops() > 0)
    return false;
  OpOperand *output = consumer.getDpsInitOperand(0);
  Operation *source = output->get().getDefiningOp();
  return !consumer.payloadUsesValueFromOperand(output) &&
         llvm::any_of(consumer.getDpsInputs(), [&](Value input) {
           auto producer = input.getDefiningOp<LinalgOp>();
           Operation *empty =
               producer ? producer.getDpsInitOperand(0)->get().getDefiningOp()
                        : nullptr;
           return isa_and_present<mlir::tensor::EmptyOp>(empty) &&
                  input.getType() == output->get().getType() &&
                  (!source || (source->getBlock() == empty->getBlock() &&
                               source->isBeforeInBlock(empty)));
         });
}

/// Writes a step whose handle must have the type of its op.
static LogicalResult applyTyped(StepWriter &w, Operation *op,
                                const Twine &syntax, StringRef results) {
  if (!op)
    return failure();
  std::string type = formatv("!transform.op<\"{0}\">", op->getName());
  return w.line(w.name + " " + w.handle(op, type) + " " + syntax + " : (" +
                type + ") -> (" + results + ")");
}

static LogicalResult writeMultibuffer(StepWriter &w) {
  auto isFilledInLoop = [](AllocOp op) {
    return llvm::any_of(op->getUsers(), [&](Operation *user) {
      return isa<mlir::memref::CopyOp>(user) && user->getOperand(1) == op &&
             countLoopsAround(user) > countLoopsAround(op);
    });
  };
  return applyTyped(w, w.pick<AllocOp>(isFilledInLoop),
                    formatv("{{factor = {0}}", w.random.between(2, 3)), "!op");
}

static LogicalResult writeMakeIndependent(StepWriter &w) {
  auto op = w.pick<AllocaOp>([](AllocaOp op) {
    return countLoopsAround(op) > 0 && !op.getDynamicSizes().empty();
  });
  if (!op)
    return failure();
  return w.apply(
      op,
      formatv("{{num_loops = {0}}", w.random.between(1, countLoopsAround(op))),
      1);
}

static LogicalResult writeEraseDeadStores(StepWriter &w) {
  return w.pickNamed("vector.transfer_write|memref.alloc")
             ? w.apply(w.functions(), "", 0)
             : failure();
}

static bool freesNothing(const Step &step) {
  return llvm::none_of(step.targets(), [](Operation *target) {
    return target
        ->walk([](Operation *op) {
          return WalkResult(failure(
              isa<mlir::memref::DeallocOp, mlir::bufferization::DeallocOp>(
                  op)));
        })
        .wasInterrupted();
  });
}

void addBuffers(Registry &registry) {
  const std::vector<Scenario> onAnyTensors = {
      onTensors({feature::named, feature::outputInUse}, PASSFUZZ_TILE "?"),
      onTensors(
          {feature::layoutPad, feature::subset, Feature("source.allocated")})};
  addTransforms(
      registry,
      {{.name = "transform.bufferization.one_shot_bufferize",
        .write = writeBufferize,
        .scenarios =
            {onTensors({feature::fusion},
                       "structured.fuse,structured.vectorize?," PASSFUZZ_CLEAN
                       ",apply_cse?,bufferization.eliminate_empty_tensors?"),
             onTensors({feature::named, feature::outputInUse},
                       "structured.tile_using_forall|" PASSFUZZ_TILE
                       ",structured.pad?,apply_cse?"),
             onVectors({feature::arrayTensor, feature::maskRegion})},
        .preconditions =
            {{"unchecked-parallel-regions",
              "check_parallel_regions is off only where no parallel "
              "iterations share a buffer",
              nullptr,
              [](const Step &step, Require require) {
                auto checks =
                    step.op->getAttrOfType<BoolAttr>("check_parallel_regions");
                if (checks && !checks.getValue())
                  distrust(step, require);
              }}}},
       {.name = "transform.structured.bufferize_to_allocation",
        .write = writeBufferizeToAllocation,
        .scenarios = onAnyTensors,
        .preconditions = {{"short-lived-buffer",
                           "a buffer that is freed or on the stack does not "
                           "outlive its block",
                           nullptr, distrustShortLives}}},
       {.name = "transform.structured.promote_tensor",
        .write = writePromoteTensor,
        .scenarios = onAnyTensors},
       {.name = "transform.structured.promote",
        .write = writePromote,
        .scenarios = {onTensors({feature::buffers}, PASSFUZZ_TILE),
                      onTensors({feature::namedContraction, feature::generic},
                                PASSFUZZ_ONE_SHOT "," PASSFUZZ_TILE)},
        .preconditions = {{"promote-full-tiles",
                           "full tiles are used for every partial tile or for "
                           "none, and zeros in them do no harm",
                           fullTilesAreHarmless}},
        .rounding = Rounding::Reassociated},
       {.name = "transform.bufferization.eliminate_empty_tensors",
        .write = inFunctionsWith(isEmptyThatIsInserted),
        .scenarios = {onTensors(
            {feature::subsetEmbedComputed, feature::subsetEmbedTwice})}},
       {.name = "transform.structured.eliminate_empty_tensors",
        .write = inFunctionsWith(couldLendOutput),
        .scenarios =
            {onTensors({feature::fusionElementwise, feature::outputInUse}),
             onTensors({feature::genericParallel, feature::outputInUse})}},
       {.name = "transform.bufferization.empty_tensor_to_alloc_tensor",
        .write =
            [](StepWriter &w) {
              return applyTyped(
                  w, w.pick<mlir::tensor::EmptyOp>(), "",
                  "!transform.op<\"bufferization.alloc_tensor\">");
            },
        .scenarios = {onTensors({feature::generic, feature::sizeDynamic})}},
       {.name = "transform.bufferization.buffer_loop_hoisting",
        .write = inFunctionsWith([](Operation *op) {
          return isa<AllocOp, AllocaOp>(op) && countLoopsAround(op) > 0;
        }),
        .scenarios = {onTensors({feature::namedMatmul}, PASSFUZZ_TILE
                                ",structured.pad:kept," PASSFUZZ_ONE_SHOT),
                      onTensors({feature::buffers},
                                PASSFUZZ_TILE ",structured.promote"),
                      onLoops({feature::memoryLocal}, Stage::Scf)},
        .preconditions = {{"hoist-without-frees", "the program frees no buffer",
                           freesNothing}}},
       {.name = "transform.memref.multibuffer",
        .write = writeMultibuffer,
        .scenarios = {onTensors({feature::namedContraction},
                                PASSFUZZ_TILE
                                ":even,"
                                "structured.bufferize_to_allocation:copy,"
                                "bufferization.buffer_loop_hoisting",
                                contractions),
                      onLoops({Feature("buffer.refilled"),
                               Feature("buffer.reinterpreted")})},
        .preconditions = {{"multibuffer-skips-analysis",
                           "skip_analysis is set only where no iteration reads "
                           "what another wrote",
                           nullptr,
                           [](const Step &step, Require require) {
                             if (step.has("skip_analysis"))
                               distrust(step, require);
                           }}}},
       {.name = "transform.memref.alloca_to_global",
        .write =
            [](StepWriter &w) {
              return applyTyped(w, w.pick<AllocaOp>([](AllocaOp op) {
                return op.getType().hasStaticShape();
              }),
                                "", "!op, !op");
            },
        .scenarios = {onLoops({feature::memoryLocal, feature::memoryCell})},
        .preconditions = {{"global-in-parallel-loop",
                           "no parallel iterations come to share the buffer",
                           [](const Step &step) {
                             return llvm::none_of(step.targets(),
                                                  isInParallelLoop);
                           }}}},
       {.name = "transform.memref.make_loop_independent",
        .write = writeMakeIndependent,
        .scenarios = {onTensors({feature::buffers, feature::scaleMedium},
                                PASSFUZZ_TILE ",structured.promote:dynamic"),
                      onLoops({Feature("buffer.growing"),
                               Feature("local.aligned")})}},
       {.name = "transform.memref.erase_dead_alloc_and_stores",
        .write = writeEraseDeadStores,
        .scenarios = {
            onVectors({feature::chainWriteRead, feature::chainWriteWrite}),
            onVectors({feature::chainWriteRead, feature::arrayGlobal}),
            onLoops({Feature("buffer")}),
            onVectors({feature::chainWriteRead, feature::chainWriteWrite,
                       feature::arrayView, feature::arrayLocal}),
            onTensors({feature::fusionElementwise},
                      PASSFUZZ_VECTORIZE "," PASSFUZZ_ONE_SHOT)}}});
}

} // namespace passfuzz::dialects::transform
