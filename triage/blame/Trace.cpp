//===- Trace.cpp - A wrong program, pass by pass --------------------------===//

#include "triage/blame/Trace.h"

namespace passfuzz {

/// `stage` is the program that the passes under test got. What was hidden there
/// already, none of them has hidden.
static std::optional<Suspect::Ground> groundOf(const Sighting &seen,
                                               const Sighting &stage) {
  switch (seen.run) {
  case Sighting::Broken:
    return Suspect::Broke;
  case Sighting::Undecided:
    if (seen.underTest && stage.run != Sighting::Undecided)
      return Suspect::Blurred;
    [[fallthrough]];
  case Sighting::Unknown:
    return seen.underTest ? Suspect::LostUnderTest : Suspect::LostInLowering;
  case Sighting::Holds:
    if (seen.underTest ? seen.open > stage.open : seen.plainRunIsWrong)
      return Suspect::Blurred;
    if (seen.underTest && seen.hasUncompiledOps)
      return Suspect::WroteUncompiledOps;
    return std::nullopt;
  }
  llvm_unreachable("unknown run");
}

std::optional<Suspect> findSuspect(const Trace &trace) {
  std::optional<Suspect> suspect;
  Sighting stage{.open = trace.openAtSource};
  bool isPastStage = false;
  for (auto [pass, seen] : llvm::enumerate(trace.sightings)) {
    if (!(isPastStage |= seen.underTest))
      stage = {.run = seen.run, .open = std::max(stage.open, seen.open)};
    std::optional<Suspect::Ground> ground = groundOf(seen, stage);
    // That the lowering gets such ops wrong is known, and proves nothing new.
    bool isExpected = suspect &&
                      suspect->ground == Suspect::WroteUncompiledOps &&
                      !seen.underTest && !seen.hasUncompiledOps;
    bool isPlainlyRight =
        !ground && !seen.hasUncompiledOps && seen.open <= trace.openAtSource;
    if (isPlainlyRight || seen.compiledIsRight)
      suspect.reset();
    else if (ground && !isExpected && (!suspect || ground > suspect->ground))
      suspect = {pass, *ground};
  }
  return suspect;
}

} // namespace passfuzz
