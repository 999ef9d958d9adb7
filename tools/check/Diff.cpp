//===- Diff.cpp - The lines that a patch changes --------------------------===//

#include "tools/check/Diff.h"

#include "absl/strings/escaping.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace passfuzz {

bool ChangedFile::isAt(StringRef other) const {
  SmallString<128> whole(other);
  (void)llvm::sys::fs::make_absolute(whole);
  llvm::sys::path::remove_dots(whole, /*remove_dot_dot=*/true);
  return whole.ends_with("/" + path) || llvm::sys::fs::equivalent(path, other);
}

/// `text` follows "+++ ".
static std::string pathIn(StringRef text) {
  text = text.split('\t').first.rtrim();
  std::string path = text.str();
  if (text.consume_front("\"") && text.consume_back("\""))
    absl::CUnescape(text.str(), &path);
  // git puts a letter before each path, which says where it took the file from.
  bool hasPrefix = path.size() > 2 && path[1] == '/' && llvm::isAlpha(path[0]);
  return llvm::sys::path::remove_leading_dotslash(
             StringRef(path).drop_front(hasPrefix ? 2 : 0))
      .str();
}

namespace {
/// "-12,3" or "+12": where a hunk starts, and the lines that it has left.
struct Range {
  int start = 0, count = 1;
};
} // namespace

static std::optional<Range> takeRange(StringRef &text, StringRef sign) {
  constexpr int mostLines = 10'000'000;
  Range range;
  text = text.ltrim();
  if (!text.consume_front(sign) || text.consumeInteger(10, range.start) ||
      (text.consume_front(",") && text.consumeInteger(10, range.count)) ||
      range.start < 0 || range.start > mostLines)
    return std::nullopt;
  return range;
}

absl::StatusOr<std::vector<ChangedFile>> parseDiff(StringRef text,
                                                   StringRef name) {
  std::vector<ChangedFile> files;
  Range before{0, 0}, after{0, 0};
  int number = 0, shown = 0;
  auto show = [&](int place, StringRef line) {
    if (place <= shown)
      return;
    files.back().excerpt.append(place - shown - 1, '\n');
    (files.back().excerpt += line) += '\n';
    shown = place;
  };
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (before.count > 0 || after.count > 0) {
      // Editors and mail drop the space of an empty line.
      char sign = line.empty() ? ' ' : line.front();
      if (sign == '\\')
        continue;
      if (sign != ' ' && sign != '+' && sign != '-')
        return badInput(
            formatv("{0}:{1}: the hunk is cut short", name, number));
      if (sign != ' ')
        files.back().lines.insert(after.start);
      before.count -= sign != '+';
      after.count -= sign != '-';
      if (sign != '-')
        show(after.start++, line.substr(1));
    } else if (line.consume_front("+++ ")) {
      files.push_back({pathIn(line)});
      shown = 0;
    } else if (line.consume_front("@@")) {
      std::optional<Range> old = takeRange(line, "-"),
                           now = takeRange(line, "+");
      if (!old || !now || files.empty())
        return badInput(formatv("{0}:{1}: this is no hunk of a unified diff",
                                name, number));
      std::tie(before, after) = std::tie(*old, *now);
      show(after.start - 1, line.ltrim(" @"));
    }
  }
  if (files.empty() && !text.trim().empty() && !text.contains("diff --git "))
    return badInput(name + " is not a unified diff: give what 'git diff' "
                           "prints, without colours");
  std::erase_if(
      files, [](const ChangedFile &file) { return file.path == "/dev/null"; });
  return files;
}

} // namespace passfuzz
