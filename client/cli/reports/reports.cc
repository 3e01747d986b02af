#include "client/cli/reports/reports.h"

#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"

namespace ird::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::map<std::string, double> Sorted(const google::protobuf::Map<std::string, double>& values) {
  return {values.begin(), values.end()};
}

// Formats `value` with the decimals that would give `scale` three significant digits.
std::string FormatAtScale(double value, double scale) {
  const int decimals = 2 - std::floor(std::log10(scale > 0 ? scale : 1));
  if (decimals > 6 || decimals < -6) return Number(value);
  if (std::abs(value) < 0.5 * std::pow(10, -decimals)) value = 0;
  return absl::StrFormat("%.*f", std::max(decimals, 0), value);
}

double Magnitude(const v1::Spread& spread) {
  return std::max(std::abs(spread.low()), std::abs(spread.high()));
}

std::vector<std::string> SpreadRow(const std::string& label, const v1::Spread& spread) {
  std::vector<std::string> row = {label};
  for (const double value : {spread.low(), spread.median(), spread.high(), spread.mean()}) {
    row.push_back(FormatAtScale(value, Magnitude(spread)));
  }
  return row;
}

std::string ListedTotals(const google::protobuf::Map<std::string, double>& totals) {
  std::vector<std::string> parts;
  for (const auto& [feature, total] : Sorted(totals))
    parts.push_back(absl::StrCat(feature, " ", Number(total)));
  return Listed(parts);
}

std::string FamiliarRange(const v1::Posterior& posterior, const v1::WeightSummary& weight) {
  if (weight.has_familiar()) {
    return absl::StrFormat("%.3g to %.3g", weight.familiar().min(), weight.familiar().max());
  }
  if (std::ranges::count(posterior.forbidden_features(), weight.feature()) > 0) return "forbidden";
  return weight.seen() ? "-" : "never seen in training";
}

std::string Cause(const v1::RiskDriver& driver) {
  switch (driver.cause()) {
    case v1::RiskDriver::CAUSE_UNSEEN:
      return "never seen in training";
    case v1::RiskDriver::CAUSE_NEW_COMBINATION:
      return "each seen in training, but never in this combination";
    case v1::RiskDriver::CAUSE_OUT_OF_RANGE:
      return "beyond the amounts that are familiar";
    case v1::RiskDriver::CAUSE_FORBIDDEN:
      return "forbidden";
    case v1::RiskDriver::CAUSE_NO_DATA:
      return "the map has no data there";
    case v1::RiskDriver::CAUSE_UNCLASSIFIED:
      return "ground of no known class";
    default:
      return "seen in training, which left the weight loose";
  }
}

}  // namespace

std::string Kind(const v1::MdpSummary& summary) {
  if (summary.width() == 0) {
    return absl::StrCat("table of ", Count(summary.state_count(), "state"), " and ",
                        Count(summary.action_count(), "action"));
  }
  return absl::StrCat(summary.site() ? "site" : "grid", " of ", summary.width(), " x ",
                      summary.height(), " cells");
}

std::vector<std::string> ProxiesOf(const v1::Posterior& posterior) {
  std::vector<std::string> proxies;
  for (const std::string& name : posterior.proxy_rewards()) proxies.push_back(ShortName(name));
  return proxies;
}

void PrintMdp(const v1::Mdp& mdp) {
  const v1::MdpSummary& summary = mdp.summary();
  Paragraph(ShortName(mdp.name()), " is a ", Kind(summary),
            summary.site() ? "" : absl::StrCat(", with horizon ", summary.horizon()),
            mdp.has_discount() ? " and discount " + Number(mdp.discount()) : "", ". Features: ",
            summary.feature_names().empty() ? "none" : Listed(summary.feature_names()), ".");
}

bool IsPriceList(const v1::ProxyReward& proxy) {
  return !proxy.has_choice() && (proxy.price_list() || proxy.has_derived_mdp());
}

void PrintProxy(const v1::ProxyReward& proxy) {
  const std::string kind =
      proxy.has_choice()
          ? absl::StrCat("weights picked over ", Count(proxy.choice().rejected_size(), "other"))
      : proxy.has_table() ? "a reward table"
                          : "written weights";
  Paragraph(ShortName(proxy.name()), " is ",
            IsPriceList(proxy)
                ? "a price list: " + FormatWeights(proxy.weights())
                : absl::StrCat(kind, ", with rationality ", Number(proxy.rationality())),
            ".");
  const auto& unpriced =
      proxy.has_derived_mdp() ? proxy.derived_mdp().unpriced_features() : proxy.unpriced_features();
  if (!unpriced.empty()) Paragraph("Not priced, and so unfamiliar: ", Listed(unpriced), ".");
  PrintUnmapped(proxy);
  if (IsPriceList(proxy)) return;
  Rows rows = {{"feature", "weight", "collected in training"}};
  const auto& weights = proxy.weights().values();
  for (const auto& [feature, total] : Sorted(proxy.expected_features())) {
    rows.push_back(
        {feature, weights.contains(feature) ? Number(weights.at(feature)) : "-", Number(total)});
  }
  Say("");
  PrintTable(rows);
}

void PrintUnmapped(const v1::ProxyReward& proxy) {
  if (proxy.unmapped_features().empty()) return;
  Paragraph("On no cell of this map, but priced for robots that meet it: ",
            Listed(proxy.unmapped_features()), ".");
}

bool HasSuppliedSamples(const v1::Posterior& posterior) {
  return posterior.diagnostics().max_r_hat() == 0;
}

