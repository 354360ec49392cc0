#pragma once

#include "clips/reel.hpp"
#include "ot/video/grade.hpp"

namespace ot::demo {

/// Clips and what to do with them. Only the input is never null.
struct Grading {
  Source input;
  Source model;
  Source matte;
  Source model_matte;
  GradeOptions options;
  double strength = 1;
  bool removes_halos = true;
  int crf = 14;

  /// Writes a clip, or a .cube for each shot. With no `file` it only computes. Adds the time spent
  /// on files to `file_seconds`.
  void write(const VideoGrade& grade, const std::filesystem::path& file, const Progress& progress,
             double& file_seconds) const;
  /// For use before the work. Throws InputError if `file` cannot be written.
  void check(const std::filesystem::path& file) const;
};

/// What the window shows.
struct GradePreview {
  Grading job;
  std::shared_ptr<const VideoGrade> grade;      ///< Null without a model.
  std::shared_ptr<const VideoGrade> per_frame;  ///< With no smoothing, to compare with.
  bool complete = false;
  std::optional<Stretch> stretch;
  std::vector<viewer::Card> cards;
  Stills inputs;
  Stills mattes;
  Stills models;  ///< The representatives.
};

/// Computes grades, and keeps what the next one can use again.
class Grader {
 public:
  using Publish = std::function<void(std::shared_ptr<const GradePreview>)>;

  Status run(const Grading& job, const viewer::Request& request, std::int64_t from,
             viewer::JobContext& context, const Publish& publish);

 private:
  /// The tones of the last clip that it was asked for.
  struct Measured {
    const ClipTones& of(const Source& clip, const Source& its_matte, const Progress& progress,
                        double& file_seconds);

    Source source;
    Source matte;
    ClipTones tones;
  };

  Measured input_;
  Measured model_;
  Reels reels_;
};

}  // namespace ot::demo
