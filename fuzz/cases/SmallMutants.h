//===- SmallMutants.h - A batch of edits of one small program ---*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_SMALLMUTANTS_H
#define PASSFUZZ_FUZZ_CASES_SMALLMUTANTS_H

#include "generators/small/Enumerator.h"

namespace passfuzz {

/// Programs that are a few edits from `parent`, and so keep most of what a pass
/// needs of it. An edit is a mutator's, or brings in an op of `enumerator`.
/// A large parent first loses most of its ops. Each program verifies, and may
/// be undefined.
///
/// Gives none unless `parent` is one entry function and its private symbols.
std::vector<OwningModule>
draftMutants(ModuleOp parent, small::Enumerator &enumerator, Random &random);

/// Replaces some of a batch of `programs` by mutants.
void mutateSome(MutableArrayRef<OwningModule> programs, Random &random);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_SMALLMUTANTS_H
