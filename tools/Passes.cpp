//===- Passes.cpp - passfuzz passes ---------------------------------------===//

#include "passfuzz/Catalogue.h"
#include "support/AnalysisCall.h"
#include "tools/Command.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace passfuzz {
namespace {

class PassesCommand : public Command {
public:
  PassesCommand() : Command("passes", "List the pass catalogue") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per pass")};
};

} // namespace

absl::StatusOr<Exit> PassesCommand::run(Toolchain &toolchain) {
  constexpr StringLiteral roundings[] = {"kept", "approximated", "reassociated",
                                         "approximated and reassociated"};
  std::vector<PassEntry> entries = toolchain.registry.all<PassEntry>();
  std::erase_if(entries,
                [](const PassEntry &entry) { return isAnalysis(entry.name); });
  std::ranges::sort(entries, {}, &PassEntry::name);
  for (const PassEntry &entry : entries) {
    llvm::SmallSetVector<StringRef, 4> generators, stages;
    for (const Workload &workload : entry.workloads) {
      generators.insert(workload.generator);
      stages.insert(nameOf(workload.stage));
    }
    StringRef rounding = roundings[size_t(entry.rounding)];
    if (json) {
      llvm::outs() << llvm::json::Value(llvm::json::Object{
                          {"pass", entry.name},
                          {"generators", llvm::json::Array(generators)},
                          {"stages", llvm::json::Array(stages)},
                          {"options", entry.options},
                          {"rounding", rounding},
                          {"dispute", entry.dispute}})
                   << "\n";
      continue;
    }
    // One line each, so that the list can be searched and counted.
    llvm::outs() << formatv("{0,-44} {1} at {2}", entry.name,
                            llvm::join(generators, ","),
                            llvm::join(stages, ","));
    for (const OptionChoice &choice : entry.options)
      llvm::outs() << "  {"
                   << llvm::join(
                          llvm::make_filter_range(choice,
                                                  [](StringRef spelling) {
                                                    return !spelling.empty();
                                                  }),
                          " | ")
                   << "}";
    if (entry.rounding != Rounding::Kept)
      llvm::outs() << "  floats may be " << rounding;
    llvm::outs() << "\n";
  }
  return Exit::NoFinding;
}

std::unique_ptr<Command> makePassesCommand() {
  return std::make_unique<PassesCommand>();
}

} // namespace passfuzz
