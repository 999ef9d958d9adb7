//===- Prober.cpp - Asking a dialect's own code what it accepts -----------===//

#include "fuzz/learning/Prober.h"

#include "generators/learned/Fragments.h"
#include "generators/learned/Signature.h"
#include "generators/learned/Types.h"
#include "generators/learned/Variations.h"
#include "generators/learned/Writer.h"
#include "mutators/Pieces.h"
#include "oracle/UserLowering.h"
#include "oracle/jit/SharedLibraries.h"
#include "oracle/outside/OptTool.h"
#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"
#include "support/Dialects.h"
#include "support/Source.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cstring>
#include <set>

namespace passfuzz {

using namespace learned;

constexpr SandboxLimits probeLimits{absl::Seconds(1), absl::Seconds(10),
                                    size_t(900) << 20};

constexpr const char *adviceOnTypes =
    "add seeds whose functions take and give numbers and small arrays, "
    "or let --lower convert their signatures";

Prober::Prober(const Toolchain &toolchain, Setup setup, const Model &model)
    : setup(std::move(setup)), model(model), oracle(toolchain, *progress),
      sandbox(progress, probeLimits, [this](StringRef request) {
        return wire::encode(answer(wire::decode<DialectProbe>(request)));
      }) {
  oracle.passes().outsideToolTime = absl::Seconds(2);
}

bool Prober::isSlow() {
  OptTool *tool = oracle.passes().outsideTool();
  return tool && !tool->attach().ok();
}

ProbeResult Prober::ask(const DialectProbe &probe) {
  lastRisk->front() = 0;
  auto reply = sandbox.call(wire::encode(probe));
  // An earlier seed may have left a type of the same name in the context.
  if (auto *text = std::get_if<std::string>(&reply);
      text && probe.kind == DialectProbe::Read &&
      wire::decode<ProbeResult>(*text).reach == ProbeResult::Refused) {
    sandbox.restart();
    reply = sandbox.call(wire::encode(probe));
  }
  auto *death = std::get_if<Death>(&reply);
  if (!death)
    return wire::decode<ProbeResult>(std::get<std::string>(reply));
  return {
      .reach =
          isPass(death->phase) ? ProbeResult::Verifies : ProbeResult::Refused,
      .complaint =
          (probe.kind == DialectProbe::Read ? probe.name + ": " : "") +
          (isPass(death->phase) ? death->pass : "the parser or the verifier") +
          " " + death->how,
      .isTooCostly =
          death->cause == Death::Time || death->cause == Death::Memory,
      .changed = death->phase == Phase::PassUnderTest,
      .names = {lastRisk->data()}};
}

ProbeResult Prober::read(const DialectProbe &probe) {
  // Tests use unregistered ops to make values and to keep them alive.
  MLIRContext &context = oracle.context();
  context.allowUnregisteredDialects();
  OptTool *tool = oracle.passes().outsideTool();
  absl::StatusOr<Program> program =
      loadProgram(probe.text, probe.name, context);
  if (!program.ok() && tool)
    program = tool->read(probe.text, probe.name, context);
  if (!program.ok())
    return {ProbeResult::Refused, messageOf(program.status())};
  OwningModule &module = program->module;

  auto isPlaceholder = [&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    return !op->isRegistered() &&
           (!tool || dialect == "test" || !tool->mayKnowDialect(dialect));
  };
  ProbeResult result{ProbeResult::Verifies};
  llvm::append_range(result.names,
                     llvm::map_range(dialectsOf(*module, isPlaceholder),
                                     std::mem_fn(&StringRef::str)));
  result.facts = factsOf(*module, isPlaceholder);
  constexpr size_t opsPerPiece = 4;
  for (auto function :
       llvm::make_early_inc_range(module->getOps<func::FuncOp>())) {
    // A test's large tensors are made small in its fragments.
    if (!isLarge(function) || llvm::any_of(statementsIn(function), isUserOp))
      continue;
    forEachPiece(function, opsPerPiece, [&](OwningModule piece) {
      result.pieces.push_back(printModule(*piece));
      return false;
    });
    function.eraseBody();
    function.setPrivate();
  }
  result.fragments = cutIntoFragments(*module, isPlaceholder);
  return result;
}

ProbeResult Prober::check(ModuleOp module, StringRef op, Random &random) {
  func::FuncOp function = functionOf(module);
  keepAllLive(function);
  if (absl::Status valid = verifyModule(module); !valid.ok())
    return {ProbeResult::Refused, messageOf(valid)};
  ProbeResult result{.reach = ProbeResult::Verifies,
                     .fragments = {describe(module, op)}};

  OwningModule lowered = module.clone();
  useBuiltinSignature(model, functionOf(*lowered), random);
  model.habits.useOwnFunction(*lowered);
  if (absl::Status valid = verifyModule(*lowered); !valid.ok())
    return {ProbeResult::Refused, messageOf(valid)};
  // With no lowering, an outside tool only verifies.
  if (std::optional<PassFailure> failure = lowerToUpstream(
          oracle,
          setup.lowerings.empty() ? Pipeline() : setup.lowerings.front(),
          lowered)) {
    if (failure->detail == PassFailure::Unreadable)
      return {ProbeResult::Refused,
              failure->message.substr(OptTool::unreadable.size())};
    result.isTooCostly = failure->detail == PassFailure::TooSlow;
    result.complaint = failure->pass + ": " + failure->message;
    return result;
  }

  EntryPoint entry = EntryPoint::find(*lowered, entryName);
  SmallVector<Operation *> ops = statementsIn(*lowered);
  if (auto *left = llvm::find_if(ops,
                                 [](Operation *op) {
                                   return isUserOp(op) &&
                                          !isa<SymbolOpInterface>(op) &&
                                          !isa<ModuleOp>(op->getParentOp());
                                 });
      left != ops.end()) {
    result.complaint =
        formatv("{0} {1}", (*left)->getName(),
                setup.lowerings.empty() ? "has no meaning here"
                                        : "is left, and has no meaning here");
    result.advice = "add to --lower the passes that take this to upstream ops "
                    "or to the LLVM dialect";
    return result;
  }
  result.reach = ProbeResult::Lowers;
  Limits limits = Limits::forFuzzing();
  if (std::optional<std::string> why =
          entry ? whyNoInputs(entry, limits) : "no function is left") {
    result.complaint = *why;
    result.advice = adviceOnTypes;
    return result;
  }
  for (const Trial &trial : drawTrials(entry, /*seed=*/0, {limits})) {
    // Compiled runs can be compared where the user's library is all that lacks.
    const std::optional<Fault> &fault = trial.reference.fault;
    bool needsLibrary = fault && fault->kind == Fault::Unsupported &&
                        isa<CallOpInterface>(fault->op) &&
                        callsSharedLibrary(*lowered) &&
                        !findOutsideCall(*lowered);
    if (fault && !needsLibrary) {
      result.complaint = describeFault(*fault, /*withPlace=*/false);
      result.isTooCostly = fault->kind == Fault::Limit;
      result.advice =
          fault->kind != Fault::Unsupported ? ""
          : isa<CallOpInterface>(fault->op)
              ? "give the library that has this function with --shared-libs"
              : adviceOnTypes;
    } else {
      result.reach = ProbeResult::Runs;
    }
  }
  return result;
}

/// The types that a verifier's complaint quotes.
static SmallVector<Type> typesIn(StringRef complaint, MLIRContext &context) {
  SmallVector<Type> types;
  for (StringRef quoted : llvm::split(complaint, '\''))
    if (quoted.contains('<') && quoted.ends_with(">"))
      if (Type type = parseType(quoted, &context))
        types.push_back(type);
  return types;
}

/// A new attribute or operand type may call for another result type.
ProbeResult Prober::checkWithRepair(ModuleOp module, StringRef name,
                                    Random &random) {
  ProbeResult result = check(module, name, random);
  Operation *op = functionOf(module).front().back().getPrevNode();
  if (result.reach != ProbeResult::Refused || name.empty() || !op ||
      op->getNumResults() == 0)
    return result;
  SmallVector<Type> types = typesIn(result.complaint, oracle.context());
  llvm::append_range(types, guessResultTypes(op));
  llvm::erase(types, op->getResult(0).getType());
  constexpr size_t mostGuesses = 4;
  for (Type type : ArrayRef(types).take_front(mostGuesses)) {
    op->getResult(0).setType(type);
    if (ProbeResult repaired = check(module, name, random);
        repaired.reach != ProbeResult::Refused) {
      repaired.wasRepaired = true;
      return repaired;
    }
  }
  return result;
}

/// The words that follow `prefix` in the files at `paths`, up to `end`.
static std::vector<std::string> findWords(ArrayRef<std::string> paths,
                                          StringRef prefix, char end) {
  std::set<std::string> words;
  for (const std::string &path : paths) {
    auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    StringRef rest = file ? (*file)->getBuffer() : "";
    while (const void *found =
               memmem(rest.data(), rest.size(), prefix.data(), prefix.size())) {
      rest = rest.drop_front(static_cast<const char *>(found) - rest.data() +
                             prefix.size());
      StringRef word =
          rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      if (!word.empty() && word.size() < rest.size() &&
          rest[word.size()] == end)
        words.insert(word.str());
    }
  }
  return {words.begin(), words.end()};
}

std::vector<std::string> Prober::listAttributes(Operation *op,
                                                ModuleOp module) {
  std::vector<std::string> names;
  for (StringAttr name : op->getName().getAttributeNames())
    names.push_back(name.str());
  OptTool *tool = oracle.passes().outsideTool();
  if (op->isRegistered() || !tool)
    return names;

  // The code that MLIR generates for an op has a message for each attribute.
  // Given as plain attributes of a wrong type, those of this op disappear.
  if (!toolAttributes)
    toolAttributes = findWords(tool->binaries(), "Invalid attribute `", '`');
  NamedAttrList settings = settingsOf(op);
  if (!op->getPropertiesAsAttribute())
    (void)op->setPropertiesFromAttribute(DictionaryAttr::get(op->getContext()),
                                         [&] { return op->emitError(); });
  for (const std::string &name : *toolAttributes)
    if (!settings.get(name))
      op->setDiscardableAttr(name, UnknownLoc::get(op->getContext()));
  OwningModule echo = module.clone();
  if (oracle.passes().lowerUserOps({}, echo))
    return {};
  Operation *returned = functionOf(*echo).front().back().getPrevNode();
  llvm::copy_if(
      *toolAttributes, std::back_inserter(names),
      [&](StringRef name) { return !returned->getDiscardableAttr(name); });
  return names;
}

std::vector<std::string> Prober::listOps(StringRef dialect) {
  std::vector<std::string> names;
  if (oracle.context().getOrLoadDialect(dialect)) {
    // Of an upstream dialect that has recipes, only plain arithmetic is wanted.
    for (RegisteredOperationName op :
         oracle.context().getRegisteredOperationsByDialect(dialect))
      if (!op.hasTrait<OpTrait::IsTerminator>() &&
          (!oracle.toolchain.registry.findModel(op.getStringRef()) ||
           op.hasTrait<OpTrait::SameOperandsAndResultType>()))
        names.push_back(op.getStringRef().str());
  } else if (OptTool *tool = oracle.passes().outsideTool()) {
    for (const std::string &word :
         findWords(tool->binaries(), (dialect + ".").str(), '\0'))
      names.push_back((dialect + "." + word).str());
  }
  return names;
}

bool Prober::passesChange(ModuleOp module) {
  if (!analysisOf(setup.pipeline).empty())
    return true;
  OwningModule copy = module.clone();
  model.habits.useOwnFunction(*copy);
  llvm::hash_code before = structuralHash(*copy);
  std::optional<PassFailure> failure =
      oracle.passes().test(setup.pipeline, copy);
  return failure ? failure->kind != PassFailure::Declined &&
                       failure->kind != PassFailure::Foreign
                 : structuralHash(*copy) != before;
}

ProbeResult Prober::answer(const DialectProbe &probe) {
  if (probe.kind == DialectProbe::Read)
    return read(probe);
  if (probe.kind == DialectProbe::ListOps)
    return {.names = listOps(probe.name)};
  MLIRContext &context = oracle.context();
  Random random(probe.seed);
  OwningModule module = probe.kind == DialectProbe::Sample
                            ? writeProgram(model, context, random)
                            : parseFragment(probe.fragment, context);
  if (!module)
    return {};
  usePlainFunctions(*module);
  func::FuncOp function = functionOf(*module);
  Operation *op = function.front().back().getPrevNode();

  switch (probe.kind) {
  case DialectProbe::ListAttributes:
    return {.names = listAttributes(op, *module)};
  case DialectProbe::RunPasses:
    return {.changed = passesChange(*module)};
  case DialectProbe::Set: {
    FirstError error(context);
    Attribute value = parseAttribute(probe.text, &context);
    if (!value || !withSetting(op, probe.name, value))
      return {ProbeResult::Refused, error.message};
    return check(*module, probe.fragment.op, random);
  }
  case DialectProbe::Vary: {
    Editor editor{function, model, random};
    if (failed(varyAtRandom(editor)) || editor.risks.empty() ||
        !model.habits.allow(function, /*isExample=*/true) ||
        llvm::any_of(editor.risks, [&](StringRef risk) {
          // What has always been refused is asked about less and less.
          Tally tally = model.edits.lookup(risk);
          return tally.isTooCostly ||
                 (tally.accepted == 0 && random.below(tally.tried + 2) > 1);
        }))
      return {};
    *llvm::copy(
        StringRef(editor.risks.front()).take_front(lastRisk->size() - 1),
        lastRisk->begin()) = 0;
    op = function.front().back().getPrevNode();
    ProbeResult result = checkWithRepair(
        *module, probe.fragment.op.empty() ? "" : op->getName().getStringRef(),
        random);
    result.names = std::move(editor.risks);
    return result;
  }
  default: {
    ProbeResult result = check(*module, probe.fragment.op, random);
    if (probe.kind == DialectProbe::Sample &&
        result.reach != ProbeResult::Refused)
      result.changed = passesChange(*module);
    return result;
  }
  }
}

} // namespace passfuzz
