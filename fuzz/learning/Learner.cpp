//===- Learner.cpp - Learning a dialect from its tests --------------------===//

#include "fuzz/learning/Learner.h"

#include "fuzz/cases/Plan.h"
#include "fuzz/learning/Prober.h"
#include "generators/learned/Types.h"
#include "generators/learned/Writer.h"
#include "passfuzz/OpModel.h"
#include "support/Files.h"
#include "support/LitFile.h"
#include "support/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz {

using namespace learned;

/// What is tried of many seeds, so that learning takes seconds.
constexpr size_t mostSeeds = 300, mostExamplesPerOp = 12, mostOpsInDetail = 150;

/// A word that no enum has, so that a complaint lists those that it has.
constexpr StringLiteral unknownWord = "zzz";

namespace {
class Learner {
public:
  Learner(const Toolchain &toolchain, const Setup &setup, absl::Duration time)
      : registry(toolchain.registry), hasLowering(!setup.lowerings.empty()),
        time(time), random(setup.seed), prober(toolchain, setup, model) {}

  void read(ArrayRef<std::string> paths);
  void learn();

  Model model;
  Lesson lesson;

private:
  /// The step that begins must end when this share of all the time is used.
  void allow(double share) { deadline = start + share * time; }
  bool isOutOfTime() const { return monotonicTime() > deadline; }
  ProbeResult ask(DialectProbe probe) {
    if (isOutOfTime())
      return {.complaint = "there was no time to try it"};
    probe.seed = random.bits();
    return prober.ask(probe);
  }
  bool keep(const ProbeResult &result);
  void noteConverter(const Fragment &fragment);
  void checkSeeds();
  bool trySetting(const Fragment &example, StringRef name, StringRef value);
  void findAttributes(const Fragment &example);
  void findEnumCases(const Fragment &example, const AttributeText &setting);
  void findOps();
  void vary(int count);
  void sample(int count);

  const Registry &registry;
  bool hasLowering;
  absl::Duration time, start = monotonicTime(), deadline;
  /// How far a fragment must get.
  ProbeResult::Reach needed = ProbeResult::Verifies;
  Random random;
  /// By op; whole functions are under "".
  std::map<std::string, std::vector<Fragment>> candidates;
  /// By op: what has stopped its first candidate.
  std::map<StringRef, std::string> complaints;
  /// They verify but do not run, as a variation of them may.
  std::vector<Fragment> spares;
  Prober prober;
};
} // namespace

void Learner::read(ArrayRef<std::string> paths) {
  llvm::StringSet<> seen, written;
  llvm::StringSet<> writtenDialects, usualDialects = {"builtin", "func"};
  for (const Generator &generator : registry.all<Generator>()) {
    llvm::StringSet<> dialects;
    for (StringRef op : generator.ops(registry)) {
      written.insert(op);
      dialects.insert(op.split('.').first);
    }
    if (std::ranges::count(generalWorkloads(), generator.name,
                           &Workload::generator) == 0)
      continue;
    for (StringRef dialect : dialects.keys())
      if (!writtenDialects.insert(dialect).second)
        usualDialects.insert(dialect);
  }
  allow(0.3);
  for (const std::string &path : paths) {
    for (const std::string &file : findPrograms(path)) {
      ++(isOutOfTime() ? lesson.filesLeft : lesson.files);
      if (isOutOfTime())
        continue;
      absl::StatusOr<std::string> contents = readFile(file);
      absl::StatusOr<std::vector<std::string>> sections =
          contents.ok() ? splitSource(*contents, file) : contents.status();
      if (!sections.ok())
        lesson.unreadable.push_back(messageOf(sections.status()));
      for (const std::string &section :
           sections.value_or(std::vector<std::string>())) {
        ++lesson.sections;
        if (expectsError(section)) {
          ++lesson.expectingErrors;
          continue;
        }
        ProbeResult result = ask({DialectProbe::Read, {}, file, section});
        if (result.reach == ProbeResult::Refused)
          lesson.unreadable.push_back(result.complaint);
        std::erase_if(result.names, [&](StringRef dialect) {
          return usualDialects.contains(dialect);
        });
        for (const Fact &fact : result.facts)
          model.habits.add(fact);
        lesson.ownSections += !result.names.empty();
        lesson.ownDialects.insert(result.names.begin(), result.names.end());
        if (!result.pieces.empty())
          llvm::append_range(lesson.pieces[file], result.pieces);
        for (Fragment &fragment : result.fragments)
          if (seen.insert(fragment.op + fragment.text).second)
            candidates[fragment.op].push_back(std::move(fragment));
      }
    }
  }
  for (const std::string &op : llvm::make_first_range(candidates)) {
    if (op.empty() || written.contains(op))
      continue;
    lesson.newOps.insert(op);
    const OpModel *known = registry.findModel(op);
    lesson.hasUserOps |= !known || !known->meaning;
  }
}

