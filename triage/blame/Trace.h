//===- Trace.h - A wrong program, pass by pass ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_TRACE_H
#define PASSFUZZ_TRIAGE_BLAME_TRACE_H

#include "passfuzz/support/Basics.h"

/// Blame first runs a case pass by pass and notes what it sees, and then picks
/// a pass from these notes alone.
namespace passfuzz {

/// What was seen of the program after one pass, on the deciding input.
struct Sighting {
  enum Run : uint8_t {
    /// Its results are among the allowed ones.
    Holds,
    /// They are not, or it has become undefined.
    Broken,
    /// The semantics leave its outcome open.
    Undecided,
    /// The interpreter cannot run it.
    Unknown,
  };
  bool underTest = false;
  Run run = Holds;
  /// The elements of its results that may be anything.
  size_t open = 0;
  /// Its results allow right values, but a plain run gives a wrong one.
  bool plainRunIsWrong = false;
  /// It has gained ops that the lowering is known to get wrong.
  bool hasUncompiledOps = false;
  /// The JIT has run it, and it was right.
  bool compiledIsRight = false;
};

struct Trace {
  /// The open elements of the results of the program as written.
  size_t openAtSource = 0;
  /// One for each pass, up to the first that breaks the program.
  std::vector<Sighting> sightings;
};

struct Suspect {
  /// The later, the stronger.
  enum Ground : uint8_t {
    /// The interpreter cannot run the program after this lowering pass. The
    /// fault may lie in a later one.
    LostInLowering,
    /// The same for a pass under test.
    LostUnderTest,
    /// It wrote ops that the lowering gets wrong.
    WroteUncompiledOps,
    /// The program was right before it, and is wrong after it.
    Broke,
    /// It left open what was exact, which hides the fault until a later pass.
    Blurred,
  };
  /// Its position in the trace.
  size_t pass;
  Ground ground;
  bool operator==(const Suspect &) const = default;
};

/// Of the passes after which the program was never again seen to be right, the
/// first with the strongest ground. Nothing if it is right to the end.
std::optional<Suspect> findSuspect(const Trace &trace);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_TRACE_H
