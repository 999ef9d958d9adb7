//===- Bake.cpp - Putting an input into the program -----------------------===//

#include "triage/reduce/Bake.h"

#include "generators/Editing.h"
#include "oracle/Lowering.h"
#include "passfuzz/semantics/CallingConvention.h"
#include "passfuzz/support/Context.h"

namespace passfuzz {

func::FuncOp writeMain(OpBuilder builder, EntryPoint entry, const Input &input,
                       bool copyTensors) {
  auto main = func::FuncOp::create(builder, entry.getLoc(), "main",
                                   builder.getFunctionType({}, {}));
  builder.setInsertionPointToStart(main.addEntryBlock());
  SmallVector<Value> arguments;
  for (auto [type, value] : llvm::zip_equal(entry.getArgumentTypes(), input))
    arguments.push_back(edit::makeConstant(builder, type, value));
  if (llvm::is_contained(arguments, Value()))
    return nullptr;
  ArrayRef<CopyWriter> copiers =
      Registry::of(entry.getContext()).all<CopyWriter>();
  for (Value &argument : arguments)
    if (copyTensors && !copiers.empty() &&
        isa<RankedTensorType>(argument.getType()))
      argument = copiers.front().write(builder, argument);
  FailureOr<SmallVector<Value>> results = writeCall(builder, entry, arguments);
  if (failed(results))
    return nullptr;
  llvm::copy_if(arguments, std::back_inserter(*results), [](Value argument) {
    return isa<BaseMemRefType>(argument.getType());
  });
  func::ReturnOp::create(builder, entry.getLoc(), *results);
  main.setType(builder.getFunctionType({}, ValueRange(*results).getTypes()));
  return main;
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
  EntryPoint entry = EntryPoint::find(*module, caseText.entry);
  bool needsCall = !caseText.input->empty() || !entry.asFunc();
  Operation *oldMain = symbols.lookup("main");
  if (oldMain && (oldMain != entry || needsCall))
    (void)(symbols.lookup("compute")
               ? LogicalResult(symbols.renameToUnique(oldMain, {&symbols}))
               : symbols.rename(oldMain, "compute"));
  if (!needsCall) {
    if (entry.getName() != "main")
      (void)symbols.rename(entry, "main");
  } else {
    // Inlined, the function would be folded away on its constants.
    if (entry.asFunc() &&
        llvm::any_of(caseText.setup.pipeline, [](const PassCall &call) {
          return call.name == "inline";
        }))
      entry.asFunc().setNoInline(true);
    if (!writeMain(OpBuilder::atBlockEnd(module->getBody()), entry,
                   *caseText.input, copyTensors))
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

static std::optional<CaseText> unbake(CaseText text, MLIRContext &context) {
  OwningModule module = loadModule(text, context).value();
  func::FuncOp main = EntryPoint::find(*module, text.entry).asFunc();
  if (!main || main.getNumArguments() > 0 || !main.getBody().hasOneBlock() ||
      !llvm::hasSingleElement(main.getOps<CallOpInterface>()))
    return std::nullopt;
  CallOpInterface call = *main.getOps<CallOpInterface>().begin();
  auto callee =
      dyn_cast_if_present<FunctionOpInterface>(call.resolveCallable());
  if (!callee || callee.isExternal() || EntryPoint(callee).getConvention())
    return std::nullopt;

  // The input is what @main gives if it returns the arguments of its call.
  main.front().getTerminator()->setOperands(call.getArgOperands());
  main.setType(
      FunctionType::get(&context, {}, call.getArgOperands().getTypes()));
  if (!call->use_empty())
    return std::nullopt;
  call->erase();
  Run run = interpret(main, Input(), {});
  if (run.fault || run.results.size() < callee.getNumArguments())
    return std::nullopt;
  llvm::append_range(
      text.input.emplace(),
      ArrayRef(run.results).take_front(callee.getNumArguments()));
  main.erase();
  for (Operation *unused : edit::unusedSymbols(*module, callee))
    unused->erase();
  text.program = printModule(*module);
  text.entry = callee.getName();
  return text;
}

JudgedCase takeOutInput(SandboxedOracle &sandbox, const JudgedCase &saved) {
  std::optional<CaseText> text =
      isWrongCode(saved.diagnosis.judgement.verdict)
          ? unbake(saved.text, sandbox.oracle().context())
          : std::nullopt;
  if (!text)
    return saved;
  Diagnosis found = sandbox.diagnose(*text);
  return found.site() == saved.diagnosis.site() ? JudgedCase{*text, found}
                                                : saved;
}

std::string printCase(const CaseText &caseText, MLIRContext &context) {
  return printCase(*loadModule(caseText, context).value(), caseText.setup);
}

} // namespace passfuzz
