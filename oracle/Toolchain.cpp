//===- Toolchain.cpp - The MLIR that is under test ------------------------===//

#include "oracle/Toolchain.h"

#include "analyses/Analyses.h"
#include "compat/NewerPasses.h"
#include "compat/PassScheduling.h"
#include "compat/Reading.h"
#include "dialects/Dialects.h"
#include "oracle/outside/OptTool.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"
#include "support/Files.h"
#include "support/Process.h"
#include "support/Source.h"

#include "mlir/InitAllPasses.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace passfuzz {

constexpr absl::Duration probeTime = absl::Seconds(30);

StringRef stockToolFolder() { return PASSFUZZ_LLVM_TOOLS; }
StringRef stockLibraryFolder() { return PASSFUZZ_LLVM_LIBRARIES; }

Toolchain::Toolchain() : version(LLVM_VERSION_STRING) {
  dialects::registerUpstream(registry);
  analyses::registerUpstream(registry);
  compat::registerReadingWorkarounds(registry);
  // MLIR has one pass registry per process, and it takes a pipeline only once.
  if (!PassInfo::lookup("canonicalize"))
    registerAllPasses();
}

static std::string absolute(StringRef path) {
  SmallString<128> result(path);
  if (llvm::sys::fs::exists(path))
    (void)llvm::sys::fs::make_absolute(result);
  return std::string(result);
}

/// A plugin with edge counters calls libFuzzer, which mlir-opt lacks, so
/// stand-ins for those functions are loaded before it.
static void addPluginFlag(std::vector<std::string> &flags, StringRef option,
                          StringRef path) {
  std::string executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  SmallString<128> hooks;
  if (StringRef(readFile(path).value_or("")).contains("__sancov_cntrs") &&
      !llvm::sys::fs::real_path(
          joinPath(llvm::sys::path::parent_path(executable),
                   "../lib/passfuzz/CoverageHooks.so"),
          hooks))
    if (std::string flag = ("--load-pass-plugin=" + hooks).str();
        !llvm::is_contained(flags, flag))
      flags.push_back(flag);
  flags.push_back((option + absolute(path)).str());
}

absl::Status Toolchain::loadPassPlugin(StringRef path) {
  llvm::Expected<PassPlugin> plugin = PassPlugin::load(absolute(path));
  if (!plugin)
    return badInput("cannot load the pass plugin: " +
                    llvm::toString(plugin.takeError()));
  plugin->registerPassRegistryCallbacks();
  addPluginFlag(pluginFlags, "--load-pass-plugin=", path);
  return absl::OkStatus();
}

absl::Status Toolchain::loadDialectPlugin(StringRef path) {
  llvm::Expected<DialectPlugin> plugin = DialectPlugin::load(absolute(path));
  if (!plugin)
    return badInput("cannot load the dialect plugin: " +
                    llvm::toString(plugin.takeError()));
  plugin->registerDialectRegistryCallbacks(registry.dialects);
  addPluginFlag(pluginFlags, "--load-dialect-plugin=", path);
  return absl::OkStatus();
}

absl::Status Toolchain::useOptTool(StringRef path, StringRef flag) {
  llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(path);
  if (!found || !llvm::sys::fs::can_execute(*found))
    return badInput(flag + " " + path + " is not an executable file");
  optTool = absolute(*found);
  Finished help = runCommand({optTool, "--help"}, "", probeTime);
  if (help.status != 0 || !StringRef(help.output).contains("--pass-pipeline"))
    return badInput(flag + " " + path +
                    " does not answer --help as mlir-opt does: " +
                    StringRef(help.errors).trim());
  optToolHelp = help.output;
  registry.add(AllowsUnregisteredDialects{});
  std::string banner = runCommand({optTool, "--version"}, "", probeTime).output;
  StringRef number =
      StringRef(banner).split("LLVM version ").second.split('\n').first.trim();
  version = number.empty() ? "of unknown version" : number;
  compat::addNewerPasses(registry, majorVersion());
  return absl::OkStatus();
}

absl::Status Toolchain::checkOptTool() const {
  if (optTool.empty())
    return absl::OkStatus();
  Finished run = runCommand({optTool}, "", probeTime);
  if (run.status != 0)
    return badInput(optTool +
                    " no longer runs: " + StringRef(run.errors).trim());
  return older ? older->checkOptTool() : absl::OkStatus();
}

