//===- LitFile.cpp - What a test says about how it is run -----------------===//

#include "support/LitFile.h"

#include "support/Markdown.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace passfuzz {

bool expectsError(StringRef program) {
  return llvm::any_of(llvm::split(program, '\n'), [](StringRef line) {
    return line.split("//").second.ltrim().starts_with("expected-error");
  });
}

/// With continued lines joined.
static std::vector<std::string> findCommandLines(StringRef text) {
  std::vector<std::string> commands;
  bool continues = false;
  auto add = [&](StringRef line) {
    if (!continues)
      commands.emplace_back();
    line = line.trim();
    continues = line.consume_back("\\") || line.ends_with("|");
    (commands.back() += line) += ' ';
  };
  for (StringRef line : llvm::split(text, '\n'))
    if (line = line.ltrim();
        line.consume_front("//") && (line = line.ltrim()).consume_front("RUN:"))
      add(line);
  for (const CodeBlock &block : findCodeBlocks(text))
    for (StringRef line : llvm::split(block.text, '\n'))
      if (block.language != "mlir" && (continues || line.contains("opt ")))
        add(line);
  return commands;
}

/// Reads the stages of a shell pipeline up to the first that checks or runs the
/// result.
static OptCommand readCommand(StringRef line,
                              function_ref<bool(StringRef)> isPass) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);

  OptCommand command;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = words[i];
    if (word == "&&" || word.contains("FileCheck") || word.ends_with("-runner"))
      break;
    if (!word.starts_with("-"))
      continue;
    auto [flag, value] = word.ltrim('-').split('=');
    if (flag == "allow-unregistered-dialect") {
      command.allowsUnregisteredDialects = true;
    } else if (flag == "pass-pipeline" || flag == "p") {
      if (value.empty() && i + 1 < words.size())
        value = words[++i];
      llvm::append_range(command.pipeline,
                         parsePipeline(value).value_or(Pipeline()));
    } else if (isPass(flag)) {
      command.pipeline.push_back({flag.str(), value.str()});
    }
  }
  return command;
}

std::optional<OptCommand> findOptCommand(StringRef text,
                                         function_ref<bool(StringRef)> isPass) {
  for (const std::string &line : findCommandLines(text))
    if (OptCommand command = readCommand(line, isPass);
        !command.pipeline.empty())
      return command;
  return std::nullopt;
}

} // namespace passfuzz
