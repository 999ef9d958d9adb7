//===- Diff.cpp - Two programs side by side -------------------------------===//

#include "triage/report/html/Page.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

/// `line` without its indentation and the names of its values: one new op
/// renumbers all that follow it.
static std::string skeletonOf(StringRef line) {
  std::string skeleton;
  for (line = line.ltrim(); !line.empty();) {
    skeleton += line.front();
    line = line.drop_front();
    if (skeleton.back() == '%')
      line = line.drop_while(
          [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-'; });
  }
  return skeleton;
}

std::vector<DiffRow> alignLines(ArrayRef<StringRef> before,
                                ArrayRef<StringRef> after) {
  auto left = llvm::map_to_vector(before, skeletonOf),
       right = llvm::map_to_vector(after, skeletonOf);
  auto isSame = [&](size_t i, size_t j) {
    return before[i].ltrim() == after[j].ltrim();
  };
  auto worth = [&](size_t i, size_t j) {
    return left[i] != right[j] ? 0 : isSame(i, j) ? 3 : 2;
  };
  // The worth of the best alignment of the lines from i and from j on.
  std::vector best(left.size() + 1, std::vector<int>(right.size() + 1));
  for (size_t i = left.size(); i-- > 0;)
    for (size_t j = right.size(); j-- > 0;)
      best[i][j] = std::max(
          {best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + worth(i, j)});

  std::vector<DiffRow> rows;
  for (size_t i = 0, j = 0; i < left.size() || j < right.size();) {
    bool both = i < left.size() && j < right.size();
    if (both && best[i][j] == best[i + 1][j + 1] + worth(i, j)) {
      DiffRow::Kind kind = worth(i, j) == 0 ? DiffRow::Changed
                           : isSame(i, j)   ? DiffRow::Same
                                            : DiffRow::Renamed;
      rows.push_back({kind, before[i++], after[j++]});
    } else if (both ? best[i][j] == best[i + 1][j] : i < left.size()) {
      rows.push_back({DiffRow::Changed, before[i++], std::nullopt});
    } else {
      rows.push_back({DiffRow::Changed, std::nullopt, after[j++]});
    }
  }
  return rows;
}

} // namespace passfuzz
