// The feature vectors that the designer saw, priced or settled by picks: what a fence goes round.
#pragma once

#include <string>
#include <vector>

#include "core/inference/training.h"

namespace ird {

// Vectors and columns are by the evidence's features.
struct KnownGround {
  // Of the written proxies and the price lists, of which there must be one.
  explicit KnownGround(const Evidence& evidence);

  // Adds those `rows` of an observation's. A feature that is all that is new in one counts as
  // priced.
  void AddSettled(const Evidence& evidence, const Observation& pick, const std::vector<int>& rows);

  Matrix ground;
  Matrix ends;        // Of goals and absorbing states.
  double places = 0;  // How many states had those rows.

  Vector class_shares;  // As FindTerrainClasses gives them.
  // The least and the most of a cell that the classes cover on whole ground.
  double least_cover = 1;
  double most_cover = 1;
  Eigen::ArrayX<bool> priced;       // Such a class may also be laid over other ground.
  std::vector<std::string> layers;  // The measurements that came as a grid's layers.

 private:
  void AddWritten(const Evidence& evidence, const Observation& observation);
  void AddPriced(const Evidence& evidence, int index);
  void AddRows(const Matrix& rows, const std::vector<Role>& roles, const Vector& counts);
  // For the features of `observation` that are `wanted` and not yet on any ground.
  void LearnClasses(const Evidence& evidence, const Observation& observation,
                    const Eigen::ArrayX<bool>& wanted);
  Eigen::ArrayX<bool> OnGround() const;
};

}  // namespace ird
