ot_test(geometry SOURCES voxels_test.cpp LIBRARIES ot::geometry)

if(OT_WITH_CGAL)
  ot_test(mesh-files SOURCES mesh_files_test.cpp LIBRARIES ot::geometry ot::mesh_io)
endif()
