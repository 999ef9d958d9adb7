//===- Enumerator.h - Every op, every pair and every triple -----*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_ENUMERATOR_H
#define PASSFUZZ_GENERATORS_SMALL_ENUMERATOR_H

#include "generators/small/Joining.h"
#include "generators/small/PairLog.h"
#include "passfuzz/generators/Generator.h"

#include <deque>

namespace passfuzz::small {

/// The ops of `generator`, with those that small programs add to its dialects.
std::vector<StringRef> opsOf(const Generator &generator,
                             const Registry &registry);

/// Writes small programs from the ops of one generator. It learns how each op
/// is written from that generator's own programs, or else by guessing.
/// Each program verifies and is one function; it may be undefined.
class Enumerator {
public:
  /// The programs of `lenders` show how to write a favoured op that `generator`
  /// lacks.
  Enumerator(const Generator &generator, MLIRContext &context,
             ArrayRef<const Generator *> lenders = {});

  /// Consecutive batches count through the ops, their pairs and their triples,
  /// and begin again with other types and operands. `aim` is for the programs
  /// that renew the examples.
  std::vector<OwningModule> batch(uint64_t number, Aim aim, Random &random);
  /// A batch of the ops, and of the pairs within a dialect, that `log` lacks.
  /// One that keeps failing to be written is given up.
  std::vector<OwningModule> batchOfMissing(const PairLog &log, Random &random);

  /// A batch of programs that have some neighbouring ops of `parent`, at times
  /// with one more or with another in place of one.
  std::vector<OwningModule> batchNear(OwningModule parent, Random &random);
  /// The same for `op`.
  std::vector<OwningModule> batchAround(StringRef op, Random &random);

  /// The ops that it counts through, sorted.
  ArrayRef<StringRef> ops() const { return names; }

  /// The passes are known to look for `ops`.
  void favour(ArrayRef<std::string> ops);
  /// An op to put beside `op`: often one of its dialect, or a favoured one.
  /// `ops()` must not be empty.
  StringRef drawNeighbour(StringRef op, Random &random) const;

  /// Those at hand, after one more try at finding some if there are none. Valid
  /// until the next call.
  ArrayRef<Example> examplesOf(StringRef op, Random &random);
  /// The examples of `op`, after all the tries at finding some that it allows.
  ArrayRef<Example> searchExamples(StringRef op, Random &random);

  /// Whether `consumer` has been seen to take a type of a kind and a rank that
  /// `producer` has been seen to give.
  bool fits(StringRef producer, StringRef consumer) const;

private:
  using Group = ArrayRef<StringRef>;

  void learnFromProgram(const Generator &writer, Aim aim, Random &random);
  void search(StringRef op, Random &random);
  void stockUp(StringRef op, Random &random, size_t enough = 1);
  void write(const Chain &chain, std::vector<OwningModule> &into,
             Random &random, std::optional<uint64_t> variant = std::nullopt);
  void listMissing(const PairLog &log, Random &random);
  void writeNear(ArrayRef<StringRef> ops, const Examples &own,
                 std::vector<OwningModule> &into, Random &random);

  const Generator &generator;
  MLIRContext &context;
  /// All its ops, and those of them that no recipe writes.
  std::vector<StringRef> names, orphans;
  std::vector<StringRef> favoured;
  /// By op that is not its own: the lenders that write it.
  llvm::StringMap<SmallVector<const Generator *, 2>> borrowed;
  /// Three ways to divide `names`: by op, by dialect, and not at all.
  std::vector<Group> groups[3];
  Examples examples;
  /// By op: the programs that have been written for want of its examples.
  llvm::StringMap<int> searches;
  /// With no consumer, it stands for the op alone.
  struct Missing {
    StringRef producer, consumer;
    int tries = 0;
  };
  std::optional<std::deque<Missing>> missing;
};

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_ENUMERATOR_H
