//===- Observations.cpp - All that was seen of one case -------------------===//

#include "oracle/verdict/Observations.h"

#include "oracle/verdict/Compare.h"

namespace passfuzz {

bool InputRuns::rejects(const Execution &run, Side side) const {
  if (run.trap)
    return true;
  // Sets before and after need only overlap, so either may hold the value.
  bool hasSecondSet =
      side == With && transformed && transformed->status == Refinement::Holds;
  return firstDifference(trial.reference.results, run.results) &&
         (!hasSecondSet || firstDifference(transformed->results, run.results));
}

std::string InputRuns::explain(const Execution &run, std::optional<Side> side,
                               FunctionType type) const {
  std::string when = side == With ? "with the pass" : "without the pass";
  if (run.trap)
    return (side ? when + ", " : "") + "the program " + run.trap->describe();
  ArrayRef<Tensor> allowed = trial.reference.results;
  Difference place = *firstDifference(allowed, run.results);
  return formatv(
      "{0} is {1}{2}, and should be {3}",
      place.element ? nameOfElement(allowed, place.result, *place.element, type)
                    : nameOfResult(place.result, type),
      valueAt(run.results, place), side ? " " + when : "",
      valueAt(allowed, place));
}

} // namespace passfuzz
