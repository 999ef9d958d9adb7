//===- OptCommand.cpp - What a test has an opt tool do --------------------===//

#include "support/OptCommand.h"

#include "support/Markdown.h"
#include "support/ShellLine.h"
#include "support/Source.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>

namespace passfuzz {

namespace {

/// Follows programs through the commands of one file.
class CommandReader {
public:
  CommandReader(StringRef path, bool readsFirstToolOnly)
      : readsFirstToolOnly(readsFirstToolOnly) {
    StringRef parent = llvm::sys::path::parent_path(path);
    folder = parent.empty() ? "." : parent;
  }

  std::vector<OptCommand> read(const CommandLine &line);

private:
  std::string expand(StringRef word) const {
    return absl::StrReplaceAll(word.str(), {{"%%", "%"},
                                            {"%S", folder},
                                            {"%p", folder},
                                            {"%/S", folder},
                                            {"%/p", folder},
                                            {"%{fs-sep}", "/"}});
  }
  void addPass(OptCommand &command, PassCall call) const;
  OptCommand open(const std::string &file) const;
  OptCommand runTool(ArrayRef<std::string> words, std::string &output,
                     OptCommand piped) const;

  bool readsFirstToolOnly;
  std::string folder;
  /// What earlier commands have left in each file that they wrote.
  std::map<std::string, OptCommand> written;
};

} // namespace

static bool isOptTool(StringRef word) {
  SmallVector<StringRef> parts;
  llvm::SplitString(llvm::sys::path::filename(word), parts, "-_.%${}");
  return llvm::any_of(
      parts, [](StringRef part) { return part.ends_with_insensitive("opt"); });
}

/// Whether mlir-opt has this option, and it leaves the passes' work as it is.
static bool isIrrelevant(StringRef flag) {
  return llvm::any_of(
             ArrayRef<StringRef>(
                 {"mlir-", "verify-diagnostics", "verify-each",
                  "verify-roundtrip", "debug-only", "emit-bytecode",
                  "elide-resource-data", "dump-pass-pipeline",
                  "output-split-marker", "no-implicit-module", "log-actions-to",
                  "log-mlir-", "profile-actions-to", "remark-", "remarks-",
                  "run-reproducer", "load-pass-plugin", "load-dialect-plugin"}),
             [&](StringRef start) { return flag.starts_with(start); }) ||
         flag == "debug" || flag == "color";
}

void CommandReader::addPass(OptCommand &command, PassCall call) const {
  if (call.name != "transform-preload-library") {
    if (call.options)
      call.options = expand(*call.options);
    return command.pipeline.push_back(std::move(call));
  }
  for (StringRef option : splitOptions(call))
    for (StringRef path : llvm::split(option.split('=').second.trim("{}"), ','))
      command.libraries.push_back(expand(path.trim()));
}

OptCommand CommandReader::open(const std::string &file) const {
  if (auto old = written.find(file); old != written.end())
    return old->second;
  if (StringRef(file).starts_with("%t") || StringRef(file).starts_with("%/t"))
    return {.whySkipped = "its input is made by another tool"};
  std::string path = expand(file);
  return {.input = path == file ? "" : path};
}

OptCommand CommandReader::runTool(ArrayRef<std::string> words,
                                  std::string &output, OptCommand piped) const {
  OptCommand own;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = words[i];
    if (!word.starts_with("-")) {
      // Any other substitution is the suite's own, and stands for flags.
      if (!word.starts_with("%") || word.size() == 2 || word.contains("/") ||
          word.starts_with("%t"))
        piped = open(words[i]);
      else
        own.error = "only the suite's configuration knows " + word.str();
      continue;
    }
    auto [flag, given] = word.ltrim('-').split('=');
    bool takesValue = llvm::is_contained(
        {"o", "p", "pass-pipeline", "load-pass-plugin", "load-dialect-plugin"},
        flag);
    std::string value =
        takesValue && !word.contains('=') && i + 1 < words.size() ? words[++i]
                                                                  : given.str();
    if (flag == "o") {
      output = value;
    } else if (flag == "allow-unregistered-dialect") {
      own.allowsUnregisteredDialects = true;
    } else if (flag == "split-input-file") {
      own.splitMarker = word.contains('=') ? value : usualSplitMarker.str();
    } else if (flag == "pass-pipeline" || flag == "p") {
      absl::StatusOr<Pipeline> passes = parsePipeline(value);
      if (!passes.ok())
        own.error = messageOf(passes.status());
      for (PassCall &call : passes.value_or(Pipeline()))
        addPass(own, std::move(call));
    } else if (!flag.empty() && !isIrrelevant(flag)) {
      addPass(own, {flag.str(), value});
    }
  }
  llvm::append_range(piped.pipeline, own.pipeline);
  llvm::append_range(piped.libraries, own.libraries);
  piped.allowsUnregisteredDialects |= own.allowsUnregisteredDialects;
  if (piped.splitMarker.empty())
    piped.splitMarker = own.splitMarker;
  if (piped.error.empty())
    piped.error = own.error;
  return piped;
}

