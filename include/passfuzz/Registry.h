//===- Registry.h - All that is known of ops and passes ---------*- C++ -*-===//

#ifndef PASSFUZZ_REGISTRY_H
#define PASSFUZZ_REGISTRY_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringMap.h"

#include <functional>
#include <memory>
#include <vector>

namespace passfuzz {

class Interpreter;
struct OpModel;

/// What an op does. It sets every result of the op, or reports a fault.
using Meaning = std::function<LogicalResult(Interpreter &, Operation *)>;

/// Dialects tell passfuzz of themselves here, and its engines name no op. Fill
/// it before fuzzing starts; from then on it does not change.
class Registry {
public:
  Registry();
  Registry(const Registry &) = delete;
  ~Registry();

  /// The registry that `context` was made with.
  static const Registry &of(MLIRContext *context);

  //===--- Ops: see OpModel.h ---===//

  /// What is known of an op, to add to. It is empty at first.
  OpModel &model(StringRef op);
  template <typename OpT>
  OpModel &model() {
    return model(OpT::getOperationName());
  }
  /// Null if nothing is known of `op`.
  const OpModel *findModel(StringRef op) const;

  /// Gives an op its meaning.
  OpModel &define(StringRef op, Meaning meaning);
  /// `meaning` is `LogicalResult(Interpreter &, OpT)`.
  template <typename OpT, typename Fn>
  OpModel &define(Fn meaning) {
    return define(OpT::getOperationName(),
                  [meaning](Interpreter &in, Operation *op) -> LogicalResult {
                    return meaning(in, cast<OpT>(op));
                  });
  }
  /// For terminators that only hand their operands to their parent.
  template <typename... OpTs>
  void defineYields() {
    (define(OpTs::getOperationName(),
            [](Interpreter &, Operation *) { return success(); }),
     ...);
  }
  /// The names of the ops that have a meaning, sorted.
  std::vector<StringRef> definedOps() const;

  //===--- Everything else: a list for each type of entry ---===//

  /// Adds a `Recipe`, a `PassEntry`, a `LoweringStep` or the like. The strings
  /// that it refers to must outlive the registry.
  template <typename Entry>
  void add(Entry entry) {
    std::shared_ptr<void> &list = lists[TypeID::get<Entry>()];
    if (!list)
      list = std::make_shared<std::vector<Entry>>();
    static_cast<std::vector<Entry> *>(list.get())->push_back(std::move(entry));
  }
  template <typename Entry>
  void add(std::initializer_list<Entry> entries) {
    for (const Entry &entry : entries)
      add(entry);
  }
  /// In the order in which they were added.
  template <typename Entry>
  ArrayRef<Entry> all() const {
    auto list = lists.find(TypeID::get<Entry>());
    if (list == lists.end())
      return {};
    return *static_cast<const std::vector<Entry> *>(list->second.get());
  }

  /// The dialects that programs may hold.
  DialectRegistry dialects;

private:
  llvm::StringMap<std::unique_ptr<OpModel>> models;
  DenseMap<TypeID, std::shared_ptr<void>> lists;
};

/// A dialect that every context loads at once, since recipes or lowering steps
/// create its ops.
struct LoadedDialect {
  StringRef name;
};

} // namespace passfuzz

#endif // PASSFUZZ_REGISTRY_H
