#include "shape/completer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "ot/io/output.hpp"
#include "shape/samples.hpp"

namespace ot::demo {
namespace {

using viewer::thumbnail_of;
using viewer::to_view;

void check_mask(const viewer::Loaded<Region>& mask, const viewer::Loaded<Shape>& shape) {
  if (io::extension(mask.file) != ".npy") return;
  const Lattice* grid = shape.content.grid();
  if (grid == nullptr) {
    throw InputError(mask.name() +
                     ": a mesh needs a mask that is a mesh, closed around what was observed");
  }
  if (const Cell& size = mask.content.mask->lattice.size; (size != grid->size).any()) {
    throw InputError(fmt::format("{}: its shape is {}, but that of {} is {}", mask.name(),
                                 fmt::join(size, "x"), shape.name(), fmt::join(grid->size, "x")));
  }
}

}  // namespace

class CompletionJob {
 public:
  CompletionJob(Completer& kept, const ShapeSettings& settings, viewer::JobContext& context,
                const Completer::Publish& publish)
      : kept_(kept),
        settings_(settings),
        context_(context),
        publish_(publish),
        watched_(settings.request.wants_preview),
        upright_(upright(settings.damage.up)) {}

  Status run() {
    if (!load()) return Status::cancelled;
    if (shapes_.size() == 1) return show_alone();
    Completer::Case& known = *kept_.case_;
    const Progress& progress = context_.progress;
    // While weights are dragged, even a rough fit is enough to start from.
    if (!known.settled && known.fit && watched_ && !settings_.weights.empty()) preview(*known.fit);
    if (!known.settled) {
      FitOptions options{.region = known.region, .progress = progress.part(0, 0.5)};
      if (settings_.family.keeps_coordinates) options.pose = Pose{};
      if (watched_)
        options.preview = [&](const ShapeFit& rough) { preview(known.fit.emplace(rough)); };
      const ShapeFit found = program::about_file(
          shapes_[0]->name(), [&] { return family().fit(known.damaged, options); });
      if (found.status != Status::converged) return found.status;
      known.fit = found;
      known.settled = true;
    }
    if (watched_) preview(*known.fit);
    const ShapeFit fit = adjusted(*known.fit, true);
    if (fit.status != Status::converged) return fit.status;
    return show(fit, Detail::full, progress.part(0.5, 1));
  }

 private:
  ShapeFamily& family() { return kept_.database_->family; }
  [[nodiscard]] bool corrected() const {
    return settings_.move != std::array<double, 3>{} || settings_.resize != 1;
  }
  [[nodiscard]] bool by_hand() const { return settings_.weights.size() + 1 == shapes_.size(); }
  [[nodiscard]] bool moves() const { return !corrected() && !settings_.family.keeps_coordinates; }

  bool load() {
    std::vector<viewer::Source<Shape>> sources(settings_.files.begin(), settings_.files.end());
    if (sources.empty()) sources = sample_chairs(settings_.sample);
    const std::size_t count = sources.size() - 1;
    if (!watched_ && count == 0)
      throw InputError("give a damaged shape and at least one whole one (see --help)");
    if (!watched_) program::check_weights(settings_.weights, count, "shapes");
    shapes_ = kept_.shapes_.load(sources, context_);
    Completer::Masks masks;
    if (!settings_.mask.empty()) masks = kept_.masks_.load({settings_.mask}, context_);
    if (context_.progress.cancelled()) return false;
    if (!masks.empty()) check_mask(*masks[0], *shapes_[0]);
    if (count > 0) prepare_database();
    prepare_case(masks);
    return true;
  }

  void prepare_database() {
    FamilyOptions options = settings_.family;
    options.rotation = upright_.transpose() *
                       Eigen::AngleAxisd(settings_.turn * std::numbers::pi / 180, Point::UnitY()) *
                       upright(settings_.database_up);
    const Completer::Shapes shapes(shapes_.begin() + 1, shapes_.end());
    if (kept_.database_ && kept_.database_->shapes == shapes && kept_.database_->options == options)
      return;
    std::vector<Shape> members;
    for (const auto& shape : shapes) members.push_back(shape->content);
    kept_.database_ = {shapes, options, ShapeFamily(std::move(members), options)};
    kept_.case_.reset();
  }

  void prepare_case(const Completer::Masks& masks) {
    Damage damage = settings_.damage;
    if (damage.tool == Tool::automatic)
      damage.tool = settings_.files.empty() ? Tool::plane : Tool::none;
    const std::optional<Completer::Case>& old = kept_.case_;
    if (old && old->whole == shapes_[0] && old->masks == masks && old->damage == damage) return;
    const Up old_up = old ? old->damage.up : damage.up;
    const Shape& whole = shapes_[0]->content;
    Region region = masks.empty() ? Region{} : masks[0]->content;
    const Point at(damage.at.data());
    if (damage.tool == Tool::plane) {
      if (at.isZero()) throw InputError("--cut-at must not be 0,0,0 for a plane");
      region.cuts = {plane_cut(whole, upright_.transpose() * at, damage.share)};
    } else if (damage.tool == Tool::sphere) {
      const Point centre = to_view(whole.bounds(), upright_).inverse() * (at / 2);
      region.cuts = {ball_cut(whole, centre, damage.share)};
    }
    kept_.case_ = {shapes_[0], masks, damage, whole.within(region), region};
    if (!region.is_everything() && !damage.blind) kept_.case_->region = region;
    if (kept_.database_ && old_up != damage.up) kept_.database_->gallery = {};
  }

