//===- Generator.cpp - Programs of tasks ----------------------------------===//

#include "dialects/async/Families.h"
#include "dialects/common/TextWriter.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::async {

using namespace common;

namespace {

/// Each task writes cells of its own, and reads those of tasks that it waits
/// for, so no two race.
class TaskWriter : TextWriter {
public:
  using TextWriter::TextWriter;
  OwningModule write(MLIRContext &context);

private:
  /// A token, or a value of i32, and the cell that is written once it is ready.
  struct Future {
    Name name;
    bool isValue;
    std::optional<int> cell;

    const char *type() const {
      return isValue ? "!async.value<i32>" : "!async.token";
    }
  };
  /// What is at hand in a region.
  struct Scope {
    SmallVector<Name> numbers;
    SmallVector<Future> futures;
    int depth = 0;
  };

  void statement(Scope &scope);
  /// Gives the token, and then the value.
  std::array<Future, 2> execute(Scope scope, bool mayStore);
  Name await(const Future &future);
  Name readCellOf(const Future &future);
  void group(Scope &scope);
  void branch(Scope &scope);
  void loop(Scope &scope);
  void call(Scope &scope, bool isAsync);

  static constexpr int cellCount = 12;
  const std::string memoryType = "memref<12xi32>";
  Name memory;
  int cells = 0, callees = 0;
};

} // namespace

TextWriter::Name TaskWriter::readCellOf(const Future &future) {
  return future.cell ? let("memref.load $0[$1] : $2", memory,
                           constant(*future.cell), memoryType)
                     : constant(1, "i32");
}

TextWriter::Name TaskWriter::await(const Future &future) {
  if (future.isValue)
    return let("async.await $0 : $1", future.name, future.type());
  line("async.await $0 : $1", future.name, future.type());
  return readCellOf(future);
}

std::array<TaskWriter::Future, 2> TaskWriter::execute(Scope scope,
                                                      bool mayStore) {
  SmallVector<Name> tokens, operands, terms = {random.pick(scope.numbers)};
  SmallVector<Future> awaited;
  for (int64_t count = random.below(3); count > 0 && !scope.futures.empty();
       --count) {
    Future future = awaited.emplace_back(random.pick(scope.futures));
    if (future.isValue)
      operands.push_back(future.name + " as " + terms.emplace_back(fresh()) +
                         ": " + future.type());
    else
      tokens.push_back(future.name);
  }
  Name token = fresh(), value = fresh();
  line("$0, $1 = async.execute $2 $3 -> !async.value<i32> {", token, value,
       tokens.empty() ? "" : "[" + llvm::join(tokens, ", ") + "]",
       operands.empty() ? "" : "(" + llvm::join(operands, ", ") + ")");
  for (const Future &future : awaited)
    if (future.cell)
      terms.push_back(readCellOf(future));
  if (++scope.depth < 3 && policy.wants("async.nested", 0.3)) {
    statement(scope);
    terms.push_back(scope.numbers.back());
  }
  Name result = mix(terms, "i32");
  std::optional<int> cell;
  if (mayStore && cells < cellCount && random.chance(0.6))
    line("memref.store $0, $1[$2] : $3", result, memory,
         constant(*(cell = cells++)), memoryType);
  line("async.yield $0 : i32\n}", result);
  return {Future{token, false, cell}, Future{value, true, cell}};
}

void TaskWriter::group(Scope &scope) {
  int trips = std::min<int>(random.below(4), cellCount - cells);
  SmallVector<Name> earlier;
  for (const Future &future : scope.futures)
    if (!future.isValue && random.chance(0.3))
      earlier.push_back(future.name);
  Name group = let("async.create_group $0 : !async.group",
                   constant(trips + earlier.size()));
  Name counter = openLoop(constant(trips)), token = let("async.execute {");
  if (scope.depth == 0) {
    Name term = let("arith.index_cast $0 : index to i32", counter);
    Name result = mix({term, random.pick(scope.numbers)}, "i32");
    line("memref.store $0, $1[$2] : $3", result, memory,
         let("arith.addi $0, $1 : index", counter, constant(cells)),
         memoryType);
    cells += trips;
  }
  line("async.yield\n}");
  let("async.add_to_group $0, $1 : !async.token\n}", token, group);
  for (const Name &other : earlier)
    let("async.add_to_group $0, $1 : !async.token", other, group);
  line("async.await_all $0", group);
}