bool Learner::keep(const ProbeResult &result) {
  if (result.reach < needed || result.fragments.empty())
    return false;
  if (model.add(result.fragments.front()))
    noteConverter(result.fragments.front());
  return true;
}

void Learner::noteConverter(const Fragment &fragment) {
  auto isOwn = [](StringRef type) { return type.contains('!'); };
  if (fragment.op.empty() || fragment.inputs.empty() ||
      fragment.outputs.size() != 1 ||
      !model.habits.allow({Fact::Parent, fragment.op, ""}))
    return;
  if (isOwn(fragment.outputs.front()) && llvm::none_of(fragment.inputs, isOwn))
    model.makers.push_back(fragment);
  else if (fragment.inputs.size() == 1 && isOwn(fragment.inputs.front()) &&
           !isOwn(fragment.outputs.front()))
    model.readers.push_back(fragment);
}

void Learner::checkSeeds() {
  for (auto &[op, fragments] : candidates) {
    random.shuffle(fragments);
    fragments.resize(std::min(fragments.size(),
                              (op.empty() ? mostSeeds : mostExamplesPerOp) /
                                  (prober.isSlow() ? 3 : 1)));
    for (const Fragment &fragment : fragments)
      noteConverter(fragment);
  }
  prober.refresh();
  std::vector<std::pair<StringRef, ProbeResult>> results;
  // Each op gets its share of the time that is left.
  absl::Duration end = start + 0.55 * time;
  int64_t opsLeft = candidates.size();
  for (const auto &[op, fragments] : candidates) {
    absl::Duration now = monotonicTime();
    deadline = now + (end - now) / opsLeft--;
    for (const Fragment &fragment : fragments)
      results.emplace_back(op, ask({DialectProbe::Check, fragment}));
  }
  allow(0.6);

  // Where nothing runs, programs that verify can still crash a pass.
  if (hasLowering && llvm::any_of(results, [](const auto &pair) {
        return pair.second.reach == ProbeResult::Runs &&
               pair.second.fragments.front().hasUserOps;
      }))
    needed = ProbeResult::Runs;
  model.makers = model.readers = {};
  for (auto &[op, result] : results) {
    if (op.empty() && result.reach >= needed && !result.fragments.empty())
      result.fragments.front().givesWork =
          ask({DialectProbe::RunPasses, result.fragments.front()}).changed;
    if (!keep(result) && !op.empty())
      llvm::append_range(spares, result.fragments);
  }
  for (const auto &[op, result] : results)
    complaints.try_emplace(op, result.complaint);
}

/// If `value` holds `unknownWord`, tries the words of the complaint in its
/// place.
bool Learner::trySetting(const Fragment &example, StringRef name,
                         StringRef value) {
  ProbeResult result =
      ask({DialectProbe::Set, example, name.str(), value.str()});
  if (!value.contains(unknownWord))
    return keep(result);
  if (result.reach != ProbeResult::Refused)
    return false;

  StringRef complaint = result.complaint;
  for (StringRef lead : {"one of", "whose value is", "allowed"})
    if (complaint.contains(lead))
      complaint = complaint.split(lead).second;
  constexpr size_t mostWords = 40;
  SmallVector<StringRef> words;
  for (StringRef word : tokenize(complaint))
    if (llvm::isAlpha(word.front()) && !llvm::is_contained(words, word) &&
        word != unknownWord && words.size() < mostWords)
      words.push_back(word);
  // A complaint that offers no choice is about something else.
  if (complaint.size() == result.complaint.size() &&
      !complaint.contains(" or "))
    return false;
  auto [before, after] = value.split(unknownWord);
  bool anyKept = false;
  for (StringRef word : words)
    anyKept |= trySetting(example, name, (before + word + after).str());
  return anyKept;
}

