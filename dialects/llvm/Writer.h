//===- Writer.h - A program in the LLVM dialect, being written --*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LLVM_WRITER_H
#define PASSFUZZ_DIALECTS_LLVM_WRITER_H

#include "dialects/llvm/Values.h"
#include "passfuzz/generators/Recipe.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace passfuzz::dialects::llvmir {

/// A pointer to a value of `type` that has been written.
struct Slot {
  Value pointer;
  Type type;
  /// What the pointer is known to be a multiple of.
  int64_t alignment;
  /// Slots with different roots do not overlap. Null if that is not known.
  const void *root;
  bool isWritable = true;
  /// Nothing ever writes it.
  bool isConstant = false;
};

/// Its recipes write `llvm` ops, inside a `func.func` so that every mutation
/// and shrinking move applies to the entry.
class Writer : public ProgramWriter {
public:
  Writer(func::ReturnOp exit, Policy &policy, Random &random);

  OpBuilder &opBuilder() override { return builder; }
  Value valueOf(Type type) override;

  /// Runs some recipes.
  void step(int count);
  /// Returns what is unused, and some of what memory holds.
  LogicalResult finish();

  //===--- Numbers ---===//

  IntegerType drawInteger();
  Type drawNumber();
  Value constant(Type type, int64_t number);
  Value drawConstant(Type type);
  /// The latest results are the likeliest, so that ops form chains.
  Value variable(Type type);
  Value convert(Value value, Type type);
  Value condition();
  /// An integer in `0..count - 1`, of any width.
  Value below(int64_t count);
  void offer(ValueRange values) { llvm::append_range(here.values, values); }
  /// An op of one result, which has the type of the first operand by default.
  Value write(StringRef name, ValueRange operands, Type type = {});

  //===--- Memory ---===//

  /// A type that MLIR lays out as compiled code does.
  Type drawLayout(int depth = 0);
  /// One that exists, or a new one.
  Slot drawSlot(bool toWrite);
  Slot newSlot(Type type);
  /// A slot for a part of `whole`, or for a number in it if `toLeaf`.
  Slot drawPart(const Slot &whole, bool toLeaf);
  /// The slot of `type` that starts `offset` bytes into `whole`.
  Slot atOffset(const Slot &whole, int64_t offset, Type type);
  bool drawVolatile();
  Value load(const Slot &slot);
  void store(const Slot &slot, Value value);

  //===--- Control ---===//

  /// What may be used at the insertion point.
  struct Scope {
    SmallVector<Value> values;
    SmallVector<Slot> slots;
    int depth = 0;
    /// Blocks may be added here, as they may not in an scf region.
    bool mayBranch = true;
    /// Stack memory lives here: the first block of the function.
    Block *first = nullptr;
  };
  /// Runs a few recipes at the end of `block` in `scope`, and gives values of
  /// `types`. The insertion point is left after them.
  SmallVector<Value> body(Block *block, Scope scope, TypeRange types);
  /// Moves what follows the insertion point to a new block, which it gives.
  Block *splitOff(TypeRange types);
  void resumeAt(Block *rest);
  /// A builder for the module's symbols, and a name that none of them has.
  OpBuilder outside() { return OpBuilder(entry); }
  std::string freshName(StringRef stem);

  OpBuilder builder;
  Type pointerType;
  Scope here;
  /// The globals that have been written.
  SmallVector<LLVM::GlobalOp> globals;

private:
  void initialize(const Slot &slot);

  func::ReturnOp exit;
  func::FuncOp entry;
  SmallVector<const Recipe *, 0> recipes;
  /// Most integers of a program have this type, so that they meet.
  IntegerType usualInteger;
};

/// Whether MLIR's data layout at `op` gives `type` the size and the offsets
/// that it has in compiled code.
bool hasHostLayout(Type type, Operation *op);

/// An integer that is poison on some inputs.
Value drawPoisonAtTimes(Writer &w);

/// The whole of a global, which may be a new one.
Slot drawGlobal(Writer &w);

void addNumberRecipes(Registry &registry);
void addPeepholeRecipes(Registry &registry);
void addMemoryRecipes(Registry &registry);
void addControlRecipes(Registry &registry);

} // namespace passfuzz::dialects::llvmir

#endif // PASSFUZZ_DIALECTS_LLVM_WRITER_H