  /// With the user's weights and corrections. Only if `thorough` do the weights follow the latter.
  ShapeFit adjusted(ShapeFit fit, bool thorough) {
    const Shape& damaged = kept_.case_->damaged;
    const Progress silent{context_.progress.stop};
    if (by_hand()) {
      fit.weights =
          Eigen::Map<const Vector>(settings_.weights.data(), std::ssize(settings_.weights));
      fit = family().refit(damaged, fit, {false, !settings_.family.keeps_coordinates}, silent);
    }
    if (!corrected() || fit.status != Status::converged) return fit;
    const Box& box = damaged.bounds();
    fit.pose = {settings_.resize * fit.pose.scale,
                box.center() + settings_.resize * (fit.pose.shift - box.center()) +
                    box.sizes().maxCoeff() * upright_.transpose() * Point(settings_.move.data())};
    return thorough && !by_hand() ? family().refit(damaged, fit, {true, false}, silent) : fit;
  }

  void preview(const ShapeFit& automatic) {
    const ShapeFit fit = adjusted(automatic, false);
    if (fit.status == Status::converged)
      static_cast<void>(show(fit, Detail::preview, {context_.progress.stop}));
  }

  [[nodiscard]] Completion outline() const {
    Completion result{.files = settings_.files, .has_cut = kept_.case_->damage.tool != Tool::none};
    for (const auto& shape : shapes_) result.cards.push_back(shape->card);
    return result;
  }

  Status show_alone() {
    const Shape& damaged = kept_.case_->damaged;
    Completion result = outline();
    result.solid = damaged.voxelize(damaged.lattice(500'000));
    Scene scene = empty_scene(result);
    scene.exhibits = {{surface_for(result.solid, scene.to_view, paint::observed)}};
    show_scene(result, std::move(scene));
    publish_(std::make_shared<Completion>(std::move(result)));
    return Status::converged;
  }

  Status show(const ShapeFit& fit, Detail detail, const Progress& progress) {
    const Completer::Case& known = *kept_.case_;
    const Density density = family().barycenter(fit.weights, detail, progress.part(0, 0.85));
    if (density.status != Status::converged) return density.status;
    progress.report(0.85, "Filling in");
    const Lattice lattice = completion_lattice(known.damaged, density, fit.pose, detail);
    Voxels whole = shapes_[0]->content.voxelize(lattice, progress);
    const Voxels given = known.given.coverage(lattice);
    const Observation observation{{lattice, whole.values * given.values},
                                  known.region ? given : fit.region.coverage(lattice)};
    if (progress.cancelled()) return Status::cancelled;
    const Voxels model = solid_of(density, fit.pose, observation);

    Completion result = outline();
    result.complete = detail == Detail::full;
    result.fit = fit;
    result.solid = complete(observation, model);
    const bool scores = result.has_cut && result.complete;
    if (!scores && !settings_.request.wants_views) {
      publish_(std::make_shared<Completion>(std::move(result)));
      return Status::converged;
    }

    // A preview's blend takes our pose, to be quick.
    const bool rough = detail == Detail::preview;
    const ShapeFit linear =
        rough && by_hand()
            ? fit
            : family().fit_linear(known.damaged, fit, {!by_hand(), moves() && !rough});
    const Density blend = family().linear_blend(linear.weights, detail, {progress.stop});
    if (blend.status != Status::converged) return blend.status;
    const Voxels plain = solid_of(blend, linear.pose, observation);
    if (scores) {
      const ShapeFit nearest = family().fit_nearest(known.damaged, fit, moves());
      const Density member = family().linear_blend(nearest.weights, detail, {progress.stop});
      if (member.status != Status::converged) return member.status;
      const Voxels single = complete(observation, solid_of(member, nearest.pose, observation));
      result.overlaps = {missing_overlap(result.solid, whole, given),
                         missing_overlap(complete(observation, plain), whole, given),
                         missing_overlap(single, whole, given)};
    }
    if (settings_.request.wants_views) {
      whole.values -= observation.solid.values;
      Scene scene = empty_scene(result);
      add_exhibits(scene, observation, {blend, linear.pose, plain}, {density, fit.pose, model},
                   result.solid, whole);
      show_scene(result, std::move(scene));
    }
    publish_(std::make_shared<Completion>(std::move(result)));
    return Status::converged;
  }

  Scene empty_scene(const Completion& result) {
    Completer::Case& known = *kept_.case_;
    // The views hold still while the user works a control.
    if (known.box.isEmpty() || (!by_hand() && !corrected())) {
      known.box = known.damaged.bounds();
      if (!result.has_cut) known.box.extend(result.solid.bounds(0.5F));
    }
    const Eigen::Affine3d placement = to_view(known.damaged.bounds(), upright_);
    return {
        .to_view = placement, .box = known.box.transformed(placement), .region = result.fit.region};
  }

  void show_scene(Completion& result, Scene scene) {
    result.cards[0].thumbnail = thumbnail_of(*scene.exhibits[Scene::damaged].surface);
    if (shapes_.size() > 1) {
      Gallery& gallery = kept_.database_->gallery;
      if (gallery.members.empty()) gallery = gallery_of(family().members(), upright_);
      scene.gallery = gallery;
    }
    for (std::size_t k = 1; k < shapes_.size(); ++k) {
      result.cards[k].thumbnail = scene.gallery.members[k - 1].thumbnail;
      if (shapes_.size() > 2)
        result.cards[k].weight = result.fit.weights[static_cast<Index>(k - 1)];
    }
    result.scene = std::make_shared<Scene>(std::move(scene));
  }

  Completer& kept_;
  const ShapeSettings& settings_;
  viewer::JobContext& context_;
  const Completer::Publish& publish_;
  bool watched_;
  Eigen::Matrix3d upright_;
  Completer::Shapes shapes_;
};

Status Completer::run(const ShapeSettings& settings, viewer::JobContext& context,
                      const Publish& publish) {
  return CompletionJob(*this, settings, context, publish).run();
}

}  // namespace ot::demo
