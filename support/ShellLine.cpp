//===- ShellLine.cpp - The commands in a line of shell --------------------===//

#include "support/ShellLine.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

/// lit's shell takes parentheses for letters, so only one that closes nothing
/// ends a word.
static std::string takeWord(StringRef &rest) {
  std::string word;
  char quote = 0;
  for (int depth = 0; !rest.empty(); rest = rest.drop_front()) {
    char c = rest.front();
    if (c == '\\' && rest.size() > 1 && quote != '\'' &&
        (!quote || rest[1] == '"' || rest[1] == '\\'))
      word += (rest = rest.drop_front()).front();
    else if (quote ? c == quote : c == '"' || c == '\'')
      quote = quote ? 0 : c;
    else if (!quote && (llvm::isSpace(c) || StringRef("|&;<>").contains(c) ||
                        (depth += (c == '(') - (c == ')')) < 0))
      break;
    else
      word += c;
  }
  return word;
}

std::vector<ShellCommand> splitShellLine(StringRef line) {
  std::vector<ShellCommand> commands(1);
  while (!(line = line.ltrim(" \t\n\v\f\r()")).empty()) {
    ShellCommand &command = commands.back();
    auto takeFile = [&] { return takeWord(line = line.ltrim(" \t>&")); };
    if (line.consume_front("2>"))
      takeFile();
    else if (line.consume_front("&>") || line.consume_front(">") ||
             line.consume_front("1>"))
      command.output = takeFile();
    else if (line.consume_front("<"))
      command.input = takeFile();
    else if (line.consume_front("||") || line.consume_front("&&") ||
             line.consume_front(";") || line.consume_front("&"))
      commands.emplace_back();
    else if (line.consume_front("|&") || line.consume_front("|"))
      commands.push_back({.isPiped = true});
    else
      command.words.push_back(takeWord(line));
  }
  std::erase_if(commands,
                [](const ShellCommand &one) { return one.words.empty(); });
  return commands;
}

} // namespace passfuzz
