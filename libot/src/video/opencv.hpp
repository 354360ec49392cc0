#pragma once

#include <opencv2/core/mat.hpp>

#include "ot/core/plane.hpp"

namespace ot::video {

/// The same memory, for OpenCV to read or to fill.
inline cv::Mat mat_of(const Plane& plane) {
  return {static_cast<int>(plane.rows()), static_cast<int>(plane.cols()), CV_32F,
          const_cast<float*>(plane.data())};
}

}  // namespace ot::video
