//===- Enumerator.h - Every op, every pair and every triple -----*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_ENUMERATOR_H
#define PASSFUZZ_GENERATORS_SMALL_ENUMERATOR_H

#include "generators/small/Joining.h"
#include "passfuzz/generators/Generator.h"

#include <bitset>

namespace passfuzz::small {

/// The ops of `generator`, with those that small programs add to its dialects.
std::vector<StringRef> opsOf(const Generator &generator,
                             const Registry &registry);

/// The pairs of ops that small programs have had, by a hash of their names. It
/// is plain data, and so can outlast a process.
using WrittenPairs = std::bitset<1 << 22>;

/// Writes small programs from the ops of one generator. It learns how each op
/// is written from that generator's own programs, or else by guessing.
/// Each program verifies and is one function; it may be undefined.
class Enumerator {
public:
  Enumerator(const Generator &generator, MLIRContext &context);

  /// Consecutive batches count through the ops, their pairs and their triples,
  /// and begin again with other types and operands. `aim` is for the programs
  /// that renew the examples. Pairs that `written` lacks come up more often,
  /// and are added to it.
  std::vector<OwningModule> batch(uint64_t number, Aim aim,
                                  WrittenPairs &written, Random &random);

  /// A batch of programs that have some neighbouring ops of `parent`, at times
  /// with one more or with another in place of one.
  std::vector<OwningModule> batchNear(OwningModule parent, Random &random);
  /// The same for `op`.
  std::vector<OwningModule> batchAround(StringRef op, Random &random);

  /// The ops that it counts through, sorted.
  ArrayRef<StringRef> ops() const { return names; }

  /// The examples of `op`, after all the tries at finding some that it allows.
  ArrayRef<Example> searchExamples(StringRef op, Random &random);

  /// Whether `consumer` has been seen to take a type of a kind and a rank that
  /// `producer` has been seen to give.
  bool fits(StringRef producer, StringRef consumer) const;

private:
  using Group = ArrayRef<StringRef>;

  void learnFromProgram(Aim aim, Random &random);
  void search(StringRef op, Random &random);
  void stockUp(StringRef op, Random &random);
  void write(const Chain &chain, std::vector<OwningModule> &into,
             Random &random, std::optional<uint64_t> variant = std::nullopt);
  void writeNear(ArrayRef<StringRef> ops, const Examples &own,
                 std::vector<OwningModule> &into, Random &random);

  const Generator &generator;
  MLIRContext &context;
  /// All its ops, and those of them that no recipe writes.
  std::vector<StringRef> names, orphans;
  /// Three ways to divide `names`: by op, by dialect, and not at all.
  std::vector<Group> groups[3];
  Examples examples;
  /// By op: the programs that have been written for want of its examples.
  llvm::StringMap<int> searches;
};

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_ENUMERATOR_H
