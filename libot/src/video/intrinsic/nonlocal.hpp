#pragma once

#include "video/intrinsic/logs.hpp"

namespace ot::video {

/// At the places of `Logs::sampled`.
struct Pull {
  Plane weights;  ///< From 0 to 1.
  Plane changes;  ///< Of the log shading.
};

/// The thesis's Eq. 3.9: asks that pixels of like chrominance have a like reflectance. Pixels whose
/// reflectance is plainly another, as black is from white, are left apart.
Pull pull_together(const Logs& logs, const Plane& shading);

}  // namespace ot::video