void PrintPosterior(const v1::Posterior& posterior) {
  const std::vector<std::string> proxies = ProxiesOf(posterior);
  const v1::Diagnostics& diagnostics = posterior.diagnostics();
  // Every proxy is listed, so that the user can find a mistaken one and withdraw it.
  Paragraph(ShortName(posterior.name()), " rests on ",
            proxies.empty() ? "no proxy reward" : absl::StrJoin(proxies, ", "), ".");
  PrintWeights(posterior);
  if (!posterior.forbidden_features().empty())
    Paragraph("Forbidden: ", Listed(posterior.forbidden_features()), ".");
  if (diagnostics.gradient_count() == 0) {
    Paragraph(Count(diagnostics.sample_count(), "sample"), HasSuppliedSamples(posterior)
                                                               ? ", supplied by the caller."
                                                               : ", drawn about the prices.");
    return;
  }
  const bool sampled = posterior.options().normalizer() == v1::NORMALIZER_SAMPLE;
  Paragraph(sampled ? "Sample-Z" : "MaxEnt-Z", " with beta ", Number(posterior.options().beta()),
            ": ", diagnostics.sample_count(), " samples, ",
            std::lround(diagnostics.min_effective_sample_size()), " effective",
            diagnostics.min_tail_effective_sample_size() > 0
                ? absl::StrCat(" (", std::lround(diagnostics.min_tail_effective_sample_size()),
                               " in the tails)")
                : "",
            ", R-hat ", absl::StrFormat("%.3f", diagnostics.max_r_hat()), ", ",
            Count(diagnostics.divergences(), "divergence"), ".");
}

void PrintWeights(const v1::Posterior& posterior) {
  Rows rows = {{"feature", "5%", "median", "95%", "mean", "written", "familiar"}};
  for (const v1::WeightSummary& weight : posterior.weights()) {
    std::vector<std::string>& row = rows.emplace_back(SpreadRow(weight.feature(), weight.spread()));
    row.push_back(weight.has_written() ? Number(weight.written()) : "-");
    row.push_back(FamiliarRange(posterior, weight));
  }
  Say("");
  PrintTable(rows);
  Say("");
}

void PrintFence(const v1::FenceReport& fence) {
  if (fence.unfamiliar_state_count() == 0) return;
  const std::string ground =
      absl::StrCat(Count(fence.unfamiliar_state_count(), "unfamiliar state"), ": ", fence.reason());
  if (fence.escaping())
    Paragraph("It starts on unfamiliar ground, and leaves by the shortest way.");
  if (fence.expected_touches() > 0) {
    Paragraph("It cannot be sure to avoid the ", ground, ". It expects ",
              Number(fence.expected_touches()), " steps on or past them.");
  } else {
    Paragraph("It keeps off the ", ground, ".");
  }
  if (fence.stopped()) {
    Paragraph(
        "The fence stopped it: unfamiliar ground is on the goal or in the way. Say what that "
        "ground costs with `ird ask`, or plan with --no-fence.");
  }
}

void PrintPlan(const v1::PlanResponse& plan) {
  if (plan.has_goal_probability()) {
    Paragraph("The plan reaches a goal with probability ", Percent(plan.goal_probability()), ".");
  }
  if (!plan.expected_features().empty())
    Paragraph("In an episode it expects to collect ", ListedTotals(plan.expected_features()), ".");
  Paragraph("Its objective is ", Number(plan.objective()),
            plan.optimality_gap() > 0
                ? absl::StrCat(", within ", Number(plan.optimality_gap()), " of the best.")
                : ".");
  if (plan.has_written()) {
    Paragraph("By the written reward it earns ", Number(plan.written().plan()),
              ", and the literal plan ", Number(plan.written().literal()), ".");
  }
  if (!plan.unseen_features().empty()) {
    Paragraph("Never seen in training: ", Listed(plan.unseen_features()), ".");
  }
  PrintFence(plan.fence());
  if (!plan.overpriced_features().empty()) {
    Paragraph("Taken to cost over twice what was written: ", Listed(plan.overpriced_features()),
              ".");
  }
}

void PrintScore(const v1::ScorePolicyResponse& score) {
  PrintTable({{"", "5%", "median", "95%", "mean"}, SpreadRow("expected return", score.returns())});
  Say("");
  Paragraph("Its CVaR is ", Number(score.cvar()), ".");
  if (score.has_written_return())
    Paragraph("By the written reward it earns ", Number(score.written_return()), ".");
  if (score.has_goal_probability())
    Paragraph("It reaches a goal with probability ", Percent(score.goal_probability()), ".");
  if (!score.expected_features().empty())
    Paragraph("In an episode it expects to collect ", ListedTotals(score.expected_features()), ".");
  if (score.fence().unfamiliar_state_count() == 0) return;
  Paragraph("It expects ", Number(score.fence().expected_touches()), " steps on or past the ",
            Count(score.fence().unfamiliar_state_count(), "unfamiliar state"), ": ",
            score.fence().reason(), ".");
}

void PrintExplanation(const v1::Explanation& explanation) {
  PrintTable({{"return over the posterior", "5%", "median", "95%", "mean"},
              SpreadRow("this plan", explanation.plan_return()),
              SpreadRow("the plan for the mean reward", explanation.mean_plan_return())});
  Say("");
  Paragraph("Caution costs ", Number(explanation.cost_of_caution()), " of the mean return.");
  if (explanation.drivers().empty()) return;
  Rows rows = {{"share", "what makes the plan for the mean risky", "why"}};
  for (const v1::RiskDriver& driver : explanation.drivers()) {
    if (rows.size() > 1 && driver.share() < 0.001) break;
    rows.push_back({Percent(driver.share()), Listed(driver.features()), Cause(driver)});
  }
  Say("");
  PrintTable(rows);
}

}  // namespace ird::cli
