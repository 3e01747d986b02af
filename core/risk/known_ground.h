// The feature vectors that the designer saw, priced or settled by picks: what a fence goes round.
#pragma once

#include <string>
#include <vector>

#include "core/inference/training.h"

namespace ird {

// Vectors and columns are by the evidence's features.
struct KnownGround {
  // Gathers the rows of the written proxies and price lists. There must be at least one of either.
  explicit KnownGround(const Evidence& evidence);

  // Adds the given `rows` of `pick`. A feature counts as priced if it is a row's only new one.
  void AddSettled(const Evidence& evidence, const Observation& pick, const std::vector<int>& rows);

  Matrix ground;
  Matrix ends;        // The rows of goals and absorbing states.
  double places = 0;  // How many states had those rows.

  Vector class_shares;  // As FindTerrainClasses gives them.
  // The least and the most of a cell that the classes cover, over the known ground.
  double least_cover = 1;
  double most_cover = 1;
  Eigen::ArrayX<bool> priced;       // A priced class may also be laid over other ground.
  std::vector<std::string> layers;  // The measurements that came as a grid's layers.

 private:
  void AddWritten(const Evidence& evidence, const Observation& observation);
  void AddPriced(const Evidence& evidence, int index);
  void AddRows(const Matrix& rows, const std::vector<Role>& roles, const Vector& counts);
  // Sets `class_shares` and `layers` for the features of `observation` that are `wanted` and not
  // yet on any ground.
  void LearnClasses(const Evidence& evidence, const Observation& observation,
                    const Eigen::ArrayX<bool>& wanted);
  Eigen::ArrayX<bool> OnGround() const;
};

}  // namespace ird
