//===- Bake.cpp - Putting an input into the program -----------------------===//

#include "triage/reduce/Bake.h"

#include "generators/Editing.h"
#include "oracle/Lowering.h"
#include "passfuzz/StridedBuffer.h"
#include "passfuzz/semantics/Aliasing.h"
#include "passfuzz/semantics/CallingConvention.h"
#include "passfuzz/semantics/Layout.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

namespace passfuzz {

static Value writeArgument(OpBuilder &builder, Type type, const Tensor &value,
                           uint64_t layout) {
  if (layout == 0 || !hasDynamicLayout(type))
    return edit::makeConstant(builder, type, value);
  const Registry &registry = Registry::of(type.getContext());
  return registry.all<StridedBufferWriter>().front().write(builder, type, value,
                                                           layout);
}

func::FuncOp writeMain(OpBuilder builder, EntryPoint entry, const Input &input,
                       bool copyTensors) {
  auto main = func::FuncOp::create(builder, entry.getLoc(), "main",
                                   builder.getFunctionType({}, {}));
  builder.setInsertionPointToStart(main.addEntryBlock());
  SmallVector<Value> arguments;
  ArrayRef<Type> types = entry.getArgumentTypes();
  for (auto [position, type, value] : llvm::enumerate(types, input)) {
    size_t first = findFirstAlias(types, input, position);
    arguments.push_back(
        first < position
            ? arguments[first]
            : writeArgument(builder, type, value, input.environment.layout));
  }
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
  if (!isValidDraft(*module))
    return caseText;

  CaseText baked = caseText;
  baked.program = printModule(*module);
  baked.entry = "main";
  baked.input = Input();
  return baked;
}

/// `reduced` as a program that needs no input, with a fresh diagnosis: its
/// @main calls the entry on constants, and returns the results and then the
/// buffer arguments. The program stays as it is if it has no input, or the
/// input no constant form.
static JudgedCase
bakeInput(const JudgedCase &reduced, MLIRContext &context,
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

/// Whether it shows only on some inputs.
static bool needsInput(const Judgement &judgement) {
  return judgement.verdict == Verdict::Unsound
             ? !judgement.input.empty()
             : isWrongCode(judgement.verdict) &&
                   !breaksInterface(judgement.symptom);
}

static bool showsSameFault(const Diagnosis &found, const Diagnosis &wanted) {
  return isSameKind(wanted.judgement.verdict, found.judgement.verdict) &&
         (found.site() == wanted.site() ||
          (found.blame.pass == wanted.blame.pass &&
           wanted.blame.culprit.kind != Culprit::Claim));
}

std::optional<Fault::Kind> findUndefinedAfter(const CaseText &text,
                                              const Diagnosis &diagnosis,
                                              MLIRContext &context) {
  const Judgement &judgement = diagnosis.judgement;
  OwningModule after =
      parseModule(diagnosis.blame.after, context).value_or(nullptr);
  EntryPoint entry = after ? EntryPoint::find(*after, text.entry) : nullptr;
  if (!entry || entry.isExternal() ||
      entry.getNumArguments() != judgement.input.size())
    return std::nullopt;
  Run run = interpret(entry, judgement.input,
                      {.vscale = judgement.vscale.value_or(1)});
  return run.fault && run.fault->isUndefined() ? std::optional(run.fault->kind)
                                               : std::nullopt;
}

/// A file holds a seed and no input, so one of the seed's inputs must fail.
static std::optional<JudgedCase>
withDrawnInputs(const JudgedCase &judged,
                function_ref<Diagnosis(const CaseText &)> diagnose) {
  CaseText text = judged.text;
  text.input.reset();
  text.screen = text.options.requireDefined = false;
  text.options.rounds = OracleOptions().rounds;
  int seeds = needsInput(judged.diagnosis.judgement) ? 4 : 1;
  for (; seeds > 0; --seeds, text.setup.seed += text.options.rounds)
    if (Diagnosis found = diagnose(text);
        showsSameFault(found, judged.diagnosis))
      return JudgedCase{text, std::move(found)};
  return std::nullopt;
}

std::optional<JudgedCase>
chooseSavedForm(const JudgedCase &reduced, const JudgedCase &original,
                MLIRContext &context,
                function_ref<Diagnosis(const CaseText &)> diagnose) {
  std::optional<JudgedCase> baked;
  if (needsInput(reduced.diagnosis.judgement)) {
    // The added call may meet a second fault of the same pass.
    bool wasUndefined =
        findUndefinedAfter(reduced.text, reduced.diagnosis, context)
            .has_value();
    baked = bakeInput(reduced, context, [&](const CaseText &text) {
      Diagnosis found = diagnose(text);
      return !wasUndefined && findUndefinedAfter(text, found, context)
                 ? Diagnosis()
                 : found;
    });
    if (!baked->text.input || !baked->text.input->empty() ||
        !showsSameFault(baked->diagnosis, reduced.diagnosis))
      baked.reset();
  }
  // An input that dwarfs the program is better left to the seed.
  constexpr size_t mostInputText = 64 << 10;
  if (baked &&
      baked->text.program.size() < reduced.text.program.size() + mostInputText)
    return baked;
  if (std::optional<JudgedCase> drawn = withDrawnInputs(reduced, diagnose))
    return drawn;
  return baked ? baked : withDrawnInputs(original, diagnose);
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
  Input &input = text.input.emplace();
  for (auto [position, argument] : llvm::enumerate(call.getArgOperands()))
    if (llvm::count(call.getArgOperands(), argument) > 1)
      addAlias(input, position);
  call->erase();
  Run run = interpret(main, Input(), {});
  if (run.fault || run.results.size() < callee.getNumArguments())
    return std::nullopt;
  llvm::append_range(
      input, ArrayRef(run.results).take_front(callee.getNumArguments()));
  main.erase();
  for (Operation *unused : edit::unusedSymbols(*module, callee))
    unused->erase();
  text.program = printModule(*module);
  text.entry = callee.getName();
  return text;
}

JudgedCase takeOutInput(SandboxedOracle &sandbox, const JudgedCase &saved) {
  std::optional<CaseText> text =
      isWrongCode(saved.diagnosis.judgement.verdict) ||
              saved.diagnosis.judgement.verdict == Verdict::Unsound
          ? unbake(saved.text, sandbox.oracle().context())
          : std::nullopt;
  if (!text)
    return saved;
  for (uint64_t layout : {uint64_t(0), layoutWithGaps}) {
    text->input->environment.layout = layout;
    if (Diagnosis found = sandbox.diagnose(*text);
        found.site() == saved.diagnosis.site())
      return {*text, found};
  }
  return saved;
}

std::string printCase(const CaseText &caseText, MLIRContext &context) {
  return printCase(*loadModule(caseText, context).value(), caseText.setup);
}

} // namespace passfuzz
