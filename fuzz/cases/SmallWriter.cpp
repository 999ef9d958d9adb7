//===- SmallWriter.cpp - Writing batches of small programs ----------------===//

#include "fuzz/cases/SmallWriter.h"

#include "fuzz/cases/Schedules.h"
#include "fuzz/cases/SmallMutants.h"
#include "generators/learned/Writer.h"
#include "oracle/Batch.h"
#include "oracle/Lowering.h"

#include "mlir/Parser/Parser.h"

namespace passfuzz {

/// Edits before a lowering seldom change just what the passes look at. So this
/// makes the lowered program the parent, if the plan has a target for that.
void SmallWriter::startAtStage(TargetedCase &parent, CaseRequest &request) {
  OwningModule lowered = parent.module->clone();
  Pipeline passes = passesToStage(*lowered, parent.setup.stage);
  if (passes.empty() || failed(lowerToStage(oracle, lowered, passes)))
    return;
  oracle.progress.enter(Phase::Generation);
  Setup setup = parent.setup;
  setup.stage = Stage::Source;
  const Target *target = plan.match(setup, generatorFor(*lowered));
  if (!target || target->stage != Stage::Source ||
      !haveSamePasses(target->pipeline, setup.pipeline))
    return;
  parent.module = std::move(lowered);
  request.number = target->number;
}

small::Enumerator &SmallWriter::enumeratorOf(const Generator &generator) {
  if (auto found = enumerators.find(generator.name); found != enumerators.end())
    return found->second;
  // Any program may mix the ops of the general workloads.
  SetVector<const Generator *> lenders;
  for (const Workload &workload : generalWorkloads())
    for (const Target &target : plan.targets())
      if (target.generator->name == workload.generator)
        lenders.insert(target.generator);
  if (!lenders.contains(&generator))
    lenders.clear();
  return enumerators
      .try_emplace(generator.name, generator, oracle.context(),
                   lenders.getArrayRef())
      .first->second;
}

/// A pattern is mostly named for the ops that it matches.
static std::vector<std::string> opsInNameOf(StringRef pattern,
                                            MLIRContext &context) {
  if (pattern.empty())
    return {};
  std::string words = pattern.lower();
  std::vector<std::string> ops;
  for (RegisteredOperationName op : context.getRegisteredOperations()) {
    std::string word = op.stripDialect().str();
    llvm::erase(word, '_');
    if (word.size() > 2 && StringRef(words).contains(word))
      ops.push_back(op.getStringRef().str());
  }
  return ops;
}

std::vector<OwningModule> SmallWriter::writePrograms(const CaseRequest &request,
                                                     OwningModule parent,
                                                     Random &random) {
  const Target &target = plan.targets()[request.number];
  small::Enumerator &enumerator = enumeratorOf(*target.generator);
  if (!parent && request.wantedOp.empty())
    return request.batch ? enumerator.batch(*request.batch, target.aim, random)
                         : enumerator.batchOfMissing(pairs, random);

  std::vector<std::string> named =
      opsInNameOf(request.wantedPattern, oracle.context());
  llvm::append_range(named, request.namedOps);
  enumerator.favour(named);
  // The mutators know nothing of a user's habits.
  bool mayMutate = target.generator->name != learned::generatorName;
  std::vector<OwningModule> programs;
  if (parent && mayMutate && request.wantsMutants)
    programs = draftMutants(*parent, enumerator, random);
  if (!programs.empty())
    return programs;
  programs = parent ? enumerator.batchNear(std::move(parent), random)
                    : enumerator.batchAround(request.wantedOp, random);
  if (mayMutate)
    mutateSome(programs, random);
  return programs;
}

CaseRequest SmallWriter::write(CaseRequest request) {
  Random random(~request.seed);
  std::optional<TargetedCase> parent =
      parseCase(request.parent, plan, oracle.context());
  // Nothing writes a schedule for small programs.
  if (parent && (findScheduled(parent->setup.pipeline) || random.chance(0.7))) {
    request.number = parent->target->number;
    request.pipeline = parent->setup.pipeline;
    startAtStage(*parent, request);
  }
  std::vector<OwningModule> programs = writePrograms(
      request, parent ? std::move(parent->module) : nullptr, random);
  if (programs.empty())
    return request;
  // Not every custom form reads back.
  llvm::raw_string_ostream text(request.donor);
  mergePrograms(llvm::map_to_vector(programs, std::mem_fn(&OwningModule::get)))
      ->print(text, OpPrintingFlags().printGenericOpForm());
  return request;
}

std::vector<OwningModule> readSmallPrograms(StringRef text,
                                            MLIRContext &context) {
  OwningModule merged = parseSourceString<ModuleOp>(
      text, ParserConfig(&context, /*verifyAfterParse=*/false));
  return merged ? splitPrograms(*merged, countPrograms(*merged))
                : std::vector<OwningModule>();
}

} // namespace passfuzz
