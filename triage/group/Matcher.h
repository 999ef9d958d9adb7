//===- Matcher.h - Whether a stored finding has a cause ---------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_MATCHER_H
#define PASSFUZZ_TRIAGE_GROUP_MATCHER_H

#include "triage/SandboxedOracle.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// MLIR without what an outside tool or a plugin changes in it. A case that
/// does not fail there has none of its faults, however alike it looks. It is
/// started when it is first needed.
class StockMlir {
public:
  StockMlir(const Toolchain &underTest, StackNamer &namer)
      : underTest(underTest), namer(namer) {}

  /// Null if it is what is under test, or is not installed.
  SandboxedOracle *sandbox();

  /// Whether it judges the case, and does not fail as the diagnosis says.
  bool lacks(const JudgedCase &failure);
  /// The same for the text of a case file.
  bool lacks(StringRef file, const Diagnosis &failure);

private:
  const Toolchain &underTest;
  StackNamer &namer;
  std::optional<Toolchain> toolchain;
  std::optional<SandboxedOracle> oracle;
};

/// Whether `stored`, which nobody will look at again, is too unlike `finding`
/// to cover it, though they have one cause by name: `finding` is far simpler,
/// or lacks a condition or a reading of the documentation that `stored` needs.
bool pointsToNewFault(const Finding &finding, const Finding &stored);

/// Compares one reduced case with stored findings. A stored finding is its
/// reproducers, so its cause is worked out again from those, by today's rules
/// and with the passes under test.
class Matcher {
public:
  /// `finding` describes `reduced`.
  Matcher(SandboxedOracle &sandbox, StockMlir *stock, JudgedCase reduced,
          Finding finding)
      : sandbox(sandbox), stock(stock), reduced(std::move(reduced)),
        finding(std::move(finding)) {}

  /// The passes may have changed since an earlier run. A known finding also
  /// keeps what it covers out of the report.
  enum Origin : uint8_t { ThisRun, EarlierRun, Known };

  /// The one of `stored` that has the cause of the case, or null.
  const Finding *findIn(ArrayRef<Finding> stored, Origin origin);

private:
  enum Likeness : uint8_t { Unlike, Similar, SameCause, SameId };

  Likeness likenessOf(const Finding &stored) const;
  bool isInTool() const { return sandbox.oracle().passes().outsideTool(); }
  void askStock();
  /// Whether stock MLIR is known to lack the fault, or has named its cause.
  bool stockHasDecided() const { return inStock || stockLacksIt == true; }
  bool matches(const Finding &stored, Origin origin);
  std::optional<bool> matchesInStock(const Finding &stored, Origin origin);
  bool matchesReproducer(const JudgedCase &saved, const Finding &stored,
                         bool isStrict, bool wasSame = false);
  bool failsLike(const JudgedCase &program, const JudgedCase &other,
                 const Cause &otherCause);

  SandboxedOracle &sandbox;
  StockMlir *stock;
  const JudgedCase reduced;
  const Finding finding;
  std::optional<bool> stockLacksIt;
  std::unique_ptr<Matcher> inStock;
};

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_MATCHER_H
