#include "ot/video/flow.hpp"

#include <opencv2/video/tracking.hpp>

#include "ot/video/resample.hpp"
#include "video/opencv.hpp"
#include "video/patchmatch.hpp"

namespace ot {

Flow find_flow(const Colours& from, const Colours& to, Matching matching) {
  const auto bytes = [](const Colours& colours) {
    cv::Mat levels;
    video::mat_of(luma(colours)).convertTo(levels, CV_8U, 255);
    return levels;
  };
  const cv::Ptr<cv::DISOpticalFlow> search =
      cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_FAST);
  search->setFinestScale(0);
  search->setVariationalRefinementIterations(1);
  search->setGradientDescentIterations(8);
  // Patches must fit the coarsest level, which OpenCV chooses by the longer side alone.
  const cv::Size size = video::mat_of(from[0]).size();
  const int least = std::max(size.width, size.height) / 3;
  std::array pictures{bytes(from), bytes(to)};
  for (cv::Mat& picture : pictures) {
    cv::copyMakeBorder(picture, picture, 0, std::max(least - size.height, 0), 0,
                       std::max(least - size.width, 0), cv::BORDER_REPLICATE);
  }
  cv::Mat pairs;
  search->calc(pictures[0], pictures[1], pairs);
  Flow flow{Plane(size.height, size.width), Plane(size.height, size.width)};
  std::array parts{video::mat_of(flow.across), video::mat_of(flow.down)};
  cv::split(pairs({{}, size}), parts.data());
  if (matching == Matching::patchmatch) video::improve_by_patchmatch(from, to, flow);
  return flow;
}

}  // namespace ot
