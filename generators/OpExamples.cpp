//===- OpExamples.cpp - Ops that no recipe writes -------------------------===//

#include "passfuzz/generators/OpExamples.h"

#include "generators/learned/Generic.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/support/Context.h"
#include "support/Source.h"

namespace passfuzz {

static auto programsOf(const OpExamples &examples) {
  return llvm::split(examples.text, usualSplitMarker);
}

static OwningModule parseExample(StringRef text, MLIRContext &context) {
  OwningModule module = parseModule(text, context).value();
  learned::keepAllLive(module->lookupSymbol<func::FuncOp>(entryName));
  return module;
}

std::vector<OwningModule> OpExamples::parse(MLIRContext &context) const {
  std::vector<OwningModule> programs;
  for (StringRef program : programsOf(*this))
    programs.push_back(parseExample(program, context));
  return programs;
}

OwningModule drawExample(MLIRContext &context, Random &random) {
  std::vector<StringRef> programs;
  for (const OpExamples &examples : Registry::of(&context).all<OpExamples>())
    llvm::append_range(programs, programsOf(examples));
  return parseExample(random.pick(programs), context);
}

} // namespace passfuzz
