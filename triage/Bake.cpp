//===- Bake.cpp - Putting an input into the program -----------------------===//

#include "triage/Bake.h"

#include "oracle/Lowering.h"
#include "passfuzz/semantics/Constants.h"
#include "support/Context.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz {

static Value makeBuffer(ImplicitLocOpBuilder &builder, SymbolTable &symbols,
                        BaseMemRefType type, DenseElementsAttr contents) {
  auto plainType =
      MemRefType::get(contents.getType().getShape(), type.getElementType(),
                      MemRefLayoutAttrInterface(), type.getMemorySpace());
  OpBuilder detached(builder.getContext());
  auto global = memref::GlobalOp::create(
      detached, builder.getLoc(), "input", builder.getStringAttr("private"),
      plainType, contents, /*constant=*/false, IntegerAttr());
  symbols.insert(global,
                 builder.getInsertionBlock()->getParentOp()->getIterator());
  Value buffer =
      memref::GetGlobalOp::create(builder, plainType, global.getSymName());
  return plainType == type ? buffer
                           : memref::CastOp::create(builder, type, buffer);
}

static Value makeConstant(ImplicitLocOpBuilder &builder, SymbolTable &symbols,
                          Type type, const Tensor &value) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return arith::ConstantOp::create(builder,
                                     toAttribute(value.elements.front(), type));
  if (isa<VectorType>(type))
    return arith::ConstantOp::create(builder, toAttribute(value, shaped));

  Type element = shaped.getElementType();
  DenseElementsAttr contents =
      toAttribute(value, RankedTensorType::get(value.shape, element));
  if (auto memRef = dyn_cast<BaseMemRefType>(type))
    return makeBuffer(builder, symbols, memRef, contents);
  Value constant =
      element.isUnsignedInteger()
          ? Value(tosa::ConstOp::create(builder, contents.getType(), contents))
          : arith::ConstantOp::create(builder, contents);
  return constant.getType() == type
             ? constant
             : tensor::CastOp::create(builder, type, constant);
}

static void addMain(func::FuncOp entry, const Input &input,
                    SymbolTable &symbols, bool copyTensors) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(entry.getLoc(), entry->getBlock());
  auto main =
      func::FuncOp::create(builder, "main", builder.getFunctionType({}, {}));
  builder.setInsertionPointToStart(main.addEntryBlock());
  SmallVector<Value> arguments;
  for (auto [type, value] : llvm::zip_equal(entry.getArgumentTypes(), input))
    arguments.push_back(makeConstant(builder, symbols, type, value));
  for (Value &argument : arguments)
    if (auto type = dyn_cast<RankedTensorType>(argument.getType());
        type && copyTensors)
      argument = bufferization::AllocTensorOp::create(builder, type,
                                                      ValueRange(), argument);
  SmallVector<Value> results =
      func::CallOp::create(builder, entry, arguments).getResults();
  llvm::copy_if(arguments, std::back_inserter(results), [](Value argument) {
    return isa<BaseMemRefType>(argument.getType());
  });
  func::ReturnOp::create(builder, results);
  main.setType(builder.getFunctionType({}, ValueRange(results).getTypes()));
}

static CaseText bake(const CaseText &caseText, MLIRContext &context,
                     bool copyTensors) {
  OwningModule module = loadModule(caseText, context).value_or(nullptr);
  if (!module || !caseText.input)
    return caseText;
  // repro.sh appends a function to the text, so the module must be implicit.
  (*module)->setAttrs(ArrayRef<NamedAttribute>());
  module->removeSymNameAttr();

  SymbolTable symbols(*module);
  auto entry = symbols.lookup<func::FuncOp>(caseText.entry);
  Operation *oldMain = symbols.lookup("main");
  if (oldMain && (oldMain != entry || !caseText.input->empty()))
    (void)(symbols.lookup("compute")
               ? LogicalResult(symbols.renameToUnique(oldMain, {&symbols}))
               : symbols.rename(oldMain, "compute"));
  if (caseText.input->empty()) {
    if (entry.getName() != "main")
      (void)symbols.rename(entry, "main");
  } else {
    // Inlined, the function would be folded away on its constants.
    if (llvm::any_of(caseText.setup.pipeline, [](const PassCall &call) {
          return call.name == "inline";
        }))
      entry.setNoInline(true);
    addMain(entry, *caseText.input, symbols, copyTensors);
  }
  if (!verifyModule(*module).ok())
    return caseText;

  CaseText baked = caseText;
  baked.program = printModule(*module);
  baked.entry = "main";
  baked.input = Input();
  return baked;
}

JudgedCase bakeInput(const JudgedCase &reduced, MLIRContext &context,
                     function_ref<Diagnosis(const CaseText &)> diagnose) {
  auto attempt = [&](bool copyTensors) {
    CaseText caseText = bake(reduced.text, context, copyTensors);
    return JudgedCase{caseText, diagnose(caseText)};
  };
  // Bufferization treats a constant otherwise than an argument that it may
  // write.
  JudgedCase plain = attempt(false);
  if (plain.diagnosis.site() != reduced.diagnosis.site())
    if (JudgedCase copied = attempt(true);
        copied.diagnosis.site() == reduced.diagnosis.site())
      return copied;
  return plain;
}

std::string printCase(const CaseText &caseText, MLIRContext &context) {
  return printCase(*loadModule(caseText, context).value(), caseText.setup);
}

} // namespace passfuzz
