#include "server/handlers/lineage.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_join.h"
#include "base/text.h"
#include "core/mdp/checks.h"
#include "server/catalog/inference.h"
#include "server/catalog/records.h"
#include "server/convert/reward.h"
#include "server/convert/time.h"
#include "server/handlers/proxy_rewards.h"

namespace ird::server {
namespace {

constexpr size_t kLongestStem = 56;  // Leaves room for the version in an id of 63.

std::string PickId(const v1::Posterior& parent) {
  return absl::StrCat("answer-", parent.proxy_rewards_size(), "-", parent.uid().substr(0, 8));
}

absl::StatusOr<v1::ProxyReward> PickOf(const v1::Pick& pick) {
  if (pick.choices_size() < 2) return Invalid("pick.choices", "must be two or more");
  IRD_RETURN_IF_ERROR(CheckRange(pick.index(), 0, pick.choices_size() - 1, "pick.index"));
  v1::ProxyReward proxy;
  proxy.set_rationality(1);
  for (int i = 0; i < pick.choices_size(); ++i)
    *(i == pick.index() ? proxy.mutable_weights() : proxy.mutable_choice()->add_rejected()) =
        pick.choices(i);
  return proxy;
}

absl::StatusOr<v1::ProxyReward> PriceListOf(const Posterior& posterior, const World& world,
                                            const v1::AnswerRequest& answer) {
  if (world.site() == nullptr) return Invalid("prices", "only a grid's terrain can be priced");
  NamedValues known = posterior.training() ? posterior.WrittenPrices() : NamedValues();
  v1::ProxyReward list;
  list.set_price_list(true);
  ValueMap& prices = *list.mutable_weights()->mutable_values();
  for (int i = 0; i < answer.prices_size(); ++i) {
    const std::string& other = answer.prices(i).times_feature();
    if (!other.empty() && !known.contains(other)) {
      return Invalid(absl::StrCat("prices[", i, "].times_feature"), Quoted(other),
                     " has no price; those with one are: ",
                     known.empty() ? "none" : absl::StrJoin(known, ",", absl::PairFormatter("=")));
    }
    // The list repeats the price of the reference feature, unless that is a layer: pricing a layer
    // would make all its values on this map familiar.
    if (!other.empty() && std::ranges::count(world.site()->layers, other) == 0)
      prices[other] = known[other];
    const double price = answer.prices(i).value() * (other.empty() ? 1 : known[other]);
    prices[answer.prices(i).feature()] = known[answer.prices(i).feature()] = price;
  }
  return list;
}

absl::Status StoreProxy(Call& call, const std::string& mdp, const std::string& id,
                        v1::ProxyReward& proxy) {
  v1::CreateProxyRewardRequest request;
  request.set_parent(mdp);
  request.set_proxy_reward_id(id);
  *request.mutable_proxy_reward() = proxy;
  return HandleCreateProxyReward(call, request, proxy);
}

absl::Status StorePick(Call& call, const v1::Posterior& parent, const std::string& mdp,
                       v1::ProxyReward& pick) {
  absl::Status status = StoreProxy(call, mdp, PickId(parent), pick);
  if (!absl::IsAlreadyExists(status)) return status;
  return absl::AlreadyExistsError(absl::StrCat(IdOf(parent.name()), " has had another answer, ",
                                               IdOf(mdp), "/", PickId(parent),
                                               "; resume from there, or withdraw it"));
}

// Stores `list` as the first "prices-N" that is free or already holds the same prices.
absl::Status StorePrices(Call& call, const std::string& mdp, v1::ProxyReward& list) {
  for (int number = 1;; ++number) {
    const absl::Status status = StoreProxy(call, mdp, absl::StrCat("prices-", number), list);
    if (!absl::IsAlreadyExists(status)) return status;
  }
}

bool Drop(const std::string& proxy, v1::Posterior& posterior) {
  const auto found = std::ranges::find(posterior.proxy_rewards(), proxy);
  if (found == posterior.proxy_rewards().end()) return false;
  posterior.mutable_proxy_rewards()->erase(found);
  return true;
}

// Moves a proxy that is already listed to the end, so that repeated prices count as the latest.
void Append(const std::string& proxy, v1::Posterior& posterior) {
  Drop(proxy, posterior);
  posterior.add_proxy_rewards(proxy);
}

std::string InputsOf(v1::Posterior posterior) {
  ClearOutputs(posterior);
  return SerializeStably(posterior);
}

// Copies to `child` what the parent's BASIC view lacks: the alternative proxies and, if the caller
// supplied them and the evidence is unchanged, the samples. Also sets `parent` and `origin`.
absl::Status Inherit(Call& call, const v1::Posterior& parent, bool same_evidence,
                     v1::Posterior& child) {
  v1::Posterior full;
  IRD_RETURN_IF_ERROR(LoadResource(call, {parent.name(), parent.uid()}, full).status());
  *child.mutable_options() = full.options();
  if (same_evidence && full.samples().chain_count() == 0) *child.mutable_samples() = full.samples();
  ClearOutputs(child);
  child.set_parent(parent.name());
  child.set_origin(parent.origin().empty() ? parent.name() : parent.origin());
  return absl::OkStatus();
}

// Finds the child of `parent` that has the inputs of `wanted`, or makes it.
absl::StatusOr<Version> FindOrInfer(Call& call, const Version& parent, v1::Posterior wanted) {
  const std::string inputs = InputsOf(wanted);
  if (inputs == InputsOf(parent.message)) return parent;
  IRD_RETURN_IF_ERROR(
      Inherit(call, parent.message,
              std::ranges::equal(wanted.proxy_rewards(), parent.message.proxy_rewards()), wanted));
  const std::string stem =
      absl::StrCat(kPosteriors.Prefix(), IdOf(wanted.origin()).substr(0, kLongestStem), "-v");
  int version = std::max(parent.message.version(), 1);
  for (ListQuery query{kPosteriors.id, stem};;) {
    IRD_ASSIGN_OR_RETURN(const Page page, call.WithStore([&](Store& store, const Context& context) {
      return store.List(query, context);
    }));
    for (const Record& record : page.records) {
      v1::Posterior other;
      if (!other.ParseFromString(record.summary) || other.origin() != wanted.origin()) continue;
      // An older child is that of a deleted posterior with the parent's name.
      if (other.parent() == wanted.parent() && InputsOf(other) == inputs &&
          ToTime(other.create_time()) >= ToTime(parent.message.create_time()))
        return LoadVersion(call, other.name(), "posterior");
      version = std::max(version, other.version());
    }
    if (!page.more) break;
    query.after = page.records.back().name;
  }
  while (true) {
    v1::Posterior message = wanted, stored;
    message.set_version(++version);
    const std::string name = absl::StrCat(stem, version);
    const absl::Status status =
        StorePosterior(call, name, message, nullptr, v1::VIEW_BASIC, stored);
    if (absl::IsAlreadyExists(status)) continue;
    IRD_RETURN_IF_ERROR(status);
    return LoadVersion(call, name, "posterior");
  }
}

}  // namespace

absl::StatusOr<Version> LoadVersion(Call& call, const std::string& name, absl::string_view field) {
  IRD_RETURN_IF_ERROR(kPosteriors.CheckName(name, field));
  Version version;
  IRD_RETURN_IF_ERROR(GetResource(call, kPosteriors, name, v1::VIEW_BASIC, version.message));
  IRD_ASSIGN_OR_RETURN(StoredPosterior stored, LoadPosterior(call, {name, version.message.uid()}));
  version.belief = std::move(stored.belief);
  return version;
}

absl::StatusOr<Version> ResumePicks(Call& call, Version version, const std::string& mdp) {
  while (true) {
    const std::string name = kProxyRewards.Prefix(mdp) + PickId(version.message);
    v1::ProxyReward pick;
    const absl::Status status = GetResource(call, kProxyRewards, name, v1::VIEW_BASIC, pick);
    if (absl::IsNotFound(status) || (status.ok() && !pick.has_choice())) return version;
    IRD_RETURN_IF_ERROR(status);
    v1::Posterior wanted = version.message;
    Append(name, wanted);
    IRD_ASSIGN_OR_RETURN(version, FindOrInfer(call, version, std::move(wanted)));
  }
}

absl::StatusOr<Version> NextVersion(Call& call, const Version& parent,
                                    const v1::AnswerRequest& answer, v1::ProxyReward& price_list) {
  v1::Posterior wanted = parent.message;
  for (const std::string& name : answer.withdrawn_proxy_rewards()) {
    if (!Drop(name, wanted))
      return Invalid("withdrawn_proxy_rewards", Quoted(name, 160),
                     " is not among the observations of ", IdOf(parent.message.name()));
    if (wanted.proxy_rewards().empty())
      return Invalid("withdrawn_proxy_rewards", IdOf(parent.message.name()),
                     " would be left with no observation");
  }
  for (const auto& [name, range] : answer.limits()) (*wanted.mutable_limits())[name] = range;
  for (const std::string& name : answer.forbidden_features()) {
    if (std::ranges::count(wanted.forbidden_features(), name) == 0)
      wanted.add_forbidden_features(name);
  }

  StoredWorld world;
  v1::ProxyReward pick;
  std::vector<v1::ProxyReward*> evidence;
  if (answer.has_pick() || !answer.prices().empty()) {
    IRD_ASSIGN_OR_RETURN(world, LoadWorld(call, answer.mdp(), "mdp"));
  }
  if (!answer.prices().empty()) {
    IRD_ASSIGN_OR_RETURN(*evidence.emplace_back(&price_list),
                         PriceListOf(*parent.belief->posterior, *world.world, answer));
  }
  if (answer.has_pick()) {
    IRD_ASSIGN_OR_RETURN(*evidence.emplace_back(&pick), PickOf(answer.pick()));
  }

  Observations unstored;
  for (v1::ProxyReward* proxy : evidence) {
    if (answer.preview()) {
      IRD_ASSIGN_OR_RETURN(unstored.emplace_back(), BuildObservation(call, world, *proxy, ""));
      WriteObservation(*world.world, *unstored.back(), *proxy);
      continue;
    }
    IRD_RETURN_IF_ERROR(proxy == &pick ? StorePick(call, parent.message, answer.mdp(), pick)
                                       : StorePrices(call, answer.mdp(), price_list));
    Append(proxy->name(), wanted);
  }
  if (!answer.preview()) return FindOrInfer(call, parent, std::move(wanted));
  const bool same_evidence = unstored.empty() && answer.withdrawn_proxy_rewards().empty();
  IRD_RETURN_IF_ERROR(Inherit(call, parent.message, same_evidence, wanted));
  IRD_ASSIGN_OR_RETURN(auto belief, TryPosterior(call, wanted, unstored));
  return Version{std::move(wanted), std::move(belief)};
}

}  // namespace ird::server
