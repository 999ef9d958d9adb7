//===- Passes.cpp - The conversions to and from SPIR-V --------------------===//

#include "dialects/common/Assumptions.h"
#include "dialects/common/Shapes.h"
#include "dialects/common/TextWriter.h"
#include "dialects/common/Workloads.h"
#include "dialects/spirv/Families.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

namespace passfuzz::dialects::spirv {

using namespace common;

//===----------------------------------------------------------------------===//
// What the conversions assume
//===----------------------------------------------------------------------===//

/// An index has 32 bits there, and an op may read it as signed or as unsigned.
static bool needsWideIndex(Interpreter &in, Operation *op) {
  // Its elements lie closer together after the pass than the caller put them.
  if (llvm::any_of(op->getOperands(), [](Value operand) {
        return isa<BlockArgument>(operand) &&
               isa<BaseMemRefType>(operand.getType()) &&
               getElementTypeOrSelf(operand).isIndex();
      }))
    return true;
  StringRef name = op->getName().stripDialect();
  if (name == "sizeof")
    return true;
  // Only these read an index the same at any width, whatever its sign.
  bool isSigned = llvm::is_contained<StringRef>(
      {"constant",  "addi",      "subi",       "muli",  "add",       "sub",
       "mul",       "divsi",     "remsi",      "divs",  "rems",      "ceildivs",
       "floordivs", "ceildivsi", "floordivsi", "maxsi", "minsi",     "maxs",
       "mins",      "select",    "index_cast", "casts", "cmpi",      "cmp",
       "for",       "if",        "while",      "yield", "condition", "return",
       "call",      "load",      "store",      "br",    "cond_br"},
      name);
  if (anyElement(in, op, [&](Type type, const Scalar &element) {
        return type.isIndex() && (element.isPoison() || element.isOpen() ||
                                  !llvm::isInt<32>(element.asInt()) ||
                                  (element.asInt() < 0 && !isSigned));
      }))
    return true;
  return llvm::is_contained<StringRef>(
             {"shli", "shrsi", "shrui", "shl", "shrs", "shru", "ctlz", "cttz"},
             name) &&
         getElementTypeOrSelf(op->getOperand(0)).isIndex() &&
         (op->getNumOperands() == 1 ||
          llvm::any_of(
              elementsOf(in.get(op->getOperand(1))),
              [](const Scalar &amount) { return amount.asInt() >= 32; }));
}

/// Such a float is computed in f32, or held as an integer, by the options'
/// definition.
static bool hasEmulatedFloat(Interpreter &in, Operation *op) {
  return anyElement(in, op, [&](Type type, const Scalar &) {
    return type.isFloat() && type.getIntOrFloatBitWidth() < 32 &&
           !(type.isF16() && mlir::spirv::lookupTargetEnv(op) &&
             mlir::spirv::TargetEnv(mlir::spirv::lookupTargetEnv(op))
                 .allows(mlir::spirv::Capability::Float16));
  });
}

//===----------------------------------------------------------------------===//
// Programs for a target
//===----------------------------------------------------------------------===//

static const Generator &loopGenerator(const Registry &registry) {
  return **findGenerator(registry, "affine");
}

/// Without a target, the conversions take a shader that has 32-bit types only.
static OwningModule writeForTarget(MLIRContext &context, Policy &policy,
                                   Random &random) {
  OwningModule module =
      loopGenerator(Registry::of(&context)).write(context, policy, random);
  const char *kind = random.chance(0.7) ? "Shader" : "Kernel, Addresses";
  const char *narrow = random.chance(0.7)
                           ? ", Int8, Int16, Float16, StorageBuffer8BitAccess, "
                             "StorageBuffer16BitAccess"
                           : "";
  module.get()->setAttr(
      mlir::spirv::getTargetEnvAttrName(),
      parseAttribute(
          absl::Substitute("#spirv.target_env<#spirv.vce<v1.5, [$0, Int64, "
                           "Float64$1], [SPV_KHR_storage_buffer_storage_class, "
                           "SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, "
                           "#spirv.resource_limits<>>",
                           kind, narrow),
          &context));
  return module;
}

static std::vector<Workload> onTargets(std::vector<Feature> aim,
                                       Stage stage = Stage::Scf,
                                       StringRef after = "") {
  return {{"shader", aim, stage, 1, after}, {"affine", aim, stage, 1, after}};
}

static bool widensNarrowInteger(Operation *op) {
  if (!isa<UnrealizedConversionCastOp>(op) || op->getNumOperands() != 1)
    return false;
  auto type = dyn_cast<IntegerType>(getElementTypeOrSelf(op->getOperand(0)));
  return type && type.getWidth() > 1 && type.getWidth() < 32;
}

/// Such an op does something else on a wider integer, whatever the upper bits
/// of that one hold.
static bool needsItsWidth(Operation *op) {
  return llvm::is_contained<StringRef>({"math.ctlz", "arith.mulsi_extended",
                                        "arith.mului_extended",
                                        "memref.atomic_rmw"},
                                       op->getName().getStringRef());
}

void addPasses(Registry &registry) {
  registry.add(Dispute{
      "no storage class: a function with a buffer is converted only after "
      "map-memref-spirv-storage-class",
      [](const DisputedFinding &finding) {
        return finding.undefinedOp == "spirv.ReturnValue" &&
               finding.hasOp([](Operation *op) {
                 auto function = dyn_cast<FunctionOpInterface>(op);
                 return function && llvm::any_of(function.getArgumentTypes(),
                                                 llvm::IsaPred<MemRefType>);
               });
      }});
  registry.add(Dispute{
      "emulated integer: MLIR does not say what the upper bits of a narrow "
      "argument hold, and passfuzz extends its sign",
      [](const DisputedFinding &finding) {
        return finding.isWrongCode && finding.pass.ends_with("-to-spirv") &&
               finding.after && anyOp(finding.after, widensNarrowInteger) &&
               !finding.hasOp(needsItsWidth);
      }});
  registry.add(Generator{
      "shader", writeForTarget, growWithLoops,
      [](const Registry &registry) {
        return loopGenerator(registry).ops(registry);
      },
      [](ModuleOp module) {
        return module->hasAttr(mlir::spirv::getTargetEnvAttrName()) ? 15 : 0;
      }});

  const StringRef storage = "map-memref-spirv-storage-class";
  const std::vector<Feature> indexOps = {
      feature::straightIntegers, Feature("index"), Feature("type.index")};
  // The upper bits of an emulated integer show once it changes its type.
  std::vector<Workload> arithmetic = onTargets({feature::straight});
  arithmetic.push_back({"affine",
                        {feature::straight, Feature("arith.uitofp"),
                         Feature("arith.sitofp"), Feature("arith.fptosi"),
                         Feature("arith.fptoui"), feature::chainRoundTrip},
                        Stage::Scf});
  std::vector<Workload> functions =
      onTargets({feature::straightFloats, feature::math});
  functions.push_back(
      {"affine", {feature::straightIntegers, feature::math}, Stage::Scf, 0.5});
  std::vector<Workload> accesses =
      onTargets({feature::memory}, Stage::Scf, storage);
  accesses.push_back(
      {"shader", {Feature("memref.atomic_rmw")}, Stage::Scf, 0.5, storage});
  std::vector<Workload> clamps =
      onTargets({feature::straight, feature::chain}, Stage::Scf,
                "convert-arith-to-spirv");
  clamps.push_back({"spirv", {Feature("chain.clamp")}, Stage::Source, 2});
  for (PassEntry entry : std::initializer_list<PassEntry>{
           {.name = "convert-arith-to-spirv", .workloads = arithmetic},
           {.name = "convert-math-to-spirv",
            .workloads = functions,
            .rounding = Rounding::Approximated},
           {.name = "convert-index-to-spirv",
            .workloads = onTargets(indexOps),
            .options = {{"", "", "use-64bit-index"}}},
           {.name = "convert-scf-to-spirv",
            .workloads = onTargets({feature::scfFor, feature::scfNarrowFor,
                                    feature::scfIf, feature::scfWhile,
                                    feature::carry, feature::boundEmpty},
                                   Stage::Scf, storage)},
           {.name = "convert-cf-to-spirv",
            .workloads = onTargets({feature::cf}, Stage::Scf)},
           {.name = "convert-memref-to-spirv", .workloads = accesses},
           {.name = "convert-vector-to-spirv",
            .workloads = {{"vector", {}, Stage::Source, 2},
                          {"vector",
                           {Feature("shape.scalable"), feature::shapeUnit},
                           Stage::Source,
                           0.3},
                          {"shader",
                           {Feature("vector.reduction"),
                            Feature("type.float-elements")}}},
            .rounding = Rounding::ApproximatedAndReassociated},
           {.name = "convert-spirv-to-llvm",
            .workloads = {{"spirv", {}, Stage::Source, 2},
                          {"shader",
                           {feature::straight},
                           Stage::Scf,
                           1,
                           "convert-arith-to-spirv"},
                          {"shader",
                           {feature::straightFloats, feature::math},
                           Stage::Scf,
                           1,
                           "convert-math-to-spirv"}},
            .rounding = Rounding::Approximated},
           {.name = "spirv-canonicalize-gl", .workloads = clamps},
       }) {
    entry.standsAlone = true;
    registry.add(std::move(entry));
  }

  for (StringRef pass :
       {"convert-arith-to-spirv", "convert-math-to-spirv",
        "convert-index-to-spirv", "convert-scf-to-spirv", "convert-cf-to-spirv",
        "convert-memref-to-spirv", "convert-vector-to-spirv",
        "convert-func-to-spirv", "convert-tensor-to-spirv",
        "convert-ub-to-spirv", "test-convert-to-spirv"}) {
    registry.add(
        PassAssumption{pass, "indices fit in 32 bits", needsWideIndex});
    registry.add(
        PassAssumption{pass, "no float needs emulation", hasEmulatedFloat});
  }
}

} // namespace passfuzz::dialects::spirv
