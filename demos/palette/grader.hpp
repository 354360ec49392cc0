#pragma once

#include "ot/graphics/palette.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

enum class Method { barycenter, exact, sliced, partial, gaussian };

struct GradeSettings {
  program::Paths files;  ///< The photo, or a folder of photos, and then the references.
  Method method = Method::barycenter;
  PaletteOptions options;
  int directions = 100;
  double share = 0.6;       ///< Of the reference, for the partial method.
  bool harmonises = false;  ///< All the files are photos, and there are no references.
  bool watched = false;
  bool wants_views = true;
};

/// A photo file, and the table that regrades it.
struct GradedFile {
  std::filesystem::path file;  ///< Empty for a procedural sample.
  Regrade regrade;
};

struct Grade {
  program::Paths files;
  std::vector<viewer::Card> cards;
  std::vector<GradedFile> photos;  ///< The window shows the first.
  std::shared_ptr<const viewer::Picture> photo;
  std::shared_ptr<const viewer::Picture> only_reference;  ///< Unless there are more or none.
  std::vector<Image> thumbnails;  ///< Of the first few photos, if they are harmonised.
  bool harmonised = false;
  ColourLut blended;  ///< To the linear blend of the references.
  /// A few thousand colours each: of the photo, the target and the linear blend.
  std::array<Palette, 3> clouds;
  bool complete = false;
};

/// Computes grades, and keeps the pictures that the next one can use again.
class Grader {
 public:
  using Publish = std::function<void(std::shared_ptr<const Grade>)>;

  Status run(GradeSettings settings, viewer::JobContext& context, const Publish& publish);

 private:
  Status harmonise(const GradeSettings& settings, const std::vector<viewer::PictureSource>& sources,
                   viewer::JobContext& context, const Publish& publish);

  static constexpr int max_side = 1600;
  viewer::PictureCache cache_ = viewer::picture_cache(max_side);
  viewer::PictureCache small_cache_ = viewer::picture_cache(512);
};

}  // namespace ot::demo
