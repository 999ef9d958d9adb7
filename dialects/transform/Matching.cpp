//===- Matching.cpp - Programs for a user's schedule ----------------------===//

#include "dialects/transform/Scenarios.h"
#include "dialects/transform/Schedules.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/support/Context.h"

namespace passfuzz::dialects::transform {

using Names = SmallVector<StringRef>;

/// The ops that `op` looks for, any one of which will do.
static Names namesSoughtBy(Operation *op) {
  Names names;
  for (StringRef attribute : {"ops", "op_names"})
    if (auto list = op->getAttrOfType<ArrayAttr>(attribute))
      for (Attribute name : list)
        if (auto text = dyn_cast<StringAttr>(name))
          names.push_back(text);
  if (auto name = op->getAttrOfType<StringAttr>("op_name"))
    names.push_back(name);
  // Every program has these.
  llvm::erase_if(names, [](StringRef name) {
    return name == "func.func" || name == ModuleOp::getOperationName();
  });
  return names;
}

static SmallVector<Names> namesSoughtIn(ModuleOp schedule) {
  SmallVector<Names> sought;
  schedule.walk([&](Operation *op) {
    if (Names names = namesSoughtBy(op);
        !names.empty() && !llvm::is_contained(sought, names))
      sought.push_back(std::move(names));
  });
  return sought;
}

/// The recipes that write the op `name`. Most others are named for their op.
static Feature featureFor(StringRef name) {
  constexpr std::pair<StringLiteral, Feature> byPrefix[] = {
      {"linalg.matmul", feature::namedMatmul},
      {"linalg.batch_matmul", feature::namedBatchMatmul},
      {"linalg.batch", feature::namedContraction},
      {"linalg.matvec", feature::namedContraction},
      {"linalg.vecmat", feature::namedContraction},
      {"linalg.dot", feature::namedContraction},
      {"linalg.mmt4d", feature::namedContraction},
      {"linalg.contract", feature::namedContraction},
      {"linalg.conv_1d", feature::namedConvolution1D},
      {"linalg.conv", feature::namedConvolution},
      {"linalg.depthwise", feature::namedDepthwise},
      {"linalg.pooling", feature::namedPooling},
      {"linalg.generic", feature::generic},
      {"linalg.elementwise", feature::category},
      {"linalg.broadcast", feature::namedBroadcast},
      {"linalg.copy", feature::namedCopy},
      {"linalg.div", feature::namedDivision},
      {"linalg.fill", feature::namedFill},
      {"linalg.reduce", feature::namedReduce},
      {"linalg.select", feature::namedSelect},
      {"linalg.softmax", feature::namedSoftmax},
      {"linalg.transpose", feature::namedTranspose},
      {"linalg.pack", feature::relayoutPack},
      {"linalg.unpack", feature::relayoutUnpack},
      {"linalg.", feature::named},
      {"tensor.pad", feature::layoutPad},
      {"tensor.concat", feature::layoutConcat},
      {"tensor.extract_slice", feature::subsetExtract},
      {"tensor.insert_slice", feature::subsetInsert},
      {"affine.for", feature::nest}};
  for (auto [prefix, feature] : byPrefix)
    if (name.starts_with(prefix))
      return feature;
  return Feature(name);
}

std::vector<Workload> workloadsFor(StringRef text, MLIRContext &context) {
  const Registry &registry = Registry::of(&context);
  OwningModule schedule = parseModule(text, context).value_or(nullptr);
  if (!schedule)
    return {};
  SmallVector<Names> sought = namesSoughtIn(*schedule);

  // The first matcher meets the program as it is. Later ones may look for what
  // the steps have made.
  std::vector<Workload> workloads;
  for (const Generator &generator : registry.all<Generator>()) {
    std::vector<StringRef> written = generator.ops(registry);
    Workload workload{generator.name};
    for (const Names &names : sought) {
      for (StringRef name : names)
        if (auto known = llvm::find(written, name); known != written.end())
          workload.aim.push_back(featureFor(*known));
      if (workload.aim.empty())
        break;
    }
    if (workload.aim.empty())
      continue;
    workloads.push_back(workload);
    if (generator.name == "linalg")
      for (Feature trait : {feature::scaleMedium, feature::sizeDynamic,
                            feature::fusion, feature::buffers}) {
        workloads.push_back(workload);
        workloads.back().aim.push_back(trait);
      }
  }
  if (!workloads.empty())
    return workloads;
  for (Operation *step : stepsOf(*schedule))
    step->walk([&](Operation *op) {
      if (const PassEntry *entry =
              findPass(registry, op->getName().getStringRef()))
        llvm::append_range(workloads, entry->workloads);
    });
  return workloads;
}

void mark(StringRef text, ModuleOp program, Random &random) {
  OwningModule schedule =
      parseModule(text, *program.getContext()).value_or(nullptr);
  if (!schedule)
    return;
  llvm::SmallPtrSet<Operation *, 4> marked;
  schedule->walk([&](Operation *matcher) {
    auto wanted = matcher->getAttrOfType<DictionaryAttr>("op_attrs");
    if (!wanted)
      return;
    Names names = namesSoughtBy(matcher);
    bool isFunction = wanted.contains(SymbolTable::getSymbolAttrName());
    SmallVector<Operation *> candidates;
    bool isThere = false;
    program.getBody()->walk([&](Operation *op) {
      isThere |= llvm::all_of(wanted, [&](NamedAttribute attribute) {
        return op->getAttr(attribute.getName()) == attribute.getValue();
      });
      bool fits = isFunction ? isa<func::FuncOp>(op) &&
                                   SymbolTable::symbolKnownUseEmpty(op, program)
                  : names.empty()
                      ? isa<LinalgOp>(op)
                      : llvm::is_contained(names, op->getName().getStringRef());
      if (fits && !marked.contains(op))
        candidates.push_back(op);
    });
    if (isThere || candidates.empty())
      return;
    Operation *op = random.pick(candidates);
    marked.insert(op);
    // An attribute that the op itself defines would change what it computes.
    for (NamedAttribute attribute : wanted)
      if (!op->getInherentAttr(attribute.getName()) ||
          (isFunction && isa<StringAttr>(attribute.getValue()) &&
           attribute.getName() == SymbolTable::getSymbolAttrName()))
        op->setAttr(attribute.getName(), attribute.getValue());
  });
}

double rateMatch(const PassCall &call, ModuleOp program) {
  MLIRContext &context = *program.getContext();
  OwningModule schedule = parseModule(call.schedule, context).value_or(nullptr);
  if (!schedule)
    return 0;
  bool starts = false;
  {
    FirstError silence(context);
    StepWatcher watcher(*schedule, [&](const Step &step) {
      starts = hasWork(step) && findBrokenRule(step).empty();
      return failure();
    });
    (void)runSequence(*schedule, program, splitOptions(call));
  }
  if (!starts)
    return 0;

  llvm::SmallDenseSet<StringRef, 32> present;
  program.walk(
      [&](Operation *op) { present.insert(op->getName().getStringRef()); });
  SmallVector<Names> sought = namesSoughtIn(*schedule);
  double found = llvm::count_if(sought, [&](const Names &names) {
    return llvm::any_of(names,
                        [&](StringRef name) { return present.contains(name); });
  });
  return (1 + found) / (1 + sought.size());
}

} // namespace passfuzz::dialects::transform
