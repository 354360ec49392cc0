# A target for each demo's mathematics, so that a demo builds only its own. ot::graphics is all.
ot_library(stipple lloyd.cpp plane.cpp stipple.cpp stipple_motion.cpp stipple_svg.cpp)
target_link_libraries(ot_stipple
  PUBLIC ot::core
  PRIVATE ot::discrete ot::semidiscrete fmt::fmt TBB::tbb)

ot_library(palette
  lut.cpp lut_fit.cpp palette.cpp palette_match.cpp palette_projection.cpp palette_slices.cpp)
target_link_libraries(ot_palette
  PUBLIC ot::core ot::entropic
  PRIVATE ot::discrete ot::gaussian ot::sliced fmt::fmt TBB::tbb)

ot_library(shape
  shape/bend.cpp shape/comparison.cpp shape/completion.cpp shape/family.cpp shape/fit.cpp shape/gaps.cpp
  shape/shape.cpp)
target_link_libraries(ot_shape PUBLIC ot::geometry ot::entropic PRIVATE fmt::fmt TBB::tbb)

ot_library(brdf
  brdf/analytic.cpp brdf/binned.cpp brdf/inference.cpp brdf/interpolation.cpp brdf/merl.cpp
  brdf/reciprocal.cpp brdf/rgl.cpp brdf/table.cpp brdf/utia.cpp)
target_link_libraries(ot_brdf PUBLIC ot::lagrangian PRIVATE ot::entropic fmt::fmt TBB::tbb)

ot_library(morph morph/morph.cpp morph/shape.cpp morph/stage.cpp)
target_link_libraries(ot_morph PUBLIC ot::geometry ot::semidiscrete PRIVATE fmt::fmt TBB::tbb)

ot_library(control control.cpp)
target_link_libraries(ot_control PUBLIC ot::core PRIVATE TBB::tbb)

add_library(ot_graphics INTERFACE)
ot_export(graphics)
target_link_libraries(ot_graphics INTERFACE
  ot::stipple ot::palette ot::shape ot::brdf ot::morph ot::control)

if(OT_WITH_FFTW)
  ot_library(texture texture/colours.cpp texture/mixer.cpp texture/spectrum.cpp)
  target_link_libraries(ot_texture PUBLIC ot::radon PRIVATE fmt::fmt TBB::tbb)

  ot_library(comparison comparison/grid_methods.cpp comparison/interpolator.cpp comparison/point_methods.cpp)
  target_link_libraries(ot_comparison
    PUBLIC ot::core ot::semidiscrete
    PRIVATE ot::discrete ot::entropic ot::fluid ot::gaussian ot::radon ot::sliced)

  target_link_libraries(ot_graphics INTERFACE ot::texture ot::comparison)
endif()
