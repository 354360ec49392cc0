#include "ot/video/scene.hpp"

#include <Eigen/Geometry>

#include "video/rows.hpp"

namespace ot {
namespace {

using Eigen::Array3f;
using Eigen::Vector3f;

struct Ball {
  Vector3f centre;
  float radius;
  Array3f paint;
  Array3f stripe;
};

constexpr float wall_depth = 3;

Array3f pick(const std::array<Array3f, 4>& paints, float a, float b) {
  const auto mixed = static_cast<std::uint32_t>(static_cast<int>(std::floor(a)) * 7919 +
                                                static_cast<int>(std::floor(b)) * 104729) *
                     2654435761U;
  return paints[(mixed ^ mixed >> 15) * 2246822519U >> 30];
}

Array3f floor_paint(const Vector3f& place) {
  static const std::array<Array3f, 4> tiles{
      {{0.72F, 0.68F, 0.58F}, {0.2F, 0.36F, 0.42F}, {0.36F, 0.34F, 0.3F}, {0.62F, 0.42F, 0.22F}}};
  return pick(tiles, place.x() * 1.1F, place.z() * 1.1F);
}

Array3f wall_paint(const Vector3f& place) {
  static const std::array<Array3f, 4> bricks{
      {{0.5F, 0.2F, 0.13F}, {0.62F, 0.33F, 0.2F}, {0.3F, 0.13F, 0.1F}, {0.56F, 0.26F, 0.2F}}};
  const float course = place.y() * 2.4F;
  const float along = place.x() * 1.1F + 0.5F * std::floor(course);
  const bool mortar = course - std::floor(course) < 0.12F || along - std::floor(along) < 0.055F;
  return mortar ? Array3f(0.7F, 0.68F, 0.62F) : pick(bricks, along, course);
}

/// Where things are in one frame.
struct Stage {
  explicit Stage(std::int64_t number) {
    const float t = static_cast<float>(number) / 25;
    eye = {0.5F * std::sin(0.6F * t), 2, -4.2F};
    balls = {{{{-1.3F + 0.7F * std::sin(t), 0.75F, 1.3F},
               0.75F,
               {0.1F, 0.3F, 0.7F},
               {0.8F, 0.8F, 0.78F}},
              {{1.3F - 0.6F * std::sin(1.3F * t), 0.55F, 0.6F},
               0.55F,
               {0.8F, 0.55F, 0.08F},
               {0.15F, 0.14F, 0.13F}},
              {{0.9F * std::cos(0.8F * t) - 0.7F, 0.35F, -0.5F},
               0.35F,
               {0.15F, 0.55F, 0.25F},
               {0.75F, 0.7F, 0.5F}}}};
  }

  Vector3f eye;
  std::array<Ball, 3> balls;
};

struct Seen {
  Array3f reflectance;
  float shading;
  Vector3f earlier;  ///< Where it was, from the eye of the frame before.
};

Seen trace(const Stage& stage, const Stage& before, const Vector3f& way) {
  const auto& [eye, balls] = stage;
  const float to_floor = way.y() < 0 ? -eye.y() / way.y() : HUGE_VALF;
  float distance = std::min(to_floor, (wall_depth - eye.z()) / way.z());
  Vector3f place = eye + distance * way;
  Vector3f normal = distance == to_floor ? Vector3f::UnitY() : Vector3f(0, 0, -1);
  Array3f paint = distance == to_floor ? floor_paint(place) : wall_paint(place);
  Vector3f earlier = place;
  const Ball* hit = nullptr;
  for (const Ball& ball : balls) {
    const float along = (ball.centre - eye).dot(way);
    const float inside =
        ball.radius * ball.radius - (eye + along * way - ball.centre).squaredNorm();
    if (inside < 0 || along - std::sqrt(inside) > distance) continue;
    distance = along - std::sqrt(inside);
    place = eye + distance * way;
    normal = (place - ball.centre) / ball.radius;
    const Vector3f turned =
        Eigen::AngleAxisf(ball.centre.x() / ball.radius, Vector3f::UnitZ()) * normal;
    paint = std::abs(turned.y() + 0.3F * turned.z()) < 0.3F ? ball.stripe : ball.paint;
    hit = &ball;
    const Vector3f& was = before.balls[hit - balls.data()].centre;
    earlier =
        was + ball.radius * (Eigen::AngleAxisf(-was.x() / ball.radius, Vector3f::UnitZ()) * turned);
  }
  const Vector3f sun = Vector3f(-0.6F, 0.65F, -0.45F).normalized();
  float direct =
      std::max(normal.dot(sun), 0.0F) / (1 + 0.035F * (place - Vector3f(-1, 0, 0)).squaredNorm());
  float sky = 0.2F + 0.06F * normal.y();
  for (const Ball& ball : balls) {
    if (&ball == hit) continue;
    const Vector3f offset = ball.centre - place;
    sky *= 1 - std::max(normal.dot(offset.normalized()), 0.0F) *
                   std::min(ball.radius * ball.radius / offset.squaredNorm(), 0.9F);
    const float along = offset.dot(sun);
    const float lit = std::clamp(
        0.5F + ((offset - along * sun).norm() - ball.radius) / (0.3F * along), 0.0F, 1.0F);
    if (along > 0) direct *= lit * lit * (3 - 2 * lit);
  }
  return {paint, sky + direct, earlier - before.eye};
}

}  // namespace

VideoFrame SceneLayers::frame() const {
  VideoFrame result;
  video::resize_like(result.rgb, shading);
  video::for_rows(shading, [&](int y) {
    for (int c = 0; c < 3; ++c)
      result.rgb[c].row(y) = (reflectance[c].row(y) * shading.row(y)).unaryExpr(&linear_to_srgb);
  });
  return result;
}

SceneLayers draw_scene(std::int64_t number, int width, int height) {
  const Stage stage(number);
  const Stage before(number - 1);
  const Eigen::Matrix3f pitch(Eigen::AngleAxisf(0.28F, Vector3f::UnitX()));
  const float focus = 0.95F * std::max(width, height);
  SceneLayers layers{
      {}, Plane(height, width), {Plane::Zero(height, width), Plane::Zero(height, width)}};
  video::resize_like(layers.reflectance, layers.shading);
  video::for_rows(layers.shading, [&](int y) {
    for (int x = 0; x < width; ++x) {
      Array3f light = Array3f::Zero();
      float shading = 0;
      for (const auto& [u, v] :
           {std::pair{0.125F, 0.375F}, {0.625F, 0.125F}, {0.875F, 0.625F}, {0.375F, 0.875F}}) {
        const Vector3f way(x + u - width / 2.0F, height / 2.0F - y - v, focus);
        const auto [paint, lit, earlier] = trace(stage, before, pitch * way.normalized());
        const Vector3f then = pitch.transpose() * earlier;
        layers.flow.across(y, x) += (then.x() * focus / then.z() - way.x()) / 4;
        layers.flow.down(y, x) -= (then.y() * focus / then.z() - way.y()) / 4;
        light += paint * lit;
        shading += lit;
      }
      for (int c = 0; c < 3; ++c) layers.reflectance[c](y, x) = light[c] / shading;
      layers.shading(y, x) = shading / 4;
    }
  });
  return layers;
}

}  // namespace ot
