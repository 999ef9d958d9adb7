//===- Plan.cpp - Which passes meet which programs ------------------------===//

#include "fuzz/cases/Plan.h"

#include "fuzz/cases/Schedules.h"
#include "generators/learned/Writer.h"
#include "oracle/outside/OptTool.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

constexpr size_t longestSequence = 4;
/// Against a pass. Transform ops are as many as the passes, and narrower.
constexpr double transformWeight = 0.35;

std::vector<Workload> generalWorkloads() {
  std::vector<Workload> workloads = {
      {"affine", {}, Stage::Source, 3}, {"affine", {}, Stage::Scf},
      {"tosa", {}, Stage::Source, 3},   {"tosa", {}, Stage::Linalg},
      {"linalg", {}, Stage::Source, 2}, {"vector", {}, Stage::Source, 2},
      {"llvm", {}, Stage::LLVM, 1.5},   {"affine", {}, Stage::LLVM, 0.3}};
  for (StringRef generator : {"tosa", "linalg"})
    for (Stage stage : {Stage::Affine, Stage::Scf, Stage::ScfParallel})
      workloads.push_back({generator, {}, stage, 0.2});
  return workloads;
}

bool isCatalogued(const Registry &registry, ArrayRef<PassCall> pipeline) {
  return llvm::all_of(pipeline, [&](const PassCall &call) {
    return findPass(registry, call.name);
  });
}

void Plan::addTargets(
    const Pipeline &pipeline,
    function_ref<absl::StatusOr<Pipeline>(Pipeline)> resolve) {
  const PassCall *scheduled = findScheduled(pipeline);
  // With no schedule of the user's, each transform op has its turn.
  if (scheduled && scheduled->name == schedulePass &&
      scheduled->schedule.empty()) {
    Pipeline named = pipeline;
    for (const PassEntry &entry : registry->all<PassEntry>()) {
      PassCall &call = named[scheduled - pipeline.data()] = {entry.name.str()};
      if (call.takesSchedule() &&
          llvm::any_of(entry.workloads, [&](const Workload &workload) {
            return !scope.generator ||
                   workload.generator == scope.generator->name;
          }))
        addTargets(named, resolve);
    }
    return;
  }
  const PassEntry *entry =
      pipeline.empty()
          ? nullptr
          : findPass(*registry,
                     (scheduled ? *scheduled : pipeline.front()).name);
  bool isBareName = pipeline.size() == 1 && !pipeline.front().options;
  std::vector<Workload> workloads =
      entry ? entry->workloads : generalWorkloads();
  if (scheduled && !scheduled->schedule.empty())
    if (std::vector<Workload> matching =
            registry->all<Scheduling>().front().workloadsFor(
                scheduled->schedule, *makeContext(*registry));
        !matching.empty())
      workloads = std::move(matching);
  // Of the catalogue, only these work on ops of any dialect.
  if (findGenerator(*registry, learned::generatorName).ok() && !scheduled &&
      (scope.pipeline ||
       llvm::is_contained({"canonicalize", "cse", "sccp"}, entry->name)))
    workloads.push_back({learned::generatorName,
                         {},
                         scope.stage.value_or(Stage::Source),
                         3.0 * workloads.size()});
  auto isOutOfScope = [&](const Workload &workload) {
    return (scope.generator && workload.generator != scope.generator->name) ||
           (scope.stage && workload.stage != *scope.stage);
  };
  llvm::erase_if(workloads, isOutOfScope);
  // The user may know better than the catalogue where a pass has work.
  if (workloads.empty() && scope.pipeline) {
    for (const Generator &generator : registry->all<Generator>())
      workloads.push_back(
          {generator.name, {}, scope.stage.value_or(Stage::Source)});
    llvm::erase_if(workloads, isOutOfScope);
  }

  double total = 0;
  for (const Workload &workload : workloads)
    total += workload.weight;
  for (const Workload &workload : workloads) {
    Pipeline passes;
    if (isBareName && !workload.after.empty())
      passes =
          resolve(parsePipeline(workload.after).value()).value_or(Pipeline());
    llvm::append_range(passes, pipeline);
    all.push_back({std::move(passes),
                   *findGenerator(*registry, workload.generator),
                   {workload.aim.begin(), workload.aim.end()},
                   workload.stage,
                   workload.weight / total * (scheduled ? transformWeight : 1),
                   all.size()});
  }
}

