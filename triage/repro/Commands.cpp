//===- Commands.cpp - Stock steps as shell commands -----------------------===//

#include "triage/repro/StockSteps.h"
#include "triage/repro/Template.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace passfuzz {

constexpr const char *pipe = " |\n  ",
                     *genericFlag = " --mlir-print-op-generic";

static std::string quoteAll(ArrayRef<std::string> words) {
  std::string text;
  for (StringRef word : words)
    text += " " + shellQuote(word);
  return text;
}

static std::string pipelineFlag(ArrayRef<PassCall> pipeline) {
  return " --pass-pipeline=" + shellQuote(printPipeline(pipeline));
}

/// The mlir-opt that stages and lowers. It needs the plugins if the program may
/// hold ops that only they know.
static std::string stockOpt(const Commands &commands) {
  const StockSteps &steps = commands.steps;
  bool needsPlugins = steps.optTool.empty() &&
                      llvm::any_of(steps.pluginFlags, [](StringRef flag) {
                        return flag.starts_with("--load-dialect-plugin");
                      });
  return commands.bin + "mlir-opt" +
         (needsPlugins ? quoteAll(steps.pluginFlags) : "");
}

Commands::Commands(const StockSteps &steps)
    : steps(steps),
      tool(steps.optTool.empty() ? "mlir-opt" : shellQuote(steps.optTool)),
      lib("\"$lib\""), runnerLibraries("\"$lib/libmlir_c_runner_utils.so,"
                                       "$lib/libmlir_runner_utils.so\"") {}

static bool toolReadsFile(const StockSteps &steps) {
  return steps.stage.empty() && !steps.crossesInGenericForm;
}

std::string Commands::stage() const {
  if (toolReadsFile(steps))
    return "cat -- " + file;
  return stockOpt(*this) + " " + file +
         (steps.stage.empty() ? "" : pipelineFlag(steps.stage)) +
         (steps.crossesInGenericForm ? genericFlag : "");
}

std::string Commands::test(ArrayRef<PassCall> passes, StringRef input) const {
  return tool + (input.empty() ? "" : " ") + input.str() +
         quoteAll(steps.pluginFlags) + pipelineFlag(passes);
}

std::string Commands::transform(ArrayRef<PassCall> passes) const {
  return toolReadsFile(steps) ? test(passes, file)
                              : stage() + pipe + test(passes);
}

std::string Commands::transformUnder(const Twine &wrapper) const {
  Commands wrapped = *this;
  wrapped.tool = (wrapper + " " + tool).str();
  // With threads, mlir-opt's crash handler hangs if malloc is what aborted.
  return wrapped.transform() + " --mlir-disable-threading";
}

std::string Commands::lower(const StockSteps::Side &side) const {
  std::string lowering = pipelineFlag(side.lowering);
  for (const std::string &name : llvm::make_first_range(steps.files))
    if (!folder.empty())
      absl::StrReplaceAll({{"=" + name, "='" + folder + "'" + name}},
                          &lowering);
  if (side.own.empty() && steps.stage.empty())
    return stockOpt(*this) + " " + file + lowering;
  std::string command = side.own.empty() ? stage() : transform(side.own);
  // Only the user's tool reads the program, and it need not know the ops that
  // feed it. Without the module's braces, those can be appended.
  bool addsMain = steps.files.contains("main.mlir");
  if (addsMain || (steps.crossesInGenericForm && !side.own.empty()))
    command += genericFlag;
  if (addsMain)
    command += formatv("{0}{1}mlir-opt | sed -e "
                       "'/^module .*{{$/d' -e '/^}$/d' | cat - {2}main.mlir",
                       pipe, bin, folder);
  return command + pipe + stockOpt(*this) + lowering;
}

std::string Commands::link() const {
  if (!steps.translationFlag.empty())
    return formatv(
        "{0}mlir-translate {1}{2}cat {3}head.h - {3}show.c{2}{4} {5} "
        "-o {3}program",
        bin, steps.translationFlag, pipe, folder,
        shellQuote(stockToolFolder().str() + "/clang"), steps.compilerFlags);
  std::string command = "sed -e '/^module/r '" + folder + "show.mlir";
  for (const std::string &dialect : steps.leftoverDialects)
    command +=
        " -e " + shellQuote("s/#" + dialect + "[.][A-Za-z_]*<[^>]*>/unit/g");
  return command + pipe + bin + "mlir-opt" + pipelineFlag(steps.lowerDriver);
}

std::string Commands::execute(StringRef entry) const {
  if (!steps.translationFlag.empty())
    return "timeout 10 " + (folder.empty() ? "./" : folder) + "program 0";
  // LLVM's back end has faults of its own with wider vectors.
  bool isX86 = llvm::Triple(llvm::sys::getProcessTriple()).isX86();
  std::string command = formatv(
      "env {0} timeout 10 {1}mlir-runner -O{2}{3} --entry-point-result=void "
      "-e {4} --shared-libs={5}",
      heapSettings, bin, steps.optLevel, isX86 ? " --mattr=-avx" : "", entry,
      runnerLibraries);
  for (const std::string &library : steps.libraries)
    command += "," + lib + "/" + library;
  // mlir-runner loads no archive.
  for (auto [number, library] : llvm::enumerate(steps.sharedLibraries))
    command +=
        library.isArchive
            ? formatv(" --shared-libs=\"$(cc -shared -o {0}runtime{1}.so "
                      "-Wl,--whole-archive {2} -Wl,--no-whole-archive "
                      "-lm && echo {0}runtime{1}.so)\"",
                      folder.empty() ? "./" : folder, number,
                      shellQuote(library.path))
                  .str()
            : " --shared-libs=" + shellQuote(library.path);
  return command;
}

std::string Commands::linkAndExecute() const {
  return link() + (steps.translationFlag.empty() ? pipe : " && ") + execute();
}

std::string Commands::replay(StringRef passfuzz) const {
  std::string command = passfuzz.str() + " replay" +
                        (steps.optTool.empty() ? "" : " --opt-tool " + tool) +
                        quoteAll(steps.pluginFlags);
  for (const SharedLibrary &library : steps.sharedLibraries)
    command += " --shared-libs " + shellQuote(library.path);
  return command + " " + file;
}

} // namespace passfuzz
