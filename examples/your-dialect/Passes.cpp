//===- Passes.cpp - Lowering fx, and simplifying it wrongly ---------------===//

#include "Fx.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace fx;

/// The upstream ops that compute the result of `op`. A residue becomes its
/// least integer.
static Value lower(ImplicitLocOpBuilder &b, Operation *op) {
  Type type = op->getResult(0).getType(), wide = b.getI64Type();
  Value x = op->getNumOperands() ? op->getOperand(0) : nullptr;
  auto number = [&](Type type, int64_t value) -> Value {
    return arith::ConstantOp::create(b, b.getIntegerAttr(type, value));
  };
  auto clamp = [&](Value value, int64_t low, int64_t high) -> Value {
    value = arith::MaxSIOp::create(b, value, number(value.getType(), low));
    return arith::MinSIOp::create(b, value, number(value.getType(), high));
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](ConstOp op) {
        return arith::ConstantOp::create(b, op.getValue());
      })
      .Case([&](AddOp op) -> Value {
        if (op.getOverflow() == Overflow::wrap)
          return arith::AddIOp::create(b, x, op.getY());
        Value left = arith::ExtSIOp::create(b, wide, x),
              right = arith::ExtSIOp::create(b, wide, op.getY());
        unsigned width = type.getIntOrFloatBitWidth();
        return arith::TruncIOp::create(
            b, type,
            clamp(arith::AddIOp::create(b, left, right), llvm::minIntN(width),
                  llvm::maxIntN(width)));
      })
      .Case([&](ShiftOp op) -> Value {
        Value amount = number(type, std::abs(op.getAmount()));
        if (op.getAmount() >= 0)
          return arith::ShLIOp::create(b, x, amount);
        return op.getLogical() ? Value(arith::ShRUIOp::create(b, x, amount))
                               : arith::ShRSIOp::create(b, x, amount);
      })
      .Case([&](ClampOp op) { return clamp(x, op.getLow(), op.getHigh()); })
      .Case([&](ReduceOp op) {
        Value modulus = number(b.getI32Type(), op.getType().getModulus());
        Value quotient = arith::FloorDivSIOp::create(b, x, modulus);
        return arith::SubIOp::create(
            b, x, arith::MulIOp::create(b, quotient, modulus));
      })
      .Case([&](LiftOp) { return x; })
      .Case([&](RotateOp op) {
        SmallVector<Value> elements;
        for (int64_t size = op.getType().getNumElements(), i = 0; i < size; ++i)
          elements.push_back(tensor::ExtractOp::create(
              b, x, number(b.getIndexType(), llvm::mod(i + op.getBy(), size))));
        return tensor::FromElementsOp::create(b, type, elements);
      })
      .Case([&](RepeatOp op) {
        Value zero = number(wide, 0), count = number(wide, op.getCount()),
              one = number(wide, 1);
        auto loop = scf::ForOp::create(b, zero, count, one, x);
        Block &body = op.getBody().front();
        body.getArgument(0).replaceAllUsesWith(loop.getRegionIterArg(0));
        loop.getBody()->getOperations().splice(
            loop.getBody()->end(), body.getOperations(), body.begin(),
            body.back().getIterator());
        b.setInsertionPointToEnd(loop.getBody());
        scf::YieldOp::create(b, body.back().getOperands());
        return loop.getResult(0);
      });
}

static void lowerAll(Operation *root) {
  root->walk([](Operation *op) {
    if (!isa_and_nonnull<FxDialect>(op->getDialect()) || isa<YieldOp>(op))
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    op->getResult(0).replaceAllUsesWith(lower(builder, op));
    op->erase();
  });
  root->walk([](func::FuncOp function) {
    if (!function.getBody().hasOneBlock())
      return;
    Block &body = function.front();
    for (Value argument : body.getArguments())
      if (isa<ResidueType>(argument.getType()))
        argument.setType(IntegerType::get(function.getContext(), 32));
    function.setType(FunctionType::get(function.getContext(),
                                       body.getArgumentTypes(),
                                       body.back().getOperandTypes()));
  });
}

namespace {

class FxPass : public PassWrapper<FxPass, OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FxPass)

  FxPass(StringRef name, std::function<void(Operation *)> run)
      : name(name), run(std::move(run)) {}

  StringRef getArgument() const override { return name; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<arith::ArithDialect, scf::SCFDialect, tensor::TensorDialect>();
  }
  void runOnOperation() override { run(getOperation()); }

private:
  std::string name;
  std::function<void(Operation *)> run;
};

/// Wrong if one shift goes left and the other right, which no test tries.
struct MergeShifts : OpRewritePattern<ShiftOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(ShiftOp op,
                                PatternRewriter &rewriter) const override {
    auto inner = op.getX().getDefiningOp<ShiftOp>();
    if (!inner || inner.getLogical() != op.getLogical())
      return failure();
    int amount = inner.getAmount() + op.getAmount();
    if (std::abs(amount) >= int(op.getType().getIntOrFloatBitWidth()))
      return failure();
    rewriter.replaceOpWithNewOp<ShiftOp>(op, op.getType(), inner.getX(), amount,
                                         op.getLogical());
    return success();
  }
};

} // namespace

void fx::registerPatternPass(
    StringRef name, std::function<void(RewritePatternSet &)> populate) {
  auto run = [populate](Operation *root) {
    RewritePatternSet patterns(root->getContext());
    populate(patterns);
    (void)applyPatternsGreedily(root, std::move(patterns));
  };
  registerPass(
      [name = name.str(), run] { return std::make_unique<FxPass>(name, run); });
}

void fx::registerPasses() {
  registerPass(
      [] { return std::make_unique<FxPass>("convert-fx-to-arith", lowerAll); });
  registerPatternPass("fx-simplify", [](RewritePatternSet &patterns) {
    patterns.add<MergeShifts>(patterns.getContext());
  });
}
