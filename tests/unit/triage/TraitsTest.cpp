//===- TraitsTest.cpp - The traits that ids are made from -----------------===//

#include "triage/group/Traits.h"
#include "Interpret.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

namespace passfuzz::test {

namespace {

TEST(Traits, AreThoseOfEveryStoredFinding) {
  int checked = 0;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator
           folder(PASSFUZZ_SOURCE_DIR "/crashes", error),
       end;
       folder != end && !error; folder.increment(error)) {
    absl::StatusOr<std::string> text =
        readFile(folder->path() + "/finding.json");
    if (!text.ok())
      continue;
    llvm::json::Value finding = llvm::cantFail(llvm::json::parse(*text));
    const llvm::json::Object &fields = *finding.getAsObject();
    Traits stored;
    for (const llvm::json::Value &trait : *fields.getArray("traits"))
      stored.push_back(trait.getAsString()->str());
    // That trait comes from the input, and stands for all others.
    if (stored == Traits{aliasingTrait})
      continue;
    // A pass of the lowering may see other ops than the program has.
    if (fields.getString("verdict") == "lowering")
      continue;
    EXPECT_EQ(essenceOf(*parse(*fields.getString("before"))), stored)
        << folder->path();
    ++checked;
  }
  EXPECT_GT(checked, 50);
}

} // namespace

} // namespace passfuzz::test
