# Read by CPack once for each generator. The tarball brings its libraries; the .deb depends on them.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} breakeven bundled /)
endif()
