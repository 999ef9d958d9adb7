//===- Dialect.cpp - Registering emitc, and its passes --------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/emitc/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"

#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/Target/Cpp/CppEmitter.h"

namespace passfuzz::dialects::emitc {

static bool hasForeignType(Operation *op) {
  return !llvm::all_of(op->getOperandTypes(),
                       mlir::emitc::isSupportedEmitCType) ||
         !llvm::all_of(op->getResultTypes(), mlir::emitc::isSupportedEmitCType);
}

/// A conversion folds the ops that it meets, and converts the constants that
/// come of that.
static bool mayFoldToForeignConstant(Operation *op) {
  return llvm::any_of(op->getResultTypes(), [](Type type) {
    return (isa<VectorType, TensorType>(type) || type.isIntOrFloat()) &&
           !mlir::emitc::isSupportedEmitCType(type);
  });
}

/// These two do not test types. On one that the dialect lacks they either fail,
/// or leave an op whose verifier names it, which tells their user the same.
static void addPreconditions(Registry &registry) {
  const StringRef rule = "the ops that it converts have only types of EmitC",
                  id = "emitc-types";
  registry.add<PassPrecondition>({
      {"convert-arith-to-emitc", rule,
       [](Operation *op) {
         return op->getName().getDialectNamespace() == "arith"
                    ? hasForeignType(op)
                    : mayFoldToForeignConstant(op);
       },
       id},
      {"convert-func-to-emitc", rule,
       [](Operation *op) {
         return op->getName().getDialectNamespace() == "func" &&
                hasForeignType(op);
       },
       id},
  });
}

void addPasses(Registry &registry) {
  addPreconditions(registry);
  auto arithmetic = [](StringRef after) -> std::vector<Workload> {
    return {{"affine", {feature::straightIntegers}, Stage::Scf, 3, after},
            {"affine", {feature::straightFloats}, Stage::Scf, 1, after}};
  };
  const Workload control = {"affine",
                            {feature::scfFor, feature::scfNarrowFor,
                             feature::scfIf, feature::scfIndexSwitch,
                             feature::scfWhile, feature::boundOffset,
                             feature::carry},
                            Stage::Scf};
  const Workload memory = {"affine", {feature::memory}, Stage::Scf};
  std::vector<Workload> whole = arithmetic("");
  whole.insert(whole.end(), {control, memory});
  for (PassEntry entry : std::initializer_list<PassEntry>{
           {.name = "convert-arith-to-emitc", .workloads = arithmetic("")},
           {.name = "convert-math-to-emitc",
            .workloads = {{"affine", {feature::straightFloats, feature::math}}},
            .options = {{"", "language-target=cpp11"}}},
           {.name = "convert-scf-to-emitc",
            .workloads = {control,
                          {"affine",
                           {feature::scfWhile, Feature("while.test-last")},
                           Stage::Scf,
                           0.3}}},
           {.name = "convert-memref-to-emitc", .workloads = {memory}},
           {.name = "convert-to-emitc", .workloads = whole},
           {.name = "form-expressions",
            .workloads = arithmetic("convert-arith-to-emitc")},
       }) {
    entry.standsAlone = true;
    registry.add(std::move(entry));
  }
}

static Pipeline completion(ModuleOp module) {
  Pipeline passes;
  Contents contents(module);
  if (contents.has({"affine"}))
    passes.push_back({"lower-affine"});
  if (contents.has({"math"}))
    passes.push_back({"convert-math-to-emitc"});
  // The translator prints a func.func itself, with a tuple for its results.
  bool returnsTuple =
      llvm::any_of(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
        return function.getNumResults() > 1;
      });
  if (contents.has({"affine", "arith", "scf", "memref",
                    "builtin.unrealized_conversion_cast"}))
    llvm::append_values(
        passes,
        returnsTuple
            ? PassCall{"convert-to-emitc", "filter-dialects=arith,scf,memref"}
            : PassCall{"convert-to-emitc"},
        PassCall{"reconcile-unrealized-casts"});
  return passes;
}

void registerDialect(Registry &registry) {
  addOperators(registry);
  addExamples(registry);
  addStatements(registry);
  addMemory(registry);
  addPasses(registry);
  registry.add(SourceTranslation{"emitc", completion, "--mlir-to-cpp",
                                 [](ModuleOp module, raw_ostream &out) {
                                   return mlir::emitc::translateToCpp(module,
                                                                      out);
                                 }});
}

} // namespace passfuzz::dialects::emitc
