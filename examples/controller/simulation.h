// A robot in the example workshop, with a spill on its way and a person who stands on its goal for
// a while.
#pragma once

#include <ird/v1/control.pb.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

class Robot {
 public:
  Robot() {
    pose_.set_x(2);
    pose_.set_y(2);
  }

  const ird::v1::Pose& pose() const { return pose_; }
  double time() const { return time_; }

  // With ROS, copy an OccupancyGrid's `info` and `data`.
  ird::v1::Patch Costmap() const {
    ird::v1::Patch patch = Square();
    for (int i = 0; i < kCells * kCells; ++i) {
      patch.mutable_obstacles()->push_back(time_ < kPersonLeaves && Sees(kPerson, i) ? 100 : 0);
    }
    return patch;
  }

  // This camera takes all dry ground for concrete, and the price list has no price for a spill.
  ird::v1::Patch Segmentation() const {
    ird::v1::Patch patch = Square();
    patch.add_classes("concrete");
    patch.add_classes("spill");
    for (int i = 0; i < kCells * kCells; ++i) {
      const float spill = Sees(kSpill, i) ? 0.9F : 0.05F;
      patch.add_probabilities(1 - spill);
      patch.add_probabilities(spill);
    }
    return patch;
  }

  void Follow(const ird::v1::Move& move) {
    time_ += kTick;
    double left = kSpeed * kTick;
    for (const ird::v1::Pose& pose : move.poses()) {
      const double step = std::hypot(pose.x() - pose_.x(), pose.y() - pose_.y());
      if (step > 2 * left) break;  // It stops at the nearest waypoint.
      pose_ = pose;
      left -= step;
      driven_ += step;
      clearance_ = std::min(clearance_, Gap(kSpill, pose.x(), pose.y()) - kRadius);
    }
  }

  void Halt() {
    time_ += kTick;
    waited_ += kTick;
  }

  void PrintSummary() const {
    std::printf("Arrived after %.1f m, clear of the spill by %.2f m, and waited %.0f s\n", driven_,
                clearance_, waited_);
  }

 private:
  struct Disc {
    double x, y, radius;
  };

  static constexpr double kTick = 0.1, kSpeed = 1, kRadius = 0.3;  // In seconds and metres.
  static constexpr double kGrain = 0.05;  // Of the square that it sees round itself.
  static constexpr int kCells = 80;
  static constexpr Disc kSpill = {15.5, 4.5, 0.6}, kPerson = {22, 12, 0.3};
  static constexpr double kPersonLeaves = 40;

  static double Gap(const Disc& disc, double x, double y) {
    return std::hypot(x - disc.x, y - disc.y) - disc.radius;
  }

  ird::v1::Patch Square() const {
    ird::v1::Patch patch;
    patch.set_width(kCells);
    patch.set_height(kCells);
    patch.mutable_frame()->set_resolution(kGrain);
    patch.mutable_frame()->mutable_origin()->set_x(pose_.x() - kGrain * kCells / 2);
    patch.mutable_frame()->mutable_origin()->set_y(pose_.y() - kGrain * kCells / 2);
    return patch;
  }

  bool Sees(const Disc& disc, int cell) const {
    const auto offset = [](int index) { return kGrain * (index + 0.5 - kCells / 2.0); };
    return Gap(disc, pose_.x() + offset(cell % kCells), pose_.y() + offset(cell / kCells)) < 0;
  }

  ird::v1::Pose pose_;
  double time_ = 0, driven_ = 0, waited_ = 0, clearance_ = INFINITY;
};
