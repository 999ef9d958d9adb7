//===- StockSteps.cpp - How stock tools run a reproducer ------------------===//

#include "triage/repro/StockSteps.h"

#include "compat/OtherVersion.h"
#include "oracle/Lowering.h"
#include "oracle/UserLowering.h"
#include "oracle/jit/Libraries.h"
#include "oracle/jit/SourceRuns.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"
#include "triage/reduce/Bake.h"

#include "absl/strings/str_replace.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/InterleavedRange.h"

namespace passfuzz {

/// Appends a @main that calls the entry of `lowered` on the deciding input, and
/// gives the text of what it has added.
static std::optional<std::string> addMain(ModuleOp lowered,
                                          const JudgedCase &saved) {
  const Input &input = saved.diagnosis.judgement.input;
  EntryPoint entry = EntryPoint::find(lowered, saved.text.entry);
  auto old = llvm::to_vector(llvm::make_pointer_range(lowered.getOps()));
  lowered->setAttrs(ArrayRef<NamedAttribute>());
  if (!entry || entry.getNumArguments() != input.size() ||
      (!lowered.lookupSymbol("main") &&
       !writeMain(OpBuilder::atBlockEnd(lowered.getBody()), entry, input)))
    return std::nullopt;
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (Operation &op : lowered.getOps())
    if (!llvm::is_contained(old, &op))
      stream << OpWithFlags(&op, OpPrintingFlags().useLocalScope()) << "\n";
  return text.empty() && entry.getName() != "main" ? std::nullopt
                                                   : std::optional(text);
}

/// The program of `saved` after its stage and `passes`. Null if that fails, or
/// has no @main that needs no input. `type` becomes that of its @main.
static OwningModule transform(const JudgedCase &saved, const Pipeline &passes,
                              Oracle &oracle, StockSteps &steps,
                              FunctionType &type) {
  OwningModule module = loadModule(saved.text, oracle.context()).value();
  bool isLoweredByUser = !saved.text.setup.lowerings.empty();
  if (isLoweredByUser) {
    std::optional<std::string> main;
    if (lowerToUpstream(oracle, passes, module) ||
        !(main = addMain(*module, saved)))
      return nullptr;
    steps.files.try_emplace("main.mlir", *main);
  }
  auto main = module->lookupSymbol<func::FuncOp>("main");
  if (!main || main.getNumArguments() > 0)
    return nullptr;
  type = main.getFunctionType();
  for (const PassCall &call : steps.stage)
    if (failed(applyPass(oracle, call, /*underTest=*/false, module)))
      return nullptr;
  if (!isLoweredByUser && !passes.empty() &&
      oracle.passes().test(passes, module))
    return nullptr;
  return module;
}

static bool applyAll(Oracle &oracle, ArrayRef<PassCall> passes,
                     OwningModule &module) {
  return llvm::all_of(passes, [&](const PassCall &call) {
    return succeeded(applyPass(oracle, call, /*underTest=*/false, module));
  });
}

/// Takes `module` to the LLVM dialect, and gives the passes that do, if any.
/// `wanted` are passes to run as well, whether or not the program needs them.
static std::optional<Pipeline>
lowerToLLVM(OwningModule &module, ArrayRef<PassCall> wanted, Oracle &oracle) {
  if (!module || findTranslation(*module))
    return std::nullopt;
  Pipeline passes;
  OwningModule again = module->clone();
  if (oracle.lower(*module, /*verify=*/true, &passes)) {
    (void)module.release();
    return std::nullopt;
  }
  if (findUnlowered(*module))
    return std::nullopt;
  Pipeline merged = mergeLowerings(oracle.toolchain.registry, passes, wanted);
  if (merged == passes || !applyAll(oracle, merged, again) ||
      findUnlowered(*again))
    return passes;
  module = std::move(again);
  return merged;
}

/// The type as which a lowered function returns a value of `type`: a tensor
/// has become a buffer of any layout.
static Type returnedAs(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor)
    return type;
  if (!tensor.hasRank())
    return UnrankedMemRefType::get(tensor.getElementType(), Attribute());
  return MemRefType::get(
      tensor.getShape(), tensor.getElementType(),
      StridedLayoutAttr::get(type.getContext(), ShapedType::kDynamic,
                             Dims(tensor.getRank(), ShapedType::kDynamic)));
}

