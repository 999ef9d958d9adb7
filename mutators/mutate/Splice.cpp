//===- Splice.cpp - Carrying a piece of one program into another ----------===//

#include "generators/Editing.h"
#include "mutators/mutate/Mutations.h"

#include "mlir/IR/IRMapping.h"

namespace passfuzz::mutating {
using namespace edit;

namespace {
/// Copies an op of the donor with the ops nearest upstream of it, and ties the
/// loose ends to values of the host.
class PieceCopier {
public:
  PieceCopier(Mutation &host, Operation *place)
      : host(host), place(place), builder(place), symbols(host.module),
        budget(host.random.between(0, 4)) {}

  /// Null if the piece needs something that cannot be carried over.
  Operation *copy(Operation *op) {
    SmallVector<Operation *> ops = opsIn(op);
    ops.push_back(op);
    for (Operation *user : ops)
      for (Value operand : user->getOperands())
        if (!op->isAncestor(operand.getParentRegion()->getParentOp()) &&
            failed(supply(operand)))
          return nullptr;
    Operation *twin = builder.clone(*op, mapping);
    return succeeded(copySymbols(op, twin)) ? twin : nullptr;
  }

private:
  /// Subscripts are repaired later, so a buffer that is only loaded from and
  /// stored to may have other sizes.
  static bool canStandFor(Value value, Value wanted) {
    if (value.getType() == wanted.getType())
      return !isConstant(value.getDefiningOp());
    auto has = dyn_cast<MemRefType>(value.getType());
    auto needs = dyn_cast<MemRefType>(wanted.getType());
    return has && needs && isArgumentType(has) &&
           has.getRank() == needs.getRank() &&
           has.getElementType() == needs.getElementType() &&
           llvm::all_of(wanted.getUsers(), [](Operation *user) {
             return Access::of(user).has_value();
           });
  }

  LogicalResult supply(Value wanted) {
    if (mapping.contains(wanted))
      return success();
    Operation *source = wanted.getDefiningOp();
    Type type = wanted.getType();
    // A copy of an allocation would lack the stores that fill it.
    if (source &&
        (isConstant(source) || isParameter(wanted) || !isArgumentType(type) ||
         (!isa<MemRefType>(type) && budget-- > 0)))
      return success(copy(source) != nullptr);

    Value value = pickValue(place, host.random, [&](Value value) {
      return canStandFor(value, wanted) &&
             (!value.getDefiningOp() || !copies(value.getDefiningOp()));
    });
    if (!value && !isArgumentType(type))
      return failure();
    mapping.map(wanted, value ? value : addArgument(host.entry, type));
    return success();
  }

  bool copies(Operation *op) const {
    return llvm::is_contained(
        llvm::make_second_range(mapping.getOperationMap()), op);
  }

  /// Brings along the functions and globals that `twin`, a copy of `op`, names.
  LogicalResult copySymbols(Operation *op, Operation *twin) {
    auto donor = op->getParentOfType<ModuleOp>();
    WalkResult walk = twin->walk([&](Operation *user) -> WalkResult {
      for (NamedAttribute attribute : user->getAttrDictionary()) {
        // A plain string that names a symbol cannot be told from other text.
        auto text = dyn_cast<StringAttr>(attribute.getValue());
        if (text && !isa<SymbolOpInterface>(user) && donor.lookupSymbol(text))
          return failure();
        auto reference = dyn_cast<FlatSymbolRefAttr>(attribute.getValue());
        if (!reference)
          continue;
        Operation *symbol = donor.lookupSymbol(reference.getAttr());
        if (!symbol)
          return failure();
        if (!names.contains(symbol)) {
          Operation *imported = symbol->clone();
          names[symbol] = symbols.insert(imported);
          if (failed(copySymbols(symbol, imported)))
            return failure();
        }
        user->setAttr(attribute.getName(),
                      FlatSymbolRefAttr::get(names[symbol]));
      }
      return success();
    });
    return failure(walk.wasInterrupted());
  }

  Mutation &host;
  Operation *place;
  OpBuilder builder;
  SymbolTable symbols;
  /// How many more ops to copy where a value of the host would do.
  int64_t budget;
  IRMapping mapping;
  DenseMap<Operation *, StringAttr> names;
};
} // namespace

LogicalResult splicePiece(Mutation &mutation, func::FuncOp donor) {
  Random &random = mutation.random;
  SmallVector<Operation *> pieces;
  for (Operation &op : donor.getOps())
    if (!isConstant(&op) && !isTerminator(&op) && !isDeallocation(&op) &&
        op.getNumOperands() + op.getNumRegions() > 0 &&
        llvm::all_of(op.getResultTypes(), isResultType))
      // Loops carry the most that a pass can work on.
      pieces.append(op.getNumRegions() ? 4 : 1, &op);
  if (pieces.empty())
    return failure();

  Block &block = mutation.entry.getBody().back();
  Operation *place = random.chance(0.5)
                         ? block.getTerminator()
                         : random.pick(llvm::make_pointer_range(block));
  Operation *piece = PieceCopier(mutation, place).copy(random.pick(pieces));
  if (!piece)
    return failure();

  // A result that feeds nothing of the host's is returned instead.
  for (Value result : piece->getResults()) {
    SmallVector<OpOperand *> uses;
    for (Operation &op : llvm::make_range(place->getIterator(), block.end()))
      for (OpOperand &use : op.getOpOperands())
        if (use.get().getType() == result.getType() && !isParameter(use) &&
            !result.getType().isIndex() && !isTerminator(&op))
          uses.push_back(&use);
    if (!uses.empty())
      random.pick(uses)->set(result);
  }
  return success();
}

} // namespace passfuzz::mutating
