#include "core/perception/perception.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/geometry.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// Expiries are rounded up to this share of the lifetime, so that seeing the same obstacle again and
// again seldom changes anything.
constexpr double kExpiryGrain = 1.0 / 32;

absl::Status CheckLifetime(std::optional<double> lifetime) {
  if (lifetime.value_or(1) > 0) return absl::OkStatus();
  return Invalid("lifetime", "is ", *lifetime, ", but must be above 0");
}

std::vector<std::string> NamesOf(const Ground& ground) {
  std::vector<std::string> names;
  for (const auto& [name, value] : ground.features) names.push_back(name);
  return names;
}

// Whether the cell at `index` is the only unclassified one among its neighbours.
bool IsSpeck(const Window& window, const std::vector<Classifier::Verdict>& verdicts, int index) {
  const Cell cell = {index % window.width, index / window.width};
  return verdicts[index].unclassified && std::ranges::none_of(kMoves, [&](Cell move) {
           const int x = cell.x + move.x, y = cell.y + move.y;
           return x >= 0 && x < window.width && y >= 0 && y < window.height &&
                  verdicts[y * window.width + x].unclassified;
         });
}

}  // namespace

void Perception::AdvanceTo(double now) {
  now_ = now;
  if (now < next_expiry_) return;
  next_expiry_ = kForever;
  for (const int index : blocks()) {
    Block& block = *blocks_[index];
    std::vector<std::pair<int, Memory>> expired;
    if (block.next_expiry <= now) {
      block.next_expiry = kForever;
      for (int place = 0; place < kSide * kSide; ++place) {
        const Memory& memory = block.cells[place];
        if (memory.empty()) continue;
        Memory rest;
        if (memory.blocked_until > now) rest.blocked_until = memory.blocked_until;
        if (memory.ground_until > now)
          rest = {memory.ground, memory.ground_until, rest.blocked_until};
        expired.emplace_back(StateAt(index, place), std::move(rest));
      }
    }
    next_expiry_ = std::min(next_expiry_, block.next_expiry);
    for (auto& [state, rest] : expired) Set(state, std::move(rest));
  }
}

absl::Status Perception::Report(int state, const CellChange& change,
                                std::optional<double> lifetime) {
  IRD_RETURN_IF_ERROR(CheckLifetime(lifetime));
  Memory memory;
  if (change.ground != nullptr) {
    IRD_RETURN_IF_ERROR(CheckNamedValues(change.ground->features, "features"));
    IRD_RETURN_IF_ERROR(AdmitNames(NamesOf(*change.ground), "features"));
    memory = {change.ground, Expiry(lifetime.value_or(kForever))};
  } else if (change.blocked) {
    memory = Get(state);  // Somebody who stands on a spill does not dry it.
  }
  if (change.blocked) memory.blocked_until = Expiry(lifetime.value_or(options_.obstacle_lifetime));
  Set(state, std::move(memory));
  return absl::OkStatus();
}

absl::Status Perception::Report(const Patch& patch, std::optional<double> lifetime,
                                const Context& context) {
  IRD_RETURN_IF_ERROR(CheckLifetime(lifetime));
  if (!site_.grid.options().frame)
    return Invalid("frame", "is in metres, but the grid has no `frame`");
  IRD_RETURN_IF_ERROR(patch.Check());
  IRD_RETURN_IF_ERROR(MakeRoomFor(patch.window, context));
  IRD_RETURN_IF_ERROR(AdmitNames(patch.classes, "classes"));
  if (!patch.obstacles.empty())
    ReportObstacles(patch, Expiry(lifetime.value_or(options_.obstacle_lifetime)));
  if (patch.has_ground()) ReportGround(patch, lifetime);
  return absl::OkStatus();
}

// Where several of the patch's cells fall on one of the map's, the worst news counts.
void Perception::ReportObstacles(const Patch& patch, double until) {
  absl::flat_hash_set<int32_t> hit;
  ForEachOverlap(site_.grid, patch.window, [&](int state, int index, bool again) {
    const uint8_t value = patch.obstacles[index];
    if (value == Patch::kNotSeen) return;
    const bool blocked = value >= options_.occupied_threshold;
    if (blocked) hit.insert(state);
    if (!blocked && (!Get(state).blocked() || (again && hit.contains(state)))) return;
    Memory memory = Get(state);
    memory.blocked_until = blocked ? until : -kForever;
    Set(state, std::move(memory));
  });
}

