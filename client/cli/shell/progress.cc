#include "client/cli/shell/progress.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "base/text.h"

namespace ird::cli {
namespace {

constexpr int kBarWidth = 24;
constexpr char kWipeLine[] = "\r\x1b[K";

absl::Duration Period(bool terminal) { return absl::Seconds(terminal ? 0.1 : 5); }

std::string Label(const v1::InferenceProgress& progress) {
  if (progress.phase() == v1::InferenceProgress::PHASE_FINDING_MODE) return "finding the mode";
  if (progress.phase() == v1::InferenceProgress::PHASE_WARMING_UP) return "warming up";
  if (!progress.has_diagnostics()) return "sampling";
  return absl::StrFormat("sampling: R-hat %.3f, %.0f effective", progress.diagnostics().max_r_hat(),
                         progress.diagnostics().min_effective_sample_size());
}

}  // namespace

ProgressBar::ProgressBar()
    : terminal_(isatty(STDERR_FILENO)), next_(absl::Now() + Period(terminal_)) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::cerr << kWipeLine;
}

void ProgressBar::Show(double fraction, const std::string& label) {
  const absl::MutexLock lock(&mutex_);
  if (absl::Now() < next_) return;
  next_ = absl::Now() + Period(terminal_);
  fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const std::string text = absl::StrFormat("%3.0f%% %s", 100 * fraction, Printable(label));
  if (!terminal_) {
    std::cerr << text + '\n';
    return;
  }
  std::cerr << absl::StrFormat("%s[%-*s] %s", kWipeLine, kBarWidth,
                               std::string(static_cast<int>(fraction * kBarWidth), '='), text);
  drawn_ = true;
}

absl::StatusOr<v1::Posterior> InferWithProgress(const Client& client, const std::string& id,
                                                v1::Posterior posterior) {
  ProgressBar bar;
  return client.CreatePosterior(id, std::move(posterior), [&](const v1::InferenceProgress& report) {
    bar.Show(report.fraction(), Label(report));
  });
}

}  // namespace ird::cli
