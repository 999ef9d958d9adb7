//===- Habits.h - What seeds always do, though nothing checks it -*- C++ -*-==//
//
// A verifier accepts much that a project's front end never writes, and its
// passes may rightly fail on that. So programs keep to the habits of the seeds.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_HABITS_H
#define PASSFUZZ_GENERATORS_LEARNED_HABITS_H

#include "generators/learned/Generic.h"

#include <map>

namespace passfuzz::learned {

/// One thing that a program does.
struct Fact {
  enum Kind : uint8_t {
    /// The op `subject` stands in the user's op `value`, or in none.
    Parent,
    /// A parameter, a size or an element of one of the user's types. A number
    /// that the user's op takes from such a type is an element of that op.
    Parameter,
    Size,
    Element,
    /// Whether two lists of sizes around an op agree, or whether one of its
    /// types holds just another: "yes" or "no".
    Agreement,
    /// Likewise for the elements of two of its types.
    SameElement,
    /// Whether the op names a symbol, as a direct call does: "yes", "no", or
    /// "missing" if the module lacks it.
    Symbol,
    /// The global that an operand comes from, with the sizes of the op's
    /// result; empty if it comes from none.
    Global,
    /// How the integers of an op that also takes a list of sizes are computed.
    Computation,
    /// A function takes, or gives, a type of the family `value`.
    Argument,
    Result,
    /// A function is the op `subject`, and ends in the op `value`.
    Function,
  };
  Kind kind;
  std::string subject, value;
};

inline auto fieldsOf(Fact &f) { return std::tie(f.kind, f.subject, f.value); }

/// Ops that `isPlaceholder` accepts stand for a function's arguments and
/// results.
std::vector<Fact> factsOf(ModuleOp seed,
                          function_ref<bool(Operation *)> isPlaceholder);

class Habits {
public:
  void add(const Fact &fact) { ++seen[{fact.kind, fact.subject}][fact.value]; }

  bool allow(const Fact &fact) const;
  /// Whether the ops and types in `root` keep to them. An example of one op
  /// need not stand in its parent.
  bool allow(Operation *root, bool isExample = false) const;
  /// Leaves out the results that no seed gives. Fails if `function` still does
  /// not keep to them.
  LogicalResult fitSignature(func::FuncOp function) const;

  /// Makes the function of `module` the op that most seeds have for one.
  void useOwnFunction(ModuleOp module) const;

private:
  std::map<std::pair<Fact::Kind, std::string>, std::map<std::string, int>> seen;
};

/// Whether `module` keeps to the habits that have been learned, if any have.
bool keepsToHabits(ModuleOp module);

/// Whether `op` is a function of any dialect, with one block that returns.
bool isPlainFunction(Operation *op);

/// Makes a `func.func` of each such function that is an entry of `module`.
void usePlainFunctions(ModuleOp module);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_HABITS_H
