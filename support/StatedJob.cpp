//===- StatedJob.cpp - What a pass is meant to change ---------------------===//

#include "passfuzz/StatedJob.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

/// The name and the options of `call`, and the names in its options and its
/// schedule.
static SmallVector<StringRef> wordsOf(const PassCall &call) {
  SmallVector<StringRef> words = splitOptions(call);
  words.push_back(call.name);
  for (StringRef text :
       {call.options ? StringRef(*call.options) : "", StringRef(call.schedule)})
    llvm::SplitString(text, words, " \t\n\"'(),:<=>[]{}#@!");
  return words;
}

static bool matches(StringRef word, StringRef name) {
  bool anyStart = name.consume_front("*"), anyEnd = name.consume_back("*");
  return anyStart && anyEnd ? word.contains(name)
         : anyStart         ? word.ends_with(name)
         : anyEnd           ? word.starts_with(name)
                            : word == name;
}

bool hasJob(const Registry &registry, ArrayRef<PassCall> pipeline,
            StatedJob::Kind job) {
  for (const PassCall &call : pipeline)
    for (StringRef word : wordsOf(call))
      for (const StatedJob &entry : registry.all<StatedJob>())
        if ((entry.kinds & job) && matches(word, entry.name))
          return true;
  return false;
}

} // namespace passfuzz
