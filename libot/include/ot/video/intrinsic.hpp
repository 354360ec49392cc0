#pragma once

// Splits a picture, or a clip frame by frame, into reflectance and grey shading. Bad options throw
// InputError.

#include <memory>
#include <span>

#include "ot/core/clip.hpp"
#include "ot/video/strokes.hpp"

namespace ot {

/// Their product is the frame. Like it, they are encoded for display: the shading is light to the
/// power of 1 / `gamma`.
struct Layers {
  static constexpr float gamma = 2.2F;

  Colours reflectance;
  Plane shading;  ///< Positive.
  /// Empty, or 1 where strokes hold the reflectance constant and −1 where they hold the shading.
  Plane marks;
  std::vector<Stroke> edits;  ///< The paint and soften strokes, dotted, where they are now.

  [[nodiscard]] Colours product() const;
  /// The same product, from layers that both lie in [0, 1] wherever the frame does.
  [[nodiscard]] Layers storable() const;
  /// The layers in linear light, whose product is the frame in linear light.
  [[nodiscard]] Layers linear() const;
};

struct IntrinsicOptions {
  /// Steps of log brightness from one pixel to the next that are smaller than this are all shading,
  /// and larger ones are mostly reflectance. It sets the thesis's λr. This and `chroma` are for
  /// 1024 pixels a side. Larger pictures are split at that size, and their finer detail is
  /// reflectance.
  double edge = 0.07;
  double sparsity = 0.5;     ///< p, in (0, 1]. Lower makes that change more abrupt.
  double smoothness = 0.02;  ///< λs. Higher flattens the shading.
  double chroma = 0.02;      ///< A larger step of log chrominance is all reflectance.
  double nonlocal = 1;       ///< How strongly like colours anywhere are given like reflectance.
  double temporal = 1;       ///< How strongly reflectance is held to the frame before.
  int reach = 24;            ///< The frames after its own that a stroke on a layer acts on.
  bool spreads = true;       ///< Such strokes also act on patches like those under them.

  bool operator==(const IntrinsicOptions&) const = default;
};

/// The part of a step of log brightness that is reflectance: the thesis's Eq. 3.8, at its limit.
double reflectance_step(double step, const IntrinsicOptions& options);

/// It holds only what the next frame needs, so a copy can go on from the same place. Copies share
/// scratch memory, and must be used one at a time.
class IntrinsicSolver {
 public:
  explicit IntrinsicSolver(const IntrinsicOptions& options = {});

  /// `strokes` are those that were drawn on this frame. Frames of one shot have one size.
  Layers next(const Colours& frame, bool starts_shot, std::span<const Stroke> strokes = {});

 private:
  struct Workshop;
  struct Past;

  std::shared_ptr<Workshop> workshop_;
  std::shared_ptr<const Past> past_;
};

// The edits of the thesis's §3.2.3.

/// Applies the paint strokes to the reflectance.
void repaint(Layers& layers);

/// Blurs the shading by `radius`, a share of the longer side: under the soften strokes if
/// `locally`.
void soften_shadows(Layers& layers, double radius, bool locally);

/// Where the matte is 1, takes the reflectance of `front` and the darker of the two shadings, so
/// that shadows merge and do not add up. The matte should hold the foreground's shadow too.
void composite(Layers& back, const Layers& front, const Plane& matte);

}  // namespace ot