/// `@show_results`, which calls the lowered @main and gives its results as
/// `types`. `packed` is what @main returns now, if anything.
static std::string writeAdapter(TypeRange types, TypeRange packed) {
  SmallVector<Type> parts(packed);
  if (types.size() > 1 && !packed.empty()) {
    parts.clear();
    packed.front().walkImmediateSubElements(
        [](Attribute) {}, [&](Type part) { parts.push_back(part); });
  }
  std::string text, values;
  llvm::raw_string_ostream out(text);
  out << "func.func @show_results() -> (" << llvm::interleaved(types) << ") {\n"
      << (packed.empty() ? "  " : "  %all = ") << "llvm.call @main() : () -> ("
      << llvm::interleaved(packed) << ")\n";
  for (auto [number, pair] : llvm::enumerate(llvm::zip(types, parts))) {
    auto [type, part] = pair;
    std::string value = "%all";
    if (types.size() > 1) {
      value = formatv("%part{0}", number);
      out << formatv("  {0} = llvm.extractvalue %all[{1}] : {2}\n", value,
                     number, packed.front());
    }
    if (type != part) {
      out << formatv("  %r{0} = builtin.unrealized_conversion_cast {1} : {2} "
                     "to {3}\n",
                     number, value, part, type);
      value = formatv("%r{0}", number);
    }
    values += (number ? ", " : " ") + value;
  }
  out << "  return" << values << (types.empty() ? "" : " : ")
      << llvm::interleaved(types) << "\n}\n";
  return text;
}

/// Fills in the driver for `lowered`, whose @main had `type` as written.
static LogicalResult fitDriver(StockSteps &steps, ModuleOp lowered,
                               FunctionType type, ArrayRef<Tensor> right,
                               Oracle &oracle) {
  auto main = lowered.lookupSymbol<FunctionOpInterface>("main");
  if (!main)
    return failure();
  SmallVector<Type> results =
      llvm::map_to_vector(type.getResults(), returnedAs);
  Driver driver = writeDriver(type.clone({}, results), right);
  if (driver.text.empty())
    return failure();
  std::string text =
      absl::StrReplaceAll(driver.text, {{"@main()", "@show_results()"}}) +
      writeAdapter(results, main.getResultTypes()) +
      "func.func @show_nothing() { return }\n";

  std::string declaration = "llvm.func @main()";
  for (Type result : main.getResultTypes())
    declaration += formatv(" -> {0}", result);
  absl::StatusOr<OwningModule> alone =
      parseModule(text + declaration, oracle.context());
  if (!alone.ok())
    return failure();
  if (oracle.lower(**alone, /*verify=*/true, &steps.lowerDriver)) {
    (void)alone->release();
    return failure();
  }
  if (findUnlowered(**alone))
    return failure();

  // A program that prints has declared some of the printers itself.
  steps.rows = std::move(driver.rows);
  for (StringRef line : llvm::split(StringRef(text).rtrim(), '\n'))
    if (StringRef name = line; !name.consume_front("llvm.func @") ||
                               !lowered.lookupSymbol(name.split('(').first))
      steps.files["show.mlir"] += (line + "\n").str();
  return success();
}

static void noteLeftoverDialects(ModuleOp lowered, StockSteps &steps) {
  lowered.walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getDiscardableAttrs()) {
      StringRef dialect = attribute.getValue().getDialect().getNamespace();
      if (dialect != "builtin" && dialect != "llvm" && dialect != "dlti" &&
          !llvm::is_contained(steps.leftoverDialects, dialect))
        steps.leftoverDialects.push_back(dialect.str());
    }
  });
}

/// Plans a run of `module` as C, and gives the passes that it still needs.
static std::optional<Pipeline>
planTranslation(StockSteps &steps, OwningModule module, FunctionType type,
                ArrayRef<Tensor> right, Oracle &oracle) {
  const SourceTranslation &translation = *findTranslation(*module);
  std::optional<SourceFrame> frame =
      writeSourceFrame("main", type, Input(), driverMarker);
  Pipeline completion = translation.completion(*module);
  std::string source;
  llvm::raw_string_ostream out(source);
  if (!frame || !applyAll(oracle, completion, module) ||
      failed(translation.translate(*module, out)))
    return std::nullopt;
  steps.files["head.h"] = frame->head;
  steps.files["show.c"] = frame->tail;
  steps.rows = writeDriver(type, right).rows;
  steps.translationFlag = translation.flag;
  steps.compilerFlags = llvm::join(sourceCompilerFlags(source), " ");
  return completion;
}

/// Notes what the `lowered` program of `side` needs in order to run.
static void completeSide(StockSteps::Side &side, ModuleOp lowered,
                         StockSteps &steps, const Registry &registry) {
  noteLeftoverDialects(lowered, steps);
  if (callsSharedLibrary(lowered))
    steps.sharedLibraries = registry.all<SharedLibrary>();
  for (const RuntimeLibrary *library : runtimesOf(lowered))
    if (!llvm::is_contained(steps.libraries, library->file))
      steps.libraries.push_back(library->file.str());
  std::map<std::string, StringRef> schedules;
  side.lowering = preloadSchedules(registry, side.lowering, schedules);
  steps.files.insert(schedules.begin(), schedules.end());
  if (!scheduleOf(steps.pipeline).empty())
    side.lowering.insert(
        side.lowering.begin(),
        {Scheduling::find(lowered.getContext())->erasingPass.str()});
  // `lowerToUpstream` drops casts that cancel.
  if (steps.files.contains("main.mlir"))
    side.lowering.insert(side.lowering.begin(), {"reconcile-unrealized-casts"});
}

