//===- SmallWriter.h - Writing batches of small programs --------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_SMALLWRITER_H
#define PASSFUZZ_FUZZ_CASES_SMALLWRITER_H

#include "fuzz/cases/CaseFactory.h"
#include "generators/small/Enumerator.h"

namespace passfuzz {

/// Its examples take seconds to gather, so it lives apart from the passes under
/// test, which may end their process at any time.
class SmallWriter {
public:
  SmallWriter(const Plan &plan, const small::PairLog &pairs, Oracle &oracle)
      : plan(plan), pairs(pairs), oracle(oracle) {}

  /// Gives `request`, of the kind `Small`, with its programs in `donor`.
  CaseRequest write(CaseRequest request);

private:
  void startAtStage(TargetedCase &parent, CaseRequest &request);
  small::Enumerator &enumeratorOf(const Generator &generator);
  std::vector<OwningModule> writePrograms(const CaseRequest &request,
                                          OwningModule parent, Random &random);

  const Plan &plan;
  const small::PairLog &pairs;
  Oracle &oracle;
  std::map<StringRef, small::Enumerator> enumerators;
};

/// The programs in the `donor` of such a request. None if an attribute does not
/// read back as it prints; such a batch counts for nothing.
std::vector<OwningModule> readSmallPrograms(StringRef text,
                                            MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_SMALLWRITER_H
