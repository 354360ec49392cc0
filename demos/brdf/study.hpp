#pragma once

#include "brdf/files.hpp"
#include "brdf/renderer.hpp"
#include "ot/graphics/material_inference.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

enum class Mode { interpolate, infer };

struct StudySettings {
  viewer::Request request;
  Mode mode = Mode::interpolate;
  std::array<AnalyticMaterial, 2> analytic;  ///< They stand in where files are lacking.
  MaterialOptions interpolation;
  double removed = 0.9;
  double blur = 0.1;
  std::vector<double> weights;
};

struct Interpolated {
  std::array<std::string, 2> names;
  std::array<TablePointer, 2> ends;
  std::shared_ptr<const MaterialInterpolation> pair;
  std::shared_ptr<const MaterialInterpolation> draft;  ///< The coarse one, in the window.
  std::optional<std::array<AnalyticMaterial, 2>>
      formulas;  ///< If there is a true material between.
};

struct Inferred {
  Vector weights;
  MaterialPointer material;
  std::array<double, 2> psnr{};  ///< Of the linear blend, and of ours.
  std::array<TablePointer, 4>
      tables;  ///< The samples, the linear blend, ours and the whole target.
};

struct Study {
  program::Paths files;
  std::vector<viewer::Card> cards;
  Stage stage;
  std::variant<Interpolated, Inferred> result;
  bool complete = true;
};

/// Computes studies, and keeps the files that the next one can use again.
class Studio {
 public:
  using Publish = std::function<void(std::shared_ptr<const Study>)>;

  Studio();
  Status run(const StudySettings& settings, viewer::JobContext& context, const Publish& publish);

 private:
  using Materials = viewer::FileCache<MaterialPointer>::Items;

  Stage load_stage(const BrdfFiles& files, viewer::JobContext& context);
  Status infer(const StudySettings& settings, const Materials& materials, const Progress& progress,
               Study& study);

  viewer::FileCache<MaterialPointer> materials_;
  viewer::FileCache<Environment> environments_{read_environment};
  viewer::FileCache<viewer::Surface> objects_;
  Materials binned_from_;
  std::vector<BinnedMaterial> binned_;
};

}  // namespace ot::demo
