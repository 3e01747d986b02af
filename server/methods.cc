// The table of RPCs: who may call each, where it waits, and its handler.
#include <vector>

#include "server/control/session.h"
#include "server/dispatch.h"
#include "server/handlers/answer.h"
#include "server/handlers/deployments.h"
#include "server/handlers/mdps.h"
#include "server/handlers/plan.h"
#include "server/handlers/posteriors.h"
#include "server/handlers/proxy_rewards.h"
#include "server/handlers/question.h"
#include "server/handlers/robots.h"
#include "server/handlers/route.h"
#include "server/handlers/score.h"
#include "server/handlers/target.h"

namespace ird::server {

absl::Span<const Method> Methods() {
  using enum Role;
  static const auto* const methods = new std::vector<Method>{
      Unary("CreateMdp", kDesigner, &Backend::writes, &HandleCreateMdp),
      Unary("GetMdp", kRobot, &Backend::lookups, &HandleGetMdp),
      Unary("ListMdps", kRobot, &Backend::lookups, &HandleListMdps),
      Unary("DeleteMdp", kDesigner, &Backend::writes, &HandleDeleteMdp),

      Unary("CreateProxyReward", kDesigner, &Backend::writes, &HandleCreateProxyReward),
      Unary("GetProxyReward", kRobot, &Backend::lookups, &HandleGetProxyReward),
      Unary("ListProxyRewards", kRobot, &Backend::lookups, &HandleListProxyRewards),
      Unary("DeleteProxyReward", kDesigner, &Backend::writes, &HandleDeleteProxyReward),

      Unary("CreatePosterior", kDesigner, &Backend::inferences, &HandleCreatePosterior),
      Reporting("InferPosterior", kDesigner, &Backend::inferences, &HandleInferPosterior),
      Unary("GetPosterior", kRobot, &Backend::lookups, &HandleGetPosterior),
      Unary("ListPosteriors", kRobot, &Backend::lookups, &HandleListPosteriors),
      Unary("DeletePosterior", kDesigner, &Backend::writes, &HandleDeletePosterior),

      Unary("Plan", kRobot, &Backend::plans, &HandlePlan),
      Unary("ScorePolicy", kRobot, &Backend::plans, &HandleScorePolicy),
      Unary("PlanRoute", kRobot, &Backend::plans, &HandlePlanRoute),
      Unary("RateCells", kRobot, &Backend::plans, &HandleRateCells),
      Unary("PlanToTarget", kRobot, &Backend::plans, &HandlePlanToTarget),
      Session("Control", kRobot, &ControlSession::Step),

      Unary("SuggestQuestion", kRobot, &Backend::inferences, &HandleSuggestQuestion),
      Unary("Answer", kDesigner, &Backend::inferences, &HandleAnswer),

      Unary("CreateDeployment", kDesigner, &Backend::writes, &HandleCreateDeployment),
      Unary("GetDeployment", kRobot, &Backend::lookups, &HandleGetDeployment),
      Unary("ListDeployments", kRobot, &Backend::lookups, &HandleListDeployments),
      Unary("UpdateDeployment", kDesigner, &Backend::writes, &HandleUpdateDeployment),
      Unary("DeleteDeployment", kDesigner, &Backend::writes, &HandleDeleteDeployment),
      Unary("ListRevisions", kRobot, &Backend::lookups, &HandleListRevisions),
      Unary("RollbackDeployment", kDesigner, &Backend::writes, &HandleRollbackDeployment),
      Unary("AddZone", kDesigner, &Backend::writes, &HandleAddZone),
      Unary("DeleteZone", kDesigner, &Backend::writes, &HandleDeleteZone),
      Unary("ListEncounters", kRobot, &Backend::lookups, &HandleListEncounters),
      Unary("ListRobots", kRobot, &Backend::lookups, &HandleListRobots),
  };
  return *methods;
}

}  // namespace ird::server
