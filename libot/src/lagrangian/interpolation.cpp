#include "ot/lagrangian/interpolation.hpp"

#include <fmt/format.h>

#include <Eigen/Geometry>
#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "lagrangian/lumps.hpp"
#include "ot/core/error.hpp"
#include "ot/discrete/exact.hpp"

namespace ot {
namespace {

/// The root mean square distance from the middle, along one axis.
double radius_of(const Sites& sites) {
  const Vector shares = sites.volumes() / sites.volumes().sum();
  const Matrix offsets = sites.points().rowwise() - shares.transpose() * sites.points();
  return std::sqrt(shares.dot(offsets.rowwise().squaredNorm()) / sites.dimension());
}

/// The mean of the values under a Gaussian about each site.
Vector smoothed(const Sites& sites, const Vector& values, double width) {
  const double wanted = sites.volumes().sum() / std::pow(0.6 * width, sites.dimension());
  const int count = static_cast<int>(std::clamp(wanted, 1.0, 20'000.0));
  const auto spread = [&](const Vector& some) {
    Particles lumps = lagrangian::lumps_of(sites, some, sites.volumes(), count);
    lumps.widths = lumps.widths.cwiseMax(width);
    return sites.sum(lumps);
  };
  const Vector totals = spread(Vector::Ones(values.size()));
  return (totals.array() > 0).select(spread(values).cwiseQuotient(totals), values);
}

struct Bands {
  double mean = 0;
  std::vector<Vector> rest;  ///< From coarse to fine.
};

Bands split_bands(const SampledFunction& function, int count, double radius) {
  const Sites& sites = function.sites;
  if (function.values.size() != sites.size() || !function.values.allFinite())
    throw InputError(fmt::format("a function needs {} finite values", sites.size()));
  Bands bands;
  if (count > 1) bands.mean = function.values.dot(sites.volumes()) / sites.volumes().sum();
  Vector left = function.values.array() - bands.mean;
  for (int band = 2; band < count; ++band)
    left -= bands.rest.emplace_back(smoothed(sites, left, radius * std::pow(1.0 / 3, band - 1)));
  bands.rest.push_back(std::move(left));
  // Rounding must not leave a part to transport.
  const double noise = 1e-12 * function.values.cwiseAbs().maxCoeff();
  for (Vector& band : bands.rest) band = (band.array().abs() > noise).select(band, 0);
  return bands;
}

Status pair_up(const Particles& from, const Particles& to, Space space, const Progress& progress,
               Flow& flow) {
  flow.from_mass = from.masses.sum();
  flow.to_mass = to.masses.sum();
  const Particles& source = flow.from_mass > 0 ? from : to;
  const Particles& target = flow.to_mass > 0 ? to : from;
  Plan plan;
  if (flow.from_mass > 0 && flow.to_mass > 0) {
    Transport transport = exact(Cloud{from.centres, from.masses}, Cloud{to.centres, to.masses},
                                space == Space::sphere ? Cost::sqgeodesic : Cost::sqeuclidean,
                                {.progress = progress});
    if (transport.status != Status::converged) return transport.status;
    plan = std::move(transport.plan);
    flow.cost = transport.cost;
  } else {
    for (int k = 0; k < source.masses.size(); ++k) {
      if (source.masses[k] > 0)
        plan.push_back({k, k, source.masses[k] / (flow.from_mass + flow.to_mass)});
    }
  }
  const auto count = std::ssize(plan);
  flow.from = flow.to = Matrix(count, source.centres.cols());
  flow.from_widths = flow.to_widths = flow.shares = Vector(count);
  for (Index k = 0; k < count; ++k) {
    const auto [i, j, share] = plan[k];
    flow.from.row(k) = source.centres.row(i);
    flow.to.row(k) = target.centres.row(j);
    flow.from_widths[k] = source.widths[i];
    flow.to_widths[k] = target.widths[j];
    flow.shares[k] = share;
  }
  return Status::converged;
}

/// Along the great circle. Between opposite points, any will do.
Eigen::Vector3d along_arc(const Eigen::Vector3d& from, const Eigen::Vector3d& to, double t) {
  const double cosine = from.dot(to);
  const Eigen::Vector3d across = to - cosine * from;
  const double sine = across.norm();
  if (sine < 0.02 && cosine > 0) return (from + t * (to - from)).normalized();
  const double angle = t * std::atan2(sine, cosine);
  return std::cos(angle) * from +
         std::sin(angle) * (sine > 1e-9 ? across / sine : from.unitOrthogonal());
}

}  // namespace

Particles Interpolation::particles(double t) const {
  if (!std::isfinite(t)) throw InputError("t must be a finite number");
  Index count = 0;
  for (const Flow& flow : flows) count += flow.shares.size();
  Particles all{Matrix(count, flows.empty() ? 0 : flows[0].from.cols()), Vector(count),
                Vector(count)};
  const double swell = smoothing * std::min(4 * std::abs(t * (1 - t)), 1.0);
  Index at = 0;
  for (const Flow& flow : flows) {
    const double mass = flow.sign * std::max(std::lerp(flow.from_mass, flow.to_mass, t),
                                             std::min(flow.from_mass, flow.to_mass) / 4);
    for (Index k = 0; k < flow.shares.size(); ++k, ++at) {
      if (space == Space::sphere) {
        all.centres.row(at) =
            along_arc(Eigen::Vector3d(&flow.from(k, 0)), Eigen::Vector3d(&flow.to(k, 0)), t);
      } else {
        all.centres.row(at) = (1 - t) * flow.from.row(k) + t * flow.to.row(k);
      }
      const double first = flow.from_widths[k] * flow.from_widths[k];
      const double last = flow.to_widths[k] * flow.to_widths[k];
      const double variance = std::max((1 - t) * first + t * last, std::min(first, last));
      const double way = (flow.to.row(k) - flow.from.row(k)).squaredNorm();
      all.widths[at] = std::sqrt(variance + swell * std::min(variance, 16 * way));
      all.masses[at] = mass * flow.shares[k];
    }
  }
  return all;
}

Vector Interpolation::evaluate(double t, const Sites& sites) const {
  if (status != Status::converged || sites.space() != space)
    throw InputError("an interpolation must be complete, and in the space of its sites");
  return sites.sum(particles(t)).array() + std::lerp(from_mean, to_mean, t);
}

Interpolation interpolate(const SampledFunction& from, const SampledFunction& to,
                          const InterpolationOptions& options) {
  const Space space = from.sites.space();
  if (to.sites.space() != space || to.sites.dimension() != from.sites.dimension())
    throw InputError("the two functions must be sampled in one space");
  if (options.bands < 1 || options.bands > 6 || !(options.smoothing >= 0))
    throw InputError("there are 1 to 6 bands, and the smoothing is not negative");
  const double radius =
      options.bands > 2 ? (radius_of(from.sites) + radius_of(to.sites)) / 2 + 1e-100 : 0;
  const std::array functions{&from, &to};
  const std::array bands{split_bands(from, options.bands, radius),
                         split_bands(to, options.bands, radius)};
  const int count = 2 * static_cast<int>(bands[0].rest.size());
  Interpolation result{Status::converged, space,         options.smoothing,
                       bands[0].mean,     bands[1].mean, std::vector<Flow>(count)};
  std::vector<Status> statuses(count, Status::cancelled);
  const std::vector<Progress> shares = options.progress.split(count);
  parallel_for(count, 1, [&](int part) {
    if (options.progress.cancelled()) return;
    Flow& flow = result.flows[part];
    flow.sign = part % 2 == 0 ? 1 : -1;
    // Smooth bands need fewer particles, and those evenly spread.
    const bool finest = part + 2 >= count;
    ParticleOptions fitting = options.particles;
    if (!finest) fitting.max_particles = (fitting.max_particles + 3) / 4;
    std::array<Particles, 2> sides;
    parallel_for(2, 1, [&](int side) {
      sides[side] = fit_particles(functions[side]->sites, flow.sign * bands[side].rest[part / 2],
                                  finest ? functions[side]->importance : Vector(), fitting);
    });
    statuses[part] = pair_up(sides[0], sides[1], space, shares[part], flow);
  });
  for (const Status status : statuses) {
    if (status != Status::converged) return {status};
  }
  std::erase_if(result.flows, [](const Flow& flow) { return flow.shares.size() == 0; });
  return result;
}

}  // namespace ot
