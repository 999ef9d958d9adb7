//===- HtmlReport.cpp - One page about one or more campaigns --------------===//

#include "triage/HtmlReport.h"

namespace passfuzz {
absl::StatusOr<std::string> writeHtmlReport(ArrayRef<std::string>) {
  return badInput("not written yet");
}
} // namespace passfuzz
