#include "client/cli/commands/interview.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "client/cli/names.h"
#include "client/cli/output.h"
#include "client/cli/progress.h"

namespace ird::cli {
namespace {

constexpr size_t kLongestStem = 56;  // Leaves room for the version in an id of 63.

struct Version {
  std::string stem;
  int number = 1;
};

Version VersionOf(const v1::Posterior& posterior) {
  const std::string id = ShortName(posterior.name());
  const size_t mark = id.rfind("-v");
  Version version = {id};
  if (int number = 0; mark != std::string::npos && absl::SimpleAtoi(id.substr(mark + 2), &number) &&
                      number > 1 && number < 100'000) {
    version = {id.substr(0, mark), number};
  }
  version.stem = version.stem.substr(0, kLongestStem);
  return version;
}

}  // namespace

v1::ProxyReward AnswerOf(const v1::Question& question, int pick) {
  v1::ProxyReward answer;
  answer.set_rationality(1);
  for (int i = 0; i < question.choices_size(); ++i) {
    *(i == pick ? answer.mutable_weights() : answer.mutable_choice()->add_rejected()) =
        question.choices(i);
  }
  return answer;
}

absl::StatusOr<v1::Posterior> InferNextVersion(const Client& client, const v1::Posterior& parent,
                                               const std::vector<std::string>& proxies) {
  if (parent.diagnostics().gradient_count() == 0) {
    Note("note: the samples of ", ShortName(parent.name()),
         " were supplied, and the new posterior is inferred without them");
  }
  Version version = VersionOf(parent);
  IRD_ASSIGN_OR_RETURN(const std::vector<v1::Posterior> stored, client.ListPosteriors());
  for (const v1::Posterior& other : stored) {
    const Version taken = VersionOf(other);
    if (taken.stem == version.stem) version.number = std::max(version.number, taken.number);
  }
  v1::Posterior next;
  next.mutable_proxy_rewards()->Add(proxies.begin(), proxies.end());
  *next.mutable_options() = parent.options();
  IRD_ASSIGN_OR_RETURN(
      next, InferWithProgress(client, absl::StrCat(version.stem, "-v", version.number + 1), next));
  next.clear_samples();
  return next;
}

std::string Interview::AnswerId() const {
  return absl::StrCat("answer-", posterior_.proxy_rewards_size(), "-",
                      posterior_.uid().substr(0, 8));
}

absl::Status Interview::Resume(const std::vector<std::string>& mdps) {
  for (const std::string& mdp : mdps) {
    const std::string name = absl::StrCat(mdp, "/proxyRewards/", AnswerId());
    const absl::Status found = client_.GetProxyReward(name, v1::VIEW_BASIC).status();
    if (absl::IsNotFound(found)) continue;
    IRD_RETURN_IF_ERROR(found);
    IRD_RETURN_IF_ERROR(MovePast(name));
    Note("Took up your earlier answer ", ShortName(name), ", which makes ",
         ShortName(posterior_.name()), ".");
    return Resume(mdps);
  }
  return absl::OkStatus();
}

absl::Status Interview::Record(const std::string& mdp, const v1::ProxyReward& answer) {
  const absl::StatusOr<v1::ProxyReward> stored = client_.CreateProxyReward(mdp, AnswerId(), answer);
  if (absl::IsAlreadyExists(stored.status())) {
    return absl::AlreadyExistsError(absl::StrCat(
        ShortName(posterior_.name()), " has had another answer, ", ShortName(mdp), "/", AnswerId(),
        ". Leave out --pick to go on from there, or drop it with `ird posterior without`"));
  }
  IRD_RETURN_IF_ERROR(stored.status());
  return MovePast(stored->name());
}

absl::Status Interview::MovePast(const std::string& answer) {
  std::vector<std::string> proxies(posterior_.proxy_rewards().begin(),
                                   posterior_.proxy_rewards().end());
  proxies.push_back(answer);
  IRD_ASSIGN_OR_RETURN(const std::vector<v1::Posterior> stored, client_.ListPosteriors());
  const v1::Posterior* latest = nullptr;
  for (const v1::Posterior& other : stored) {
    if (!std::ranges::equal(other.proxy_rewards(), proxies) ||
        VersionOf(other).stem != VersionOf(posterior_).stem) {
      continue;
    }
    // A later one was made by dropping what followed, and the line goes on from that.
    if (latest == nullptr || VersionOf(other).number > VersionOf(*latest).number) latest = &other;
  }
  absl::StatusOr<v1::Posterior> next =
      latest != nullptr ? *latest : InferNextVersion(client_, posterior_, proxies);
  if (!next.ok()) {
    return {next.status().code(),
            absl::StrCat(next.status().message(), "\nYour answer is stored as ", ShortName(answer),
                         ". Run `ird ask` again to take it up, or `ird proxy delete ",
                         ShortName(answer), "` to withdraw it")};
  }
  posterior_ = *std::move(next);
  return absl::OkStatus();
}

}  // namespace ird::cli
