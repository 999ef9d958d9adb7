//===- Probes.cpp - Seeing a program's run through its lowering -----------===//

#include "oracle/claims/Probes.h"

#include "generators/Editing.h"
#include "passfuzz/Editing.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {

constexpr StringLiteral probePrefix = "passfuzz_probe_";

const Probe *ProbedProgram::find(Operation *op) const {
  auto call = dyn_cast<CallOpInterface>(op);
  auto callee = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee())
                     : SymbolRefAttr();
  StringRef name = callee ? callee.getLeafReference().getValue() : "";
  size_t number;
  return name.consume_front(probePrefix) && !name.getAsInteger(10, number) &&
                 number < probes.size()
             ? &probes[number]
             : nullptr;
}

namespace {
class ProbeWriter {
public:
  ProbeWriter(ModuleOp original, ProbeReach reach);
  ProbedProgram program;

private:
  void add(OpBuilder &builder, Probe probe);
  void addValues(OpBuilder &builder, ValueRange values);
  void addInside(Operation *op);

  ProbeReach reach;
  IRMapping copy;
};
} // namespace

ProbeWriter::ProbeWriter(ModuleOp original, ProbeReach reach) : reach(reach) {
  program.module = cast<ModuleOp>(original->clone(copy));
  for (auto function : original.getOps<FunctionOpInterface>())
    addInside(function);
}

void ProbeWriter::add(OpBuilder &builder, Probe probe) {
  Location loc = builder.getUnknownLoc();
  SmallVector<Value, 1> operands;
  if (probe.value)
    operands.push_back(copy.lookup(probe.value));
  auto atEnd = OpBuilder::atBlockEnd(program.module->getBody());
  // Public and not inlined, so that no cleanup in the lowering drops the call.
  auto callee = func::FuncOp::create(
      atEnd, loc, (probePrefix + Twine(program.probes.size())).str(),
      builder.getFunctionType(ValueRange(operands).getTypes(), {}));
  callee.setNoInline(true);
  atEnd.setInsertionPointToEnd(callee.addEntryBlock());
  func::ReturnOp::create(atEnd, loc);
  func::CallOp::create(builder, loc, callee, operands);
  program.probes.push_back(probe);
}

void ProbeWriter::addValues(OpBuilder &builder, ValueRange values) {
  for (Value value : values) {
    Type type = value.getType();
    if (getElementTypeOrSelf(type).isIntOrIndexOrFloat() &&
        (type.isIntOrIndexOrFloat() || isa<VectorType, MemRefType>(type) ||
         (isa<RankedTensorType>(type) && reach != ProbeReach::NoTensors)))
      add(builder, {Probe::Defines, nullptr, value});
  }
}

void ProbeWriter::addInside(Operation *parent) {
  for (Region &region : parent->getRegions())
    for (Block &block : region) {
      auto builder = OpBuilder::atBlockBegin(copy.lookup(&block));
      addValues(builder, block.getArguments());
      for (Operation &op : block) {
        builder.setInsertionPoint(copy.lookup(&op));
        add(builder, {Probe::Before, &op});
        if (!op.getNextNode() && op.mightHaveTrait<OpTrait::IsTerminator>()) {
          add(builder, {Probe::After, &op});
          continue;
        }
        builder.setInsertionPointAfter(copy.lookup(&op));
        addValues(builder, op.getResults());
        add(builder, {Probe::After, &op});
        if (!op.hasTrait<OpTrait::SymbolTable>() &&
            !edit::hasImpliedBody(&op) &&
            (reach == ProbeReach::Everywhere ||
             edit::has(&op, OpModel::HoldsStatements)))
          addInside(&op);
      }
    }
}

ProbedProgram addProbes(ModuleOp original, ProbeReach reach) {
  return std::move(ProbeWriter(original, reach).program);
}

bool standsFor(Type lowered, Type original) {
  auto before = dyn_cast<ShapedType>(original),
       after = dyn_cast<ShapedType>(lowered);
  if (before || after)
    return before && after && after.hasRank() &&
           succeeded(verifyCompatibleShape(before, after)) &&
           standsFor(after.getElementType(), before.getElementType());
  return lowered == original || (original.isIndex() && lowered.isInteger(64)) ||
         (original.isInteger() &&
          lowered.isInteger(original.getIntOrFloatBitWidth()));
}

} // namespace passfuzz
