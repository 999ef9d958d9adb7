//===- Repeats.cpp - Findings that differ only in a name ------------------===//

#include "triage/group/Repeats.h"

#include "passfuzz/Catalogue.h"
#include "passfuzz/support/Context.h"
#include "triage/blame/Culprit.h"

#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace passfuzz {
namespace {

/// A rule of the verifier, and the op that breaks it if the rule names one.
struct Complaint {
  std::string op, words;
};

/// All that a rewrite sees of a structured op is its indexing maps.
enum class Subscript : uint8_t { OneLoop, Window, Other };

} // namespace

static std::optional<Complaint> complaintOf(const Finding &finding) {
  StringRef message = StringRef(finding.reason).split("verify: ").second;
  Culprit rule = Culprit::ofComplaint(message);
  if (message.empty() || rule.kind != Culprit::VerifierRule)
    return std::nullopt;
  auto [op, words] = StringRef(rule.name).split("' op ");
  if (words.empty())
    return Complaint{"", rule.name};
  return Complaint{op.drop_front().str(), words.str()};
}

/// The kinds of subscript of the structured ops that the blamed pass got.
static std::set<Subscript> subscriptsOf(const Finding &finding,
                                        MLIRContext &context) {
  std::set<Subscript> kinds;
  OwningModule module = parseModule(finding.before, context).value_or(nullptr);
  if (!module)
    return kinds;
  module->walk([&](mlir::IndexingMapOpInterface op) {
    for (AffineMap map : op.getIndexingMapsArray())
      for (AffineExpr subscript : map.getResults()) {
        int loops = llvm::count_if(llvm::seq(map.getNumDims()), [&](int loop) {
          return subscript.isFunctionOfDim(loop);
        });
        kinds.insert(isa<AffineDimExpr>(subscript) ? Subscript::OneLoop
                     : loops > 1                   ? Subscript::Window
                                                   : Subscript::Other);
      }
  });
  return kinds;
}

static bool isStructured(StringRef op, MLIRContext &context) {
  auto known = RegisteredOperationName::lookup(op, &context);
  return known && known->hasInterface<mlir::IndexingMapOpInterface>();
}

/// As `llvm.intr.vp.reduce.add` and `llvm.intr.vp.reduce.or` are.
static bool areKindsOfOneOp(StringRef a, StringRef b) {
  return a.count('.') > 2 && a.rsplit('.').first == b.rsplit('.').first;
}

/// The class template of a pattern; empty if its class is none.
static StringRef templateOf(StringRef culprit) {
  return culprit.starts_with("pattern ") && culprit.contains('<')
             ? culprit.split('<').first
             : "";
}

static bool breaksRuleAlike(const Finding &a, const Finding &b,
                            MLIRContext &context) {
  std::optional<Complaint> first = complaintOf(a), second = complaintOf(b);
  if (!first || !second || first->words != second->words)
    return false;
  if (StringRef name = templateOf(a.culprit); !name.empty())
    return name == templateOf(b.culprit);

  // What is left must have no culprit but the op of the complaint.
  auto sansOp = [](const Finding &finding, const Complaint &complaint) {
    auto [before, after] = StringRef(finding.culprit).split(complaint.op);
    return std::pair(before, after);
  };
  if (first->op.empty() || second->op.empty() ||
      sansOp(a, *first) != sansOp(b, *second))
    return false;
  if (isStructured(first->op, context) || isStructured(second->op, context))
    return isStructured(first->op, context) &&
           isStructured(second->op, context) &&
           subscriptsOf(a, context) == subscriptsOf(b, context);
  // The pass has not written these ops, but handed them what they cannot take.
  auto dialectOf = [](StringRef op) { return op.split('.').first; };
  return areKindsOfOneOp(first->op, second->op) ||
         (dialectOf(first->op) == dialectOf(second->op) &&
          StringRef(a.before).contains(first->op + " ") &&
          StringRef(b.before).contains(second->op + " "));
}

static Traits withoutFloat(Traits traits) {
  llvm::erase(traits, "float");
  return traits;
}

/// The dialect and the words of the undefined behaviour that the pass brings
/// in, without their numbers. Empty if it brings in none.
static std::string undefinedBehaviourOf(const Finding &finding) {
  static const llvm::Regex fault("[ (]([a-z_]+)\\.[a-z_0-9.]+: ([^)]*)");
  SmallVector<StringRef, 3> parts;
  if (!fault.match(finding.reason, &parts))
    return "";
  std::string words = (parts[1] + ":" + parts[2]).str();
  llvm::erase_if(words, [](char c) { return !llvm::isAlpha(c); });
  return words;
}

