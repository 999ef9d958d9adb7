//===- Markdown.cpp - Programs in bug reports -----------------------------===//

#include "support/Markdown.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace passfuzz {

std::vector<CodeBlock> findCodeBlocks(StringRef document) {
  std::vector<CodeBlock> blocks;
  StringRef opening, margin;
  size_t lines = 0;
  for (StringRef line : llvm::split(document, '\n')) {
    ++lines;
    // A block may be indented in a list, or quoted in a reply.
    StringRef rest = line.ltrim(" \t>");
    StringRef fence = rest.take_while(
        [&](char c) { return c == rest.front() && (c == '`' || c == '~'); });
    StringRef info = rest.drop_front(fence.size()).trim();
    if (opening.empty()) {
      if (fence.size() < 3 || info.contains('`'))
        continue;
      opening = fence;
      margin = line.drop_back(rest.size()).rtrim();
      blocks.push_back({info.split(' ').first.lower(), "", lines});
    } else if (fence.starts_with(opening) && info.empty()) {
      opening = "";
    } else {
      line.consume_front(margin);
      (blocks.back().text += line) += '\n';
    }
  }
  return blocks;
}

static bool startsAsProgram(StringRef text) {
  static const llvm::Regex start(
      "^(module[ {]|[#!][[:alnum:]_]+ *=|\"?[a-z_]+\\.[a-z_.]+(\"\\(| "
      "+(private |public )?@))");
  for (StringRef line : llvm::split(text, '\n'))
    if (!line.trim().empty() && !line.trim().starts_with("//"))
      return start.match(line.trim());
  return false;
}

bool isOwnReport(StringRef document) {
  return document.contains("passfuzz") && document.contains("`repro.mlir`");
}

std::vector<CodeBlock> findMlirBlocks(StringRef document) {
  std::vector<CodeBlock> blocks = findCodeBlocks(document);
  auto isMarked = [](const CodeBlock &block) {
    return block.language == "mlir";
  };
  bool anyMarked = llvm::any_of(blocks, isMarked);
  llvm::erase_if(blocks, [&](const CodeBlock &block) {
    return anyMarked ? !isMarked(block) : !startsAsProgram(block.text);
  });
  if (blocks.size() > 1 && isOwnReport(document))
    blocks.resize(1);
  return blocks;
}

} // namespace passfuzz
