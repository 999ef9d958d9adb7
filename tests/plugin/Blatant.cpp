//===- Blatant.cpp - One planted pass for each kind of finding ------------===//

#include "Planted.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

#include <atomic>
#include <ctime>
#include <list>

namespace planted {
namespace {

/// Pairs of ops that take the same operands: the one there is, and another.
using Swaps = std::initializer_list<std::pair<StringRef, StringRef>>;

LogicalResult swapOp(RewriterBase &rewriter, Operation *op, Swaps swaps) {
  for (auto [from, to] : swaps)
    if (isNamed(op, {from}) && !isImplied(op)) {
      rewriter.replaceOp(
          op, rewriter.create(op->getLoc(), rewriter.getStringAttr(to),
                              op->getOperands(), op->getResultTypes(),
                              op->getAttrs()));
      return success();
    }
  return failure();
}

LogicalResult addToSub(RewriterBase &rewriter, Operation *op) {
  return swapOp(rewriter, op,
                {{"tosa.add", "tosa.sub"},
                 {"arith.addi", "arith.subi"},
                 {"arith.addf", "arith.subf"}});
}

void threeFaults(RewriterBase &rewriter, Operation *op) {
  if (succeeded(addToSub(rewriter, op)))
    return;
  if (succeeded(swapOp(
          rewriter, op,
          {{"tosa.maximum", "tosa.minimum"}, {"arith.maxsi", "arith.minsi"}})))
    return;
  (void)swapOp(
      rewriter, op,
      {{"tosa.bitwise_xor", "tosa.bitwise_or"}, {"arith.xori", "arith.ori"}});
}

/// A pass body that calls `Act` at each addition.
template <void (*Act)(RewriterBase &, Operation *)>
auto atEachAdd() {
  return onEach(+[](RewriterBase &rewriter, Operation *op) {
    if (isNamed(op, {"tosa.add", "arith.addi", "arith.addf"}))
      Act(rewriter, op);
  });
}

void wrongResult(RewriterBase &rewriter, Operation *op) {
  (void)addToSub(rewriter, op);
}

void crash(RewriterBase &, Operation *) { std::abort(); }

void writeAfterFree(RewriterBase &, Operation *) {
  constexpr size_t size = 1000;
  void *volatile first = malloc(size), *volatile second = malloc(size);
  free(first);
  free(second);
  *static_cast<volatile char *>(second) ^= 1;
}

void leave(RewriterBase &, Operation *) { std::exit(5); }

void hang(RewriterBase &, Operation *) {
  for (std::atomic<uint64_t> turns;;)
    ++turns;
}

void hogMemory(RewriterBase &, Operation *) {
  std::list<std::vector<char>> hoard;
  // The volatile write keeps the compiler from dropping the allocations.
  for (;;)
    *static_cast<volatile char *>(hoard.emplace_back(1 << 24, 1).data()) = 0;
}

void dropOperand(RewriterBase &, Operation *op) { op->eraseOperand(1); }

void insertSpin(RewriterBase &rewriter, Operation *op) {
  scf::WhileOp::create(
      rewriter, op->getLoc(), TypeRange(), ValueRange(),
      [](OpBuilder &b, Location loc, ValueRange) {
        Value always = arith::ConstantIntOp::create(b, loc, 1, 1);
        scf::ConditionOp::create(b, loc, always, ValueRange());
      },
      [](OpBuilder &b, Location loc, ValueRange) {
        scf::YieldOp::create(b, loc);
      });
}

/// The zero and the quotient go through memory, or LLVM would drop the
/// division.
void insertTrap(RewriterBase &rewriter, Operation *op) {
  Location loc = op->getLoc();
  Value cell = memref::AllocaOp::create(
      rewriter, loc, MemRefType::get({}, rewriter.getI32Type()));
  Value zero = arith::ConstantIntOp::create(rewriter, loc, 0, 32);
  Value seven = arith::ConstantIntOp::create(rewriter, loc, 7, 32);
  memref::StoreOp::create(rewriter, loc, zero, cell);
  Value divisor = memref::LoadOp::create(rewriter, loc, cell);
  Value quotient = arith::DivSIOp::create(rewriter, loc, seven, divisor);
  memref::StoreOp::create(rewriter, loc, quotient, cell);
}

/// Fills half a megabyte, starting from a buffer of four words.
void insertOverrun(RewriterBase &rewriter, Operation *op) {
  Location loc = op->getLoc();
  Value buffer = memref::AllocOp::create(
      rewriter, loc, MemRefType::get({4}, rewriter.getI64Type()));
  Value junk = arith::ConstantIntOp::create(rewriter, loc, -1, 64);
  Value first = arith::ConstantIndexOp::create(rewriter, loc, 0);
  Value end = arith::ConstantIndexOp::create(rewriter, loc, 1 << 16);
  Value step = arith::ConstantIndexOp::create(rewriter, loc, 1);
  scf::ForOp::create(rewriter, loc, first, end, step, ValueRange(),
                     [&](OpBuilder &b, Location, Value i, ValueRange) {
                       memref::StoreOp::create(b, loc, junk, buffer, i);
                       scf::YieldOp::create(b, loc);
                     });
  memref::DeallocOp::create(rewriter, loc, buffer);
}

struct AnyOpPattern : RewritePattern {
  explicit AnyOpPattern(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), 1, context) {}
};

struct MoveConstantRight : AnyOpPattern {
  using AnyOpPattern::AnyOpPattern;
  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!isNamed(op, {"tosa.add", "arith.addi", "arith.muli"}))
      return failure();
    Value lhs = op->getOperand(0), rhs = op->getOperand(1);
    if (!matchPattern(lhs, m_Constant()) || matchPattern(rhs, m_Constant()))
      return failure();
    rewriter.modifyOpInPlace(op, [&] { op->setOperands({rhs, lhs}); });
    return success();
  }
};

