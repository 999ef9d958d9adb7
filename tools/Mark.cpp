//===- Mark.cpp - passfuzz mark -------------------------------------------===//

#include "fuzz/campaign/Store.h"
#include "support/Files.h"
#include "tools/Command.h"

#include "llvm/Support/FileSystem.h"

namespace passfuzz {
namespace {

class MarkCommand : public Command {
public:
  MarkCommand() : Command("mark", "Record what has become of a finding") {}
  absl::StatusOr<Exit> run(Toolchain &) override;

private:
  cl::list<std::string> words{
      cl::Positional, cl::sub(sub),
      cl::desc("FINDING new|reported|duplicate|wontfix|fixed")};
  cl::opt<std::string> url{"url", cl::sub(sub), cl::value_desc("U"),
                           cl::desc("Where it was reported, or fixed")};
  cl::opt<std::string> note{"note", cl::sub(sub), cl::value_desc("T"),
                            cl::desc("A remark to keep with it")};
  cl::opt<std::string> out{
      "out", cl::sub(sub), cl::init("passfuzz-out"), cl::value_desc("DIR"),
      cl::desc("The campaign, if FINDING is an id (default: passfuzz-out)")};
};

} // namespace

absl::StatusOr<Exit> MarkCommand::run(Toolchain &) {
  if (words.size() != 2)
    return badInput("mark needs a finding's folder or id, and a state");
  std::optional<State> state = parseState(words[1]);
  if (!state || *state == State::Regression)
    return badInput("unknown state '" + words[1] +
                    "': use new, reported, duplicate, wontfix or fixed");
  std::string folder = words[0];
  if (!llvm::sys::fs::exists(folder) && isFindingId(folder))
    folder = findingFolder(out, folder);
  if (!llvm::sys::fs::exists(joinPath(folder, "finding.json")))
    return badInput(folder + " is not the folder of a finding");

  // A damaged mark is what a new one is for.
  absl::StatusOr<Mark> old = loadMark(folder);
  if (absl::IsFailedPrecondition(old.status()))
    return old.status();
  Mark mark = old.value_or(Mark());
  if (url.getNumOccurrences())
    mark.url = url;
  if (note.getNumOccurrences())
    mark.note = note;
  if (absl::Status saved = changeState(mark, *state, folder); !saved.ok())
    return saved;
  llvm::outs() << printable(folder) << ": " << nameOf(*state) << "\n";
  return Exit::NoFinding;
}

std::unique_ptr<Command> makeMarkCommand() {
  return std::make_unique<MarkCommand>();
}

} // namespace passfuzz
