//===- Display.h - Showing a campaign as it runs ----------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_DISPLAY_H
#define PASSFUZZ_TOOLS_DISPLAY_H

#include "fuzz/campaign/Campaign.h"

namespace passfuzz {

/// On a terminal, a status block that is redrawn in place below the findings.
/// Elsewhere, a plain line now and then. All of it goes to standard error.
class Display : public CampaignListener {
public:
  explicit Display(const CampaignOptions &options)
      : options(options), isTerminal(llvm::errs().is_displayed()) {}
  ~Display() override { erase(); }

  void onProgress(const CampaignState &state) override;
  void onFinding(const Finding &finding, StringRef folder) override;
  void onNote(const Twine &message) override;
  void onWarning(const Twine &message) override;

private:
  void erase();

  const CampaignOptions &options;
  bool isTerminal;
  absl::Duration lastShown;
  int linesShown = 0;
};

/// The closing summary, with the best `mostFindings`.
void printSummary(const CampaignState &state, const CampaignOptions &options,
                  size_t mostFindings, raw_ostream &out);
void printJsonSummary(const CampaignState &state,
                      const CampaignOptions &options, raw_ostream &out);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_DISPLAY_H
