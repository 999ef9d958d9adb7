//===- Report.cpp - passfuzz report ---------------------------------------===//

#include "support/Files.h"
#include "tools/Command.h"
#include "triage/report/Reports.h"

namespace passfuzz {
namespace {

struct Format {
  StringLiteral name;
  std::string (*write)(const Summary &);
  StringLiteral defaultFile;
};
constexpr Format formats[] = {{"html", writeHtmlReport, "passfuzz-report.html"},
                              {"markdown", writeMarkdownReport, "-"},
                              {"sarif", writeSarifReport, "-"},
                              {"junit", writeJunitReport, "-"}};

class ReportCommand : public Command {
public:
  ReportCommand() : Command("report", "Write a report about campaigns") {}
  absl::StatusOr<Exit> run(Toolchain &) override;

private:
  cl::list<std::string> folders{cl::Positional, cl::sub(sub),
                                cl::desc("[DIR...] (default: passfuzz-out)")};
  cl::opt<std::string> formatName{"format", cl::sub(sub), cl::init("html"),
                                  cl::value_desc("html|markdown|sarif|junit"),
                                  cl::desc("What to write (default: html)")};
  cl::opt<std::string> output{
      "o", cl::sub(sub), cl::value_desc("FILE"),
      cl::desc("Where to write it (default: passfuzz-report.html for html, "
               "else standard output)")};
  cl::list<std::string> knownPaths{
      "known", cl::sub(sub), cl::value_desc("DIR|FILE"),
      cl::desc("Leave out these findings, or those of the ids in a file")};
};

} // namespace

absl::StatusOr<Exit> ReportCommand::run(Toolchain &) {
  const Format *format =
      std::ranges::find(formats, StringRef(formatName), &Format::name);
  if (format == std::end(formats))
    return badInput("unknown format '" + formatName +
                    "': use html, markdown, sarif or junit");
  absl::StatusOr<KnownFindings> known =
      KnownFindings::load(*&knownPaths, printWarning);
  if (!known.ok())
    return known.status();
  absl::StatusOr<Summary> summary = summarize(
      folders.empty() ? std::vector<std::string>{"passfuzz-out"} : *&folders,
      *known, printWarning);
  if (!summary.ok())
    return summary.status();

  StringRef path = format->defaultFile;
  if (output.getNumOccurrences())
    path = output;
  if (absl::Status written = writeFile(path, format->write(*summary));
      !written.ok())
    return written;
  if (path != "-")
    llvm::errs() << "wrote " << printable(path) << "\n";
  return Exit::NoFinding;
}

std::unique_ptr<Command> makeReportCommand() {
  return std::make_unique<ReportCommand>();
}

} // namespace passfuzz