std::vector<OptCommand> CommandReader::read(const CommandLine &line) {
  std::vector<OptCommand> commands;
  // What the last command wrote, and whether it is the last of `commands`.
  OptCommand stream;
  bool isListed = false;
  for (ShellCommand &shell : splitShellLine(line.text)) {
    if (!shell.isPiped || !shell.input.empty())
      stream = open(shell.input);
    isListed &= shell.isPiped;
    ArrayRef<std::string> words = shell.words;
    bool mustFail = words.front() == "not";
    words = words.drop_while([](StringRef word) {
      return llvm::is_contained({"$", "not", "--crash", "env", "time"}, word) ||
             word.contains('=');
    });
    if (words.empty())
      continue;

    if (isOptTool(words.front())) {
      if (isListed && readsFirstToolOnly)
        continue;
      stream = runTool(words.drop_front(), shell.output, std::move(stream));
      stream.tool = words.front();
      if (mustFail)
        stream.whySkipped = "it expects the tool to fail";
      if (!std::exchange(isListed, true))
        commands.emplace_back();
      commands.back() = stream;
    } else if (words.front() == "cat" && words.size() == 2) {
      stream = open(words.back());
    } else if (words.front() == "tee" && words.size() == 2) {
      written[words.back()] = stream;
    } else {
      stream = {.whySkipped = "its input is made by another tool"};
      isListed = false;
    }
    if (!shell.output.empty() && shell.output != "-")
      written[shell.output] = stream;
  }

  if (commands.empty())
    commands.emplace_back();
  for (OptCommand &command : commands) {
    command.source = line;
    if (command.pipeline.empty() && command.error.empty())
      command.whySkipped =
          command.tool.empty() ? "it runs no opt tool" : "it runs no pass";
  }
  return commands;
}

/// The lines of a report's code blocks that may run an opt tool.
static std::vector<CommandLine> findReportLines(StringRef text) {
  std::vector<CommandLine> lines;
  for (const CodeBlock &block : findCodeBlocks(text)) {
    if (block.language == "mlir")
      continue;
    int number = block.linesBefore;
    bool continues = false;
    for (StringRef line : llvm::split(block.text, '\n')) {
      ++number;
      if (!continues)
        lines.push_back({number});
      line = line.trim();
      continues = line.consume_back("\\") || line.ends_with("|");
      (lines.back().text += line) += ' ';
    }
  }
  return lines;
}

std::vector<OptCommand> findOptCommands(StringRef text, StringRef path) {
  std::vector<OptCommand> commands;
  bool isOwn = isOwnReport(text);
  CommandReader reader(path, /*readsFirstToolOnly=*/isOwn);
  if (!isOwn)
    for (const CommandLine &line : findRunLines(text))
      llvm::append_range(commands, reader.read(line));
  if (!commands.empty())
    return commands;

  bool isBaseline = false;
  for (const CommandLine &line : findReportLines(text)) {
    // Our own reports go on to run the program without the pass, and with it.
    if (isOwn && !commands.empty())
      break;
    if (std::exchange(isBaseline, isOwn && StringRef(line.text).contains(
                                               "Without the pass")))
      continue;
    for (OptCommand &command : reader.read(line)) {
      command.splitMarker = usualSplitMarker;
      if (command.whySkipped.empty())
        commands.push_back(std::move(command));
    }
  }
  return commands;
}

} // namespace passfuzz
