#pragma once

#include <numbers>

#include "core/knot.hpp"
#include "ot/graphics/material.hpp"

namespace ot::brdf {

using std::numbers::pi;

/// The angle to the normal, accurate also when it is small.
inline double theta_of(const Direction& v) {
  return std::atan2(v.head<2>().norm(), v.z());
}

inline double phi_of(const Direction& v) {
  return std::atan2(v.y(), v.x());
}

}  // namespace ot::brdf
