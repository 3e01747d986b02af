// A line of posteriors, each made from its parent by an answer.
//
// A pick is stored before anything is inferred from it, under an id that follows from the posterior
// that it was asked of, so a call that was interrupted finds it again. Prices are never taken up by
// another call, so a designer can go back and price something else.
#pragma once

#include <memory>
#include <string>

#include "ird/v1/answer.pb.h"
#include "server/catalog/catalog.h"

namespace ird::server {

struct Version {
  v1::Posterior message;  // In the BASIC view.
  std::shared_ptr<const Belief> belief;
};

absl::StatusOr<Version> LoadVersion(Call& call, const std::string& name, absl::string_view field);

// Past the picks about `mdp` that are stored.
absl::StatusOr<Version> ResumePicks(Call& call, Version version, const std::string& mdp);

// What `answer`, whose `mdp` is filled in, makes of `parent`. `price_list` gets what its prices
// became.
absl::StatusOr<Version> NextVersion(Call& call, const Version& parent,
                                    const v1::AnswerRequest& answer, v1::ProxyReward& price_list);

}  // namespace ird::server