void Toolchain::allowUnregisteredDialects() {
  registry.add(AllowsUnregisteredDialects{});
  if (std::string flag = "--allow-unregistered-dialect";
      !llvm::is_contained(pluginFlags, flag))
    pluginFlags.push_back(flag);
}

absl::Status Toolchain::useOlderTool(StringRef path) {
  older = std::make_unique<Toolchain>();
  return older->useOptTool(path, "--since");
}

int Toolchain::majorVersion() const {
  int major = 0;
  StringRef(version).consumeInteger(10, major);
  return major;
}

bool Toolchain::toolHasOption(StringRef name) const {
  return llvm::any_of(ArrayRef({" ", "="}), [&](const char *end) {
    return StringRef(optToolHelp).contains((" --" + name + end).str());
  });
}

/// `call` stands for an analysis.
static absl::Status checkAnalysis(const Toolchain &toolchain, StringRef call) {
  if (!toolchain.optTool.empty() || toolchain.older)
    return badInput("an analysis is asked in passfuzz's own process, so it "
                    "takes neither --opt-tool nor --since: load your dialect "
                    "with --load-dialect-plugin");
  return findAnalysis(toolchain.registry, call.substr(analysisPrefix.size()))
      .status();
}

bool Toolchain::hasPass(StringRef name) const {
  if (isAnalysis(name))
    return checkAnalysis(*this, name).ok();
  bool isHere = PassInfo::lookup(name) || PassPipelineInfo::lookup(name);
  if (optTool.empty())
    return isHere;
  // The help indents passes further than other options, and their own options
  // further still.
  StringRef help = optToolHelp;
  return help.contains(("\n      --" + name + " ").str()) ||
         (!help.contains("Passes:") && toolHasOption(name)) ||
         (isHere && hasPlugins());
}

FailureOr<OpPassManager> buildPasses(const PassCall &call,
                                     raw_ostream &errors) {
  const PassPipelineInfo *pipeline = PassPipelineInfo::lookup(call.name);
  // One that takes the place of a pass gets the anchor of that pass, which
  // stock MLIR needs in order to run the same case.
  if (!pipeline || !call.anchors.empty() || PassInfo::lookup(call.name))
    return parsePassPipeline(printPipeline(call), errors);
  OpPassManager passes(ModuleOp::getOperationName(),
                       OpPassManager::Nesting::Implicit);
  auto complain = [&](const Twine &message) {
    errors << message << "\n";
    return failure();
  };
  if (failed(
          pipeline->addToPipeline(passes, call.options.value_or(""), complain)))
    return complain("its options are not valid");
  return passes;
}

bool Toolchain::hasPlugins() const {
  return llvm::any_of(
      pluginFlags, [](StringRef flag) { return flag.starts_with("--load-"); });
}

/// Runs the outside tool in a process of its own, with the plugins loaded.
static Finished askTool(const Toolchain &toolchain, ArrayRef<std::string> flags,
                        StringRef input = "") {
  std::vector<std::string> command = {toolchain.optTool};
  llvm::append_range(command, toolchain.pluginFlags);
  llvm::append_range(command, flags);
  return runCommand(command, input, probeTime);
}

/// MLIR takes any name for an anchor, and runs nothing if no op has it.
absl::Status Toolchain::checkAnchor(StringRef op) const {
  if (op == "any" || op == "func.func" || op == ModuleOp::getOperationName())
    return absl::OkStatus();
  MLIRContext context(registry.dialects, MLIRContext::Threading::DISABLED);
  context.getOrLoadDialect(op.split('.').first);
  if (std::optional<RegisteredOperationName> known =
          RegisteredOperationName::lookup(op, &context))
    return known->hasTrait<OpTrait::IsIsolatedFromAbove>()
               ? absl::OkStatus()
               : badInput("no pass can run on '" + op +
                          "', which is not isolated from above");
  if (!optTool.empty() && op.contains('.')) {
    Finished run = askTool(*this, {}, ("\"" + op + "\"() : () -> ()").str());
    if (!StringRef(run.errors).contains("unregistered"))
      return absl::OkStatus();
  }
  return badInput("there is no op '" + op + "' to run it on");
}

/// How a tool dies if a pipeline adds a pass to the manager of another op.
constexpr StringLiteral wrongNesting = "LLVM ERROR: Can't add pass";

