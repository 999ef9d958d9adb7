//===- Breeder.h - Making the next case -------------------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_BREEDER_H
#define PASSFUZZ_FUZZ_BREEDER_H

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
  };
  Kind kind;
  uint64_t seed;
  size_t number = 0;
  std::string parent, donor;
};

struct Offspring {
  /// A case file; empty if none could be made.
  std::string text;
  /// The mutators that were tried, in order. If there is a text, the last made
  /// it.
  std::vector<std::string> tried;
  /// For `Adopt`: how many entry functions the parent has.
  size_t entries = 0;
};

inline auto fieldsOf(Order &o) {
  return std::tie(o.kind, o.seed, o.number, o.parent, o.donor);
}
inline auto fieldsOf(Offspring &o) {
  return std::tie(o.text, o.tried, o.entries);
}

Offspring breed(const Order &order, const Plan &plan, MLIRContext &context);

/// A case of `plan`, parsed.
struct ParsedCase {
  OwningModule module;
  Setup setup;
  const Target *target;
};

/// Nothing unless `text` is a case that `plan` could have made. Any bytes may
/// come.
std::optional<ParsedCase> parseCase(StringRef text, const Plan &plan,
                                    MLIRContext &context);

/// Whether `text` can be a case at all, without parsing it.
inline bool looksLikeCase(StringRef text) {
  return text.contains("passfuzz: {");
}

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_BREEDER_H
