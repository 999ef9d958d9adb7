//===- CaseFactory.h - Making the next case ---------------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_CASEFACTORY_H
#define PASSFUZZ_FUZZ_CASES_CASEFACTORY_H

#include "fuzz/cases/Plan.h"
#include "generators/small/PairLog.h"
#include "oracle/Oracle.h"

namespace passfuzz {

/// Asks for a case to be made.
struct CaseRequest {
  enum Kind : uint8_t {
    /// A new program for the target `number`, aimed at `features` too.
    Fresh,
    Mutate,
    /// `parent` with a piece of `donor`.
    Splice,
    Shrink,
    /// A case from the entry function `number` of `parent`, which may be any
    /// program. One that is a case of this plan stays as it is.
    Adopt,
    /// Several edits of `parent` at once.
    Scramble,
    /// The program of `parent` as it is, under passes of the target `number`.
    Variant,
    /// Small programs for the target `number`: those near `parent`, with
    /// `wantedOp` or of `batch`. With none of these, pairs that have not been
    /// tried.
    Small,
    /// The same programs again, after they have killed a process.
    OneByOne,
  };
  Kind kind;
  uint64_t seed;
  size_t number = 0;
  std::string parent, donor;
  /// For new programs: if there are any, the passes to use.
  Pipeline pipeline;
  std::vector<std::string> features;
  /// The op of `parent` to mutate around: see Site.h.
  std::optional<size_t> site;
  /// An op that a new program should have, if a few tries can give it.
  std::string wantedOp;
  /// A pattern of that op, whose name may tell what to put beside it.
  std::string wantedPattern;
  /// Ops that the passes look for, to put beside the others in small programs.
  std::vector<std::string> namedOps;
  std::optional<uint64_t> batch;
  /// Small programs are to be mutants of `parent`, if it allows.
  bool wantsMutants = false;
  /// Edges that `parent` has reached. If there are any, its successor is one
  /// that reaches the rarest of them.
  SmallVector<uint32_t, 4> edges;
  /// Drop programs on which the passes have no work before making them defined.
  bool triesDrafts = false;
  /// Drop those, instead, that have only ops which other programs have had.
  bool seeksNewOp = false;
  /// Take the draft of this number, and try none: it has killed a process.
  std::optional<int> fatalDraft;
};

/// The answer to a `CaseRequest`.
struct CaseReply {
  /// A case file; empty if none could be made.
  std::string text;
  /// The mutators that were tried, in order. If there is a text, the last made
  /// it.
  std::vector<std::string> tried;
  /// For `Adopt`: how many entry functions the parent has.
  size_t entries = 0;
  /// Its passes, and for a generated program, the features of its `Policy`.
  Pipeline pipeline;
  std::vector<std::string> features;
  /// The drafts that were dropped, the small programs that met the passes, and
  /// those of them that the passes changed.
  int drafts = 0, smallRun = 0, smallChanged = 0;
  /// The sum of the latter's rarities: see `Screener::noteForms`.
  double smallRarity = 0;
  /// How many batches have reached the rarest edge of this one; 0 if it has
  /// none.
  uint32_t batchesAtRarestEdge = 0;
  /// More cases that small programs have given, and their new pairs of ops.
  std::vector<std::string> others;
  std::vector<small::OpPair> pairs;
  /// The one of them to go on from, if there is a parent, as a case. It is not
  /// to be run, but may be the parent of a later request.
  std::string successor;
  /// A pass has left broken IR, and may have harmed the heap as well.
  bool isHarmed = false;
  /// The request has killed its process.
  bool hasDied = false;
};

inline auto fieldsOf(CaseRequest &o) {
  return std::tie(o.kind, o.seed, o.number, o.parent, o.donor, o.pipeline,
                  o.features, o.site, o.wantedOp, o.wantedPattern, o.namedOps,
                  o.batch, o.wantsMutants, o.edges, o.triesDrafts, o.seeksNewOp,
                  o.fatalDraft);
}
inline auto fieldsOf(CaseReply &o) {
  return std::tie(o.text, o.tried, o.entries, o.pipeline, o.features, o.drafts,
                  o.smallRun, o.smallChanged, o.smallRarity,
                  o.batchesAtRarestEdge, o.others, o.pairs, o.successor,
                  o.isHarmed, o.hasDied);
}

/// A case, with the target of the plan that it belongs to.
struct TargetedCase : Case {
  const Target *target;
  /// As `Provenance` has them; empty if they are yet to be drawn.
  std::vector<Trial> trials;
  /// What `printModule` gives for the program; empty if that is not at hand.
  std::string programText;
  SharedWork sharedWork;
};

/// A `DraftFilter` that knows which passes the program is for.
using CaseFilter = function_ref<bool(ModuleOp draft, const Setup &)>;

/// Where it can, it leaves in `parsed` what `parseCase` would make of the
/// reply's text, which spares a parse and the interpreter's runs. For a
/// `Variant`, `parsed` may hold the parent, and the two then share their work.
CaseReply makeCase(const CaseRequest &request, const Plan &plan,
                   MLIRContext &context,
                   std::optional<TargetedCase> *parsed = nullptr,
                   CaseFilter filter = nullptr);

/// Nothing unless `text` is a case that `plan` could have made. Any bytes may
/// come.
std::optional<TargetedCase> parseCase(StringRef text, const Plan &plan,
                                      MLIRContext &context);

/// Whether `text` can be a case at all, without parsing it.
inline bool looksLikeCase(StringRef text) {
  return text.contains("passfuzz: {");
}

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_CASEFACTORY_H
