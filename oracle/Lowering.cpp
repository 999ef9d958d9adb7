//===- Lowering.cpp - The passes between a program and LLVM ---------------===//

#include "oracle/Lowering.h"

#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/DenseSet.h"

namespace passfuzz {
namespace {

/// The kinds of op in a module.
class Contents {
public:
  explicit Contents(ModuleOp module) {
    module.walk([&](Operation *op) {
      if (ops.insert(op->getName().getStringRef()).second)
        dialects.insert(op->getName().getDialectNamespace());
      auto isTensor = llvm::IsaPred<TensorType>;
      bool onTensors = llvm::any_of(op->getResultTypes(), isTensor) ||
                       llvm::any_of(op->getOperandTypes(), isTensor);
      if (auto function = dyn_cast<FunctionOpInterface>(op))
        onTensors = llvm::any_of(function.getArgumentTypes(), isTensor);
      tensors |= onTensors;
      elementwiseOnTensors |=
          onTensors && OpTrait::hasElementwiseMappableTraits(op);
    });
  }

  /// `names` are of ops or of dialects.
  bool has(std::initializer_list<StringRef> names) const {
    return llvm::any_of(names, [&](StringRef name) {
      return ops.contains(name) || dialects.contains(name);
    });
  }
  bool hasTosaOtherThan(std::initializer_list<StringRef> names) const {
    return llvm::any_of(ops, [&](StringRef op) {
      return op.starts_with("tosa.") && !llvm::is_contained(names, op);
    });
  }

  bool tensors = false, elementwiseOnTensors = false;

private:
  llvm::SmallDenseSet<StringRef, 32> ops, dialects;
};

struct Step {
  StringRef pass, options;
  bool inFunctions;
  bool (*isNeeded)(const Contents &);

