//===- Interpreter.h - The machine that op semantics run on -----*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_INTERPRETER_H
#define PASSFUZZ_SEMANTICS_INTERPRETER_H

#include "passfuzz/Registry.h"
#include "passfuzz/semantics/Memory.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringMap.h"

#include <functional>

namespace passfuzz {

/// The state of one run. Whatever fails here has recorded its fault, so a
/// handler only passes the failure on.
///
/// Before a handler runs, its op's result types are known to be supported.
/// After it, a tensor or memref result whose shape contradicts its type is
/// undefined.
class Interpreter {
public:
  Interpreter(ModuleOp module, const RunOptions &options);

  const RunOptions &options() const { return runOptions; }
  Memory &memory() { return heap; }
  /// What a dialect keeps for the length of a run. It is made at the first
  /// call, from the interpreter if `T` takes one.
  template <typename T>
  T &state() {
    static char key;
    if (auto found = states.find(&key); found != states.end())
      return *static_cast<T *>(found->second.get());
    std::shared_ptr<T> fresh;
    if constexpr (std::is_constructible_v<T, Interpreter &>)
      fresh = std::make_shared<T>(*this);
    else
      fresh = std::make_shared<T>();
    states[&key] = fresh;
    return *fresh;
  }
  const Environment &environment() const { return runEnvironment; }

  //===--- Values. References last until the next `set` or `run`. ---===//

  const Datum &get(Value value) const { return frame->find(value)->second; }
  Data get(ValueRange values) const;
  /// Null if the running function has not set `value`.
  const Datum *find(Value value) const;
  const Scalar &scalar(Value value) const { return get(value).scalar(); }
  const Tensor &tensor(Value value) const { return get(value).tensor(); }
  const MemRef &memRef(Value value) const { return get(value).memRef(); }

  /// These always succeed, so that a handler can end with them.
  LogicalResult set(Value value, Datum datum) {
    (*frame)[value] = std::move(datum);
    return success();
  }
  LogicalResult set(ValueRange values, ArrayRef<Datum> data);

  /// The value of an integer on which control flow, an address or a shape
  /// depends. Poison is undefined there, and an open value is undecided.
  FailureOr<int64_t> concrete(Operation *op, const Scalar &scalar);
  FailureOr<int64_t> concrete(Operation *op, OpFoldResult value);
  FailureOr<Dims> concrete(Operation *op, ValueRange values);
  FailureOr<Dims> concrete(Operation *op, ArrayRef<OpFoldResult> values);
  FailureOr<Dims> concrete(Operation *op, const Tensor &values);

  /// The sizes of `type` in this run: a scalable one is `vscale` times its own.
  Dims shapeOf(VectorType type) const;

  /// A tensor of integer zeros to fill in, counted against the limits.
  FailureOr<Tensor> makeTensor(Operation *op, ScalarType type,
                               ArrayRef<int64_t> shape);
  /// The value of a constant attribute, counted against the limits.
  FailureOr<Datum> constant(Operation *op, Attribute attribute);

  /// Poison that `op` made by breaking the rule that `message` states.
  Scalar poison(Operation *op, const Twine &message,
                Fault::Kind kind = Fault::Poison, StringRef dispute = "");
  /// What unwritten memory or an empty tensor that `op` made holds.
  Scalar unwritten(Operation *op);
  /// What made `poison`.
  const Fault &originOf(const Scalar &poison) const {
    return poisonNotes[poison.poisonNote()];
  }

  //===--- Control ---===//

  /// Runs `region` from its entry block, and gives the operands of the
  /// terminator that leaves it. The values inside stay readable afterwards.
  FailureOr<Data> run(Region &region, ArrayRef<Datum> arguments);
  /// For a terminator: go on at `successor`.
  LogicalResult branch(Block *successor, ValueRange operands);
  /// Runs `callee`'s body with fresh values and a fresh stack frame.
  FailureOr<Data> call(FunctionOpInterface callee, ArrayRef<Datum> arguments);