absl::StatusOr<Plan> Plan::make(const CampaignScope &scope,
                                const Toolchain &toolchain) {
  Plan plan;
  plan.scope = scope;
  plan.registry = &toolchain.registry;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  // The whole catalogue takes hundreds of runs of an outside tool.
  std::optional<OptTool> tool;
  if (!toolchain.optTool.empty() && !scope.pipeline)
    tool.emplace(toolchain, context);
  auto resolve = [&](Pipeline pipeline) {
    return toolchain.resolve(std::move(pipeline), context,
                             tool ? &*tool : nullptr);
  };
  for (const Pipeline &pipeline : scope.testPipelines)
    plan.addTargets(pipeline, resolve);
  if (!plan.all.empty())
    return plan;
  if (scope.pipeline) {
    absl::StatusOr<Pipeline> resolved = resolve(*scope.pipeline);
    if (!resolved.ok())
      return resolved.status();
    if (scheduleOf(*resolved).empty() &&
        llvm::count_if(*resolved, std::mem_fn(&PassCall::takesSchedule)) > 1)
      return badInput("a case has one schedule: name one transform op, or give "
                      "a chain of your own with --schedule");
    plan.addTargets(*resolved, resolve);
    if (plan.all.empty())
      return badInput(
          "no transform op of the catalogue works on that generator");
    return plan;
  }
  // An outside tool may lack some of the catalogue.
  for (const PassEntry &entry : plan.registry->all<PassEntry>())
    if (absl::StatusOr<Pipeline> resolved = resolve({{entry.name.str()}});
        resolved.ok())
      plan.addTargets(*resolved, resolve);
  if (plan.all.empty())
    return badInput("no pass of the catalogue works on that generator at that "
                    "stage: name one with --pass");
  return plan;
}

PassCall Plan::withOptions(PassCall call, Random &random) const {
  const PassEntry *entry = findPass(*registry, call.name);
  if (call.options || !entry)
    return call;
  SmallVector<StringRef> options;
  for (const OptionChoice &choice : entry->options)
    if (StringRef spelling = random.pick(choice); !spelling.empty())
      options.push_back(spelling);
  call.options = llvm::join(options, " ");
  return call;
}

static bool standsAlone(const Registry &registry, const Target &target) {
  const PassEntry *entry =
      target.pipeline.empty() ? nullptr
                              : findPass(registry, target.pipeline.back().name);
  return entry && entry->standsAlone;
}

PassCall Plan::drawCompanion(const Generator &generator, Stage stage,
                             Random &random) const {
  auto weightOf = [&](const Target &target) -> double {
    // A case has one schedule at most.
    if (target.pipeline.back().takesSchedule() ||
        standsAlone(*registry, target))
      return 0;
    if (target.generator != &generator)
      return std::numeric_limits<float>::min();
    if (target.stage == stage)
      return target.weight;
    return findPass(*registry, target.pipeline.back().name)->needsItsStage
               ? 0
               : 0.1 * target.weight;
  };
  SmallVector<double> weights = llvm::map_to_vector(all, weightOf);
  return withOptions(all[random.weighted(weights)].pipeline.back(), random);
}

Setup Plan::drawSetup(const Target &target, Random &random) const {
  Setup setup{{}, target.stage, random.bits() >> 32};
  setup.lowerings = scope.lowerings;
  for (const PassCall &call : target.pipeline)
    setup.pipeline.push_back(withOptions(call, random));
  while (!scope.pipeline && !standsAlone(*registry, target) &&
         setup.pipeline.size() < longestSequence && random.chance(0.12))
    setup.pipeline.push_back(
        drawCompanion(*target.generator, target.stage, random));
  return setup;
}

