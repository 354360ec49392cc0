#include "fuzz/readers.hpp"

#include "dictionary/state.hpp"
#include "intrinsic/stroke_file.hpp"
#include "ot/core/error.hpp"
#include "ot/graphics/material.hpp"
#include "ot/io/brdf.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/image.hpp"
#include "ot/io/mesh.hpp"
#include "ot/io/tensors.hpp"
#include "ot/io/words.hpp"

namespace ot::test {

bool is_read(const std::filesystem::path& file) try {
  const std::string type = file.extension();
  if (type == ".picture") {
    io::read_image(file, 64);
  } else if (type == ".csv" || type == ".npy") {
    io::read_grid(file);
  } else if (type == ".bsdf") {
    const MaterialPointer material = rgl_material(io::read_rgl(file));
    static_cast<void>(material->reflect(direction_at(0.5, 1), direction_at(1.2, 4)));
  } else if (type == ".binary") {
    io::read_merl(file);
  } else if (type == ".txt") {
    io::read_word_vectors(file, io::count_words(file));
  } else if (type == ".safetensors") {
    io::read_tensors(file);
  } else if (type == ".strokes") {
    demo::read_strokes(file);
  } else if (type == ".dictionary") {
    demo::read_state(file);
  } else {
    io::read_mesh(file);
  }
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace ot::test
