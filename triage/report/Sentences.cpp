//===- Sentences.cpp - A finding in a line --------------------------------===//

#include "triage/report/Sentences.h"

#include "generators/Editing.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

constexpr size_t longestTitle = 100 - titlePrefix.size();

/// The first line of `text`, cut at a word if it is longer than `most`.
static std::string shorten(StringRef text, size_t most) {
  StringRef line = text.split('\n').first;
  return line.size() <= most
             ? line.str()
             : (line.take_front(most - 4).rsplit(' ').first + " ...").str();
}

/// The names of the ops of `program` that say most, the culprit's first.
static SmallVector<StringRef> tellingOps(ModuleOp program, StringRef root) {
  llvm::SetVector<StringRef> names;
  for (Operation *op : edit::opsIn(program))
    if (op->getName().getStringRef() == root)
      names.insert(root);
  for (bool wantsGlue : {false, true})
    for (Operation *op : edit::opsIn(program))
      if (!op->hasTrait<OpTrait::ConstantLike>() && !edit::isTerminator(op) &&
          !isa<ModuleOp, CallableOpInterface>(op) &&
          !edit::hasImpliedBody(op->getParentOp()) &&
          edit::has(op, OpModel::Glue) == wantsGlue)
        names.insert(op->getName().getStringRef());
  return names.takeVector();
}

std::string titleOf(const Diagnosis &diagnosis, ModuleOp program) {
  const auto &[judgement, blame, frames, tags] = diagnosis;
  Culprit culprit = blame.culprit;
  if (culprit.kind == Culprit::Claim)
    return shorten(
        formatv("{0} is unsound: {1}", blame.pass, culprit.name).str(),
        longestTitle);
  // The report has the whole name.
  if (culprit.kind == Culprit::Pattern || culprit.kind == Culprit::Function) {
    StringRef name = StringRef(culprit.name).split('<').first;
    name.consume_front("mlir::");
    culprit.name = name.str();
  }
  auto [fault, beforeOps] = [&]() -> std::pair<std::string, StringRef> {
    if (judgement.verdict == Verdict::Crash) {
      StringRef name = culprit.kind == Culprit::Function
                           ? StringRef(culprit.name)
                           : StringRef();
      // Scopes give way first, and then the function.
      while (!name.empty() &&
             (blame.pass + " crashes in " + name).str().size() > longestTitle)
        name = name.split("::").second;
      return {name.empty() ? " crashes" : " crashes in " + name.str(), " on "};
    }
    if (judgement.verdict == Verdict::Hang)
      return {" runs out of time or memory", " on "};
    if (judgement.verdict == Verdict::InvalidIR)
      return {" leaves invalid IR", " for "};
    if (judgement.symptom == Symptom::LostFunction)
      return {" loses a public function", " with "};
    if (judgement.symptom == Symptom::UnresolvedCast)
      return {" leaves an unresolved cast", " for "};
    return {" miscompiles", " "};
  }();

  std::string title = blame.pass + ": " + culprit.describe() + fault;
  if (!culprit.isRewrite())
    title = blame.pass + fault;
  else if (title.size() > longestTitle)
    title = culprit.describe() + fault;
  if (culprit.kind == Culprit::VerifierRule && title.size() + 20 < longestTitle)
    return shorten(title + ": " + judgement.complaint, longestTitle);
  SmallVector<StringRef> ops = tellingOps(program, culprit.root);
  for (StringRef op : ArrayRef(ops).take_front(3))
    if (title.size() + beforeOps.size() + op.size() <= longestTitle)
      title += (std::exchange(beforeOps, ", ") + op).str();
  return shorten(title, longestTitle);
}

std::string reasonOf(const Diagnosis &diagnosis) {
  return diagnosis.judgement.verdict == Verdict::Lowering
             ? "after " + diagnosis.blame.pass + ", " +
                   diagnosis.judgement.effect
             : diagnosis.judgement.reason;
}

} // namespace passfuzz