void Perception::ReportGround(const Patch& patch, std::optional<double> lifetime) {
  Classifier classifier(options_.classes, patch.classes);
  const size_t classes = patch.classes.size();
  std::vector<Classifier::Verdict> verdicts(static_cast<size_t>(patch.window.width) *
                                            patch.window.height);
  for (size_t index = 0; index < verdicts.size(); ++index) {
    if (patch.labels.empty()) {
      verdicts[index] = classifier.Classify(patch.probabilities.subspan(index * classes, classes));
    } else if (patch.labels[index] != Patch::kNotSeen) {
      verdicts[index] = classifier.Classify(patch.labels[index]);
    }
  }
  const double until = Expiry(lifetime.value_or(kForever));
  // A lone unclassified cell is mostly a flicker, and a blend that is mostly what the map has is
  // noise. Kept for good, the first would wall a robot in and the second fill the memory.
  const double soon = Expiry(lifetime.value_or(options_.obstacle_lifetime));
  // A noisy classifier changes nearly every cell, and growing the table would take longer.
  constexpr double kMostReserved = 1 << 14;
  const double scale = patch.window.frame.resolution / Resolution(site_.grid);
  if (patch.labels.empty())
    changes_.reserve(changes_.size() + std::min(scale * scale * verdicts.size(), kMostReserved));
  absl::flat_hash_map<std::pair<int, const Ground*>, double> departures;  // By kind of cell too.
  ForEachOverlap(site_.grid, patch.window, [&](int state, int index, bool again) {
    const Classifier::Verdict& verdict = verdicts[index];
    if (verdict.ground == nullptr || (again && !verdict.unpriced)) return;
    Memory memory{.blocked_until = Get(state).blocked_until};
    const auto [known, added] =
        departures.try_emplace({site_.features.kind(state), verdict.ground.get()});
    if (added) known->second = Departure(state, *verdict.ground);
    if (const double departure = known->second; departure > 0) {
      const bool fleeting =
          verdict.unpriced ? IsSpeck(patch.window, verdicts, index) : departure < 0.5;
      memory.ground = verdict.ground;
      memory.ground_until = fleeting ? soon : until;
    }
    Set(state, std::move(memory));
  });
}

void Perception::Clear() {
  for (const int block : blocks()) {
    for (int place = 0; place < kSide * kSide && blocks_.contains(block); ++place) {
      if (!blocks_[block]->cells[place].empty()) Set(StateAt(block, place), {});
    }
  }
  new_names_.clear();
}

std::vector<int32_t> Perception::blocks() const {
  std::vector<int32_t> all;
  all.reserve(blocks_.size());
  for (const auto& [index, block] : blocks_) all.push_back(index);
  return all;
}

Window Perception::WindowOf(int block) const {
  return WindowAt(site_.grid, {block % blocks_across() * kSide, block / blocks_across() * kSide},
                  kSide);
}

const Perception::Cells* Perception::CellsOf(int block) const {
  const auto found = blocks_.find(block);
  return found != blocks_.end() ? &found->second->cells : nullptr;
}

absl::Status Perception::Restore(int block, const Window& window, Cells cells,
                                 const Context& context) {
  IRD_RETURN_IF_ERROR(CheckFrame(window.frame));
  IRD_RETURN_IF_ERROR(MakeRoomFor(window, context));
  absl::flat_hash_map<std::shared_ptr<const Ground>, std::shared_ptr<const Ground>> reread;
  for (Memory& memory : cells) {
    if (memory.ground == nullptr) continue;
    const auto [entry, added] = reread.try_emplace(memory.ground, memory.ground);
    if (added) {
      const std::vector<std::string> names = NamesOf(*memory.ground);
      IRD_RETURN_IF_ERROR(CheckNamedValues(memory.ground->features, "features"));
      IRD_RETURN_IF_ERROR(AdmitNames(names, "features"));
      // A class that had a price then may be no more than a faint tail now.
      std::vector<float> shares;
      for (const auto& [name, share] : memory.ground->features)
        shares.push_back(std::clamp(share, 0.0, 1.0));
      if (memory.ground->is_terrain && names.size() > 1)
        entry->second = Classifier(options_.classes, names).Classify(shares).ground;
    }
    memory.ground = entry->second;
  }
  const bool was_unsaved = unsaved_.contains(block);
  ForEachOverlap(site_.grid, window, [&](int state, int index, bool /*again*/) {
    if (cells[index].empty()) return;
    Memory memory = cells[index];
    const Memory& other = Get(state);
    if (memory.ground == nullptr) memory = {other.ground, other.ground_until, memory.blocked_until};
    memory.blocked_until = std::max(memory.blocked_until, other.blocked_until);
    Set(state, std::move(memory));
  });
  if (block >= blocks_across() * ((site_.grid.height() + kSide - 1) / kSide) ||
      window.frame != WindowOf(block).frame) {
    unsaved_.insert(block);
  } else if (!was_unsaved) {
    unsaved_.erase(block);
  }
  return absl::OkStatus();
}