  PassCall call() const {
    PassCall call{pass.str()};
    if (!options.empty())
      call.options = options;
    if (inFunctions)
      call.anchors = {"func.func"};
    return call;
  }
};

using C = const Contents &;
constexpr bool onFunctions = true, onModule = false;

// Not tosa-to-linalg-pipeline, which canonicalizes. No step here makes a TOSA
// op that an earlier one lowers, so the program as written decides on them all.
const Step tosaSteps[] = {
    {"tosa-optional-decompositions", "", onFunctions,
     [](C c) { return c.has({"tosa.transpose_conv2d"}); }},
    {"tosa-to-scf", "", onFunctions,
     [](C c) {
       return c.has({"tosa.cond_if", "tosa.while_loop", "tosa.scatter"});
     }},
    {"tosa-to-mlprogram", "", onModule,
     [](C c) { return c.has({"tosa.variable"}); }},
    {"tosa-to-linalg-named", "", onFunctions,
     [](C c) {
       return c.has({"tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d",
                     "tosa.transpose_conv2d", "tosa.matmul", "tosa.avg_pool2d",
                     "tosa.max_pool2d", "tosa.transpose"});
     }},
    {"tosa-to-linalg", "", onFunctions,
     [](C c) {
       return c.hasTosaOtherThan({"tosa.const", "tosa.const_shape",
                                  "tosa.apply_scale", "tosa.concat", "tosa.pad",
                                  "tosa.reshape", "tosa.slice"});
     }},
    {"tosa-to-tensor", "", onFunctions,
     [](C c) {
       return c.hasTosaOtherThan(
           {"tosa.const", "tosa.const_shape", "tosa.apply_scale"});
     }},
    {"tosa-to-arith", "include-apply-rescale=true", onFunctions,
     [](C c) { return c.hasTosaOtherThan({"tosa.const_shape"}); }},
};

const Step bufferSteps[] = {
    {"convert-elementwise-to-linalg", "", onModule,
     [](C c) { return c.elementwiseOnTensors; }},
    {"one-shot-bufferize",
     "bufferize-function-boundaries allow-return-allocs-from-loops", onModule,
     [](C c) { return c.tensors; }},
};

const Step loopSteps[] = {
    // The TOSA lowerings leave shape constants behind, unused.
    {"cse", "", onModule, [](C c) { return c.has({"tosa.const_shape"}); }},
    {"convert-bufferization-to-memref", "", onModule,
     [](C c) {
       return c.has({"bufferization.clone", "bufferization.dealloc"});
     }},
    {"convert-linalg-to-loops", "", onModule,
     [](C c) { return c.has({"linalg"}); }},
    {"lower-affine", "", onModule, [](C c) { return c.has({"affine"}); }},
    {"lower-vector-multi-reduction", "", onFunctions,
     [](C c) { return c.has({"vector.multi_reduction"}); }},
    {"lower-vector-mask", "", onFunctions,
     [](C c) { return c.has({"vector.mask"}); }},
    {"convert-vector-to-scf", "", onModule,
     [](C c) {
       return c.has(
           {"vector.transfer_read", "vector.transfer_write", "vector.print"});
     }},
    {"expand-realloc", "", onModule,
     [](C c) { return c.has({"memref.realloc"}); }},
    {"expand-strided-metadata", "", onModule,
     [](C c) {
       return c.has(
           {"memref.subview", "memref.expand_shape", "memref.collapse_shape"});
     }},
    {"lower-affine", "", onModule, [](C c) { return c.has({"affine"}); }},
    {"convert-scf-to-cf", "", onModule, [](C c) { return c.has({"scf"}); }},
    {"convert-math-to-funcs", "", onModule,
     [](C c) { return c.has({"math.ipowi"}); }},
    {"convert-scf-to-cf", "", onModule, [](C c) { return c.has({"scf"}); }},
    {"convert-math-to-llvm", "approximate-log1p=false", onModule,
     [](C c) { return c.has({"math"}); }},
    {"convert-math-to-libm", "", onModule, [](C c) { return c.has({"math"}); }},
    {"convert-vector-to-llvm", "force-32bit-vector-indices=false", onModule,
     [](C c) { return c.has({"vector"}); }},
    {"convert-to-llvm", "", onModule,
     [](C c) {
       return c.has({"func", "arith", "cf", "memref", "index", "ub"});
     }},
    {"reconcile-unrealized-casts", "", onModule,
     [](C c) { return c.has({"builtin.unrealized_conversion_cast"}); }},
};

} // namespace

Pipeline passesToStage(ModuleOp module, Stage stage) {
  Pipeline passes;
  if (stage == Stage::Source)
    return passes;
  Contents contents(module);
  for (const Step &step : tosaSteps)
    if (step.isNeeded(contents))
      passes.push_back(step.call());
  if (stage == Stage::Linalg)
    return passes;

  for (const Step &step : bufferSteps)
    if (step.isNeeded(contents))
      passes.push_back(step.call());
  if (contents.tensors || contents.has({"linalg"}))
    passes.push_back({stage == Stage::Affine ? "convert-linalg-to-affine-loops"
                      : stage == Stage::Scf
                          ? "convert-linalg-to-loops"
                          : "convert-linalg-to-parallel-loops"});
  if (stage != Stage::Affine &&
      (contents.tensors || contents.has({"linalg", "affine"})))
    passes.push_back({"lower-affine"});
  return passes;
}

LogicalResult
forEachLoweringPass(ModuleOp module,
                    function_ref<LogicalResult(const PassCall &)> run) {
  Contents contents(module);
  for (ArrayRef<Step> steps :
       {ArrayRef(tosaSteps), ArrayRef(bufferSteps), ArrayRef(loopSteps)}) {
    for (const Step &step : steps) {
      if (!step.isNeeded(contents))
        continue;
      if (failed(run(step.call())))
        return failure();
      contents = Contents(module);
    }
  }
  return success();
}

Pipeline allLoweringPasses() {
  Pipeline passes;
  for (const Step &step :
       llvm::concat<const Step>(tosaSteps, bufferSteps, loopSteps))
    passes.push_back(step.call());
  return passes;
}

Operation *findUnlowered(ModuleOp module) {
  Operation *found = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getName().getDialectNamespace() == "llvm")
      return WalkResult::advance();
    // A cast is only the trace of some other op, which is the one to name.
    bool isCast = isa<UnrealizedConversionCastOp>(op);
    if (!found || !isCast)
      found = op;
    return isCast ? WalkResult::advance() : WalkResult::interrupt();
  });
  return found;
}

} // namespace passfuzz
