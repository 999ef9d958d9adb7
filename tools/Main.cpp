//===- Main.cpp - The passfuzz command line, as a library -----------------===//

#include "passfuzz/tools/Main.h"

#include "support/platform/Repeatable.h"
#include "tools/check/Check.h"

#include "absl/strings/str_replace.h"

namespace passfuzz {

static void printUsage(ArrayRef<std::unique_ptr<Command>> commands,
                       raw_ostream &out) {
  out << "passfuzz finds miscompiles in MLIR passes.\n\nusage: passfuzz "
         "COMMAND [OPTION...]\n\n";
  for (const auto &command : commands)
    out << formatv("  {0,-12}{1}\n", command->sub.getName(),
                   command->sub.getDescription());
  out << "\n'passfuzz COMMAND --help' lists a command's options, and\n"
         "@FILE stands for the words in FILE.\n"
         "Exit status: 0 no finding, 1 a finding, 2 bad usage or input, 3 "
         "too little was judged,\n4 an internal error.\n";
}

static absl::StatusOr<Exit> dispatch(ArrayRef<char *> words,
                                     const DialectRegistry &dialects,
                                     RegisterModels models) {
  std::unique_ptr<Command> commands[] = {
      makeRunCommand(),      makeCheckCommand(),     makeReplayCommand(),
      makeReduceCommand(),   makeGenCommand(),       makeReportCommand(),
      makeCoverageCommand(), makeMarkCommand(),      makeMergeCommand(),
      makePassesCommand(),   makeCompletionCommand()};
  StringRef name = words.size() > 1 ? words[1] : "";
  if (name.empty() || name == "--help" || name == "-h" || name == "help") {
    printUsage(commands, name.empty() ? llvm::errs() : llvm::outs());
    return name.empty() ? Exit::BadInput : Exit::NoFinding;
  }
  // The options are not parsed yet, since a file of them may be a pipe.
  if (name == "run" && llvm::any_of(words, [](StringRef word) {
        return word.starts_with("@") || word.ltrim('-').starts_with("runs");
      })) {
    restartAtFixedAddresses();
    startFreshHeap();
  }
  Toolchain toolchain;
  if (name == "--version") {
    llvm::outs() << "passfuzz " PASSFUZZ_VERSION ", with MLIR "
                 << toolchain.version << "\n";
    return Exit::NoFinding;
  }

  auto *command = llvm::find_if(commands, [&](const auto &candidate) {
    return candidate->sub.getName() == name;
  });
  if (command == std::end(commands))
    return badInput("unknown command '" + name +
                    "': 'passfuzz --help' lists them");
  std::string complaints;
  if (llvm::raw_string_ostream stream(complaints);
      !cl::ParseCommandLineOptions(words.size(), words.data(), "", &stream)) {
    // LLVM points to the help of the whole program, which lists no options.
    std::string hint = formatv("  Try: '{0} --help'", words.front());
    llvm::errs() << printable(absl::StrReplaceAll(complaints, {{hint, ""}}))
                 << "'passfuzz " << name << " --help' lists the options.\n";
    return Exit::BadInput;
  }
  dialects.appendTo(toolchain.registry.dialects);
  if (models)
    models(toolchain.registry);
  return (*command)->run(toolchain);
}

int passfuzzMain(int argc, char **argv, const DialectRegistry &dialects,
                 RegisterModels models) {
  absl::StatusOr<Exit> exit = dispatch(ArrayRef(argv, argc), dialects, models);
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    exit = badInput("cannot write to standard output: " + error.message());
  }
  if (!exit.ok())
    printError(exit.status());
  return int(exit.value_or(Exit::BadInput));
}

} // namespace passfuzz
