//===- Pieces.cpp - Cutting small programs out of larger ones -------------===//

#include "mutators/Pieces.h"
#include "generators/Editing.h"
#include "generators/learned/Generic.h"
#include "mutators/Reshape.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz {

/// In elements.
constexpr int64_t largeValue = 1 << 13, largeConstant = 1 << 12;

bool isLarge(func::FuncOp function) {
  return function
      .walk([](Operation *op) {
        for (Value value :
             llvm::concat<Value>(op->getOperands(), op->getResults()))
          if (elementCount(edit::likelyShape(value)) > largeValue)
            return WalkResult::interrupt();
        return WalkResult::advance();
      })
      .wasInterrupted();
}

static SetVector<Value> inputsOf(Operation *op) {
  SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

/// An op without inputs belongs to its user, unless it is a layer's weights.
static bool comesAlong(Operation *op) {
  return op->getNumResults() == 1 && inputsOf(op).empty() &&
         (!edit::isConstant(op) ||
          elementCount(edit::likelyShape(op->getResult(0))) <= largeConstant);
}

/// `root` and its nearest producers, in the order of their block.
static SmallVector<Operation *> sliceFrom(Operation *root, size_t count) {
  SetVector<Operation *> slice;
  slice.insert(root);
  size_t taken = 1;
  for (size_t next = 0; next < slice.size(); ++next)
    for (Value input : inputsOf(slice[next]))
      if (Operation *source = input.getDefiningOp();
          source && source->getBlock() == root->getBlock() &&
          (comesAlong(source) ||
           (!edit::isConstant(source) && taken++ < count)))
        slice.insert(source);
  auto ops = slice.takeVector();
  llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
  return ops;
}

static OwningModule copyOut(ArrayRef<Operation *> ops, StringRef name) {
  ImplicitLocOpBuilder builder(UnknownLoc::get(ops.back()->getContext()),
                               ops.back()->getContext());
  OwningModule module = ModuleOp::create(builder.getLoc());
  builder.setInsertionPointToEnd(module->getBody());
  auto function =
      func::FuncOp::create(builder, name, builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  IRMapping copies;
  for (Operation *op : ops) {
    for (Value input : inputsOf(op))
      if (!copies.contains(input))
        copies.map(input, edit::addArgument(function, input.getType()));
    builder.clone(*op, copies);
  }
  func::ReturnOp::create(builder, function.front().back().getResults());
  edit::updateFunctionType(function);
  return module;
}

/// Strides and windows suit only some sizes, so the verifier picks among a few.
static void makeSmall(OwningModule &module) {
  constexpr int64_t sizes[] = {4, 3, 5, 6, 7, 8}, smallSize = 8;
  SmallVector<Extent> extents = extentsOf(*module);
  llvm::erase_if(extents, [](const Extent &extent) {
    return extent.size <= smallSize || extent.kind == Shaped::Vectors;
  });
  llvm::sort(extents, [](const Extent &a, const Extent &b) {
    return std::pair(b.size, a.axis) < std::pair(a.size, b.axis);
  });
  for (const Extent &extent : extents) {
    for (int64_t size : sizes) {
      OwningModule copy = module->clone();
      if (succeeded(resize(*copy, extent, size)) && isValidDraft(*copy)) {
        module = std::move(copy);
        break;
      }
    }
  }
}

void forEachPiece(func::FuncOp function, size_t ops,
                  function_ref<bool(OwningModule)> visit) {
  llvm::StringSet<> seen;
  for (Operation &root : function.getOps()) {
    if (edit::isTerminator(&root) || inputsOf(&root).empty())
      continue;
    OwningModule piece = copyOut(sliceFrom(&root, ops), function.getName());
    if (!isValidDraft(*piece))
      continue;
    makeSmall(piece);
    if (!isLarge(*piece->getOps<func::FuncOp>().begin()) &&
        seen.insert(printModule(*piece)).second && visit(std::move(piece)))
      return;
  }
}

/// The buffer of which `value` is a view, or `value` itself.
static Value baseOf(Value value) {
  auto view = value.getDefiningOp<ViewLikeOpInterface>();
  return view ? baseOf(view.getViewSource()) : value;
}

void trimAround(func::FuncOp function, ArrayRef<Operation *> ops) {
  if (!function.getBody().hasOneBlock())
    return;
  Block &body = function.front();
  DenseSet<Operation *> needed;
  for (Operation *op : ops)
    needed.insert(body.findAncestorOpInBlock(*op));
  Operation *exit = body.getTerminator();
  DenseSet<Value> buffers;
  for (Operation &op :
       llvm::make_early_inc_range(llvm::drop_begin(llvm::reverse(body)))) {
    SmallVector<Value> touched;
    for (Value input : inputsOf(&op))
      if (isa<BaseMemRefType>(input.getType()))
        touched.push_back(baseOf(input));
    if (needed.contains(&op) ||
        llvm::any_of(op.getUsers(), [&](auto *user) { return user != exit; }) ||
        (!isMemoryEffectFree(&op) && llvm::any_of(touched, [&](Value buffer) {
          return buffers.contains(buffer);
        }))) {
      buffers.insert_range(touched);
      continue;
    }
    while (!op.use_empty())
      exit->eraseOperand(op.use_begin()->getOperandNumber());
    op.erase();
  }
  learned::keepAllLive(function);
}

} // namespace passfuzz
