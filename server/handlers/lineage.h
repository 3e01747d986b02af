// A line of posteriors, each made from its parent by an answer.
//
// A pick is stored before inference, under an id derived from the posterior that it answers, so a
// call that was interrupted finds it again. Stored prices are never resumed in that way, so a
// designer can go back and price something else.
#pragma once

#include <memory>
#include <string>

#include "ird/v1/answer.pb.h"
#include "server/catalog/catalog.h"

namespace ird::server {

// One posterior of a line.
struct Version {
  v1::Posterior message;  // In the BASIC view.
  std::shared_ptr<const Belief> belief;
};

absl::StatusOr<Version> LoadVersion(Call& call, const std::string& name, absl::string_view field);

// Applies the picks about `mdp` that earlier calls stored, in turn, and returns the last posterior.
absl::StatusOr<Version> ResumePicks(Call& call, Version version, const std::string& mdp);

// The posterior that results from applying `answer` to `parent`. A pick or a price needs
// `answer.mdp`. `price_list` gets the proxy reward that the prices became.
absl::StatusOr<Version> NextVersion(Call& call, const Version& parent,
                                    const v1::AnswerRequest& answer, v1::ProxyReward& price_list);

}  // namespace ird::server
