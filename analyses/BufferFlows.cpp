//===- BufferFlows.cpp - Memrefs that reach a value in many ways ----------===//
//
// The generator `flow`: a few buffers and their views pass through selects,
// branches, loops and calls, all under one type, so that any may stand for any.
//
//===----------------------------------------------------------------------===//

#include "analyses/Analyses.h"
#include "dialects/common/TextWriter.h"
#include "passfuzz/Registry.h"
#include "passfuzz/generators/Generator.h"

namespace passfuzz::analyses {

namespace {

class FlowWriter : dialects::common::TextWriter {
public:
  using TextWriter::TextWriter;
  OwningModule write(MLIRContext &context);

private:
  using Pair = std::array<Name, 2>;

  Name any() { return random.pick(memRefs); }
  Name condition() { return random.pick(conditions); }

  void writeRoot();
  void writeView();
  void writeSelect();
  void writeCall();
  void writeIf();
  void writeFor();
  void writeWhile();
  void writeBlocks();
  void writeStatement();
  /// A few statements that also see `arguments`. Gives "%a, %b" for two
  /// of the memrefs that are then at hand.
  std::string writeBody(ArrayRef<Name> arguments);

  const std::string whole = "memref<4xi32>",
                    type = "memref<?xi32, strided<[1], offset: ?>>",
                    types = type + ", " + type;
  std::vector<Name> memRefs, conditions;
  Name trips;
  int depth = 0;
};

} // namespace

void FlowWriter::writeRoot() {
  Name root;
  switch (random.below(4)) {
  case 0:
    root = let("memref.alloc() : $0", whole);
    break;
  case 1:
    root = let("memref.alloca() : $0", whole);
    break;
  case 2:
    root = let("memref.get_global @g$0 : $1", random.below(2), whole);
    break;
  default:
    root = argument(whole);
  }
  memRefs.push_back(let("memref.cast $0 : $1 to $2", root, whole, type));
  if (random.chance(0.3))
    memRefs.push_back(let("memref.subview $0[$1] [$2] [1] : $3 to $4", root,
                          constant(random.between(0, 2)), constant(2), whole,
                          type));
}

void FlowWriter::writeView() {
  if (random.chance(0.5))
    return memRefs.push_back(let("memref.subview $0[0] [$1] [1] : $2 to $2",
                                 any(), constant(1), type));
  Name parts = fresh();
  line("$0:4 = memref.extract_strided_metadata $1 : $2 -> memref<i32>, index, "
       "index, index",
       parts, any(), type);
  memRefs.push_back(
      let("memref.reinterpret_cast $0#0 to offset: [$0#1], sizes: "
          "[$0#2], strides: [1] : memref<i32> to $1",
          parts, type));
}

void FlowWriter::writeSelect() {
  Name test = condition(), first = any(), second = any();
  memRefs.push_back(
      let("arith.select $0, $1, $2 : $3", test, first, second, type));
}

void FlowWriter::writeCall() {
  Name first = any(), second = any();
  memRefs.push_back(let("func.call @second($0, $1) : ($2) -> $3", first, second,
                        types, type));
}

std::string FlowWriter::writeBody(ArrayRef<Name> arguments) {
  size_t outer = memRefs.size();
  llvm::append_range(memRefs, arguments);
  ++depth;
  for (int64_t count = random.between(0, 2); count > 0; --count)
    writeStatement();
  --depth;
  Pair picked;
  for (Name &name : picked)
    name = random.chance(0.6) ? random.pick(ArrayRef(memRefs).take_back(3))
                              : any();
  memRefs.resize(outer);
  return picked[0] + ", " + picked[1];
}

void FlowWriter::writeIf() {
  Name results = fresh();
  line("$0:2 = scf.if $1 -> ($2) {", results, condition(), types);
  line("scf.yield $0 : $1 } else {", writeBody({}), types);
  line("scf.yield $0 : $1 }", writeBody({}), types);
  memRefs.insert(memRefs.end(), {results + "#0", results + "#1"});
}

void FlowWriter::writeFor() {
  Name results = fresh(), counter = fresh(), first = any(), second = any();
  Pair carried = {fresh(), fresh()};
  std::string head =
      policy.wants("flow.affine-for", 0.3)
          ? absl::Substitute("affine.for $0 = 0 to $1", counter,
                             random.between(0, 3))
          : absl::Substitute("scf.for $0 = $1 to $2 step $3", counter,
                             constant(0), trips, constant(1));
  line("$0:2 = $1 iter_args($2 = $3, $4 = $5) -> ($6) {", results, head,
       carried[0], first, carried[1], second, types);
  line("$0.yield $1 : $2 }", StringRef(head).split('.').first.str(),
       writeBody(carried), types);
  memRefs.insert(memRefs.end(), {results + "#0", results + "#1"});
}

void FlowWriter::writeWhile() {
  Name results = fresh(), counter = fresh(), first = any(), second = any();
  Pair before = {fresh(), fresh()}, after = {fresh(), fresh()};
  // The counter stands first before the condition, and last after it.
  line("$0:3 = scf.while ($1 = $2, $3 = $4, $5 = $6) : (index, $7) -> ($7, "
       "index) {",
       results, counter, constant(0), before[0], first, before[1], second,
       types);
  Name goesOn = let("arith.cmpi slt, $0, $1 : index", counter, trips);
  line("scf.condition($0) $1, $2 : $3, index } do {", goesOn, writeBody(before),
       counter, types);
  counter = fresh();
  line("^body($0: $2, $1: $2, $3: index):", after[0], after[1], type, counter);
  Name next = let("arith.addi $0, $1 : index", counter, constant(1));
  line("scf.yield $0, $1 : index, $2 }", next, writeBody(after), types);
  memRefs.insert(memRefs.end(), {results + "#0", results + "#1"});
}

/// Two ways into one block, which may then loop.
void FlowWriter::writeBlocks() {
  Name results = fresh(), counter = fresh();
  Pair joined = {fresh(), fresh()};
  auto jump = [&](const Name &count, ArrayRef<Name> arguments) {
    return absl::Substitute("^join($0, $1 : index, $2)", count,
                            writeBody(arguments), types);
  };
  line("$0:2 = scf.execute_region -> ($1) {", results, types);
  std::string taken = jump(constant(0), {}), other = jump(trips, {});
  line("cf.cond_br $0, $1, $2", condition(), taken, other);
  line("^join($0: index, $1: $3, $2: $3):", counter, joined[0], joined[1],
       type);
  Name goesOn = let("arith.cmpi slt, $0, $1 : index", counter, trips);
  std::string again =
      jump(let("arith.addi $0, $1 : index", counter, constant(1)), joined);
  line("cf.cond_br $0, $1, ^exit\n^exit:", goesOn, again);
  line("scf.yield $0 : $1 }", writeBody(joined), types);
  memRefs.insert(memRefs.end(), {results + "#0", results + "#1"});
}

void FlowWriter::writeStatement() {
  struct Statement {
    StringRef name;
    double weight;
    void (FlowWriter::*write)();
  };
  constexpr Statement statements[] = {
      {"flow.root", 2, &FlowWriter::writeRoot},
      {"flow.view", 1, &FlowWriter::writeView},
      {"flow.select", 1, &FlowWriter::writeSelect},
      {"flow.call", 0.5, &FlowWriter::writeCall},
      // These nest.
      {"flow.if", 1, &FlowWriter::writeIf},
      {"flow.for", 1, &FlowWriter::writeFor},
      {"flow.while", 1, &FlowWriter::writeWhile},
      {"flow.blocks", 1, &FlowWriter::writeBlocks}};
  ArrayRef<Statement> open = ArrayRef(statements).drop_back(depth < 2 ? 0 : 4);
  (this->*policy.choose(open).write)();
}

OwningModule FlowWriter::write(MLIRContext &context) {
  definitions = absl::Substitute(
      "memref.global \"private\" @g0 : $0 = dense<0>\n"
      "memref.global \"private\" @g1 : $0 = dense<1>\n"
      "func.func private @second(%a: $1, %b: $1) -> $1 { return %b : $1 }\n",
      whole, type);
  conditions = {argument("i1"), argument("i1")};
  trips = let("arith.index_castui $0 : i2 to index", argument("i2"));
  writeRoot();
  for (int64_t count = random.between(2, 5); count > 0; --count)
    writeStatement();

  // The results show which of the last memrefs alias.
  ArrayRef<Name> last = ArrayRef(memRefs).take_back(4);
  for (auto [number, memRef] : llvm::enumerate(last))
    line("affine.store $0, $1[0] : $2", constant(number + 1, "i32"), memRef,
         type);
  for (const Name &memRef : last)
    addResult(let("affine.load $0[0] : $1", memRef, type), "i32");
  return finish(context);
}

void addFlowGenerator(Registry &registry) {
  registry.add(
      Generator{"flow",
                [](MLIRContext &context, Policy &policy, Random &random) {
                  return FlowWriter(policy, random).write(context);
                },
                dialects::common::growWithLoops,
                [](const Registry &) -> std::vector<StringRef> {
                  return {"affine.for",
                          "affine.load",
                          "affine.store",
                          "affine.yield",
                          "arith.addi",
                          "arith.cmpi",
                          "arith.constant",
                          "arith.index_castui",
                          "arith.select",
                          "cf.cond_br",
                          "func.call",
                          "memref.alloc",
                          "memref.alloca",
                          "memref.cast",
                          "memref.extract_strided_metadata",
                          "memref.get_global",
                          "memref.global",
                          "memref.reinterpret_cast",
                          "memref.subview",
                          "scf.condition",
                          "scf.execute_region",
                          "scf.for",
                          "scf.if",
                          "scf.while",
                          "scf.yield"};
                }});
}

} // namespace passfuzz::analyses
