//===- Report.cpp - passfuzz report ---------------------------------------===//

#include "support/Files.h"
#include "tools/Command.h"
#include "triage/HtmlReport.h"

namespace passfuzz {
namespace {

class ReportCommand : public Command {
public:
  ReportCommand() : Command("report", "Write one HTML page about campaigns") {}

  absl::StatusOr<Exit> run(Toolchain &) override {
    absl::StatusOr<std::string> page = writeHtmlReport(
        folders.empty() ? std::vector<std::string>{"passfuzz-out"} : *&folders);
    if (absl::Status written =
            page.ok() ? writeFile(output, *page) : page.status();
        !written.ok())
      return written;
    if (output != "-")
      llvm::errs() << "wrote " << printable(output) << "\n";
    return Exit::NoFinding;
  }

private:
  cl::list<std::string> folders{cl::Positional, cl::sub(sub),
                                cl::desc("[DIR...] (default: passfuzz-out)")};
  cl::opt<std::string> output{
      "o", cl::sub(sub), cl::init("passfuzz-report.html"),
      cl::value_desc("FILE"),
      cl::desc("Where to write it (default: passfuzz-report.html)")};
};

} // namespace

std::unique_ptr<Command> makeReportCommand() {
  return std::make_unique<ReportCommand>();
}

} // namespace passfuzz
