//===- Merge.cpp - passfuzz merge -----------------------------------------===//

#include "fuzz/campaign/Merge.h"
#include "tools/Command.h"

namespace passfuzz {
namespace {

class MergeCommand : public Command {
public:
  MergeCommand() : Command("merge", "Join campaigns into one folder") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  cl::list<std::string> folders{cl::Positional, cl::sub(sub),
                                cl::desc("DIR...")};
  cl::opt<std::string> out{
      "out", cl::sub(sub), cl::value_desc("DIR"),
      cl::desc("The joined campaign; one that exists is added to")};
  cl::list<std::string> passPlugins{
      "load-pass-plugin", cl::sub(sub), cl::value_desc("LIB"),
      cl::desc("Load passes, so that their cases can be thinned out")};
  cl::list<std::string> dialectPlugins{"load-dialect-plugin", cl::sub(sub),
                                       cl::value_desc("LIB"),
                                       cl::desc("Load dialects, likewise")};
};

} // namespace

absl::StatusOr<Exit> MergeCommand::run(Toolchain &toolchain) {
  if (folders.empty() || out.empty())
    return badInput("merge needs the campaigns' folders, and --out");
  absl::Status status;
  for (const std::string &path : dialectPlugins)
    status.Update(toolchain.loadDialectPlugin(path));
  for (const std::string &path : passPlugins)
    status.Update(toolchain.loadPassPlugin(path));
  absl::StatusOr<MergeCounts> counts =
      status.ok() ? mergeCampaigns(*&folders, out, toolchain, printWarning)
                  : status;
  if (!counts.ok())
    return counts.status();
  llvm::outs() << formatv("{0}: folders {1}, findings {2}, corpus entries {3} "
                          "of {4}\n",
                          printable(out), counts->folders, counts->findings,
                          counts->entriesKept, counts->entries);
  return Exit::NoFinding;
}

std::unique_ptr<Command> makeMergeCommand() {
  return std::make_unique<MergeCommand>();
}

} // namespace passfuzz