/// `without` and `with` are the passes that the tool runs on each side.
static void planRuns(StockSteps &steps, const JudgedCase &saved,
                     const Pipeline &without, const Pipeline &with,
                     ArrayRef<Tensor> right, Oracle &oracle) {
  FunctionType type, typeWith;
  OwningModule plain = transform(saved, without, oracle, steps, type),
               changed = transform(saved, with, oracle, steps, typeWith);
  type = type ? type : typeWith;
  if (OwningModule &faulty = steps.faultIsWith ? changed : plain;
      faulty && findTranslation(*faulty)) {
    if (auto rest =
            planTranslation(steps, std::move(faulty), type, right, oracle))
      (steps.faultIsWith ? steps.with : steps.without) = {
          steps.faultIsWith ? with : without, *rest};
    return;
  }

  std::optional<Pipeline> lowerWithout = lowerToLLVM(plain, {}, oracle);
  // Once it is mended, the pass may leave ops that it now rewrites away.
  std::optional<Pipeline> lowerWith =
      lowerToLLVM(changed, lowerWithout.value_or(Pipeline()), oracle);
  if (lowerWith && dependsOnVscale(*changed) && !hostVscale())
    lowerWith.reset();
  if ((!lowerWith && !lowerWithout) ||
      failed(
          fitDriver(steps, lowerWith ? *changed : *plain, type, right, oracle)))
    return;
  const Registry &registry = oracle.toolchain.registry;
  if (lowerWithout)
    completeSide(
        steps.without.emplace(StockSteps::Side{without, *lowerWithout}), *plain,
        steps, registry);
  if (lowerWith)
    completeSide(steps.with.emplace(StockSteps::Side{with, *lowerWith}),
                 *changed, steps, registry);
}

static bool hasUsersOps(ModuleOp module) {
  Toolchain stock;
  return anyOp(module, [&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    return dialect != "builtin" &&
           !stock.registry.dialects.getDialectAllocator(dialect);
  });
}

StockSteps planStockSteps(const JudgedCase &saved, Oracle &oracle, bool runs) {
  const Setup &setup = saved.text.setup;
  const auto &[judgement, blame, frames, tags] = saved.diagnosis;
  const Toolchain &toolchain = oracle.toolchain;
  OwningModule module = loadModule(saved.text, oracle.context()).value();
  bool isWrong = isWrongCode(judgement.verdict);
  StockSteps steps{
      .program = printWithSchedule(*module, scheduleOf(setup.pipeline)),
      .pipeline = setup.pipeline,
      .optTool = toolchain.optTool,
      .pluginFlags = toolchain.pluginFlags,
      .faultIsWith = judgement.verdict == Verdict::Miscompile ||
                     loweringsDiffer(judgement),
      .optLevel = judgement.jitOptLevel,
      .needsReplay =
          compat::needsRespelling(*module, toolchain.majorVersion())};
  steps.isForeign =
      steps.needsReplay || !setup.lowerings.empty() ||
      (setup.stage == Stage::Source && !isWrong && hasUsersOps(*module));
  steps.crossesInGenericForm =
      !steps.isForeign && toolchain.majorVersion() > LLVM_VERSION_MAJOR;
  if (steps.isForeign)
    steps.sharedLibraries = toolchain.registry.all<SharedLibrary>();
  else
    steps.stage = passesToStage(*module, setup.stage);

  Pipeline without = setup.lowerings.empty() ? Pipeline() : setup.lowerings[0],
           with = setup.pipeline;
  if (loweringsDiffer(judgement))
    with = parsePipeline(judgement.pass).value();
  else
    llvm::append_range(with, without);
  if (std::ranges::count(setup.pipeline, blame.pass, &PassCall::name) == 0)
    steps.pipeline = with;

  const std::optional<std::vector<Tensor>> &right =
      judgement.reference ? judgement.reference : judgement.without;
  if (runs && isWrong && right && !steps.needsReplay &&
      (!judgement.vscale || judgement.vscale == hostVscale() ||
       !dependsOnVscale(*module)))
    planRuns(steps, saved, without, with, *right, oracle);
  steps.needsReplay |= steps.isForeign && isWrong && !steps.faulty();
  return steps;
}

} // namespace passfuzz
