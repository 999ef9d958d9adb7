//===- Generator.cpp - Programs of vector ops -----------------------------===//

#include "passfuzz/generators/Generator.h"
#include "dialects/common/Appending.h"
#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::vector {

static LogicalResult append(func::ReturnOp exit, int steps, Policy &policy,
                            Random &random) {
  VectorWriter writer(exit, policy, random);
  for (int i = 0; i < steps; ++i)
    writer.step();
  return writer.finish();
}

static int likeness(ModuleOp module) {
  auto uses = [&](StringRef name) { return edit::usesDialect(module, name); };
  return uses("vector") && !uses("affine") && !uses("linalg") ? 25 : 0;
}

void addGenerator(Registry &registry) {
  registry.add(Generator{"vector", common::writeByAppending<append>,
                         common::growByAppending<append>,
                         opsWrittenBy<VectorWriter>, likeness});
  registry.add(WrittenOps::by<VectorWriter>({"arith.cmpf",
                                             "arith.cmpi",
                                             "arith.constant",
                                             "arith.extf",
                                             "arith.extsi",
                                             "arith.extui",
                                             "arith.fptosi",
                                             "arith.index_cast",
                                             "arith.index_castui",
                                             "arith.maxnumf",
                                             "arith.minnumf",
                                             "arith.remui",
                                             "arith.select",
                                             "arith.sitofp",
                                             "arith.truncf",
                                             "arith.trunci",
                                             "arith.uitofp",
                                             "memref.alloc",
                                             "memref.alloca",
                                             "memref.cast",
                                             "memref.collapse_shape",
                                             "memref.copy",
                                             "memref.dealloc",
                                             "memref.expand_shape",
                                             "memref.get_global",
                                             "memref.global",
                                             "memref.load",
                                             "memref.store",
                                             "memref.subview",
                                             "scf.for",
                                             "scf.yield",
                                             "tensor.cast",
                                             "tensor.extract_slice",
                                             "tensor.insert_slice",
                                             "ub.poison",
                                             "vector.mask",
                                             "vector.scalable.insert",
                                             "vector.vscale",
                                             "vector.yield"}));
}

} // namespace passfuzz::dialects::vector