void Learner::findEnumCases(const Fragment &example,
                            const AttributeText &setting) {
  SmallVector<StringRef> tokens = tokenize(setting.value);
  if (!StringRef(setting.value).ltrim('[').starts_with("#") &&
      !setting.value.starts_with('"'))
    return;
  // The first words name the attribute, and a word before `=` one of its
  // fields.
  int budget = 3;
  for (size_t place = tokens.size() - 1; place-- > 1 && budget > 0;) {
    if (!llvm::isAlpha(tokens[place].front()) ||
        !StringRef(">,\"|]").contains(tokens[place + 1]))
      continue;
    --budget;
    SmallVector<StringRef> copy = tokens;
    copy[place] = unknownWord;
    trySetting(example, setting.name, llvm::join(copy, ""));
  }
}

/// Finds a value for each attribute of the op that no seed gives it.
void Learner::findAttributes(const Fragment &example) {
  StringRef dialect = StringRef(example.op).split('.').first;
  for (const std::string &name :
       ask({DialectProbe::ListAttributes, example}).names) {
    if (!model.valuesOf(example.op, name).empty() ||
        name.ends_with("SegmentSizes"))
      continue;
    std::vector<std::string> values, ownKinds;
    llvm::StringSet<> kinds;
    for (const auto &attributes : llvm::make_second_range(model.values))
      for (const auto &[other, known] : attributes)
        if (other == name)
          values.push_back(known.front());
        else if (StringRef(known.front()).starts_with(("#" + dialect).str()) &&
                 kinds
                     .insert(StringRef(known.front())
                                 .split(' ')
                                 .first.rsplit('<')
                                 .first)
                     .second)
          ownKinds.push_back(known.front());
    values.resize(std::min<size_t>(values.size(), 2));
    llvm::append_range(
        values, ArrayRef({"unit", "true", "1 : i64", "1 : i32", "1 : index",
                          "1 : i8", "1 : i16", "1 : si32", "1 : si64",
                          "1 : ui32", "1 : ui64", "1.0 : f32", "1.0 : f64",
                          "array<i64: 1>", "array<i32: 1>", "[1]"}));
    llvm::append_range(values, ArrayRef(ownKinds).take_front(6));
    for (const char *form : {"#{0}<{1} {2}>", "#{0}.{1}<{2}>"})
      values.push_back(formatv(false, form, dialect, name, unknownWord));
    values.push_back(("\"" + unknownWord + "\"").str());
    (void)llvm::any_of(values, [&](StringRef value) {
      return trySetting(example, name, value);
    });
  }
}

void Learner::findOps() {
  std::set<StringRef> dialects;
  for (StringRef op : llvm::make_first_range(model.examples))
    dialects.insert(op.split('.').first);
  for (StringRef dialect : dialects)
    for (std::string &op :
         ask({DialectProbe::ListOps, {}, dialect.str()}).names)
      if (!model.examples.contains(op))
        model.otherOps.push_back(std::move(op));
}

