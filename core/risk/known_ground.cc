#include "core/risk/known_ground.h"

#include <algorithm>

#include "core/risk/terrain_classes.h"

namespace ird {

using Flags = Eigen::ArrayX<bool>;

KnownGround::KnownGround(const Evidence& evidence)
    : ground(0, std::ssize(evidence.names)),
      ends(ground),
      class_shares(Vector::Zero(ground.cols())),
      priced(Flags::Zero(ground.cols())) {
  for (const auto& observation : evidence.observations) {
    if (observation->written() != nullptr) AddWritten(evidence, *observation);
  }
  if (ground.rows() > 0) {
    const Vector cover = ground * class_shares;
    least_cover = std::min(cover.minCoeff(), 1.0);
    most_cover = std::max(cover.maxCoeff(), 1.0);
  }
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    if (evidence.observations[index]->price_list() != nullptr) AddPriced(evidence, index);
  }
}

Flags KnownGround::OnGround() const { return (ground.array() != 0).colwise().any().transpose(); }

void KnownGround::AddRows(const Matrix& rows, const std::vector<Role>& roles,
                          const Vector& counts) {
  const auto on_ground = std::ranges::count(roles, Role::kGround);
  Eigen::Index next_ground = ground.rows(), next_end = ends.rows();
  ground.conservativeResize(next_ground + on_ground, Eigen::NoChange);
  ends.conservativeResize(next_end + rows.rows() - on_ground, Eigen::NoChange);
  for (int row = 0; row < rows.rows(); ++row) {
    (roles[row] == Role::kGround ? ground.row(next_ground++) : ends.row(next_end++)) =
        rows.row(row);
  }
  places += counts.sum();
}

void KnownGround::LearnClasses(const Evidence& evidence, const Observation& observation,
                               const Flags& wanted) {
  const FeatureRows& seen = observation.seen;
  std::vector<int> rows;
  for (int row = 0; row < seen.size(); ++row) {
    // A blank row counts only under a written proxy, where it shows that cells need no class.
    const bool counts = observation.written() != nullptr || !seen.values.row(row).isZero(0);
    if (counts && seen.roles[row] == Role::kGround) rows.push_back(row);
  }
  const Vector shares = FindTerrainClasses(seen.values(rows, kAll), observation.counts(rows));
  const Flags is_new = wanted && !OnGround();
  const std::vector<int> positions = Positions(seen.names, evidence.names);
  for (int f = 0; f < shares.size(); ++f) {
    if (!is_new[positions[f]]) continue;
    class_shares[positions[f]] = shares[f];
    const bool measured =
        shares[f] == 0 && std::ranges::count(observation.layers, seen.names[f]) > 0;
    if (measured && !seen.values(rows, f).isZero(0)) layers.push_back(seen.names[f]);
  }
}

void KnownGround::AddWritten(const Evidence& evidence, const Observation& observation) {
  LearnClasses(evidence, observation, Flags::Ones(ground.cols()));
  AddRows(evidence.Widen(observation, observation.seen.values), observation.seen.roles,
          observation.counts);
}

// A list makes familiar only what it names. A cell's other features are replaced by their usual
// values, so that pricing the mud on a cliff does not make the cliff familiar.
void KnownGround::AddPriced(const Evidence& evidence, int index) {
  const Observation& list = *evidence.observations[index];
  const NamedValues prices = evidence.PricesOf(index);
  Flags named(ground.cols());
  for (int f = 0; f < named.size(); ++f) named[f] = prices.contains(evidence.names[f]);
  const Flags on_ground = OnGround();
  const bool first = ground.rows() == 0;
  LearnClasses(evidence, list, named);
  if (first && class_shares.isZero(0) && !list.seen.values.isZero(0) &&
      list.price_list()->unmapped.size() < prices.size()) {
    least_cover = 0;
  }
  const std::vector<int> unmapped = Positions(list.price_list()->unmapped, evidence.names);
  for (const int f : unmapped) {
    if (!on_ground[f]) class_shares[f] = 1;
  }
  priced = priced || named;

  const Flags is_class = class_shares.array() > 0;
  const Vector usual = first ? Vector::Zero(ground.cols()) : Vector(ground.colwise().mean());
  const Vector usual_layers = (named || is_class).select(0, usual);
  Vector usual_classes = is_class.select(usual, 0);
  if (const double cover = usual_classes.dot(class_shares); cover > 0) usual_classes /= cover;

  Matrix rows = evidence.Widen(list, list.seen.values);
  rows.conservativeResize(rows.rows() + std::ssize(unmapped), Eigen::NoChange);
  std::vector<Role> roles;
  Vector counts(rows.rows());
  const auto keep = [&](const auto& row, Role role, double count) {
    const auto kept = std::ssize(roles);
    counts[kept] = count;
    roles.push_back(role);
    rows.row(kept) = named.select(row, 0);
    if (first || role != Role::kGround) return;
    const double uncovered = std::max(least_cover - rows.row(kept).dot(class_shares), 0.0);
    const bool borrows = (row.array() != 0 && is_class && !named).any() || uncovered > 0.5;
    rows.row(kept) += usual_layers + (borrows ? uncovered : 0) * usual_classes;
  };
  Vector row(ground.cols());
  for (int i = 0; i < list.seen.size(); ++i) {
    row = rows.row(i);
    const auto present = row.array() != 0;
    if ((present && named).any() && !(present && !named && !on_ground).any()) {
      keep(row, list.seen.roles[i], list.counts[i]);
    }
  }
  // For a priced class that none of the rows has, add a whole cell of it.
  const Flags shown = (rows.topRows(std::ssize(roles)).array() != 0).colwise().any().transpose();
  for (int f = 0; f < ground.cols(); ++f) {
    if (!named[f] || !is_class[f] || shown[f] || on_ground[f]) continue;
    rows.conservativeResize(std::max(rows.rows(), std::ssize(roles) + 1), Eigen::NoChange);
    counts.conservativeResize(rows.rows());
    row = Vector::Unit(ground.cols(), f) / class_shares[f];
    keep(row, Role::kGround, 1);
  }
  AddRows(rows.topRows(std::ssize(roles)), roles, counts.head(std::ssize(roles)));
  // Prices are measured from a goal that has no features.
  if (evidence.training->rows.rows() == 0)
    AddRows(Matrix::Zero(1, ground.cols()), {Role::kGoal}, Vector::Ones(1));
}

void KnownGround::AddSettled(const Evidence& evidence, const Observation& pick,
                             const std::vector<int>& rows) {
  const FeatureRows settled = pick.seen.Select(rows);
  const Matrix wide = evidence.Widen(pick, settled.values);
  const Flags on_ground = OnGround();
  LearnClasses(evidence, pick, (wide.array() != 0).colwise().any().transpose());
  for (const auto& row : wide.rowwise()) {
    const Flags is_new = row.transpose().array() != 0 && !on_ground;
    if (is_new.count() == 1) priced = priced || is_new;
  }
  AddRows(wide, settled.roles, pick.counts(rows));
}

}  // namespace ird
