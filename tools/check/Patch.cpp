//===- Patch.cpp - What --diff asks to be checked -------------------------===//

#include "tools/check/Patch.h"

#include "support/Files.h"
#include "support/Source.h"
#include "tools/check/Touched.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace passfuzz {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static bool isSource(StringRef file) {
  return llvm::is_contained({".cpp", ".cc", ".cxx", ".h", ".hpp", ".td"},
                            path::extension(file));
}

/// A diff's paths start at the root of its repository. Empty if there is no
/// such file, or if it is not as the patch leaves it.
static std::string findOnDisk(const ChangedFile &file, std::string &source) {
  SmallString<128> current;
  (void)fs::current_path(current);
  for (StringRef folder = current; !folder.empty();
       folder = path::parent_path(folder)) {
    std::string candidate = joinPath(folder, file.path);
    absl::StatusOr<UserFile> found =
        fs::is_regular_file(candidate) ? readUserFile(candidate) : badInput("");
    if (!found.ok())
      continue;
    SmallVector<StringRef> real, shown;
    StringRef(found->text).split(real, '\n');
    StringRef(file.excerpt).split(shown, '\n');
    if (llvm::all_of(file.lines, [&](size_t line) {
          return line - 1 >= shown.size() - 1 ||
                 (line <= real.size() && real[line - 1] == shown[line - 1]);
        })) {
      source = found->text;
      return folder.str();
    }
  }
  return "";
}

/// Words of the form "dialect.op", from outside the comments.
static std::set<std::string> findOpNames(const Suite &suite) {
  std::set<std::string> names;
  for (const Test &test : suite.tests)
    for (StringRef line : llvm::split(test.program, '\n')) {
      SmallVector<StringRef> words;
      llvm::SplitString(line.split("//").first, words, " \t\"(){}[]<>,:=");
      for (StringRef word : words)
        if (llvm::isLower(word.front()) && word.contains('.'))
          names.insert(word.str());
    }
  return names;
}

/// The TableGen files below `root`, but for those of hidden folders.
static std::vector<std::string> readTableGen(StringRef root) {
  std::vector<std::string> sources;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, error,
                                              /*follow_symlinks=*/false),
       end;
       !error && entry != end; entry.increment(error)) {
    if (path::filename(entry->path()).starts_with("."))
      entry.no_push();
    else if (path::extension(entry->path()) == ".td" &&
             entry->type() == fs::file_type::regular_file)
      sources.push_back(readFile(entry->path()).value_or(""));
  }
  return sources;
}

static std::string lettersOf(StringRef name) {
  std::string letters = name.lower();
  std::erase_if(letters, std::not_fn(llvm::isAlnum));
  return letters;
}

/// The ops among `names` that `opClass` may be: by its TableGen, or else by its
/// own name. Where several dialects have one, `hints` decides.
static std::vector<std::string> findOps(StringRef opClass,
                                        const std::set<std::string> &names,
                                        ArrayRef<std::string> tableGen,
                                        StringRef hints) {
  std::set<std::string> mnemonics = {lettersOf(opClass.drop_back(2))};
  for (StringRef source : tableGen)
    for (StringRef mnemonic : findMnemonics(source, opClass))
      mnemonics.insert(lettersOf(mnemonic));
  std::vector<std::string> ops, hinted;
  for (StringRef name : names) {
    auto [dialect, mnemonic] = name.split('.');
    if (mnemonics.contains(lettersOf(mnemonic)))
      (hints.contains(lettersOf(dialect)) ? hinted : ops).push_back(name.str());
  }
  return hinted.empty() ? ops : hinted;
}

absl::StatusOr<Patch> Patch::read(StringRef diffPath, const Suite &suite) {
  StringRef name = diffPath == "-" ? "<stdin>" : diffPath;
  absl::StatusOr<std::string> text = readFile(diffPath);
  if (text.ok())
    text = decodeSource(*text, name);
  absl::StatusOr<std::vector<ChangedFile>> files =
      text.ok() ? parseDiff(*text, name) : text.status();
  if (!files.ok())
    return files.status();

  Patch patch;
  patch.files = std::move(*files);
  TouchedSource touched;
  std::string root, hints;
  for (const ChangedFile &file : patch.files) {
    if (!isSource(file.path))
      continue;
    std::string source = file.excerpt;
    if (std::string folder = findOnDisk(file, source); !folder.empty())
      root = folder;
    addTouched(source, file.lines, touched);
    hints += lettersOf(file.path) + " ";
  }

  patch.concernsAll = touched.touchesOtherCode;
  patch.focus.assign(touched.patterns.begin(), touched.patterns.end());
  touched.roots.insert(touched.ops.begin(), touched.ops.end());
  if (touched.roots.empty())
    return patch;
  std::set<std::string> names = findOpNames(suite);
  std::vector<std::string> tableGen = readTableGen(root);
  for (const std::string &opClass : touched.roots) {
    std::vector<std::string> ops = findOps(opClass, names, tableGen, hints);
    llvm::append_range(patch.ops, ops);
    // An earlier pass may make the op.
    patch.concernsAll |= ops.empty();
    if (touched.ops.contains(opClass))
      llvm::append_range(ops.empty() ? patch.unknownOps : patch.focus,
                         ops.empty() ? std::vector{opClass} : ops);
  }
  return patch;
}

bool Patch::changes(const Test &test) const {
  StringRef program = test.program;
  int first = program.size() - program.ltrim('\n').size() + 1,
      last = program.count('\n');
  auto hasChange = [&](StringRef path, int from, int to) {
    return llvm::any_of(files, [&](const ChangedFile &file) {
      auto line = file.lines.lower_bound(from);
      return line != file.lines.end() && *line <= to && file.isAt(path);
    });
  };
  const OptCommand &command = test.command->command;
  return hasChange(test.file, first, last) ||
         hasChange(test.command->file, command.source.firstLine,
                   command.source.lastLine) ||
         llvm::any_of(command.libraries, [&](StringRef library) {
           return hasChange(library, 1, INT_MAX);
         });
}

bool Patch::concerns(const Test &test) const {
  return concernsAll || changes(test) || llvm::any_of(ops, [&](StringRef op) {
           return StringRef(test.program).contains(op);
         });
}

} // namespace passfuzz
