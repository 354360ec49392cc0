ot_library(discrete
  basis.cpp candidates.cpp checks.cpp exact_arcs.cpp exact_grids.cpp exact_points.cpp
  exact_table.cpp graph.cpp line.cpp multiscale.cpp point_search.cpp point_tree.cpp problem.cpp simplex.cpp small.cpp
  sites.cpp)
target_link_libraries(ot_discrete
  PUBLIC ot::core
  PRIVATE fmt::fmt PkgConfig::Highway TBB::tbb ot_lemon)