/// The traits of `finding` that name an op outside its structured ops.
static std::set<StringRef> surroundingsOf(const Finding &finding,
                                          MLIRContext &context) {
  std::set<StringRef> names;
  if (OwningModule module =
          parseModule(finding.before, context).value_or(nullptr))
    module->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<mlir::IndexingMapOpInterface>(op))
        return WalkResult::skip();
      if (StringRef name = op->getName().getStringRef();
          llvm::is_contained(finding.traits, name))
        names.insert(name);
      return WalkResult::advance();
    });
  return names;
}

/// Whether their structured ops are alike in their subscripts and in the ops
/// around them.
static bool haveLikeStructure(const Finding &a, const Finding &b,
                              MLIRContext &context) {
  return subscriptsOf(a, context) == subscriptsOf(b, context) &&
         surroundingsOf(a, context) == surroundingsOf(b, context);
}

static bool isUndefinedAlike(const Finding &a, const Finding &b,
                             MLIRContext &context) {
  std::string behaviour = undefinedBehaviourOf(a);
  if (behaviour.empty() || behaviour != undefinedBehaviourOf(b) ||
      a.tags != b.tags)
    return false;
  if (StringRef name = templateOf(a.culprit); !name.empty())
    return name == templateOf(b.culprit);
  if (a.culprit != b.culprit)
    return false;
  // A pure op is moved for what it declares, whatever the loop around it.
  if (llvm::any_of(a.tags, [](StringRef tag) {
        return tag.starts_with("speculation:");
      }))
    return true;
  return !subscriptsOf(a, context).empty() && haveLikeStructure(a, b, context);
}

/// What the structured ops of `finding` compute, whatever their names and their
/// types. Nothing if the pass does not keep them, and so may look at a name.
static std::optional<std::multiset<StringRef>>
arithmeticOf(const Finding &finding, MLIRContext &context) {
  OwningModule before = parseModule(finding.before, context).value_or(nullptr),
               after = parseModule(finding.after, context).value_or(nullptr);
  if (!before || !after)
    return std::nullopt;
  std::set<StringRef> kept;
  after->walk(
      [&](Operation *op) { kept.insert(op->getName().getStringRef()); });
  std::multiset<StringRef> arithmetic;
  bool keepsAll = true;
  before->walk([&](mlir::IndexingMapOpInterface structured) {
    keepsAll &= kept.contains(structured->getName().getStringRef());
    for (Region &body : structured->getRegions())
      for (Operation &op : body.getOps())
        if (!isa<CastOpInterface>(op))
          arithmetic.insert(op.getName().getStringRef().rtrim("if"));
  });
  if (!keepsAll || arithmetic.empty())
    return std::nullopt;
  return arithmetic;
}

static bool isWrongAlike(const Finding &a, const Finding &b,
                         MLIRContext &context) {
  if (!a.culprit.empty() || !b.culprit.empty() || a.tags != b.tags ||
      !undefinedBehaviourOf(a).empty() || !undefinedBehaviourOf(b).empty())
    return false;
  std::optional<std::multiset<StringRef>> arithmetic = arithmeticOf(a, context);
  return arithmetic && arithmetic == arithmeticOf(b, context) &&
         haveLikeStructure(a, b, context);
}

/// Whether `unnamed` is what `named` gives when its culprit is not found.
static bool lacksOnlyCulprit(const Finding &unnamed, const Finding &named) {
  return llvm::is_contained(named.aliases, unnamed.id) &&
         includes(unnamed.traits, withoutFloat(named.traits)) &&
         (!isWrongCode(named.verdict) ||
          undefinedBehaviourOf(unnamed) == undefinedBehaviourOf(named));
}

bool isRepeatOf(const Finding &finding, const Finding &other,
                MLIRContext &context) {
  if (finding.verdict != other.verdict &&
      !(isWrongCode(finding.verdict) && isWrongCode(other.verdict)))
    return false;
  // In a user's passes, two classes may have one name by chance.
  if (finding.pass != other.pass) {
    const Registry &registry = Registry::of(&context);
    StringRef culprit = finding.culprit;
    return culprit == other.culprit && culprit.starts_with("pattern ") &&
           !culprit.starts_with("pattern for ") &&
           findPass(registry, finding.pass) && findPass(registry, other.pass);
  }
  if (lacksOnlyCulprit(finding, other) || lacksOnlyCulprit(other, finding))
    return true;
  if (finding.verdict == Verdict::Hang)
    return withoutFloat(finding.traits) == withoutFloat(other.traits);
  if (isWrongCode(finding.verdict))
    return isUndefinedAlike(finding, other, context) ||
           isWrongAlike(finding, other, context);
  return finding.verdict == Verdict::InvalidIR &&
         breaksRuleAlike(finding, other, context);
}

} // namespace passfuzz
