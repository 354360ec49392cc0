#include "palette/files.hpp"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "viewer/folders.hpp"

namespace ot::demo {
namespace {

namespace fs = std::filesystem;

/// A photo keeps its name, and its format if that can be written.
fs::path destination(const fs::path& photo, const fs::path& folder) {
  const std::string type = io::extension(photo);
  fs::path name = photo.empty() ? "sample" : photo.filename();
  if (type != ".png" && type != ".jpg" && type != ".jpeg" && type != ".hdr")
    name.replace_extension(".png");
  return folder / name;
}

}  // namespace

void check_destination(const program::Paths& inputs, bool all_photos, const fs::path& output) {
  if (all_photos && !viewer::names_folder(output))
    throw InputError(fmt::format("{}: harmonised photos are written to a folder", output.string()));
  if (inputs.empty()) return;
  const program::Paths photos = viewer::expand_folders(
      all_photos ? inputs : program::Paths{inputs[0]}, io::image_extensions());
  if (!viewer::names_folder(output)) {
    if (photos.size() > 1) {
      throw InputError(
          fmt::format("{}: a folder of photos is written to a folder", output.string()));
    }
    return io::check_output(output, photos);
  }
  program::Paths files = photos;
  files.insert(files.end(), inputs.begin() + 1, inputs.end());
  std::set<fs::path> taken;
  for (const fs::path& photo : photos) {
    const fs::path file = destination(photo, output);
    if (!taken.insert(file).second)
      throw InputError(fmt::format("{}: two photos would be written to this name", file.string()));
    if (fs::is_directory(output)) io::check_output(file, files);
  }
}

void write_grade(const Grade& grade, double strength, const fs::path& output,
                 const Progress& progress) {
  const bool folder = viewer::names_folder(output);
  if (!folder && io::extension(output) == ".cube") {
    return io::write_file(output, to_cube(grade.photos[0].regrade.lut.weakened(strength)));
  }
  io::NewFolders folders;
  if (folder) folders.create(output);
  std::deque<io::OutputFile> files;
  for (const auto& [photo, regrade] : grade.photos) {
    progress.report(static_cast<double>(files.size()) / static_cast<double>(grade.photos.size()),
                    "Writing");
    Image image = photo.empty()
                      ? (files.empty() ? grade.photo->content : grade.thumbnails.at(files.size()))
                      : io::read_image(photo);
    apply_lut(regrade.lut.weakened(strength), image);
    if (progress.cancelled()) return;
    const fs::path name =
        folder ? destination(photo.empty() && !files.empty()
                                 ? fs::path(fmt::format("sample{}", files.size() + 1))
                                 : photo,
                             output)
               : output;
    io::OutputFile& file = files.emplace_back(name);
    file.write(
        program::about_file(name, [&] { return io::encode_image(image, io::extension(name)); }));
    file.close();
  }
  if (progress.cancelled()) return;
  for (io::OutputFile& file : files) file.commit();
}

}  // namespace ot::demo
