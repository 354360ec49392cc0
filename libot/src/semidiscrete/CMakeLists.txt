ot_library(semidiscrete
  convex_cell.cpp diagram.cpp domain.cpp frame.cpp grid_measure.cpp ladder.cpp laplacian.cpp
  matching.cpp newton.cpp power_diagram.cpp site_search.cpp site_tree.cpp solid_measure.cpp
  stratify.cpp transport.cpp)
target_link_libraries(ot_semidiscrete
  PUBLIC ot::core
  PRIVATE ot::geometry fmt::fmt PkgConfig::Highway TBB::tbb)

if(OT_WITH_CGAL)
  ot_library(regular regular.cpp)
  target_link_libraries(ot_regular PUBLIC ot::semidiscrete PRIVATE CGAL::CGAL)
endif()
