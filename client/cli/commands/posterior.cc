// ird posterior create, get, list and delete.
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/commands/resource_commands.h"
#include "client/cli/reports/exports.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "client/cli/shell/progress.h"
#include "client/formats/rewards.h"

namespace ird::cli {
namespace {

// The output of `posterior create` and `posterior get`: text or JSON, a CSV file and a picture.
class PosteriorOutput {
 public:
  void Declare(Flags& flags) {
    flags.Add("--csv FILE", &csv_, "Write the samples, one to a row");
    AddPictureFlag(flags, "--picture", &picture_, "Draw the intervals");
  }

  v1::View view(const Session& session) const {
    return session.json() || !csv_.empty() ? v1::VIEW_FULL : v1::VIEW_BASIC;
  }

  absl::Status Write(const v1::Posterior& posterior, const Session& session) const {
    if (session.json()) {
      IRD_RETURN_IF_ERROR(PrintJson(posterior));
    } else {
      PrintPosterior(posterior);
    }
    if (!csv_.empty()) IRD_RETURN_IF_ERROR(SaveSamples(csv_, posterior.samples()));
    return picture_.empty() ? absl::OkStatus() : SaveWeights(picture_, posterior);
  }

 private:
  std::string csv_;
  std::string picture_;
};

class CreatePosterior : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, kIdHelp).Required();
    flags.AddEach("PROXY...", &proxies_, "The proxy rewards that it rests on, each as MDP/ID");
    flags.Add("--import FILE", &samples_file_,
              "Skip inference and store these samples: a CSV file as --csv writes it");
    output_.Declare(flags);
    limits_.Declare(flags);
    inference_.Declare(flags);
    flags.Examples({"ird posterior create outdoor yard/first",
                    "ird posterior create paper yard/first --normalizer sample --csv samples.csv"});
  }

  absl::Status Run(Session& session) override {
    if (proxies_.empty() && samples_file_.empty()) {
      return absl::InvalidArgumentError("name at least one proxy reward, as MDP/ID");
    }
    v1::Posterior posterior;
    for (const std::string& proxy : proxies_) {
      IRD_ASSIGN_OR_RETURN(*posterior.add_proxy_rewards(), ProxyName(proxy));
    }
    IRD_ASSIGN_OR_RETURN(*posterior.mutable_options(), inference_.Read());
    IRD_RETURN_IF_ERROR(limits_.Fill(posterior));
    if (!samples_file_.empty()) {
      IRD_ASSIGN_OR_RETURN(*posterior.mutable_samples(), formats::ReadSamples(samples_file_));
    }
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(posterior, InferWithProgress(client, id_, std::move(posterior)));
    return output_.Write(posterior, session);
  }

  std::string id_;
  std::vector<std::string> proxies_;
  std::string samples_file_;
  LimitFlags limits_;
  InferenceFlags inference_;
  PosteriorOutput output_;
};

class GetPosterior : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, "A stored posterior").Required();
    output_.Declare(flags);
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Posterior posterior,
                         client.GetPosterior(PosteriorName(id_), output_.view(session)));
    return output_.Write(posterior, session);
  }

  std::string id_;
  PosteriorOutput output_;
};

class ListPosteriors : public Command {
  void Declare(Flags& /*flags*/) override {}

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const auto posteriors, client.ListPosteriors());
    if (session.json()) {
      v1::ListPosteriorsResponse all;
      all.mutable_posteriors()->Add(posteriors.begin(), posteriors.end());
      return PrintJson(all);
    }
    std::vector<std::vector<std::string>> rows = {{"posterior", "features", "samples", "rests on"}};
    for (const v1::Posterior& posterior : posteriors) {
      rows.push_back({ShortName(posterior.name()), absl::StrCat(posterior.weights_size()),
                      absl::StrCat(posterior.diagnostics().sample_count()),
                      Listed(ProxiesOf(posterior))});
    }
    PrintTable(rows);
    return absl::OkStatus();
  }
};

class DeletePosterior : public DeleteCommand {
  absl::Status Delete(const Client& client, const std::string& typed) override {
    return client.DeletePosterior(PosteriorName(typed));
  }
};

const Registration<CreatePosterior> kCreate("posterior create",
                                            "Infer what the designer may have meant, and store it");
const Registration<GetPosterior> kGet("posterior get", "Show, draw or export a posterior");
const Registration<ListPosteriors> kList("posterior list", "List the posteriors");
const Registration<DeletePosterior> kDelete("posterior delete", "Delete posteriors");

}  // namespace
}  // namespace ird::cli
