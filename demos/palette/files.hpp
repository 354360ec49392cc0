#pragma once

#include "palette/grader.hpp"

namespace ot::demo {

/// Writes the first photo at full resolution or its table, by the extension of `output`. With none,
/// it is a folder for all the photos, which appear together or not at all.
void write_grade(const Grade& grade, double strength, const std::filesystem::path& output,
                 const Progress& progress);

/// Throws InputError unless `output` suits the inputs: a folder of photos needs a folder, and no
/// photo's result may replace an input or another result.
void check_destination(const program::Paths& inputs, bool all_photos,
                       const std::filesystem::path& output);

}  // namespace ot::demo
