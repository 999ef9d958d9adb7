//===- Markdown.h - Programs in bug reports ---------------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_MARKDOWN_H
#define PASSFUZZ_SUPPORT_MARKDOWN_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// What stands between two fences.
struct CodeBlock {
  std::string language, text;
  size_t linesBefore;
};

std::vector<CodeBlock> findCodeBlocks(StringRef document);

/// Whether passfuzz wrote `document`.
bool isOwnReport(StringRef document);

/// The blocks that are marked `mlir` or, if none is, those that start as a
/// program does. Of a report that passfuzz wrote, only the first: the others
/// are its driver and the pass's output.
std::vector<CodeBlock> findMlirBlocks(StringRef document);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_MARKDOWN_H
