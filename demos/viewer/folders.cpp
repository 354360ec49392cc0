#include "viewer/folders.hpp"

#include <algorithm>

#include "ot/io/output.hpp"
#include "ot/io/video.hpp"

namespace ot::viewer {

namespace fs = std::filesystem;

program::Paths expand_folders(const program::Paths& files,
                              std::span<const std::string> extensions) {
  program::Paths expanded;
  for (const fs::path& file : files) {
    std::error_code error;
    if (const program::Paths frames = io::numbered_files(file);
        !frames.empty() && !fs::exists(file, error)) {
      expanded.insert(expanded.end(), frames.begin(), frames.end());
      continue;
    }
    const program::Paths found =
        fs::is_directory(file, error) ? program::files_in(file, extensions) : program::Paths{file};
    if (found.empty())
      throw InputError(file.string() + ": the folder has no file that this program reads");
    expanded.insert(expanded.end(), found.begin(), found.end());
  }
  return expanded;
}

program::Paths expand_inputs(const program::Paths& files, const Description& description) {
  if (description.takes_clips) return files;
  if (files.empty() || !description.first_input_is_batch)
    return expand_folders(files, description.input_extensions);
  program::Paths expanded =
      expand_folders({files.begin() + 1, files.end()}, description.input_extensions);
  expanded.insert(expanded.begin(), files[0]);
  return expanded;
}

bool names_folder(const fs::path& output) {
  std::error_code error;
  return !output.has_extension() || fs::is_directory(output, error);
}

}  // namespace ot::viewer