/// The passes that `call`, a pipeline of the tool, stands for as a flag. There,
/// unlike in `--pass-pipeline`, each pass is nested as it needs.
absl::StatusOr<Pipeline> Toolchain::expand(const PassCall &call) const {
  std::string flag = "--" + call.name + "=" + call.options.value_or("");
  std::string dump = askTool(*this, {"--dump-pass-pipeline", flag}).errors;
  StringRef passes = StringRef(dump).substr(dump.find("builtin.module("));
  return parsePipeline(passes.split("\n\n").first);
}

/// Fails with whatever would stop `call` from starting.
absl::Status Toolchain::probe(const PassCall &call, MLIRContext &context,
                              OptTool *tool) const {
  std::string complaint;
  if (!optTool.empty()) {
    std::string flags[] = {"--dump-pass-pipeline",
                           "--pass-pipeline=" + printPipeline(call)};
    Finished run =
        tool ? tool->run(flags, "", probeTime) : askTool(*this, flags);
    // The tool prints a pipeline that it has built, which may then well fail on
    // an empty program.
    auto [before, after] = StringRef(run.errors).split("Pass Manager with");
    if (after.contains(" to schedule "))
      complaint = after.split("\n\n").second;
    else if (after.empty() &&
             (run.status == 1 || before.contains(wrongNesting)))
      complaint = before;
  } else {
    llvm::raw_string_ostream errors(complaint);
    FailureOr<OpPassManager> parsed = buildPasses(call, errors);
    // An interface pass is refused only when it is about to run.
    std::optional<RegisteredOperationName> module =
        RegisteredOperationName::lookup(ModuleOp::getOperationName(), &context);
    if (succeeded(parsed) && call.anchors.empty())
      for (Pass &pass : parsed->getPasses())
        if (!compat::canSchedule(pass, *module))
          complaint = "unable to schedule pass";
  }
  return complaint.empty() ? absl::OkStatus()
                           : badInput(StringRef(complaint).trim());
}

static std::string suggestionFor(const Registry &registry, StringRef name) {
  const PassEntry *nearest = llvm::min_element(
      registry.all<PassEntry>(), [&](const PassEntry &a, const PassEntry &b) {
        return name.edit_distance(a.name) < name.edit_distance(b.name);
      });
  return name.edit_distance(nearest->name) <= 3 && name != nearest->name
             ? ("did you mean '" + nearest->name + "'?").str()
             : "'passfuzz passes' lists the catalogue, and --load-pass-plugin "
               "adds your own";
}

absl::StatusOr<Pipeline> Toolchain::resolve(Pipeline pipeline,
                                            MLIRContext &context,
                                            OptTool *tool) const {
  Pipeline resolved;
  for (const PassCall &given : pipeline) {
    PassCall &call = resolved.emplace_back(given);
    if (isAnalysis(call.name)) {
      if (&given != &pipeline.back() || call.options || !call.anchors.empty())
        return badInput(call.name + " is no pass: give it with --analysis");
      if (absl::Status status = checkAnalysis(*this, call.name); !status.ok())
        return status;
      continue;
    }
    bool isTransform = call.takesSchedule() && findPass(registry, call.name);
    if (!hasPass(isTransform ? StringRef(schedulePass) : call.name) &&
        call.schedule.empty())
      return badInput("unknown pass '" + call.name +
                      "': " + suggestionFor(registry, call.name));
    for (const std::string &anchor : call.anchors)
      if (absl::Status known = checkAnchor(anchor); !known.ok())
        return badInput("cannot run '" + call.str() + "': " + messageOf(known));
    absl::Status status = probe(call, context, tool);
    StringRef complaint(status.message().data(), status.message().size());
    if (call.anchors.empty() && complaint.contains(wrongNesting)) {
      absl::StatusOr<Pipeline> parts = expand(call);
      if (!parts.ok())
        return badInput("cannot run '" + call.str() + "': " + complaint);
      resolved.pop_back();
      llvm::append_range(resolved, *parts);
      continue;
    }
    if (call.anchors.empty() && (complaint.contains("unable to schedule") ||
                                 complaint.contains("restricted to '"))) {
      StringRef anchor =
          complaint.split("restricted to '").second.split('\'').first;
      call.anchors = {anchor.empty() ? "func.func" : anchor.str()};
      status = probe(call, context, tool);
    }
    if (!status.ok())
      return badInput("cannot run '" + call.str() + "': " + messageOf(status));
  }
  return resolved;
}

} // namespace passfuzz
