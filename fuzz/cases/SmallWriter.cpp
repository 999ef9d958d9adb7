//===- SmallWriter.cpp - Writing batches of small programs ----------------===//

#include "fuzz/cases/SmallWriter.h"

#include "fuzz/cases/SmallMutants.h"
#include "generators/learned/Writer.h"
#include "oracle/Batch.h"

#include "mlir/Parser/Parser.h"

namespace passfuzz {

CaseRequest SmallWriter::write(CaseRequest request) {
  const Target &target = plan.targets()[request.number];
  small::Enumerator &enumerator =
      enumerators
          .try_emplace(target.generator->name, *target.generator, context)
          .first->second;
  Random random(~request.seed);
  std::optional<TargetedCase> parent = parseCase(request.parent, plan, context);
  if (parent && random.chance(0.7))
    request.pipeline = parent->setup.pipeline;
  std::vector<OwningModule> programs;
  // The mutators know nothing of a user's habits.
  if (parent && request.wantsMutants &&
      target.generator->name != learned::generatorName)
    programs = draftMutants(*parent->module, enumerator, random);
  if (programs.empty())
    programs = parent ? enumerator.batchNear(std::move(parent->module), random)
               : !request.wantedOp.empty()
                   ? enumerator.batchAround(request.wantedOp, random)
               : request.batch
                   ? enumerator.batch(*request.batch, target.aim, random)
                   : enumerator.batchOfMissing(pairs, random);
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
  if (!merged)
    return {};
  std::vector<OwningModule> programs =
      splitPrograms(*merged, llvm::range_size(merged->getOps()));
  std::erase_if(programs, std::logical_not());
  return programs;
}

} // namespace passfuzz
