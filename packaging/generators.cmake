# Read by CPack once for each generator. The tarball brings its libraries; the .deb depends on them.
set(build_folder ${CPACK_BREAKEVEN_BUILD_FOLDER})

# The Debian packages that the files need, as a list for a control field.
function(packages_needed_by variable)
  set(folder ${build_folder}/shlibdeps)
  file(WRITE ${folder}/debian/control "")
  execute_process(COMMAND dpkg-shlibdeps --ignore-missing-info -O ${ARGN}
    WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE output ERROR_VARIABLE complaint RESULT_VARIABLE failed)
  if(failed OR NOT output MATCHES "shlibs:Depends=([^\n]*)")
    message(FATAL_ERROR "A .deb needs dpkg-shlibdeps, of the package dpkg-dev; -G TGZ makes only "
                        "the tarball. ${failed} ${complaint}")
  endif()
  string(REPLACE ", " ";" packages "${CMAKE_MATCH_1}")
  set(${variable} "${packages}" PARENT_SCOPE)
endfunction()

if(CPACK_GENERATOR STREQUAL "TGZ")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} breakeven bundled /)
elseif(CPACK_GENERATOR STREQUAL "DEB")
  packages_needed_by(needed ${build_folder}/breakeven ${build_folder}/libbreakeven.so)
  list(JOIN needed ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  # CPack's own search would make MPI and ScaLAPACK requirements too.
  if(EXISTS ${build_folder}/breakeven-mpi)
    packages_needed_by(optional ${build_folder}/breakeven-mpi)
    foreach(package IN LISTS optional)
      string(REGEX MATCH "^[^ ]+" name "${package}")
      string(FIND " ${CPACK_DEBIAN_PACKAGE_DEPENDS}" " ${name}" found)
      if(found EQUAL -1)
        string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", ${package}")
      endif()
    endforeach()
  endif()
endif()
