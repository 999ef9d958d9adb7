//===- Analyses.cpp - The analyses of MLIR that are tested ----------------===//

#include "analyses/Analyses.h"

#include "passfuzz/Registry.h"
#include "support/AnalysisCall.h"

namespace passfuzz {

void analyses::registerUpstream(Registry &registry) {
  addIntRange(registry);
  addValueBounds(registry);
  addAlias(registry);
  addAffineDependence(registry);
  addAffineAlgebra(registry);
  addSpeculation(registry);
}

namespace {
/// Keeps the name that a `PassEntry` refers to.
struct CallName {
  std::shared_ptr<std::string> text;
};
} // namespace

void addAnalysis(Registry &registry, Analysis analysis) {
  CallName name{
      std::make_shared<std::string>(callOfAnalysis(analysis.name).name)};
  registry.add(name);
  if (!analysis.workloads.empty())
    registry.add(PassEntry{.name = *name.text,
                           .workloads = analysis.workloads,
                           .standsAlone = true});
  registry.add(std::move(analysis));
}

absl::StatusOr<const Analysis *> findAnalysis(const Registry &registry,
                                              StringRef name) {
  SmallVector<StringRef> names;
  for (const Analysis &analysis : registry.all<Analysis>()) {
    if (analysis.name == name)
      return &analysis;
    names.push_back(analysis.name);
  }
  return badInput("unknown analysis '" + name + "': use one of " +
                  llvm::join(names, ", "));
}

std::optional<int64_t> RunView::integer(Value value) const {
  const Datum *datum = find(value);
  return datum && datum->isScalar() && value.getType().isIntOrIndex() &&
                 datum->scalar().isExact()
             ? std::optional(datum->scalar().asInt())
             : std::nullopt;
}

std::string describeOp(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return formatv("the {0}{1}", op->getName(),
                 place ? " on line " + std::to_string(place.getLine()) : "");
}

std::string describeValue(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Block *block = argument.getOwner();
    return formatv("argument {0} of {1}", argument.getArgNumber(),
                   block->isEntryBlock() || block->empty()
                       ? describeOp(block->getParentOp())
                       : "the block of " + describeOp(&block->front()));
  }
  auto result = cast<OpResult>(value);
  return (result.getOwner()->getNumResults() == 1
              ? "the result of "
              : formatv("result {0} of ", result.getResultNumber()).str()) +
         describeOp(result.getOwner());
}

} // namespace passfuzz
