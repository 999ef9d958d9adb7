//===- ToolScript.cpp - repro.sh for a user's own dialect -----------------===//

#include "triage/repro/ToolScript.h"

#include "compat/OlderTosa.h"
#include "oracle/Lowering.h"
#include "oracle/UserLowering.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "triage/reduce/Bake.h"
#include "triage/repro/StockSteps.h"
#include "triage/repro/Template.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral prologue = R"sh(own() { timeout 10 "$tool" "${plugins[@]}" --mlir-disable-threading "$@" 2>>"$log"; }

# Only passfuzz can run a dialect that is linked into it, or respell ops for
# another version of MLIR.
if {{{needsPassfuzz}}} ! own "$program" >/dev/null; then
  [ -x {{{passfuzz}}} ] || give_up "$tool cannot read $program"
  {{{passfuzz}}} replay {{{replayFlags}}} "$program"
  status=$?
  exit $((status > 1 ? 2 : status))
fi
)sh";

constexpr StringLiteral failingPassBody = R"sh(
ulimit -c 0
pipeline={{{pipeline}}}
own --pass-pipeline="$pipeline" "$program" >/dev/null
status=$?
head -n 30 "$log"
if grep -q -E 'Sanitizer|runtime error: |LLVM ERROR' "$log"; then echo "The pass dies."; exit 1; fi
case $status in
  0) echo "The pass succeeds."; exit 0 ;;
  1) # A decline fails with the verifier off too.
    own --pass-pipeline="$pipeline" --verify-each=false --mlir-print-op-generic "$program" >/dev/null
    if [ $? -eq 1 ]; then echo "The pass declines."; exit 0; fi
    echo "The pass leaves IR that does not verify." ;;
  124) echo "The pass does not end." ;;
  *) echo "The pass dies, with status $status." ;;
esac
exit 1
)sh";

constexpr StringLiteral wrongCodeBody = R"sh(
# Calls the lowered function, and prints each element that it returns and then
# its bit pattern.
driver={{{driver}}}

{{>runs}}
# execute SIDE YOUR_PASSES STOCK_PASSES
execute() {
  local upstream lowered
  upstream=$(own --pass-pipeline="$2" --mlir-print-op-generic "$program" |
    "$bin/mlir-opt" 2>>"$log" | {{{unwrap}}}) || give_up "$tool cannot run $2"
  lowered=$("$bin/mlir-opt" --pass-pipeline="$3" <<<"$upstream"$'\n'"$driver" 2>>"$log") ||
    give_up "it does not lower $1 the pass"
  run "$1" "$lowered"
}

