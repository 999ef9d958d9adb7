//===- LinalgGenerator.cpp - Programs of linalg and tensor ops ------------===//

#include "generators/Editing.h"
#include "generators/linalg/Writer.h"
#include "passfuzz/generators/Generator.h"

namespace passfuzz {

static LogicalResult write(func::ReturnOp exit, int steps, Policy &policy,
                           Random &random) {
  structured::Writer writer(exit, policy, random);
  for (int i = 0; i < steps; ++i)
    writer.step();
  return writer.finish();
}

static OwningModule draft(MLIRContext &context, Policy &policy,
                          Random &random) {
  OpBuilder builder(&context);
  Location loc = builder.getUnknownLoc();
  OwningModule module = ModuleOp::create(loc);
  builder.setInsertionPointToEnd(module->getBody());
  auto entry = func::FuncOp::create(builder, loc, entryName,
                                    builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(entry.addEntryBlock());
  auto exit = func::ReturnOp::create(builder, loc);
  while (exit.getNumOperands() == 0)
    (void)write(exit, random.between(2, 7), policy, random);
  edit::removeDeadCode(entry);
  return module;
}

static LogicalResult grow(func::FuncOp entry, Policy &policy, Random &random) {
  if (!entry.getBody().hasOneBlock() || entry.getArgAttrs() ||
      entry.getResAttrs() ||
      !SymbolTable::symbolKnownUseEmpty(entry.getOperation(),
                                        entry->getParentOp()))
    return failure();
  auto exit = dyn_cast<func::ReturnOp>(entry.front().getTerminator());
  return exit ? write(exit, random.between(1, 2), policy, random) : failure();
}

static std::vector<StringRef> ops() {
  std::vector<StringRef> names = structured::namedOps();
  llvm::append_values(
      names, "linalg.generic", "linalg.index", "scf.for", "linalg.yield",
      "scf.if", "scf.yield", "tensor.cast", "tensor.collapse_shape",
      "tensor.concat", "tensor.dim", "tensor.empty", "tensor.expand_shape",
      "tensor.extract", "tensor.extract_slice", "tensor.from_elements",
      "tensor.generate", "tensor.insert", "tensor.insert_slice", "tensor.pad",
      "tensor.reshape", "tensor.splat", "tensor.yield", "vector.transfer_read",
      "vector.transfer_write");
  // No tensor here holds indices.
  for (StringRef name : scalarOps())
    if (!name.starts_with("index."))
      names.push_back(name);
  return names;
}

const Generator &linalgGenerator() {
  static const Generator generator = {"linalg", draft, grow, ops};
  return generator;
}

} // namespace passfuzz
