#include "client/cli/commands/interview.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "client/cli/names.h"
#include "client/cli/output.h"
#include "client/cli/progress.h"
#include "client/cli/reports.h"
#include "google/protobuf/util/message_differencer.h"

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

// All but what inference gives.
v1::Posterior InputsOf(v1::Posterior posterior) {
  posterior.clear_name();
  posterior.clear_uid();
  posterior.clear_samples();
  posterior.clear_diagnostics();
  posterior.clear_weights();
  return posterior;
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

absl::StatusOr<v1::Posterior> InferNextVersion(const Client& client, const v1::Posterior& parent) {
  if (HasSuppliedSamples(parent)) {
    Note("note: the samples of ", ShortName(parent.name()),
         " were supplied, and the new posterior is inferred without them");
  }
  Version version = VersionOf(parent);
  IRD_ASSIGN_OR_RETURN(const std::vector<v1::Posterior> stored, client.ListPosteriors());
  for (const v1::Posterior& other : stored) {
    const Version taken = VersionOf(other);
    if (taken.stem == version.stem) version.number = std::max(version.number, taken.number);
  }
  IRD_ASSIGN_OR_RETURN(
      v1::Posterior next,
      InferWithProgress(client, absl::StrCat(version.stem, "-v", version.number + 1),
                        InputsOf(parent)));
  next.clear_samples();
  return next;
}

std::string Interview::AnswerId() const {
  return absl::StrCat("answer-", posterior_.proxy_rewards_size(), "-",
                      posterior_.uid().substr(0, 8));
}

absl::Status Interview::Resume(const std::string& mdp) {
  while (true) {
    const std::string name = absl::StrCat(mdp, "/proxyRewards/", AnswerId());
    const absl::StatusOr<v1::ProxyReward> found = client_.GetProxyReward(name, v1::VIEW_BASIC);
    if (absl::IsNotFound(found.status()) || (found.ok() && !found->has_choice()))
      return absl::OkStatus();
    IRD_RETURN_IF_ERROR(found.status());
    IRD_RETURN_IF_ERROR(MovePast(name));
    Note("Took up your earlier answer ", ShortName(name), ", which makes ",
         ShortName(posterior_.name()), ".");
  }
}

absl::StatusOr<v1::ProxyReward> Interview::RecordPrices(const std::string& mdp,
                                                        const v1::Weights& prices) {
  v1::ProxyReward list;
  *list.mutable_weights() = prices;
  list.set_price_list(true);
  // Repeating a Create finds what it made, so the same prices come to the same name.
  for (int number = 1;; ++number) {
    auto stored = client_.CreateProxyReward(mdp, absl::StrCat("prices-", number), list);
    if (absl::IsAlreadyExists(stored.status())) continue;
    IRD_RETURN_IF_ERROR(stored.status());
    IRD_RETURN_IF_ERROR(MovePast(stored->name()));
    return stored;
  }
}

absl::Status Interview::RecordPick(const std::string& mdp, const v1::ProxyReward& pick) {
  const absl::StatusOr<v1::ProxyReward> stored = client_.CreateProxyReward(mdp, AnswerId(), pick);
  if (absl::IsAlreadyExists(stored.status())) {
    return absl::AlreadyExistsError(absl::StrCat(
        ShortName(posterior_.name()), " has had another answer, ", ShortName(mdp), "/", AnswerId(),
        ". Leave out --pick to go on from there, or drop it with `ird posterior without`"));
  }
  IRD_RETURN_IF_ERROR(stored.status());
  return MovePast(stored->name());
}

absl::Status Interview::MovePast(const std::string& answer) {
  v1::Posterior next = posterior_;
  auto& proxies = *next.mutable_proxy_rewards();
  // Prices that are given again count from now.
  proxies.erase(std::remove(proxies.begin(), proxies.end(), answer), proxies.end());
  next.add_proxy_rewards(answer);
  const absl::Status moved = MoveTo(next);
  if (moved.ok()) return moved;
  return {moved.code(),
          absl::StrCat(moved.message(), "\nYour answer is stored as ", ShortName(answer),
                       ". Run the same command again to take it up, or `ird proxy delete ",
                       ShortName(answer), "` to withdraw it")};
}

absl::Status Interview::MoveTo(const v1::Posterior& wanted) {
  IRD_ASSIGN_OR_RETURN(const std::vector<v1::Posterior> stored, client_.ListPosteriors());
  const v1::Posterior* latest = nullptr;
  for (const v1::Posterior& other : stored) {
    if (VersionOf(other).stem != VersionOf(posterior_).stem ||
        !google::protobuf::util::MessageDifferencer::Equals(InputsOf(other), InputsOf(wanted))) {
      continue;
    }
    // A later one was made by dropping what followed, and the line goes on from that.
    if (latest == nullptr || VersionOf(other).number > VersionOf(*latest).number) latest = &other;
  }
  IRD_ASSIGN_OR_RETURN(posterior_, latest != nullptr ? *latest : InferNextVersion(client_, wanted));
  return absl::OkStatus();
}

}  // namespace ird::cli