{{#executions}}
execute {{{side}}} {{{own}}} \
  {{{stock}}}
{{/executions}}

{{>table}}
exit $shows
)sh";
// clang-format on

/// Takes the module's braces off, so that functions can be appended.
constexpr StringLiteral unwrap = "sed -e '/^module .*{$/d' -e '/^}$/d'";

static bool isRespelled(ModuleOp module, const Toolchain &toolchain) {
  return compat::needsRespelling(module, toolchain.majorVersion());
}

bool needsToolScript(const JudgedCase &judged, Oracle &oracle) {
  OwningModule module = loadModule(judged.text, oracle.context()).value();
  Toolchain stock;
  auto isUsers = [&](Operation *op) {
    return stock.registry.dialects.getDialectAllocator(
               op->getName().getDialectNamespace()) ||
                   isa<ModuleOp, UnrealizedConversionCastOp>(op)
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return !judged.text.setup.lowerings.empty() ||
         isRespelled(*module, oracle.toolchain) ||
         (judged.text.setup.stage == Stage::Source &&
          !isWrongCode(judged.diagnosis.judgement.verdict) &&
          module->walk(isUsers).wasInterrupted());
}

namespace {
/// The user's passes on the two sides.
struct Sides {
  Pipeline without, with;
};
} // namespace

static Sides sidesOf(const JudgedCase &judged) {
  const Setup &setup = judged.text.setup;
  const Judgement &judgement = judged.diagnosis.judgement;
  Sides sides{setup.lowerings.empty() ? Pipeline() : setup.lowerings.front(),
              setup.pipeline};
  if (loweringsDiffer(judgement))
    sides.with = parsePipeline(judgement.pass).value();
  else
    llvm::append_range(sides.with, sides.without);
  return sides;
}

/// What is appended to the lowered program: a @main that feeds it, and @show.
static std::optional<Driver> driverFor(const JudgedCase &judged,
                                       ModuleOp lowered) {
  const Judgement &judgement = judged.diagnosis.judgement;
  const std::optional<std::vector<Tensor>> &right =
      judgement.reference ? judgement.reference : judgement.without;
  EntryPoint entry = EntryPoint::find(lowered, judged.text.entry);
  if (!right || !entry || entry.getNumArguments() != judgement.input.size() ||
      (entry.getName() == "main" &&
       (!judgement.input.empty() || !entry.asFunc())))
    return std::nullopt;
  if (entry.getName() == "main")
    return writeDriver(entry.getFunctionType(), *right);

  if (lowered.lookupSymbol("main"))
    return std::nullopt;
  OwningModule additions = ModuleOp::create(lowered.getLoc());
  func::FuncOp main = writeMain(OpBuilder::atBlockEnd(additions->getBody()),
                                entry, judgement.input);
  if (!main)
    return std::nullopt;
  // The printer wants to see what is called.
  Operation *declaration = entry->cloneWithoutRegions();
  SymbolTable::setSymbolVisibility(declaration,
                                   SymbolTable::Visibility::Private);
  additions->push_back(declaration);

  Driver driver = writeDriver(main.getFunctionType(), *right);
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (Operation &op : additions->getOps())
    if (&op != declaration)
      stream << OpWithFlags(&op, OpPrintingFlags().useLocalScope()) << "\n";
  driver.text.insert(0, text);
  return driver;
}

/// Fills in what `wrongCodeBody` needs, unless stock tools cannot run a side.
static LogicalResult describeRuns(const JudgedCase &judged, Oracle &oracle,
                                  StringRef toolCommand,
                                  llvm::json::Object &data,
                                  std::string &allCommands) {
  Sides sides = sidesOf(judged);
  ArrayRef<SharedLibrary> libraries =
      oracle.toolchain.registry.all<SharedLibrary>();
  std::optional<Driver> driver;
  llvm::json::Array runs;
  std::string commands;
  for (auto [side, passes] :
       {std::pair{"without", &sides.without}, {"with", &sides.with}}) {
    OwningModule module = loadModule(judged.text, oracle.context()).value();
    if (lowerToUpstream(oracle, *passes, module) ||
        (!driver && !(driver = driverFor(judged, *module))))
      return failure();
    (*module)->setAttrs(ArrayRef<NamedAttribute>());
    module = parseModule(printModule(*module) + driver->text, oracle.context())
                 .value_or(nullptr);
    // `lowerToUpstream` drops casts that cancel.
    Pipeline stock = {{"reconcile-unrealized-casts"}};
    if (!module || oracle.lower(*module, /*verify=*/true, &stock) ||
        findUnlowered(*module))
      return failure();
    std::string own = shellQuote(printPipeline(*passes)),
                rest = shellQuote(printPipeline(stock));
    runs.push_back(llvm::json::Object{
        {"side", side}, {"own", jsonText(own)}, {"stock", rest}});
    commands +=
        formatv("\n# {0} the pass\n{1} --pass-pipeline={2} "
                "--mlir-print-op-generic repro.mlir |\n  mlir-opt | {3} | cat "
                "- show.mlir |\n  mlir-opt --pass-pipeline={4} |\n"
                "  mlir-runner {6} -e show "
                "--shared-libs={5}/libmlir_c_runner_utils.so,{5}/"
                "libmlir_runner_utils.so{7}\n",
                side, toolCommand, own, unwrap, rest, stockLibraryFolder(),
                runnerFlags(judged.diagnosis.judgement.jitOptLevel),
                libraryFlags(libraries, "./runtime"));
  }
  allCommands = "cat >show.mlir <<'EOF'\n" + driver->text + "EOF\n" + commands;
  const Judgement &judgement = judged.diagnosis.judgement;
  data["executions"] = std::move(runs);
  data["sides"] = "without with";
  data["faultySide"] =
      judgement.verdict == Verdict::Miscompile || loweringsDiffer(judgement)
          ? "with"
          : "without";
  data["unwrap"] = unwrap;
  addDriver(*driver, judged.diagnosis.judgement.jitOptLevel, data);
  data["ownLibraries"] = jsonText(libraryFlags(libraries, "$log"));
  return success();
}

StockSteps writeToolFiles(const JudgedCase &judged, Oracle &oracle,
                          FindingFiles &files) {
  const Toolchain &toolchain = oracle.toolchain;
  const Setup &setup = judged.text.setup;
  bool isOutside = !toolchain.optTool.empty();
  std::string plugins = llvm::join(
                  llvm::map_range(toolchain.pluginFlags, shellQuote), " "),
              toolCommand =
                  (isOutside ? shellQuote(toolchain.optTool) : "mlir-opt") +
                  (plugins.empty() ? "" : " " + plugins),
              passfuzz = shellQuote(
                  llvm::sys::fs::getMainExecutable(nullptr, nullptr)),
              pipeline = shellQuote(printPipeline(sidesOf(judged).with));
  auto isBlamed = [&](const PassCall &call) {
    return call.name == judged.diagnosis.blame.pass;
  };
  if (llvm::any_of(setup.pipeline, isBlamed))
    pipeline = shellQuote(printPipeline(setup.pipeline));
  std::string libraries;
  for (const SharedLibrary &library : toolchain.registry.all<SharedLibrary>())
    libraries += " --shared-libs " + shellQuote(library.path);
  llvm::json::Object data{
      {"pipeline", jsonText(pipeline)},
      {"passfuzz", jsonText(passfuzz)},
      {"replayFlags", std::string(isOutside ? "--opt-tool \"$tool\" " : "") +
                          "\"${plugins[@]}\"" + libraries}};

  OwningModule module = loadModule(judged.text, oracle.context()).value();
  StockSteps steps{.program = printModule(*module),
                   .toolCommand = toolCommand + " --pass-pipeline=" + pipeline +
                                  " repro.mlir\n"};
  bool isWrong = isWrongCode(judged.diagnosis.judgement.verdict);
  bool needsPassfuzz =
      isRespelled(*module, toolchain) ||
      (isWrong &&
       failed(describeRuns(judged, oracle, toolCommand, data, steps.toolRuns)));
  std::string replay = "passfuzz replay " +
                       (isOutside ? "--opt-tool " + toolCommand : plugins) +
                       libraries;
  if (needsPassfuzz)
    steps.toolCommand = replay + " repro.mlir\n";
  data["needsPassfuzz"] = needsPassfuzz ? "true ||" : "";
  StringRef body = needsPassfuzz ? ""
                   : isWrong     ? StringRef(wrongCodeBody)
                                 : StringRef(failingPassBody);
  files.script = renderScript((prologue + body).str(), std::move(data),
                              toolchain.optTool, toolchain.pluginFlags);

  ScratchFolder folder;
  if (!needsPassfuzz && writeFile(folder / "repro.mlir", files.repro).ok() &&
      writeFile(folder / "repro.sh", files.script).ok())
    files.finding.evidence = runScript(folder / "repro.sh").status == 1
                                 ? Evidence::Jit
                                 : Evidence::Reference;
  files.regression = "// RUN: " + replay + " %s\n\n" + files.repro;
  return steps;
}

} // namespace passfuzz