LogicalResult Plan::mutatePipeline(Setup &setup, const Generator &generator,
                                   Random &random) const {
  Pipeline old = setup.pipeline, &pipeline = setup.pipeline;
  const Target *target = match(setup, generator);
  if (!target || pipeline.empty())
    return failure();
  size_t place = random.below(pipeline.size());
  if (scope.pipeline) {
    pipeline[place] = withOptions(target->pipeline[place], random);
  } else if (standsAlone(*registry, *target)) {
    pipeline.back().options.reset();
    pipeline.back() = withOptions(pipeline.back(), random);
  } else if (random.chance(0.4)) {
    pipeline[place].options.reset();
    pipeline[place] = withOptions(pipeline[place], random);
  } else if (random.chance(0.5)) {
    pipeline[place] = drawCompanion(generator, setup.stage, random);
  } else if (pipeline.size() > 1 &&
             (pipeline.size() >= longestSequence || random.chance(0.6))) {
    pipeline.erase(pipeline.begin() + place);
  } else {
    pipeline.insert(pipeline.begin() + random.below(pipeline.size() + 1),
                    drawCompanion(generator, setup.stage, random));
  }
  return success(printPipeline(old) != printPipeline(pipeline));
}

/// Options outside the catalogue's may be unsound by contract.
bool Plan::allows(const PassCall &call, const PassCall &model) const {
  const PassEntry *entry = findPass(*registry, model.name);
  if (call.name != model.name || call.anchors != model.anchors ||
      (!model.schedule.empty() && call.schedule != model.schedule))
    return false;
  if (model.options || !entry)
    return call.str() == model.str();
  std::string options = call.options.value_or("");
  StringRef rest = options;
  for (const OptionChoice &choice : entry->options) {
    std::optional<StringRef> longest;
    for (StringRef spelling : choice)
      if ((spelling.empty() || rest == spelling ||
           rest.starts_with((spelling + " ").str())) &&
          (!longest || spelling.size() > longest->size()))
        longest = spelling;
    if (!longest)
      return false;
    rest = rest.drop_front(longest->size()).ltrim();
  }
  return rest.empty();
}

const Target *Plan::match(const Setup &setup,
                          const Generator &generator) const {
  auto isInPlan = [&](const PassCall &call) {
    return llvm::any_of(all, [&](const Target &target) {
      return llvm::any_of(target.pipeline, [&](const PassCall &model) {
        return allows(call, model);
      });
    });
  };
  if ((scope.stage && setup.stage != *scope.stage) ||
      !llvm::equal(setup.lowerings, scope.lowerings,
                   [](const Pipeline &a, const Pipeline &b) {
                     return printPipeline(a) == printPipeline(b);
                   }) ||
      (!scope.pipeline &&
       (setup.pipeline.empty() || !llvm::all_of(setup.pipeline, isInPlan))))
    return nullptr;

  if (llvm::any_of(setup.pipeline, [](const PassCall &call) {
        return call.takesSchedule() && call.schedule.empty();
      }))
    return nullptr;

  const Target *best = nullptr;
  auto fit = [&](const Target &target) {
    bool samePass = !scope.pipeline &&
                    target.pipeline.front().name == setup.pipeline.front().name;
    return std::tuple(haveSamePasses(target.pipeline, setup.pipeline), samePass,
                      target.generator == &generator,
                      target.stage == setup.stage);
  };
  for (const Target &target : all)
    if ((!scope.pipeline ||
         llvm::equal(setup.pipeline, target.pipeline,
                     std::bind_front(&Plan::allows, this))) &&
        (!best || fit(target) > fit(*best)))
      best = &target;
  return best;
}

const Target *Plan::adopt(const Generator &generator, Random &random) const {
  if (scope.generator && scope.generator != &generator)
    return nullptr;
  SmallVector<double> weights;
  for (const Target &target : all)
    weights.push_back(target.generator == &generator ? target.weight : 0);
  return &all[random.weighted(weights)];
}

} // namespace passfuzz
