# CPack runs this before it packs. Left alone, it would omit from the .deb's dependencies any library
# that no Debian package owns, such as one in a conda environment or in /usr/local.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

# dpkg-shlibdeps insists on a debian/control.
file(WRITE "${CPACK_TOPLEVEL_DIRECTORY}/check/debian/control" "")
foreach(program IN LISTS CPACK_LAYOUTBENCH_PROGRAMS)
  execute_process(
    COMMAND dpkg-shlibdeps -O "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/${program}"
    WORKING_DIRECTORY "${CPACK_TOPLEVEL_DIRECTORY}/check"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE reason)
  if(failed)
    message(FATAL_ERROR "No .deb was made: not every library of ${program} comes from a Debian "
                        "package. Build with Debian's packages, or use `cpack -G TGZ`.\n${reason}")
  endif()
endforeach()
