//===- ParallelGenerator.cpp - Programs of parallel loops -----------------===//

#include "dialects/scf/ParallelGenerator.h"
#include "dialects/common/TextWriter.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::scf {

using namespace common;

namespace {

/// Writes what the conversions to threads tell apart: each form of reduction,
/// atomics, nests, and ranges that are empty or start anywhere.
class ParallelWriter : TextWriter {
public:
  using TextWriter::TextWriter;
  OwningModule write(MLIRContext &context);

private:
  /// From -2 to 5.
  Name bound();
  /// Gives the results. `place` numbers the iteration of the loops around it.
  SmallVector<Name> loop(Name place, int dimensions);
  Name termOf(const Name &number);
  void reduce();

  static constexpr int64_t span = 8, least = -2;
  std::string type, memoryType = "memref<512xi32>";
  bool isFloat;
  Name memory, total, scale;
  /// If not empty, the start and every term of each reduction.
  Name infinity;
};

} // namespace

TextWriter::Name ParallelWriter::bound() {
  if (random.chance(0.6))
    return constant(random.between(least, least + span - 1));
  return let(
      "arith.addi $0, $1 : index",
      let("arith.andi $0, $1 : index", argument("index"), constant(span - 1)),
      constant(least));
}

TextWriter::Name ParallelWriter::termOf(const Name &number) {
  if (!infinity.empty())
    return infinity;
  if (type == "i32")
    return number;
  // Small whole numbers, whose sums are exact in any order.
  if (isFloat)
    return let("arith.sitofp $0 : i32 to $1",
               let("arith.remsi $0, $1 : i32", number, constant(5, "i32")),
               type);
  return let("arith.$0 $1 : i32 to $2", type == "i64" ? "extsi" : "trunci",
             number, type);
}

void ParallelWriter::reduce() {
  Name a = fresh(), b = fresh(), result;
  line("{ ^bb0($0: $2, $1: $2):", a, b, type);
  if (random.chance(0.45)) {
    Name test = let("arith.cmp$0 $1, $2, $3 : $4", isFloat ? "f" : "i",
                    isFloat ? random.pick({"olt", "ole", "ogt", "oge"})
                            : random.pick({"slt", "sle", "sgt", "sge", "ult",
                                           "ule", "ugt", "uge"}),
                    a, b, type);
    if (random.chance(0.5))
      std::swap(a, b);
    result = let("arith.select $0, $1, $2 : $3", test, a, b, type);
  } else {
    result = let("arith.$0 $1, $2 : $3",
                 isFloat ? random.pick({"addf", "addf", "mulf", "maximumf"})
                         : random.pick({"addi", "addi", "muli", "andi", "ori",
                                        "xori", "maxsi", "minui"}),
                 a, b, type);
  }
  line("scf.reduce.return $0 : $1 }", result, type);
}

SmallVector<TextWriter::Name> ParallelWriter::loop(Name place, int dimensions) {
  int own = random.between(1, std::min(dimensions, 2));
  SmallVector<Name> counters, lowers, uppers, steps, starts, results;
  bool isAnywhere = policy.wants(feature::parallelAnyRange, 0.4);
  for (int d = 0; d < own; ++d) {
    counters.push_back(fresh());
    lowers.push_back(isAnywhere ? bound() : constant(0));
    uppers.push_back(isAnywhere ? bound() : constant(random.between(1, 5)));
    steps.push_back(constant(random.pick({1, 1, 1, 2, 3})));
  }
  int reductions = policy.wants(feature::parallelReduction, 0.5)
                       ? random.pick({1, 1, 1, 2})
                       : 0;
  while (int(starts.size()) < reductions) {
    starts.push_back(!infinity.empty() ? infinity
                     : random.chance(0.5)
                         ? argument(type)
                         : constant(random.between(-9, 9), type));
    results.push_back(fresh());
  }
  auto list = [](ArrayRef<Name> names) { return llvm::join(names, ", "); };
  std::string types = list(SmallVector<Name>(reductions, type));
  line("$0 scf.parallel ($1) = ($2) to ($3) step ($4) $5 {",
       reductions ? list(results) + " =" : "", list(counters), list(lowers),
       list(uppers), list(steps),
       reductions ? "init (" + list(starts) + ") -> (" + types + ")" : "");

  for (const Name &counter : counters) {
    Name digit = let("arith.subi $0, $1 : index", counter, constant(least));
    place = place.empty()
                ? digit
                : let("arith.addi $0, $1 : index", digit,
                      let("arith.muli $0, $1 : index", place, constant(span)));
  }
  Name number =
      mix({let("arith.index_cast $0 : index to i32", place), scale}, "i32");
  SmallVector<Name> terms;
  if (own < dimensions && random.chance(0.3))
    terms = loop(place, dimensions - own);
  else if (policy.wants("parallel.atomic", 0.15))
    let("memref.atomic_rmw addi $0, $1[] : (i32, memref<i32>) -> i32", number,
        total);
  else if (reductions == 0 || random.chance(0.3))
    line(
        "memref.store $0, $1[$2] : $3",
        mix({number, let("memref.load $0[$1] : $2", memory, place, memoryType)},
            "i32"),
        memory, place, memoryType);
  while (int(terms.size()) < reductions)
    terms.push_back(termOf(mix({number}, "i32")));
  if (reductions)
    line("scf.reduce($0 : $1)", list(ArrayRef(terms).take_front(reductions)),
         types);
  for (int count = 0; count < reductions; ++count) {
    line(count ? "," : "");
    reduce();
  }
  line("}");
  return results;
}

OwningModule ParallelWriter::write(MLIRContext &context) {
  type = random.pick({"i32", "i32", "i32", "i8", "i64", "f32", "f64"});
  isFloat = type.starts_with('f');
  int dimensions = random.pick({1, 2, 2, 2, 2, 2, 2, 3});
  memoryType = absl::Substitute("memref<$0xi32>", 1 << 3 * dimensions);
  memory = argument(memoryType);
  total = argument("memref<i32>");
  scale = argument("i32");
  addResult(mix({scale, constant(random.between(1, 99), "i32")}, "i32"), "i32");
  // A neutral value must be neutral for these too.
  if (isFloat && random.chance(0.4))
    infinity = let("arith.constant $0$1 : $2", random.pick({"0x7F", "0xFF"}),
                   type == "f32" ? "800000" : "F0000000000000", type);
  for (const Name &result : loop("", dimensions))
    addResult(result, type);
  return finish(context);
}

static std::vector<StringRef> ops(const Registry &) {
  std::vector<StringRef> names = TextWriter::mixingOps();
  llvm::append_values(
      names, "scf.parallel", "scf.reduce", "scf.reduce.return", "memref.load",
      "memref.store", "memref.atomic_rmw", "arith.andi", "arith.ori",
      "arith.maxsi", "arith.minui", "arith.remsi", "arith.addf", "arith.mulf",
      "arith.maximumf", "arith.cmpi", "arith.cmpf", "arith.select",
      "arith.index_cast", "arith.extsi", "arith.trunci", "arith.sitofp");
  return names;
}

void addParallelGenerator(Registry &registry) {
  registry.add(
      Generator{"parallel",
                [](MLIRContext &context, Policy &policy, Random &random) {
                  return ParallelWriter(policy, random).write(context);
                },
                growWithLoops, ops});
}

} // namespace passfuzz::dialects::scf