void TaskWriter::branch(Scope &scope) {
  Name condition = let("arith.cmpi slt, $0, $1 : i32",
                       random.pick(scope.numbers), constant(1, "i32"));
  bool yieldsFuture = policy.wants("async.yielded", 0.4);
  const char *type = yieldsFuture ? "!async.value<i32>" : "i32";
  Name result = let("scf.if $0 -> $1 {", condition, type);
  for (const char *end : {"} else {", "}"}) {
    Future future = scope.futures.empty() || yieldsFuture || random.chance(0.3)
                        ? execute(scope, /*mayStore=*/false)[1]
                        : random.pick(scope.futures);
    line("scf.yield $0 : $1\n$2", yieldsFuture ? future.name : await(future),
         type, end);
  }
  if (yieldsFuture)
    scope.futures.push_back({result, true});
  else
    scope.numbers.push_back(result);
}

void TaskWriter::loop(Scope &scope) {
  bool carriesFuture = policy.wants("async.carried", 0.3);
  const char *type = carriesFuture ? "!async.value<i32>" : "i32";
  Name start = carriesFuture ? execute(scope, /*mayStore=*/false)[1].name
                             : random.pick(scope.numbers);
  Name carried = fresh();
  Name result = let("scf.for $0 = $1 to $2 step $3 iter_args($4 = $5) -> $6 {",
                    fresh(), constant(0), constant(random.below(4)),
                    constant(1), carried, start, type);
  Scope inner = scope;
  if (carriesFuture)
    inner.futures = {{carried, true}};
  else
    inner.numbers = {carried};
  Future next = execute(inner, /*mayStore=*/false)[1];
  line("scf.yield $0 : $1\n}", carriesFuture ? next.name : await(next), type);
  if (carriesFuture)
    scope.futures.push_back({result, true});
  else
    scope.numbers.push_back(result);
}

void TaskWriter::call(Scope &scope, bool isAsync) {
  Future future = execute(scope, /*mayStore=*/false)[1];
  const char *dialect = isAsync ? "async" : "func";
  const char *type = isAsync ? future.type() : "i32";
  definitions +=
      absl::Substitute(R"mlir(
    $0.func private @callee$1(%future: !async.value<i32>, %x: i32) -> $2 {
      %y = async.await %future : !async.value<i32>
      %z = arith.subi %x, $3 : i32
      return %z : i32
    }
  )mlir",
                       dialect, callees, type, random.pick({"%y", "%y", "%x"}));
  Name result =
      let("$0.call @callee$1($2, $3) : (!async.value<i32>, i32) -> $4", dialect,
          callees++, future.name, random.pick(scope.numbers), type);
  if (isAsync)
    scope.futures.push_back({result, true});
  else
    scope.numbers.push_back(result);
}

void TaskWriter::statement(Scope &scope) {
  bool isOutermost = scope.depth == 0;
  if (policy.wants(feature::asyncFunction, 0.08))
    call(scope, /*isAsync=*/true);
  else if (policy.wants("async.call", 0.1))
    call(scope, /*isAsync=*/false);
  else if (isOutermost && policy.wants("async.group", 0.15))
    group(scope);
  else if (policy.wants("async.branch", 0.15))
    branch(scope);
  else if (policy.wants("async.loop", 0.15))
    loop(scope);
  else
    llvm::append_range(scope.futures, execute(scope, isOutermost));
  if (!scope.futures.empty() && (!isOutermost || random.chance(0.3)))
    scope.numbers.push_back(await(random.pick(scope.futures)));
}

OwningModule TaskWriter::write(MLIRContext &context) {
  memory = argument(memoryType);
  Scope scope{{argument("i32"), argument("i32")}};
  for (int64_t count = random.between(1, 4); count > 0; --count)
    statement(scope);
  for (const Future &future : scope.futures)
    if (future.isValue ? random.chance(0.7) : future.cell.has_value())
      scope.numbers.push_back(await(future));
  addResult(mix(scope.numbers, "i32"), "i32");
  return finish(context);
}

static std::vector<StringRef> ops(const Registry &) {
  std::vector<StringRef> names = TextWriter::mixingOps();
  llvm::append_values(names, "async.execute", "async.yield", "async.await",
                      "async.create_group", "async.add_to_group",
                      "async.await_all", "async.func", "async.call",
                      "async.return", "func.call", "scf.for", "scf.if",
                      "scf.yield", "memref.load", "memref.store", "arith.cmpi",
                      "arith.index_cast");
  return names;
}

void addGenerator(Registry &registry) {
  registry.add(Generator{
      "async",
      [](MLIRContext &context, Policy &policy, Random &random) {
        return TaskWriter(policy, random).write(context);
      },
      growWithLoops, ops,
      [](ModuleOp module) { return usesDialect(module, "async") ? 40 : 0; }});
}

} // namespace passfuzz::dialects::async
