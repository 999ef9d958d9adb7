//===- Dialects.cpp - The upstream dialects -------------------------------===//

#include "dialects/Dialects.h"

#include "passfuzz/Catalogue.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/generators/Generator.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

namespace passfuzz {
void addCoreOps(Registry &registry);
void addTosaOps(Registry &registry);
std::vector<PassEntry> generalPasses();
std::vector<PassEntry> linalgPasses();
std::vector<PassEntry> loopPasses();
std::vector<PassEntry> tosaPasses();
} // namespace passfuzz

namespace passfuzz::dialects {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;

  // Not tosa-to-linalg-pipeline, which canonicalizes. No step here makes a TOSA
  // op that an earlier one lowers, so the program as written decides on them
  // all.
  registry.add<LoweringStep>({
      {Level::Graphs, "tosa-optional-decompositions", "", Anchor::Functions,
       [](C c) { return c.has({"tosa.transpose_conv2d"}); }},
      {Level::Graphs, "tosa-to-scf", "", Anchor::Functions,
       [](C c) {
         return c.has({"tosa.cond_if", "tosa.while_loop", "tosa.scatter"});
       }},
      {Level::Graphs, "tosa-to-mlprogram", "", Anchor::Module,
       [](C c) { return c.has({"tosa.variable"}); }},
      {Level::Graphs, "tosa-to-linalg-named", "", Anchor::Functions,
       [](C c) {
         return c.has({"tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d",
                       "tosa.transpose_conv2d", "tosa.matmul",
                       "tosa.avg_pool2d", "tosa.max_pool2d", "tosa.transpose"});
       }},
      {Level::Graphs, "tosa-to-linalg", "", Anchor::Functions,
       [](C c) {
         return c.hasOtherThan(
             "tosa", {"tosa.const", "tosa.const_shape", "tosa.apply_scale",
                      "tosa.concat", "tosa.pad", "tosa.reshape", "tosa.slice"});
       }},
      {Level::Graphs, "tosa-to-tensor", "", Anchor::Functions,
       [](C c) {
         return c.hasOtherThan(
             "tosa", {"tosa.const", "tosa.const_shape", "tosa.apply_scale"});
       }},
      {Level::Graphs, "tosa-to-arith", "include-apply-rescale=true",
       Anchor::Functions,
       [](C c) { return c.hasOtherThan("tosa", {"tosa.const_shape"}); }},
  });

  registry.add<LoweringStep>({
      {Level::ElementwiseOnTensors, "convert-elementwise-to-linalg", "",
       Anchor::Module, [](C c) { return c.elementwiseOnTensors; }},
      {Level::Tensors, "one-shot-bufferize",
       "bufferize-function-boundaries allow-return-allocs-from-loops",
       Anchor::Module, [](C c) { return c.tensors; }},
  });

  registry.add<LoweringStep>({
      // The TOSA lowerings leave shape constants behind, unused.
      {Level::Leftovers, "cse", "", Anchor::Module,
       [](C c) { return c.has({"tosa.const_shape"}); }},
      {Level::BufferOwnership, "convert-bufferization-to-memref", "",
       Anchor::Module,
       [](C c) {
         return c.has({"bufferization.clone", "bufferization.dealloc"});
       }},
      {Level::StructuredOps, "convert-linalg-to-loops", "", Anchor::Module,
       [](C c) { return c.has({"linalg"}); }},
      {Level::AffineOps, "lower-affine", "", Anchor::Module,
       [](C c) { return c.has({"affine"}); }},
      {Level::VectorTransfers, "lower-vector-multi-reduction", "",
       Anchor::Functions,
       [](C c) { return c.has({"vector.multi_reduction"}); }},
      {Level::VectorTransfers, "lower-vector-mask", "", Anchor::Functions,
       [](C c) { return c.has({"vector.mask"}); }},
      {Level::VectorTransfers, "convert-vector-to-scf", "", Anchor::Module,
       [](C c) {
         return c.has(
             {"vector.transfer_read", "vector.transfer_write", "vector.print"});
       }},
      {Level::Views, "expand-realloc", "", Anchor::Module,
       [](C c) { return c.has({"memref.realloc"}); }},
      {Level::Views, "expand-strided-metadata", "", Anchor::Module,
       [](C c) {
         return c.has({"memref.subview", "memref.expand_shape",
                       "memref.collapse_shape"});
       }},
      {Level::AffineIndices, "lower-affine", "", Anchor::Module,
       [](C c) { return c.has({"affine"}); }},
      {Level::Regions, "convert-scf-to-cf", "", Anchor::Module,
       [](C c) { return c.has({"scf"}); }},
      {Level::Routines, "convert-math-to-funcs", "", Anchor::Module,
       [](C c) { return c.has({"math.ipowi"}); }},
      {Level::RegionsOfRoutines, "convert-scf-to-cf", "", Anchor::Module,
       [](C c) { return c.has({"scf"}); }},
      {Level::Math, "convert-math-to-llvm", "approximate-log1p=false",
       Anchor::Module, [](C c) { return c.has({"math"}); }},
      {Level::Math, "convert-math-to-libm", "", Anchor::Module,
       [](C c) { return c.has({"math"}); }},
      {Level::Vectors, "convert-vector-to-llvm",
       "force-32bit-vector-indices=false", Anchor::Module,
       [](C c) { return c.has({"vector"}); }},
      {Level::Scalars, "convert-to-llvm", "", Anchor::Module,
       [](C c) {
         return c.has({"func", "arith", "cf", "memref", "index", "ub"});
       }},
      {Level::Casts, "reconcile-unrealized-casts", "", Anchor::Module,
       [](C c) { return c.has({"builtin.unrealized_conversion_cast"}); }},
  });

  auto hasLoops = [](C c) { return c.tensors || c.has({"linalg"}); };
  registry.add<LoweringStep>({
      {Level::StructuredOps,
       "convert-linalg-to-affine-loops",
       "",
       Anchor::Module,
       hasLoops,
       {Stage::Affine}},
      {Level::StructuredOps,
       "convert-linalg-to-loops",
       "",
       Anchor::Module,
       hasLoops,
       {Stage::Scf}},
      {Level::StructuredOps,
       "convert-linalg-to-parallel-loops",
       "",
       Anchor::Module,
       hasLoops,
       {Stage::ScfParallel}},
      {Level::AffineOps,
       "lower-affine",
       "",
       Anchor::Module,
       [](C c) { return c.tensors || c.has({"linalg", "affine"}); },
       {Stage::Scf, Stage::ScfParallel}},
  });
}

void registerUpstream(Registry &registry) {
  registerAllDialects(registry.dialects);
  registerAllExtensions(registry.dialects);
  registerBuiltinDialectTranslation(registry.dialects);
  registerLLVMDialectTranslation(registry.dialects);
  for (StringRef name : {"affine", "arith", "bufferization", "cf", "func",
                         "index", "linalg", "llvm", "math", "memref",
                         "ml_program", "scf", "tensor", "tosa", "ub", "vector"})
    registry.add(LoadedDialect{name});
  addCoreOps(registry);
  addTosaOps(registry);
  addLoweringSteps(registry);
  registry.add({tosaGenerator(), affineGenerator(), linalgGenerator()});
  for (auto family : {generalPasses, linalgPasses, loopPasses, tosaPasses})
    for (PassEntry &entry : family())
      registry.add(std::move(entry));
}

} // namespace passfuzz::dialects