  Operation *lookUp(Operation *from, SymbolRefAttr symbol) {
    return symbols.lookupNearestSymbolFrom(from, symbol);
  }
  /// The state of the global that `definition` declares; empty at first.
  std::optional<Datum> &global(Operation *definition) {
    return globals[definition];
  }

  /// Makes a scalar, tensor or memref the next printed result.
  LogicalResult print(Operation *op, const Datum &datum, Type type);

  /// Counts work that running ops and making tensors do not show.
  LogicalResult charge(Operation *op, int64_t count) {
    steps += count;
    return steps <= runOptions.limits.steps ? success() : outOfSteps(op);
  }
  /// Counts the elements of a new tensor or buffer.
  LogicalResult chargeElements(Operation *op, ArrayRef<int64_t> shape);

  //===--- Faults. These always fail. ---===//

  LogicalResult fail(Fault fault);
  LogicalResult fail(Fault::Kind kind, Operation *op, const Twine &message) {
    return fail({kind, op, message.str()});
  }
  LogicalResult undefined(Operation *op, const Twine &message) {
    return fail(Fault::Undefined, op, message);
  }
  LogicalResult unsupported(Operation *op, const Twine &message) {
    return fail(Fault::Unsupported, op, message);
  }
  /// A campaign counts such runs under `id`, or else under the op's name.
  LogicalResult undecided(Operation *op, StringRef id, const Twine &message) {
    exempt({Exemption::Undecided, id});
    return undecided(op, message);
  }
  LogicalResult undecided(Operation *op, const Twine &message) {
    return fail(Fault::Undecided, op, message);
  }
  /// Blames the op that made `poison`, which reached `use`.
  LogicalResult poisonReached(const Scalar &poison, const Twine &use);
  /// Succeeds if each subscript is inside its dimension.
  LogicalResult checkBounds(Operation *op, ArrayRef<int64_t> index,
                            ArrayRef<int64_t> shape);

  //===--- Notes on the run ---===//

  void noteOutsideSpec() { outcome.outsideSpec = true; }
  void noteEvent(Event event) { outcome.events.push_back(std::move(event)); }
  void exempt(Exemption exemption) {
    if (!llvm::is_contained(outcome.exemptions, exemption))
      outcome.exemptions.push_back(exemption);
  }
  /// Says that the rule with this id allows more than one value.
  void tolerate(StringRef id) { exempt({Exemption::Tolerance, id}); }

  /// Runs `entry` from a clean state. Call it once.
  Run start(EntryPoint entry, const Input &input) &&;

private:
  friend class Thread;
  using Frame = DenseMap<Value, Datum>;
  /// What the registry says of one kind of op.
  struct Handler {
    const Meaning *meaning = nullptr;
    bool takesObjects = false;
  };

  LogicalResult execute(Operation *op);
  LogicalResult checkShapes(Operation *op);
  LogicalResult outOfSteps(Operation *op);
  LogicalResult runEntry(EntryPoint entry, const Input &input);
  FailureOr<Tensor> observe(Operation *op, const Datum &datum, Type type,
                            const Twine &use);

  const Registry &registry;
  RunOptions runOptions;
  Environment runEnvironment;
  Memory heap;
  SymbolTableCollection symbols;
  Frame *frame = nullptr;
  Block *nextBlock = nullptr;
  DenseMap<OperationName, Handler> meanings;
  DenseMap<Operation *, std::optional<Datum>> globals;
  std::vector<Fault> poisonNotes;
  std::vector<Tensor> printed;
  int64_t steps = 0, elements = 0;
  int depth = 0;
  /// Whether any value so far has had an `ObjectType`.
  bool hasObjects = false;
  Run outcome;
  DenseMap<const void *, std::shared_ptr<void>> states;
};

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_INTERPRETER_H
