//===- Model.h - What has been learned from seeds ---------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_MODEL_H
#define PASSFUZZ_GENERATORS_LEARNED_MODEL_H

#include "generators/learned/Habits.h"
#include "passfuzz/support/Random.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace passfuzz::learned {

/// One attribute of one op, as text.
struct AttributeText {
  std::string op, name, value;
};

/// A small function that programs are built from: one op, or a seed. It is
/// text, so that it serves in any context and any process.
struct Fragment {
  std::string text;
  /// The op that it shows; empty for a seed.
  std::string op;
  /// The types of its arguments and results.
  std::vector<std::string> inputs, outputs;
  std::vector<AttributeText> settings;
  /// The interpreter has no meaning for some op in it.
  bool hasUserOps = false;
  /// For a seed: the passes under test change it.
  bool givesWork = false;
};

inline auto fieldsOf(AttributeText &s) {
  return std::tie(s.op, s.name, s.value);
}
inline auto fieldsOf(Fragment &f) {
  return std::tie(f.text, f.op, f.inputs, f.outputs, f.settings, f.hasUserOps,
                  f.givesWork);
}

/// How one kind of edit has fared.
struct Tally {
  int tried = 0, accepted = 0;
  /// It has once made a program that is too large to lower or to run.
  bool isTooCostly = false;
};

/// An entry of the registry, once there is one.
struct Model {
  /// Says whether `fragment` is new.
  bool add(Fragment fragment);

  /// How often to go through with an edit of this kind.
  double trust(StringRef edit) const;

  /// The values that an attribute has had in accepted programs.
  ArrayRef<std::string> valuesOf(StringRef op, StringRef name) const;

  std::vector<Fragment> seeds;
  /// Those that show one op, by its name.
  std::map<std::string, std::vector<Fragment>, std::less<>> examples;
  /// Ops that make one of the dialect's own types from builtin ones, and back.
  std::vector<Fragment> makers, readers;
  /// By op, and then by attribute.
  std::map<std::string,
           std::map<std::string, std::vector<std::string>, std::less<>>,
           std::less<>>
      values;
  std::vector<std::string> types;
  /// Ops that exist, though no seed may have them.
  std::vector<std::string> otherOps;
  /// By a key such as "my.shift amount negative".
  llvm::StringMap<Tally> edits;
  Habits habits;
};

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_MODEL_H
