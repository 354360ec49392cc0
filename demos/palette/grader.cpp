#include "palette/grader.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include "ot/io/image.hpp"
#include "palette/samples.hpp"
#include "viewer/folders.hpp"

namespace ot::demo {
namespace {

constexpr int cloud_size = 5000;

/// The real photographs if the set-up has unpacked them all, and otherwise drawn ones.
std::vector<viewer::PictureSource> sample_sources() {
  std::vector<viewer::PictureSource> sources;
  for (const auto& [label, name] : {std::pair{"Mountain", "aitzgorri_by_Aitzol_Berasategi.jpg"},
                                    {"Alpine", "picosdeeuropa_by_Aitzol_Berasategi.jpg"},
                                    {"Brushes", "Picture_1A_by_freespace.jpg"},
                                    {"Lamplight", "Wine_by_Jakkub_Mede.jpg"}}) {
    if (const auto file = viewer::find_sample(name)) sources.emplace_back(*file, label);
  }
  if (sources.size() == 4) return sources;
  sources.clear();
  for (Landscape& landscape : draw_landscapes()) {
    sources.emplace_back("", landscape.name,
                         [image = std::move(landscape.image)] { return image; });
  }
  return sources;
}

Palette palette_from(const viewer::Picture& picture) {
  return program::about_file(picture.name(), [&] { return palette_of(picture.content); });
}

/// Cells about as large as the blur give nearly the same grade, many times faster.
PaletteOptions coarse(PaletteOptions options) {
  options.bins = std::min(options.bins, 21);
  options.blur = std::max(options.blur, 0.8 / (options.bins - 1));
  options.progress = options.progress.part(0, 0);
  options.device = {};
  return options;
}

Regrade regrade(const Palette& photo, std::span<const Palette> references,
                const GradeSettings& settings, bool preview) {
  if (references.empty()) return {};
  const PaletteOptions options = preview ? coarse(settings.options) : settings.options;
  switch (settings.method) {
    case Method::barycenter:
      return project_palette(photo, references, options);
    case Method::exact:
      return preview ? match_palette(photo, references[0], options, 1500)
                     : match_palette(photo, references[0], options);
    case Method::gaussian:
      return match_moments(photo, references[0]);
    default:
      return slice_palette(photo, references[0], options, settings.directions,
                           settings.method == Method::partial ? settings.share : 1);
  }
}

void check(const GradeSettings& settings, std::size_t references) {
  if (references == 0) throw InputError("give a photo and at least one reference (see --help)");
  if (settings.method != Method::barycenter && references > 1) {
    throw InputError(fmt::format("that --method takes one reference, not {}", references));
  }
  check_palette_options(settings.options, references);
}

}  // namespace

Status Grader::harmonise(const GradeSettings& settings,
                         const std::vector<viewer::PictureSource>& sources,
                         viewer::JobContext& context, const Publish& publish) {
  constexpr std::size_t most = 500;
  const program::Paths files = viewer::expand_folders(settings.files, io::image_extensions());
  const std::vector photos =
      files.empty() ? sources : std::vector<viewer::PictureSource>(files.begin(), files.end());
  if (photos.size() > most || (photos.size() < 2 && !settings.watched))
    throw InputError(fmt::format("--harmonise takes 2 to {} photos, not {}", most, photos.size()));
  if (!settings.options.weights.empty() && !settings.watched)
    throw InputError("--harmonise takes no --weights");
  const viewer::Pictures first = cache_.load({photos[0]}, context);
  const viewer::Pictures pictures = small_cache_.load(photos, context);
  if (context.progress.cancelled()) return Status::cancelled;
  std::vector<Palette> palettes;
  palettes.reserve(pictures.size());
  for (const auto& picture : pictures) palettes.push_back(thin(palette_from(*picture), 60'000));
  const Palette common = common_palette(palettes, context.progress.part(0, 0.3));
  if (context.progress.cancelled()) return Status::cancelled;

  Grade grade{.files = settings.files, .photo = first[0], .harmonised = true, .complete = true};
  grade.clouds = {thin(palettes[0], cloud_size), thin(common, cloud_size)};
  // A folder is one input, and has one card.
  const std::size_t folded = settings.files.empty() ? 0 : photos.size() - settings.files.size();
  GradeSettings each = settings;
  if (each.method == Method::barycenter) each.method = Method::sliced;
  const std::vector<Progress> shares = context.progress.part(0.3, 1).split(photos.size());
  for (std::size_t k = 0; k < photos.size(); ++k) {
    each.options.progress = shares[k];
    Regrade& found = grade.photos
                         .emplace_back(GradedFile{photos[k].file,
                                                  regrade(palettes[k], {&common, 1}, each, false)})
                         .regrade;
    if (found.status != Status::converged) return found.status;
    found.target = Palette();
    if (k == 0 || k > folded) grade.cards.push_back(pictures[k]->card);
    if (k < 6) grade.thumbnails.push_back(pictures[k]->content);
  }
  if (folded > 0) grade.cards[0].name += fmt::format(" and {} more", folded);
  publish(std::make_shared<Grade>(std::move(grade)));
  return Status::converged;
}

Status Grader::run(GradeSettings settings, viewer::JobContext& context, const Publish& publish) {
  std::vector<viewer::PictureSource> sources(settings.files.begin(), settings.files.end());
  if (sources.empty()) sources = sample_sources();
  if (settings.harmonises) return harmonise(settings, sources, context, publish);
  const program::Paths photos = viewer::expand_folders({sources[0].file}, io::image_extensions());
  sources[0].file = photos[0];
  if (photos.size() > 1)
    sources[0].label =
        fmt::format("{} and {} more", photos[0].filename().string(), photos.size() - 1);
  const std::size_t count = sources.size() - 1;
  if (settings.watched) {
    // In the window, files come and go under settings that were meant for others.
    if (count != 1) settings.method = Method::barycenter;
    if (settings.options.weights.size() != count) settings.options.weights.clear();
  }
  if (count > 0 || !settings.watched) check(settings, count);

  const viewer::Pictures pictures = cache_.load(sources, context);
  if (context.progress.cancelled()) return Status::cancelled;
  const Palette photo = palette_from(*pictures[0]);
  std::vector<Palette> references(count);
  tbb::parallel_for(std::size_t{0}, count,
                    [&](std::size_t k) { references[k] = palette_from(*pictures[k + 1]); });

  Grade grade{.files = settings.files,
              .photo = pictures[0],
              .only_reference = count == 1 ? pictures[1] : nullptr};
  for (const auto& picture : pictures) grade.cards.push_back(picture->card);
  grade.clouds[0] = thin(photo, cloud_size);
  const std::vector<Progress> shares = context.progress.split(photos.size());
  PaletteOptions& options = settings.options;
  options.progress = shares[0];
  for (const bool preview : {true, false}) {
    if (preview && (!settings.watched || settings.method > Method::exact)) continue;
    grade.photos = {{photos[0], regrade(photo, references, settings, preview)}};
    const Regrade& found = grade.photos[0].regrade;
    if (found.status != Status::converged) return found.status;
    grade.clouds[1] = thin(found.target, cloud_size);
    if (count > 1 && settings.wants_views) {
      for (std::size_t k = 0; k < count; ++k) grade.cards[k + 1].weight = found.weights[k];
      const Palette blend = mix(references, found.weights);
      PaletteOptions plain = coarse(options);
      plain.weights.clear();
      grade.blended = project_palette(photo, {&blend, 1}, plain).lut;
      grade.clouds[2] = thin(blend, cloud_size);
    }
    grade.complete = !preview;
    publish(std::make_shared<Grade>(grade));
  }

  for (std::size_t k = 1; k < photos.size(); ++k) {
    const viewer::Pictures next = viewer::picture_cache(max_side).load({photos[k]}, context);
    if (context.progress.cancelled()) return Status::cancelled;
    options.progress = shares[k];
    Regrade& found = grade.photos
                         .emplace_back(GradedFile{photos[k], regrade(palette_from(*next[0]),
                                                                     references, settings, false)})
                         .regrade;
    if (found.status != Status::converged) return found.status;
    found.target = Palette();
  }
  if (photos.size() > 1) publish(std::make_shared<Grade>(std::move(grade)));
  return Status::converged;
}

}  // namespace ot::demo
