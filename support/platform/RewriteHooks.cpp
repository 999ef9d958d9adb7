//===- RewriteHooks.cpp - Seeing what MLIR's actions leave out ------------===//

#include "support/platform/RewriteHooks.h"

#include "mlir/Rewrite/PatternApplicator.h"

#include <bit>
#include <sys/mman.h>
#include <unistd.h>

namespace passfuzz {
namespace {

/// A jump to a hook, which can be written over the start of a method.
class Jump {
public:
  template <typename Result, typename Class, typename... Args>
  Jump(Result (Class::*method)(Args...), Result (*hook)(Class *, Args...)) {
#if defined(__x86_64__)
    // A pointer to a method that is not virtual starts with its address.
    auto *start = std::bit_cast<std::array<uint8_t *, 2>>(method).front();
    uintptr_t address = reinterpret_cast<uintptr_t>(start),
              page = llvm::alignDown(address, getpagesize());
    if (mprotect(reinterpret_cast<void *>(page), address - page + sizeof(Code),
                 PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
      return;
    place = reinterpret_cast<Code *>(start);
    original = *place;
    jump = {0x48, 0xB8, 0, 0, 0,    0,
            0,    0,    0, 0, 0xFF, 0xE0}; // movabs, jmp *%rax
    std::memcpy(&jump[2], &hook, sizeof(hook));
#endif
  }

  bool isPlaced() const { return place; }

  void set(bool active) const {
    if (place)
      *place = active ? jump : original;
  }

private:
  using Code = std::array<uint8_t, 12>;
  Code *place = nullptr;
  Code original, jump;
};

using Results = SmallVectorImpl<OpFoldResult>;

struct RewriteHookJumps {
  static void applyCostModel(PatternApplicator *applicator,
                             PatternApplicator::CostModel model);
  static LogicalResult fold(Operation *op, Results &results);
  static LogicalResult foldWith(Operation *op, ArrayRef<Attribute> operands,
                                Results &results);
  static LogicalResult observeFold(Operation *op,
                                   function_ref<LogicalResult()> fold);

  void setFolds(bool active) const {
    toFold.set(active);
    toFoldWith.set(active);
  }

  Jump toApplyCostModel{&PatternApplicator::applyCostModel, applyCostModel};
  Jump toFold{
      static_cast<LogicalResult (Operation::*)(Results &)>(&Operation::fold),
      fold};
  Jump toFoldWith{
      static_cast<LogicalResult (Operation::*)(ArrayRef<Attribute>, Results &)>(
          &Operation::fold),
      foldWith};
  RewriteHooks::Listener *listener = nullptr;
};

} // namespace

/// A hook gets the arguments of the method that it stands for, and no context.
static RewriteHookJumps &jumps() {
  static RewriteHookJumps instance;
  return instance;
}

void RewriteHookJumps::applyCostModel(PatternApplicator *applicator,
                                      PatternApplicator::CostModel model) {
  jumps().toApplyCostModel.set(false);
  applicator->applyCostModel(model);
  jumps().toApplyCostModel.set(true);
  applicator->walkAllPatterns(
      [](const Pattern &pattern) { jumps().listener->onOffer(pattern); });
}

LogicalResult
RewriteHookJumps::observeFold(Operation *op,
                              function_ref<LogicalResult()> fold) {
  jumps().setFolds(false);
  LogicalResult result = fold();
  jumps().setFolds(true);
  if (!op->hasTrait<OpTrait::ConstantLike>())
    jumps().listener->onFold(op, succeeded(result));
  return result;
}

LogicalResult RewriteHookJumps::fold(Operation *op, Results &results) {
  return observeFold(op, [&] { return op->fold(results); });
}

LogicalResult RewriteHookJumps::foldWith(Operation *op,
                                         ArrayRef<Attribute> operands,
                                         Results &results) {
  // Every `m_Constant` comes here, and writing to code is slow.
  if (op->hasTrait<OpTrait::ConstantLike>() &&
      succeeded(op->getName().foldHook(op, operands, results)))
    return success();
  return observeFold(op, [&] { return op->fold(operands, results); });
}

bool RewriteHooks::areAvailable() {
  return jumps().toApplyCostModel.isPlaced() && jumps().toFold.isPlaced() &&
         jumps().toFoldWith.isPlaced();
}

RewriteHooks::RewriteHooks(Listener &listener) {
  jumps().listener = &listener;
  jumps().toApplyCostModel.set(true);
  jumps().setFolds(true);
}

RewriteHooks::~RewriteHooks() {
  jumps().toApplyCostModel.set(false);
  jumps().setFolds(false);
}

} // namespace passfuzz
