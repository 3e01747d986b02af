#include "experiments/trials.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "client/cli/shell/progress.h"

namespace ird::cli {

Engine EngineFor(int64_t seed, int trial) {
  std::seed_seq sequence = {seed, seed >> 32, int64_t{trial}};
  return Engine(sequence);
}

absl::Status RunTrials(int count, const std::string& label,
                       const std::function<absl::Status(int)>& run) {
  ProgressBar bar;
  std::atomic<int> started = 0;
  std::atomic<int> finished = 0;
  // More at once would only wait in the server's queues, or be refused by them.
  std::vector<absl::Status> statuses(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  std::vector<std::jthread> threads;
  threads.reserve(statuses.size());
  for (absl::Status& status : statuses) {
    threads.emplace_back([&] {
      for (int trial = started++; trial < count; trial = started++) {
        status = run(trial);
        if (!status.ok()) started = count;
        bar.Show(1.0 * ++finished / count, label);
      }
    });
  }
  threads.clear();
  for (const absl::Status& status : statuses) IRD_RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

Flag AddCount(Flags& flags, const std::string& usage, int* count, int least, int most,
              const std::string& help) {
  return flags.Parse(usage, absl::StrCat(help, ". Default: ", *count),
                     [=](const std::string& text) {
                       IRD_RETURN_IF_ERROR(ParseValue(text, count));
                       if (*count >= least && *count <= most) return absl::OkStatus();
                       return absl::InvalidArgumentError(
                           absl::StrCat(*count, " is not from ", least, " to ", most));
                     });
}

}  // namespace ird::cli
