//===- LitFile.cpp - What a test says about how it is run -----------------===//

#include "support/LitFile.h"

#include "support/Markdown.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace passfuzz {

bool expectsError(StringRef program) {
  return llvm::any_of(llvm::split(program, '\n'), [](StringRef line) {
    return line.split("//").second.ltrim().starts_with("expected-error");
  });
}

/// What follows `directive` in `line`, if that is a comment.
static std::optional<StringRef> afterDirective(StringRef line,
                                               StringRef directive) {
  line = line.ltrim();
  if (!line.consume_front("//") ||
      !(line = line.ltrim()).consume_front(directive))
    return std::nullopt;
  return line.trim();
}

/// The RUN lines, with the test's own `%{name}` expanded. As in lit, a value
/// may use the names that were defined before it.
static std::vector<std::string> findRunLines(StringRef text) {
  constexpr size_t longestLine = 1 << 16;
  std::vector<std::string> lines;
  llvm::MapVector<StringRef, std::string> values;
  std::string *continued = nullptr;
  for (StringRef line : llvm::split(text, '\n')) {
    if (std::optional<StringRef> run = afterDirective(line, "RUN:")) {
      std::string &command = lines.emplace_back(*run);
      for (const auto &[name, value] : llvm::reverse(values))
        if (command.size() + value.size() < longestLine)
          absl::StrReplaceAll({{name.str(), value}}, &command);
      continue;
    }
    std::optional<StringRef> rest = afterDirective(line, "DEFINE:");
    if (!rest && !(rest = afterDirective(line, "REDEFINE:")))
      continue;
    if (!continued) {
      continued = &(values[rest->split('=').first.rtrim()] = "");
      rest = rest->split('=').second.ltrim();
    }
    bool goesOn = rest->consume_back("\\");
    (*continued += *rest) += goesOn ? " " : "";
    if (!goesOn)
      continued = nullptr;
  }
  return lines;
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
  llvm::for_each(findRunLines(text), add);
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
