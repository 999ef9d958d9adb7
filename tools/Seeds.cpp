//===- Seeds.cpp - Saying what came of --seeds ----------------------------===//

#include "tools/Seeds.h"

#include "generators/learned/Writer.h"
#include "oracle/outside/OptTool.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "tools/Command.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

static std::string listSome(std::vector<std::string> names, size_t most) {
  size_t count = names.size();
  names.resize(std::min(count, most));
  return llvm::join(names, ", ") +
         (count > most ? formatv(" and {0} more", count - most).str() : "");
}

static void printSkipped(const Lesson &lesson) {
  constexpr size_t mostWarnings = 5;
  for (const std::string &why :
       ArrayRef(lesson.unreadable).take_front(mostWarnings))
    printWarning("skipping a seed: " + why);
  if (lesson.unreadable.size() > mostWarnings)
    printWarning(formatv("skipping {0} more seeds that cannot be read",
                         lesson.unreadable.size() - mostWarnings));
  if (lesson.filesLeft > 0)
    printWarning(
        formatv("there was no time to learn from {0} of the seed files: give "
                "more --time",
                lesson.filesLeft));
  if (llvm::any_of(lesson.unreadable, [](StringRef why) {
        return why.contains("ialect") &&
               (why.contains("not found") || why.contains("unregistered"));
      }))
    printNote("to read a dialect of your own, give --opt-tool or "
              "--load-dialect-plugin");
}

static void warnOfStep(StringRef failure, const Lesson::Step &step,
                       StringRef usualAdvice) {
  printWarning(failure + " (" + step.obstacle + "): " +
               (step.advice.empty() ? usualAdvice : StringRef(step.advice)));
}

static void printLesson(const Lesson &lesson, const Setup &setup) {
  printNote(
      formatv("read {0} sections of {1} seed files; skipped {2} that expect "
              "an error and {3} that cannot be read",
              lesson.sections, lesson.files, lesson.expectingErrors,
              lesson.unreadable.size()));
  printNote(formatv(
      "learned {0} ops that no recipe writes: {1}", lesson.newOps.size(),
      listSome({lesson.newOps.begin(), lesson.newOps.end()}, 12)));
  if (!lesson.foundOps.empty())
    printNote("found ops that no seed has: " + listSome(lesson.foundOps, 12));
  if (!lesson.lostOps.empty())
    printNote("not writing these on their own: " + listSome(lesson.lostOps, 3));
  if (lesson.samples == 0)
    return;
  auto share = [&](int count) { return 100 * count / lesson.samples; };
  printNote(formatv(
      "kept {0} of {1} variations of them; of {2} sample programs, {3}% "
      "verify, {4}% lower, {5}% are defined and {6}% are changed by the pass",
      lesson.acceptedVariations, lesson.variations, lesson.samples,
      share(lesson.verify.count), share(lesson.lower.count),
      share(lesson.run.count), share(lesson.changed)));

  constexpr int few = 10;
  if (share(lesson.verify.count) < few)
    warnOfStep("few programs verify", lesson.verify,
               "add seeds that use these ops inside a function");
  else if (setup.lowerings.empty() && lesson.hasUserOps)
    printWarning(
        "wrong code is not being checked in ops that have no meaning here, "
        "only crashes, hangs and invalid IR: give --lower the passes that "
        "take them to upstream ops");
  else if (share(lesson.lower.count) < few)
    warnOfStep("few programs lower", lesson.lower,
               "add seeds that the passes of --lower accept");
  else if (share(lesson.run.count) < few)
    warnOfStep("few lowered programs can be run", lesson.run,
               "add seeds that are defined on small positive numbers");
  if (!setup.pipeline.empty() && lesson.changed == 0)
    printWarning(
        "the pass changes none of them: add its own tests to --seeds, or put "
        "the passes that prepare its input before it in --pass");
}

absl::StatusOr<Lesson> prepareSeeds(ArrayRef<std::string> paths,
                                    StringRef generator, const Setup &setup,
                                    Toolchain &toolchain, absl::Duration time) {
  bool isAskedFor = generator == learned::generatorName;
  if (paths.empty())
    return isAskedFor ? absl::StatusOr<Lesson>(
                            badInput("--generator learned needs --seeds"))
                      : Lesson();
  constexpr size_t manyFiles = 30;
  size_t files = 0;
  for (const std::string &path : paths)
    files += findPrograms(path).size();
  if (files >= manyFiles && !toolchain.optTool.empty())
    printNote(
        formatv("learning from {0} seed files, which can take minutes", files));
  Lesson lesson = learnFromSeeds(
      paths, setup, toolchain,
      generator.empty() ? std::nullopt : std::optional(isAskedFor), time);
  printSkipped(lesson);
  for (const auto &[file, pieces] : lesson.pieces)
    printNote(
        formatv("{0} is too large to fuzz whole, and is cut into {1} seeds",
                file, pieces.size()));
  if (lesson.isLearned)
    printLesson(lesson, setup);
  else if (isAskedFor ||
           (generator.empty() && !setup.lowerings.empty() &&
            (lesson.hasUserOps ||
             int(lesson.unreadable.size()) + lesson.expectingErrors >=
                 lesson.sections)))
    return badInput(
        "nothing can be learned from the seeds: " +
        (!lesson.lostOps.empty()
             ? listSome(lesson.lostOps, 3)
             : "none that can be read holds an op that gives a value"));
  return lesson;
}

void noteOnOutsideTool(const Toolchain &toolchain) {
  std::unique_ptr<MLIRContext> context = makeContext(toolchain.registry);
  if (absl::Status attached = OptTool(toolchain, *context).attach();
      !attached.ok())
    printNote("the fork server cannot attach to the tool, since " +
              messageOf(attached) +
              "; it is started once for each batch of cases, and the search is "
              "guided only by the ops that it changes");
}

} // namespace passfuzz
