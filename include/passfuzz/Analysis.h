//===- Analysis.h - Holding an analysis's claims against runs ---*- C++ -*-===//
//
// An `Analysis` asks MLIR what it claims of a program. The resulting `Claims`
// are then shown each run of the program, and say which claims held. They see
// the same whether the interpreter runs the program itself, or what a user's
// lowering makes of it.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_ANALYSIS_H
#define PASSFUZZ_ANALYSIS_H

#include "passfuzz/Catalogue.h"
#include "passfuzz/semantics/Memory.h"
#include "passfuzz/semantics/Reference.h"
#include "passfuzz/support/Random.h"

#include "mlir/IR/IRMapping.h"

namespace passfuzz {

/// How the stock mlir-opt shows that a claim is made.
struct Demonstration {
  /// As `--pass-pipeline` takes it, inside `builtin.module(...)`.
  std::string passes;
  /// An extended regular expression for a line of the output or of the
  /// diagnostics. `@LINE@` stands for the line of the op that has the attribute
  /// `markName`.
  std::string pattern;
  /// The claim is that no line matches.
  bool isNegated = false;
  /// If not empty, the text to use in place of the program.
  std::string program;

  static constexpr StringLiteral markName = "claim";
};

struct FalseClaim {
  /// The first op whose claim is false.
  Operation *op;
  /// Such as "range". Findings are grouped by the kind and the subject, and
  /// their ids are hashed from them.
  std::string kind;
  /// Clauses for "NAME claims that `claim`, but `truth`".
  std::string claim, truth;
  /// If empty, the name of `op`.
  std::string subject;
  /// For a claim that `Claims::undefined` refutes: an access outside a buffer
  /// in the lowered op confirms nothing.
  bool needsArithmeticFault = false;

  // Each of these is optional, and edits a copy of the program.

  /// Adds the ops and attributes that a test pass of MLIR looks for.
  std::function<std::optional<Demonstration>(const IRMapping &copy)> show;
  /// Makes the program one that a pass miscompiles if it believes the claim.
  std::function<void(const IRMapping &copy)> expose;
};

/// What claims see of a run, and say of it. Nothing that they say counts unless
/// the run is defined to its end: see `Claims::undefined` for the exception.
class RunView {
public:
  /// Null if the value is not known, as when a lowering has changed its type.
  /// Its definition must dominate the op that is running.
  virtual const Datum *find(Value value) const = 0;
  /// Nothing unless it is one known integer: neither poison nor open.
  std::optional<int64_t> integer(Value value) const;

  /// The ops that have started and not ended, outermost first. Empty from the
  /// moment that threads take turns.
  virtual ArrayRef<Operation *> inProgress() const = 0;

  /// Counts a claim, which any address of its own stands for, as checked.
  virtual void hold(const void *claim) = 0;
  /// The same for a claim that is `slack` away from being false at one of its
  /// edges. The search for inputs tries to bring that down.
  virtual void hold(const void *claim, unsigned edge, uint64_t slack) = 0;
  /// The claims are told nothing more of this run.
  virtual void refute(FalseClaim claim) = 0;

protected:
  ~RunView() = default;
};

struct MemoryAccess {
  enum Kind : uint8_t { Read, Write, Free } kind;
  const Buffer &buffer;
  int64_t cell;
};

/// What one analysis claims of one program.
class Claims {
public:
  virtual ~Claims() = default;

  /// Before each run; for `Analysis::Nothing`, once and with no run.
  virtual void start(RunView &run) {}
  /// A result or a block argument has got a value, and so have its siblings.
  virtual void defined(Value value, RunView &run) {}
  /// In both, `op` is the last of those in progress.
  virtual void before(Operation *op, RunView &run) {}
  virtual void after(Operation *op, RunView &run) {}
  /// The last op in progress touches memory.
  virtual void accessed(const MemoryAccess &access, RunView &run) {}
  /// The run ends in undefined behaviour of the last op in progress. A claim
  /// that is refuted here counts if its op is still undefined once it is
  /// lowered to the LLVM dialect.
  virtual void undefined(const Fault &fault, RunView &run) {}
};

struct Analysis {
  /// For `--analysis`.
  StringRef name;
  /// `module` is a copy that outlives the claims. The edges that this reaches
  /// guide the search, and a crash in it is a finding. So is a hang: call
  /// `nextQuery` between queries, each of which then has a pass's time.
  std::unique_ptr<Claims> (*ask)(ModuleOp module,
                                 function_ref<void()> nextQuery);
  /// What its claims need to see. Each includes the one before it.
  enum Sight : uint8_t { Nothing, Values, Accesses } sees = Values;
  /// Programs of which it has much to say.
  std::vector<Workload> workloads;
  /// The passes that act on its claims, as `--pass` spells them.
  std::vector<StringRef> believers;
  /// If set, it edits a new program of a user's ops, whose seeds were not
  /// written for this analysis, so that there is more to claim of it.
  void (*enrich)(ModuleOp module, Random &random) = nullptr;
};

/// Also gives it a share of the campaigns that name no pass.
void addAnalysis(Registry &registry, Analysis analysis);

/// The error lists those that there are.
absl::StatusOr<const Analysis *> findAnalysis(const Registry &registry,
                                              StringRef name);

/// For sentences: "the arith.addi on line 4".
std::string describeOp(Operation *op);
/// "the result of the arith.addi on line 4".
std::string describeValue(Value value);

} // namespace passfuzz

#endif // PASSFUZZ_ANALYSIS_H