struct DropIdempotent : AnyOpPattern {
  using AnyOpPattern::AnyOpPattern;
  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!isNamed(op, {"tosa.bitwise_and", "tosa.bitwise_or", "arith.andi",
                      "arith.ori"}) ||
        op->getOperand(0) != op->getOperand(1) ||
        op->getOperand(0).getType() != op->getResult(0).getType())
      return failure();
    rewriter.replaceOp(op, op->getOperand(0));
    return success();
  }
};

/// The wrong one.
struct SubToAdd : AnyOpPattern {
  using AnyOpPattern::AnyOpPattern;
  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return swapOp(rewriter, op,
                  {{"tosa.sub", "tosa.add"},
                   {"arith.subi", "arith.addi"},
                   {"arith.subf", "arith.addf"}});
  }
};

/// Right for the kinds that give `x` for `x` and `x`, which `xor` does not.
void reduceSplat(RewriterBase &rewriter, vector::ReductionOp op) {
  auto splat = op.getVector().getDefiningOp<vector::BroadcastOp>();
  if (splat && splat.getSourceType() == op.getType() && !op.getAcc() &&
      !op.isMasked())
    rewriter.replaceOp(op, splat.getSource());
}

} // namespace

std::vector<PassSpec> blatantPasses() {
  return {
      {"planted-wrong-result", "Subtracts instead of adding",
       atEachAdd<wrongResult>()},
      {"planted-crash", "Aborts at an addition", atEachAdd<crash>()},
      {"planted-write-after-free", "Corrupts the heap at an addition",
       atEachAdd<writeAfterFree>()},
      {"planted-exit", "Exits at an addition", atEachAdd<leave>()},
      {"planted-hang", "Never gets past an addition", atEachAdd<hang>()},
      {"planted-slow-or-hang",
       "Takes a second for one addition, and never gets past a second one",
       [](Operation *root) {
         int additions = 0;
         root->walk([&](arith::AddIOp) { ++additions; });
         std::clock_t end = std::clock() + additions * CLOCKS_PER_SEC;
         while (std::clock() < end || additions > 1)
           continue;
         return success();
       }},
      {"planted-memory-hog", "Allocates without end at an addition",
       atEachAdd<hogMemory>()},
      {"planted-invalid-ir", "Leaves additions with one operand",
       atEachAdd<dropOperand>()},
      {"planted-spin", "Puts an endless loop before each addition",
       atEachAdd<insertSpin>()},
      {"planted-trap", "Puts a division by zero before each addition",
       atEachAdd<insertTrap>()},
      {"planted-heap-overrun", "Overruns a heap buffer before each addition",
       atEachAdd<insertOverrun>()},
      {"planted-decline", "Signals failure",
       [](Operation *root) -> LogicalResult {
         return root->emitError("planted-decline declines every program");
       }},
      {"planted-three-faults", "Turns add to sub, max to min and xor to or",
       onEach(threeFaults)},
      {"planted-splat-reduction", "Reduces a splat to one of its lanes",
       onEach(reduceSplat)},
      {"planted-patterns", "Applies three patterns, of which SubToAdd is wrong",
       applyPatterns<MoveConstantRight, SubToAdd, DropIdempotent>},
  };
}

} // namespace planted
