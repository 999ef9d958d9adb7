//===- Tags.h - Why upstream might dispute a finding ------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_TAGS_H
#define PASSFUZZ_TRIAGE_BLAME_TAGS_H

#include "triage/reduce/Reducer.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// The tags of `finding`, which describes `reduced`. `isMinimal` says that its
/// reduction was finished.
std::vector<std::string> findTags(const Finding &finding,
                                  const JudgedCase &reduced, bool isMinimal,
                                  MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_TAGS_H
