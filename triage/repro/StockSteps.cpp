//===- StockSteps.cpp - How stock tools run a reproducer ------------------===//

#include "triage/repro/StockSteps.h"

#include "oracle/Lowering.h"
#include "oracle/jit/Libraries.h"
#include "oracle/jit/SourceRuns.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "triage/repro/Template.h"

#include "absl/strings/str_replace.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InterleavedRange.h"

namespace passfuzz {
namespace {

struct LoweredSide {
  Pipeline passes;
  OwningModule module;
};

} // namespace

/// Runs the passes up to the stage, and perhaps those under test.
static LogicalResult transform(OwningModule &module, const Setup &setup,
                               bool withPasses, Oracle &oracle) {
  for (const PassCall &call : passesToStage(*module, setup.stage))
    if (failed(applyPass(oracle, call, /*underTest=*/false, module)))
      return failure();
  return failure(withPasses && oracle.passes().test(setup.pipeline, module));
}

/// Takes one side of the case to the LLVM dialect, if any passes do. `wanted`
/// are passes to run as well, whether or not the program needs them.
static std::optional<LoweredSide> lowerSide(OwningModule module,
                                            const Setup &setup, bool withPasses,
                                            ArrayRef<PassCall> wanted,
                                            Oracle &oracle) {
  if (failed(transform(module, setup, withPasses, oracle)) ||
      findTranslation(*module))
    return std::nullopt;

  LoweredSide side{.module = module->clone()};
  if (oracle.lower(*side.module, /*verify=*/true, &side.passes)) {
    (void)side.module.release();
    return std::nullopt;
  }
  if (findUnlowered(*side.module))
    return std::nullopt;
  Pipeline merged =
      mergeLowerings(oracle.toolchain.registry, side.passes, wanted);
  if (merged != side.passes &&
      llvm::all_of(merged,
                   [&](const PassCall &call) {
                     return succeeded(
                         applyPass(oracle, call, /*underTest=*/false, module));
                   }) &&
      !findUnlowered(*module))
    return LoweredSide{merged, std::move(module)};
  return side;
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
      writeAdapter(results, main.getResultTypes());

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
  steps.driver.rows = std::move(driver.rows);
  for (StringRef line : llvm::split(StringRef(text).rtrim(), '\n'))
    if (StringRef name = line; !name.consume_front("llvm.func @") ||
                               !lowered.lookupSymbol(name.split('(').first))
      steps.driver.text += (line + "\n").str();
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

/// Plans a run of the faulty side as C, if it is in a dialect for that.
static LogicalResult planTranslation(StockSteps &steps, OwningModule module,
                                     const Setup &setup, bool withPasses,
                                     FunctionType type, ArrayRef<Tensor> right,
                                     Oracle &oracle) {
  if (failed(transform(module, setup, withPasses, oracle)))
    return failure();
  const SourceTranslation *translation = findTranslation(*module);
  std::optional<SourceFrame> frame =
      writeSourceFrame("main", type, Input(), driverMarker);
  if (!translation || !frame)
    return failure();
  Pipeline completion = translation->completion(*module);
  for (const PassCall &call : completion)
    if (failed(applyPass(oracle, call, /*underTest=*/false, module)))
      return failure();
  std::string source;
  llvm::raw_string_ostream out(source);
  if (failed(translation->translate(*module, out)))
    return failure();
  (withPasses ? steps.lowerWith : steps.lowerWithout) = completion;
  steps.driver = {frame->tail, writeDriver(type, right).rows};
  steps.translation = {translation->flag.str(), frame->head,
                       llvm::join(sourceCompilerFlags(source), " ")};
  return success();
}

StockSteps planStockSteps(const JudgedCase &saved, Oracle &oracle) {
  const Setup &setup = saved.text.setup;
  const Judgement &judgement = saved.diagnosis.judgement;
  const Toolchain &toolchain = oracle.toolchain;
  OwningModule module = loadModule(saved.text, oracle.context()).value();
  StringRef schedule = scheduleOf(setup.pipeline);
  StockSteps steps{.program = printWithSchedule(*module, schedule),
                   .stage = passesToStage(*module, setup.stage),
                   .pipeline = setup.pipeline,
                   .optTool = toolchain.optTool,
                   .pluginFlags = toolchain.pluginFlags,
                   .optLevel = judgement.jitOptLevel};

  auto main = module->lookupSymbol<func::FuncOp>("main");
  const std::optional<std::vector<Tensor>> &right =
      judgement.reference ? judgement.reference : judgement.without;
  if (!isWrongCode(judgement.verdict) || !main || main.getNumArguments() > 0 ||
      !right ||
      (judgement.vscale && judgement.vscale != hostVscale() &&
       dependsOnVscale(*module)))
    return steps;

  if (succeeded(planTranslation(steps, module->clone(), setup,
                                judgement.verdict == Verdict::Miscompile,
                                main.getFunctionType(), *right, oracle)))
    return steps;

  std::optional<LoweredSide> without =
      lowerSide(module->clone(), setup, /*withPasses=*/false, {}, oracle);
  // Once it is mended, the pass may leave ops that it now rewrites away.
  std::optional<LoweredSide> with =
      lowerSide(module->clone(), setup, /*withPasses=*/true,
                without ? without->passes : Pipeline(), oracle);
  if (with && dependsOnVscale(*with->module) && !hostVscale())
    with.reset();
  const std::optional<LoweredSide> &model = with ? with : without;
  if (!model || failed(fitDriver(steps, *model->module, main.getFunctionType(),
                                 *right, oracle)))
    return steps;

  for (auto [side, passes] :
       {std::pair{&without, &steps.lowerWithout}, {&with, &steps.lowerWith}}) {
    if (!*side)
      continue;
    noteLeftoverDialects(*(*side)->module, steps);
    if (callsSharedLibrary(*(*side)->module))
      steps.sharedLibraries = toolchain.registry.all<SharedLibrary>();
    for (const RuntimeLibrary *library : runtimesOf(*(*side)->module))
      if (!llvm::is_contained(steps.libraries, library->file))
        steps.libraries.push_back(library->file.str());
    *passes =
        preloadSchedules(toolchain.registry, (*side)->passes, steps.schedules);
    if (!schedule.empty())
      (*passes)->insert(
          (*passes)->begin(),
          {Scheduling::find(&oracle.context())->erasingPass.str()});
  }
  return steps;
}

static std::string pipelineFlag(ArrayRef<PassCall> pipeline) {
  return " --pass-pipeline=" + shellQuote(printPipeline(pipeline));
}

bool StockSteps::needsPluginsToRead() const {
  return optTool.empty() && llvm::any_of(pluginFlags, [](StringRef flag) {
           return flag.starts_with("--load-dialect-plugin");
         });
}

/// The mlir-opt that stages and lowers.
static std::string stockOpt(const StockSteps &steps) {
  std::string command = "mlir-opt";
  if (steps.needsPluginsToRead())
    for (const std::string &flag : steps.pluginFlags)
      command += " " + shellQuote(flag);
  return command;
}

std::string StockSteps::transformCommand(StringRef file, bool withPasses,
                                         StringRef flags) const {
  std::string staging =
      stockOpt(*this) + " " + file.str() + pipelineFlag(stage);
  if (!withPasses)
    return staging;
  std::string testing = optTool.empty() ? "mlir-opt" : shellQuote(optTool);
  if (stage.empty())
    testing += " " + file.str();
  for (const std::string &flag : pluginFlags)
    testing += " " + shellQuote(flag);
  testing += pipelineFlag(pipeline) + (flags.empty() ? "" : " ") + flags.str();
  return stage.empty() ? testing : staging + " |\n  " + testing;
}

std::string StockSteps::failingCommand(StringRef file,
                                       const Twine &wrapper) const {
  // With threads, mlir-opt's crash handler hangs if malloc is what aborted.
  std::string command =
      transformCommand(file, /*withPasses=*/true, "--mlir-disable-threading");
  // The last command of the pipe is the one that runs the pass.
  size_t pipe = command.rfind(" |\n  ");
  return command.insert(pipe == std::string::npos ? 0 : pipe + 5,
                        (wrapper + " ").str());
}

std::string StockSteps::lowerCommand(StringRef file, bool withPasses) const {
  const Pipeline &lowering = withPasses ? *lowerWith : *lowerWithout;
  if (!withPasses && stage.empty())
    return stockOpt(*this) + " " + file.str() + pipelineFlag(lowering);
  return transformCommand(file, withPasses) + " |\n  " + stockOpt(*this) +
         pipelineFlag(lowering);
}

std::string StockSteps::linkArguments(StringRef file) const {
  std::string arguments = "-e \"/^module/r " + file.str() + "\"";
  for (const std::string &dialect : leftoverDialects)
    arguments +=
        " -e " + shellQuote("s/#" + dialect + "[.][A-Za-z_]*<[^>]*>/unit/g");
  return arguments;
}

std::string StockSteps::runCommand(StringRef separator,
                                   StringRef runnerLibraries) const {
  if (translation)
    return formatv(
        "mlir-translate {0}{1}cat head.h - show.c{1}{2} {3} -o program "
        "&& timeout 10 ./program 0",
        translation->flag, separator,
        shellQuote(joinPath(stockToolFolder(), "clang")),
        translation->compilerFlags);
  std::string all = runnerLibraries.str();
  for (const std::string &library : libraries)
    all += "," + shellQuote(joinPath(stockLibraryFolder(), library));
  return formatv("sed {0}{1}mlir-opt{2}{1}env {3} timeout 10 mlir-runner {4} "
                 "-e show --shared-libs={5}",
                 linkArguments("show.mlir"), separator,
                 pipelineFlag(lowerDriver), heapSettings, runnerFlags(optLevel),
                 all + libraryFlags(sharedLibraries, "./runtime"));
}

/// Adds expressions that together match the decimal numbers `low..high`.
static void matchRange(uint64_t low, uint64_t high, StringRef sign,
                       std::vector<std::string> &expressions) {
  while (low <= high) {
    // The last digit of the prefix runs over as many whole blocks as fit.
    uint64_t block = 1;
    int freeDigits = 0;
    while (low > 0 && low % (10 * block) == 0 && high - low >= 10 * block - 1) {
      block *= 10;
      ++freeDigits;
    }
    uint64_t digit = low / block % 10,
             blocks = std::min(10 - digit, (high - low + 1) / block);
    std::string text = sign.str() + std::to_string(low / block);
    if (blocks > 1) {
      text.pop_back();
      text += formatv("[{0}-{1}]", digit, digit + blocks - 1);
    }
    if (freeDigits > 0)
      text += "[0-9]{" + std::to_string(freeDigits) + "}";
    expressions.push_back(text);
    low += blocks * block;
  }
}

std::string allowedBitsRegex(const Row &row) {
  std::vector<std::string> expressions;
  SmallVector<StringRef> ranges;
  StringRef(row.allowed).split(ranges, ' ', -1, /*KeepEmpty=*/false);
  for (StringRef range : ranges) {
    int64_t low = 0, high = 0;
    (void)range.split(':').first.getAsInteger(10, low);
    (void)range.split(':').second.getAsInteger(10, high);
    if (low < 0)
      matchRange(-uint64_t(std::min<int64_t>(high, -1)), -uint64_t(low), "-",
                 expressions);
    if (high >= 0)
      matchRange(std::max<int64_t>(low, 0), high, "", expressions);
  }
  return ranges.empty() ? "-?[0-9]+" : llvm::join(expressions, "|");
}

} // namespace passfuzz
