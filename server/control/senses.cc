#include "server/control/senses.h"

#include <cmath>

#include "server/convert/mdp.h"
#include "server/convert/route.h"

namespace ird::server {
namespace {

constexpr double kObstacleSeconds = 30;

ClassRules RulesFor(const Reward& reward) {
  ClassRules rules{.fenced = reward.belief != nullptr};
  if (reward.belief != nullptr) {
    const std::vector<std::string>& names = reward.belief->posterior->names();
    const std::optional<Fence>& fence = reward.belief->fence;
    for (int f = 0; f < std::ssize(names); ++f) {
      if (!fence || fence->FamiliarRange(f, ird::Role::kGround)) rules.priced.insert(names[f]);
    }
  } else if (const auto* weights = std::get_if<NamedValues>(&reward.literal)) {
    for (const auto& [name, weight] : *weights) rules.priced.insert(name);
  }
  return rules;
}

absl::Span<const uint8_t> AsBytes(const std::string& text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

template <typename Message>
std::optional<double> LifetimeOf(const Message& message) {
  return message.has_lifetime() ? std::optional(message.lifetime()) : std::nullopt;
}

std::string Serialize(const Window& window, const Perception::Cells& cells) {
  v1::RememberedBlock block;
  WriteFrame(window.frame, *block.mutable_frame());
  std::vector<const Perception::Memory*> grounds;
  std::vector<absl::string_view> names;
  for (int place = 0; place < std::ssize(cells); ++place) {
    const Perception::Memory& memory = cells[place];
    if (memory.empty()) continue;
    block.add_places(place);
    block.add_blocked_until(memory.blocked_until);
    const auto same = std::ranges::find_if(grounds, [&](const auto* other) {
      return other->ground == memory.ground && other->ground_until == memory.ground_until;
    });
    block.add_grounds(memory.ground != nullptr ? same - grounds.begin() : -1);
    if (memory.ground == nullptr || same != grounds.end()) continue;
    grounds.push_back(&memory);
    for (const auto& [name, value] : memory.ground->features) {
      if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
    }
  }
  for (const absl::string_view name : names) block.add_feature_names(std::string(name));
  block.mutable_feature_values()->Resize(grounds.size() * names.size(), NAN);
  double* values = block.mutable_feature_values()->mutable_data();
  for (const Perception::Memory* memory : grounds) {
    block.add_ground_until(memory->ground_until);
    block.add_is_terrain(memory->ground->is_terrain);
    for (const auto& [name, value] : memory->ground->features)
      values[std::ranges::find(names, name) - names.begin()] = value;
    values += names.size();
  }
  return block.SerializeAsString();
}

// Returns nullopt if `block` is malformed.
std::optional<Perception::Cells> ToCells(const v1::RememberedBlock& block) {
  Perception::Cells cells;
  const int grounds = block.ground_until_size(), names = block.feature_names_size();
  if (block.blocked_until_size() != block.places_size() ||
      block.grounds_size() != block.places_size() || grounds > std::ssize(cells) ||
      block.is_terrain_size() != grounds ||
      block.feature_values_size() != int64_t{grounds} * names) {
    return std::nullopt;
  }
  std::vector<std::shared_ptr<Ground>> made(grounds);
  for (int i = 0; i < grounds; ++i) {
    made[i] = std::make_shared<Ground>(Ground{.is_terrain = block.is_terrain(i)});
    for (int f = 0; f < names; ++f) {
      if (const double value = block.feature_values(i * names + f); !std::isnan(value))
        made[i]->features[block.feature_names(f)] = value;
    }
    if (made[i]->features.empty() || std::isnan(block.ground_until(i))) return std::nullopt;
  }
  for (int i = 0; i < block.places_size(); ++i) {
    const int place = block.places(i), ground = block.grounds(i);
    if (place < 0 || place >= std::ssize(cells) || ground >= grounds ||
        std::isnan(block.blocked_until(i)))
      return std::nullopt;
    if (ground >= 0) cells[place] = {made[ground], block.ground_until(ground)};
    cells[place].blocked_until = block.blocked_until(i);
  }
  return cells;
}

}  // namespace

Senses::Senses(const Setting& setting, const v1::Perception& message, bool is_route)
    : site_(setting.world.world->site().get()),
      is_table_(std::holds_alternative<std::vector<double>>(setting.reward.literal)) {
  if (site_ == nullptr) return;
  PerceptionOptions options{.classes = RulesFor(setting.reward)};
  if (is_route && site_->grid.options().frame) options.obstacle_lifetime = kObstacleSeconds;
  if (message.has_obstacle_lifetime()) options.obstacle_lifetime = message.obstacle_lifetime();
  if (message.has_occupied_threshold()) options.occupied_threshold = message.occupied_threshold();
  if (message.has_unpriced_share()) options.classes.unpriced_share = message.unpriced_share();
  if (message.has_classified_share()) options.classes.classified_share = message.classified_share();
  perception_.emplace(*site_, std::move(options));
}

void Senses::Apply(const v1::ControlRequest& report, double time, const Context& context,
                   Reject reject) {
  if (!perception_) {
    if (!report.changes().empty())
      reject(Invalid("changes", "are to cells, but the world is tabular"), true);
    if (!report.patches().empty())
      reject(Invalid("patches", "are of cells, but the world is tabular"), true);
    return;
  }
  perception_->AdvanceTo(time);
  if (report.clear()) perception_->Clear();
  for (int i = 0; i < report.patches_size(); ++i) {
    if (const absl::Status status = Apply(report.patches(i), context); !status.ok())
      reject(Within(absl::StrCat("patches[", i, "]"), status), true);
  }
  for (int i = 0; i < report.changes_size(); ++i) {
    bool hides = false;
    if (const absl::Status status = Apply(report.changes(i), hides); !status.ok())
      reject(Within(absl::StrCat("changes[", i, "]"), status), hides);
  }
}

absl::Status Senses::CheckPriced(absl::string_view field) const {
  return is_table_ ? Invalid(field, "are given, but a reward table puts no price on features")
                   : absl::OkStatus();
}

absl::Status Senses::Apply(const v1::CellChange& change, bool& hides) {
  std::optional<Place> place;
  if (change.has_cell()) {  // A cell off the map is no hazard, so it fails with `hides` unset.
    IRD_ASSIGN_OR_RETURN(place, ToPlace(site_->grid, change.cell(), "cell"));
  }
  hides = change.blocked() || !change.features().empty();
  if (change.has_pose()) {
    IRD_ASSIGN_OR_RETURN(place, FindPlace(site_->grid, change.pose(), "pose"));
    if (!place) return absl::OkStatus();  // Sensors see past the edge.
  }
  if (!place) return Invalid("cell", "is missing; a change needs `cell` or `pose`");
  CellChange read{.blocked = change.blocked()};
  if (!change.features().empty()) {
    IRD_RETURN_IF_ERROR(CheckPriced("features"));
    read.ground = std::make_shared<Ground>(Ground{ToNamedValues(change.features())});
  }
  return perception_->Report(place->state, read, LifetimeOf(change));
}

absl::Status Senses::Apply(const v1::Patch& message, const Context& context) {
  const Patch patch = {.window = {ToFrame(message.frame()), message.width(), message.height()},
                       .obstacles = AsBytes(message.obstacles()),
                       .classes = {message.classes().begin(), message.classes().end()},
                       .labels = AsBytes(message.labels()),
                       .probabilities = message.probabilities()};
  if (patch.has_ground()) IRD_RETURN_IF_ERROR(CheckPriced("classes"));
  return perception_->Report(patch, LifetimeOf(message), context);
}

void Senses::Save(bool all, Memory& memory) {
  if (!perception_) return;
  const auto save = [&](int block) {
    const Perception::Cells* cells = perception_->CellsOf(block);
    memory[block] = cells != nullptr ? Serialize(perception_->WindowOf(block), *cells) : "";
  };
  if (all) {
    std::ranges::for_each(perception_->blocks(), save);
  } else {
    std::ranges::for_each(perception_->TakeUnsaved(), save);
  }
}

absl::Status Senses::Restore(int block, const std::string& bytes, const Context& context) {
  const std::string field = absl::StrCat("memory[", block, "]");
  v1::RememberedBlock message;
  std::optional<Perception::Cells> cells;
  if (perception_ && block >= 0 && message.ParseFromString(bytes)) cells = ToCells(message);
  if (!cells) return Invalid(field, "is not what a reply on this world gave");
  if (!message.ground_until().empty()) IRD_RETURN_IF_ERROR(Within(field, CheckPriced("features")));
  return Within(field, perception_->Restore(
                           block, {ToFrame(message.frame()), Perception::kSide, Perception::kSide},
                           *std::move(cells), context));
}

}  // namespace ird::server