std::pair<int, int> Perception::Locate(int state) const {
  const Cell cell = site_.grid.CellOf(state);
  return {cell.y / kSide * blocks_across() + cell.x / kSide,
          (kSide - 1 - cell.y % kSide) * kSide + cell.x % kSide};
}

int Perception::StateAt(int block, int place) const {
  return site_.grid.StateOf({block % blocks_across() * kSide + place % kSide,
                             block / blocks_across() * kSide + kSide - 1 - place / kSide});
}

const Perception::Memory& Perception::Get(int state) const {
  static const Memory nothing;
  const auto [block, place] = Locate(state);
  const Cells* cells = CellsOf(block);
  return cells != nullptr ? (*cells)[place] : nothing;
}

void Perception::Set(int state, Memory memory) {
  if (site_.grid.Is(state, Grid::kBlocked)) return;
  if (memory.ground != nullptr && HidesZone(state, *memory.ground))
    memory = {.blocked_until = memory.blocked_until};
  const auto [index, place] = Locate(state);
  if (memory.empty() && !blocks_.contains(index)) return;
  std::unique_ptr<Block>& block = blocks_[index];
  if (block == nullptr) block = std::make_unique<Block>();
  if (memory.blocked()) block->next_expiry = std::min(block->next_expiry, memory.blocked_until);
  block->next_expiry = std::min(block->next_expiry, memory.ground_until);
  next_expiry_ = std::min(next_expiry_, block->next_expiry);

  Memory& known = block->cells[place];
  CellChange change{memory.ground, memory.blocked()};
  if (change != CellChange{known.ground, known.blocked()}) {
    changes_.insert_or_assign(state, std::move(change));
  } else if (memory.blocked_until == known.blocked_until &&
             memory.ground_until == known.ground_until) {
    return;
  }
  unsaved_.insert(index);
  block->count += int{known.empty()} - int{memory.empty()};
  known = std::move(memory);
  if (block->count == 0) blocks_.erase(index);
}

// A designer marks what robots cannot see for themselves, such as oil that looks like concrete. So
// sensed terrain replaces a zone's only to tell of another hazard.
bool Perception::HidesZone(int state, const Ground& ground) const {
  return !site_.zoned.empty() && site_.zoned[state] && ground.is_terrain &&
         std::ranges::all_of(ground.features, [&](const auto& feature) {
           return options_.classes.priced.contains(feature.first);
         });
}

absl::Status Perception::MakeRoomFor(const Window& window, const Context& context) const {
  const double scale = window.frame.resolution / Resolution(site_.grid);
  const auto on_map = [&](double area) {
    return std::min<double>(scale * scale * area, site_.grid.cell_count());
  };
  const double area = 1.0 * window.width * window.height, covered = on_map(area);
  if (covered > Patch::kMostCells)
    return Invalid("frame.resolution", "makes the patch cover ", covered,
                   " of the map's cells; the most is ", Patch::kMostCells);
  // ForEachOverlap indexes the bounding box, which is largest at 45 degrees.
  const double bounds = on_map(std::pow(window.width + window.height, 2) / 2);
  return context.MakeRoom(sizeof(Classifier::Verdict) * area + sizeof(Memory) * covered +
                          sizeof(int32_t) * bounds);
}

double Perception::Expiry(double lifetime) const {
  const double grain = kExpiryGrain * lifetime,
               rounded = std::ceil((now_ + lifetime) / grain) * grain;
  return std::isfinite(rounded) ? rounded : now_ + lifetime;
}

absl::Status Perception::AdmitNames(const std::vector<std::string>& names,
                                    absl::string_view field) {
  std::vector<std::string> added;
  for (const std::string& name : names) {
    if (!new_names_.contains(name) && !site_.features.Find(name)) added.push_back(name);
  }
  // One place is kept for kUnclassified.
  const size_t total = site_.features.feature_count() + new_names_.size() + added.size();
  if (!added.empty() && total >= kMaxFeatures) {
    return Invalid(field, "would bring the map and what was sensed to ", total,
                   " features; the most is ", kMaxFeatures - 1);
  }
  new_names_.insert(added.begin(), added.end());
  return absl::OkStatus();
}

double Perception::Departure(int state, const Ground& ground) const {
  const FeatureTable& features = site_.features;
  const auto row = features.rows().row(features.kind(state));
  double most = 0;
  for (const auto& [name, share] : ground.features) {
    const std::optional<int> f = features.Find(name);
    most = std::max(most, std::abs(share - (f ? row[*f] : 0)));
  }
  for (int f = 0; f < row.size(); ++f) {
    const std::string& name = features.names()[f];
    if (std::abs(row[f]) > most && !ground.features.contains(name) &&
        std::ranges::count(site_.layers, name) == 0) {
      most = std::abs(row[f]);
    }
  }
  return most;
}

}  // namespace ird
