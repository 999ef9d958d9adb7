//===- SmallMutants.h - A batch of edits of one small program ---*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_SMALLMUTANTS_H
#define PASSFUZZ_FUZZ_CASES_SMALLMUTANTS_H

#include "generators/small/Enumerator.h"

namespace passfuzz {

/// Programs that are a few edits from `parent`, and so keep most of what a pass
/// needs of it. An edit is a mutator's, or brings in an op of `enumerator`.
/// Each program verifies, and may be undefined.
///
/// Gives none unless `parent` is one small entry function and its private
/// symbols.
std::vector<OwningModule>
draftMutants(ModuleOp parent, small::Enumerator &enumerator, Random &random);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_SMALLMUTANTS_H
