//===- Contents.h - The findings and the programs in a folder ---*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_CONTENTS_H
#define PASSFUZZ_TRIAGE_STORE_CONTENTS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

struct FolderContents {
  /// The folders of findings, at any depth.
  std::vector<std::string> findings;
  /// The programs that are part of no finding, and of no campaign's corpus.
  std::vector<std::string> programs;
};

/// A file is its own program.
FolderContents findContents(StringRef path);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_CONTENTS_H
