//===- CaseFactory.h - Making the next case ---------------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASEFACTORY_H
#define PASSFUZZ_FUZZ_CASEFACTORY_H

#include "fuzz/Plan.h"

namespace passfuzz {

struct Order {
  enum Kind : uint8_t {
    /// A new program for the target `number`.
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
    /// A new program for the target `number`, under `setup` and with some of
    /// `features`.
    Similar,
  };
  Kind kind;
  uint64_t seed;
  size_t number = 0;
  std::string parent, donor;
  Setup setup;
  std::vector<std::string> features;
};

struct Offspring {
  /// A case file; empty if none could be made.
  std::string text;
  /// The mutators that were tried, in order. If there is a text, the last made
  /// it.
  std::vector<std::string> tried;
  /// For `Adopt`: how many entry functions the parent has.
  size_t entries = 0;
  /// For a generated program: what `Order::Similar` needs.
  Setup setup;
  std::vector<std::string> features;
};

inline auto fieldsOf(Order &o) {
  return std::tie(o.kind, o.seed, o.number, o.parent, o.donor, o.setup,
                  o.features);
}
inline auto fieldsOf(Offspring &o) {
  return std::tie(o.text, o.tried, o.entries, o.setup, o.features);
}

/// A case of `plan`, parsed.
struct ParsedCase {
  OwningModule module;
  Setup setup;
  const Target *target;
  /// As `Provenance` has them; empty if they are yet to be drawn.
  std::vector<Trial> trials;
};

/// Where it can, it leaves in `parsed` what `parseCase` would make of the
/// offspring's text, which spares a parse and the interpreter's runs.
Offspring breed(const Order &order, const Plan &plan, MLIRContext &context,
                std::optional<ParsedCase> *parsed = nullptr);

/// Nothing unless `text` is a case that `plan` could have made. Any bytes may
/// come.
std::optional<ParsedCase> parseCase(StringRef text, const Plan &plan,
                                    MLIRContext &context);

/// Whether `text` can be a case at all, without parsing it.
inline bool looksLikeCase(StringRef text) {
  return text.contains("passfuzz: {");
}

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASEFACTORY_H
