//===- Completion.cpp - passfuzz completion -------------------------------===//

#include "passfuzz/generators/Generator.h"
#include "tools/Command.h"
#include "triage/repro/Template.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {
namespace {

/// Both shells run this, and only what follows it is a shell's own.
// clang-format off
constexpr StringLiteral candidates = R"sh(# usage: _passfuzz_words PROGRAM COMMAND PREVIOUS CURRENT
_passfuzz_words() {
  case $3 in
    --pass) "$1" passes 2>/dev/null | cut -d ' ' -f 1; return ;;
    --generator) echo {{{generators}}}; return ;;
    --stage) echo source linalg affine scf scf-parallel; return ;;
    --format) echo html markdown sarif junit; return ;;
    --guidance) echo edges none; return ;;
    --fail-on) echo new under-test; return ;;
  esac
  case $2:$4 in
    :*) echo{{#commands}} {{{name}}}{{/commands}} ;;
{{#commands}}
    {{{name}}}:-*) echo {{{options}}} ;;
{{/commands}}
    completion:*) echo bash zsh ;;
    mark:*) [[ $3 == mark || $3 == -* ]] || echo new reported duplicate wontfix fixed ;;
  esac
}
)sh";

constexpr StringLiteral forBash = R"sh(_passfuzz() {
  local command=
  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
  COMPREPLY=($(compgen -W "$(_passfuzz_words "$1" "$command" "$3" "$2")" -- "$2"))
}
complete -o default -F _passfuzz passfuzz
)sh";

constexpr StringLiteral forZsh = R"sh(_passfuzz() {
  local command=
  ((CURRENT > 2)) && command=$words[2]
  compadd -- $(_passfuzz_words "$words[1]" "$command" "$words[CURRENT - 1]" "$PREFIX") || _files
}
compdef _passfuzz passfuzz
)sh";
// clang-format on

class CompletionCommand : public Command {
public:
  CompletionCommand()
      : Command("completion", "Print the completions for bash or zsh") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  cl::opt<std::string> shell{cl::Positional, cl::sub(sub),
                             cl::desc("bash|zsh")};
};

} // namespace

absl::StatusOr<Exit> CompletionCommand::run(Toolchain &toolchain) {
  if (shell != "bash" && shell != "zsh")
    return badInput("completion needs bash or zsh");
  std::map<StringRef, std::vector<std::string>> options;
  for (cl::SubCommand *command : cl::getRegisteredSubcommands())
    if (!command->getName().empty())
      for (const auto &[name, option] : cl::getRegisteredOptions(*command))
        if (option->getOptionHiddenFlag() == cl::NotHidden)
          options[command->getName()].push_back(
              ((name.size() == 1 ? "-" : "--") + name).str());

  llvm::json::Array commands;
  for (auto &[name, flags] : options) {
    llvm::sort(flags);
    commands.push_back(llvm::json::Object{{"name", name},
                                          {"options", llvm::join(flags, " ")}});
  }
  SmallVector<std::string> generators;
  for (const Generator &generator : toolchain.registry.all<Generator>())
    generators.push_back(shellQuote(generator.name));
  llvm::outs() << render(candidates,
                         llvm::json::Object{
                             {"commands", std::move(commands)},
                             {"generators", llvm::join(generators, " ")}})
               << (shell == "bash" ? forBash : forZsh);
  return Exit::NoFinding;
}

std::unique_ptr<Command> makeCompletionCommand() {
  return std::make_unique<CompletionCommand>();
}

} // namespace passfuzz