void Learner::vary(int count) {
  constexpr int probesPerRefresh = 150;
  for (int done = 0, attempts = 0;
       done < count && attempts < 4 * count && !isOutOfTime() &&
       !(model.examples.empty() && spares.empty());
       ++attempts) {
    if (attempts % probesPerRefresh == 0)
      prober.refresh();
    ArrayRef<Fragment> parents = spares;
    if (!model.examples.empty() && (spares.empty() || random.chance(0.93))) {
      auto draw = [&] {
        return ArrayRef(std::next(model.examples.begin(),
                                  random.below(model.examples.size()))
                            ->second);
      };
      if (parents = draw(); !parents.front().hasUserOps)
        parents = draw();
    }
    ProbeResult result = ask({DialectProbe::Vary, random.pick(parents)});
    if (result.reach == ProbeResult::Nothing)
      continue;
    ++done;
    bool isSpare = parents.data() == spares.data(), isKept = keep(result);
    lesson.acceptedVariations += isKept;
    ++lesson.variations;
    for (const std::string &risk :
         isSpare ? ArrayRef<std::string>() : ArrayRef(result.names)) {
      Tally &tally = model.edits[risk];
      ++tally.tried;
      tally.accepted += isKept && !result.wasRepaired;
      tally.isTooCostly |= result.isTooCostly && risk.ends_with(" large");
    }
  }
}

void Learner::sample(int count) {
  prober.refresh();
  Lesson::Step *steps[] = {&lesson.verify, &lesson.lower, &lesson.run};
  std::map<std::pair<std::string, std::string>, int>
      obstacles[std::size(steps)];
  for (; lesson.samples < count && !isOutOfTime(); ++lesson.samples) {
    ProbeResult result = ask({DialectProbe::Sample});
    size_t passed =
        std::max(result.reach, ProbeResult::Refused) - ProbeResult::Refused;
    for (Lesson::Step *step : ArrayRef(steps).take_front(passed))
      ++step->count;
    if (passed < std::size(steps))
      ++obstacles[passed][{result.complaint, result.advice}];
    lesson.changed += result.changed;
  }
  for (auto [step, counts] : llvm::zip_equal(steps, obstacles))
    if (!counts.empty())
      std::tie(step->obstacle, step->advice) =
          llvm::max_element(counts, llvm::less_second())->first;
}

void Learner::learn() {
  checkSeeds();
  std::vector<Fragment> firsts;
  for (const std::vector<Fragment> &examples :
       llvm::make_second_range(model.examples))
    if (lesson.newOps.contains(examples.front().op) &&
        firsts.size() < mostOpsInDetail)
      firsts.push_back(examples.front());
  allow(0.7);
  findOps();

  int variations = std::clamp<int>(90 * firsts.size(), 400, 3000) /
                   (prober.isSlow() ? 4 : 1);
  vary(variations / 3);
  for (const auto &[op, examples] : model.examples)
    if (!candidates.contains(op) && examples.front().hasUserOps &&
        firsts.size() < mostOpsInDetail)
      firsts.push_back(examples.front());
  prober.refresh();
  allow(0.8);
  for (const Fragment &example : firsts) {
    findAttributes(example);
    for (const auto &[name, values] :
         decltype(model.values)::mapped_type(model.values[example.op]))
      findEnumCases(example, {example.op, name, values.front()});
  }
  allow(0.9);
  vary(variations - variations / 3);

  for (const auto &[op, examples] : model.examples) {
    lesson.examples += examples.size();
    if (!candidates.contains(op) && examples.front().hasUserOps)
      lesson.foundOps.push_back(op);
  }
  for (const auto &[op, complaint] : complaints)
    if (!op.empty() && !model.examples.contains(op))
      lesson.lostOps.push_back(formatv("{0} ({1})", op, complaint));
  allow(1);
  if ((lesson.isLearned = !model.examples.empty() || !model.seeds.empty()))
    sample(prober.isSlow() ? 40 : 100);
}

Lesson learnFromSeeds(ArrayRef<std::string> paths, const Setup &setup,
                      Toolchain &toolchain, std::optional<bool> isWanted,
                      absl::Duration time) {
  Lesson lesson;
  Model model;
  {
    Learner learner(toolchain, setup, time);
    learner.read(paths);
    if (isWanted.value_or(!learner.lesson.newOps.empty()))
      learner.learn();
    lesson = std::move(learner.lesson);
    model = std::move(learner.model);
  }
  if (lesson.isLearned)
    registerGenerator(toolchain.registry, std::move(model));
  return lesson;
}

} // namespace passfuzz
