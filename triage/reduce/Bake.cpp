//===- Bake.cpp - Putting an input into the program -----------------------===//

#include "triage/reduce/Bake.h"

#include "oracle/Lowering.h"
#include "passfuzz/Editing.h"
#include "passfuzz/support/Context.h"

namespace passfuzz {

static LogicalResult addMain(func::FuncOp entry, const Input &input,
                             bool copyTensors) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(entry.getLoc(), entry->getBlock());
  auto main =
      func::FuncOp::create(builder, "main", builder.getFunctionType({}, {}));
  builder.setInsertionPointToStart(main.addEntryBlock());
  SmallVector<Value> arguments;
  for (auto [type, value] : llvm::zip_equal(entry.getArgumentTypes(), input))
    arguments.push_back(edit::makeConstant(builder, type, value));
  if (llvm::is_contained(arguments, Value()))
    return failure();
  ArrayRef<CopyWriter> copiers =
      Registry::of(entry.getContext()).all<CopyWriter>();
  for (Value &argument : arguments)
    if (copyTensors && !copiers.empty() &&
        isa<RankedTensorType>(argument.getType()))
      argument = copiers.front().write(builder, argument);
  SmallVector<Value> results =
      func::CallOp::create(builder, entry, arguments).getResults();
  llvm::copy_if(arguments, std::back_inserter(results), [](Value argument) {
    return isa<BaseMemRefType>(argument.getType());
  });
  func::ReturnOp::create(builder, results);
  main.setType(builder.getFunctionType({}, ValueRange(results).getTypes()));
  return success();
}

static CaseText bake(const CaseText &caseText, MLIRContext &context,
                     bool copyTensors) {
  OwningModule module = loadModule(caseText, context).value_or(nullptr);
  if (!module || !caseText.input)
    return caseText;
  // repro.sh appends a function to the text, so the module must be implicit.
  (*module)->setAttrs(ArrayRef<NamedAttribute>());
  module->removeSymNameAttr();

  SymbolTable symbols(*module);
  auto entry = symbols.lookup<func::FuncOp>(caseText.entry);
  Operation *oldMain = symbols.lookup("main");
  if (oldMain && (oldMain != entry || !caseText.input->empty()))
    (void)(symbols.lookup("compute")
               ? LogicalResult(symbols.renameToUnique(oldMain, {&symbols}))
               : symbols.rename(oldMain, "compute"));
  if (caseText.input->empty()) {
    if (entry.getName() != "main")
      (void)symbols.rename(entry, "main");
  } else {
    // Inlined, the function would be folded away on its constants.
    if (llvm::any_of(caseText.setup.pipeline, [](const PassCall &call) {
          return call.name == "inline";
        }))
      entry.setNoInline(true);
    if (failed(addMain(entry, *caseText.input, copyTensors)))
      return caseText;
  }
  if (!verifyModule(*module).ok())
    return caseText;

  CaseText baked = caseText;
  baked.program = printModule(*module);
  baked.entry = "main";
  baked.input = Input();
  return baked;
}

JudgedCase bakeInput(const JudgedCase &reduced, MLIRContext &context,
                     function_ref<Diagnosis(const CaseText &)> diagnose) {
  auto attempt = [&](bool copyTensors) {
    CaseText caseText = bake(reduced.text, context, copyTensors);
    return JudgedCase{caseText, diagnose(caseText)};
  };
  // Bufferization treats a constant otherwise than an argument that it may
  // write.
  JudgedCase plain = attempt(false);
  if (plain.diagnosis.site() != reduced.diagnosis.site())
    if (JudgedCase copied = attempt(true);
        copied.diagnosis.site() == reduced.diagnosis.site())
      return copied;
  return plain;
}

std::string printCase(const CaseText &caseText, MLIRContext &context) {
  return printCase(*loadModule(caseText, context).value(), caseText.setup);
}

} // namespace passfuzz
