ot_library(geometry
  distance.cpp isosurface.cpp orient.cpp separable.cpp triangle_tree.cpp voxelize.cpp voxels.cpp)
target_link_libraries(ot_geometry PUBLIC ot::core PRIVATE TBB::tbb)
