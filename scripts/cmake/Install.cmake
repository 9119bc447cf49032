# What `cmake --install` and `cpack` deliver. Every installed file finds the others by a relative
# path, so a prefix can be moved.

include(CMakePackageConfigHelpers)
set(templates "${PROJECT_SOURCE_DIR}/scripts/install")
set(generated "${PROJECT_BINARY_DIR}/install")
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/layoutbench")
set(data_dir "${CMAKE_INSTALL_DATADIR}/layoutbench")
set(doc_dir "${CMAKE_INSTALL_DATAROOTDIR}/doc/layoutbench")

# The library
install(TARGETS layoutbench EXPORT layoutbench-targets)
install(FILES impls/layoutbench.h TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${doc_dir}" RENAME copyright)
layoutbench_glob(backend_templates impls/*/template.c.in)
foreach(template IN LISTS backend_templates)
  string(REGEX REPLACE "impls/(.*)/.*" "\\1.c" name "${template}")
  install(FILES "${template}" DESTINATION "${data_dir}/templates" RENAME "${name}")
endforeach()

install(EXPORT layoutbench-targets NAMESPACE layoutbench:: DESTINATION "${cmake_dir}")
write_basic_package_version_file("${generated}/layoutbench-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${templates}/layoutbench-config.cmake"
              "${generated}/layoutbench-config-version.cmake" DESTINATION "${cmake_dir}")

file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file("${templates}/layoutbench.pc.in" "${generated}/layoutbench.pc" @ONLY)
install(FILES "${generated}/layoutbench.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# The program
if(TARGET layoutbench-cli)
  install(TARGETS layoutbench-cli)
  list(APPEND CPACK_LAYOUTBENCH_PROGRAMS "${CMAKE_INSTALL_BINDIR}/layoutbench")
  install(FILES docs/layoutbench.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(DIRECTORY docs/ DESTINATION "${doc_dir}" PATTERN *.1 EXCLUDE)
endif()

# The benchmark
if(TARGET layoutbench-cli AND TARGET layoutbench-micro)
  # Google Benchmark may be outside the loader's path, as it is in a conda environment.
  set_target_properties(layoutbench-micro PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS layoutbench-micro)
  list(APPEND CPACK_LAYOUTBENCH_PROGRAMS "${CMAKE_INSTALL_BINDIR}/layoutbench-micro")
  install(FILES scripts/install/launch.py scripts/install/launch.sh DESTINATION "${data_dir}")
  install(DIRECTORY bench/runner bench/relayout bench/inputs DESTINATION "${data_dir}"
          PATTERN __pycache__ EXCLUDE)

  file(RELATIVE_PATH bin_to_data "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
  configure_file("${templates}/layoutbench-run.in" "${generated}/layoutbench-run" @ONLY)
  install(PROGRAMS "${generated}/layoutbench-run" TYPE BIN)
  install(FILES "${templates}/layoutbench-run.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

  # Only what dpkg-shlibdeps can't see in the binaries.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "hyperfine (>= 1.14), python3 (>= 3.10), python3-matplotlib")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "valgrind, python3-clang, gcc | c-compiler")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "golly")
endif()

# The packages
set(CPACK_GENERATOR TGZ)
find_program(LAYOUTBENCH_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(LAYOUTBENCH_SHLIBDEPS)
if(LAYOUTBENCH_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The layoutbench authors")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "benchmarks that show how much data layout decides speed")
set(CPACK_PACKAGE_DESCRIPTION "Runs interchangeable back ends on two small problems, checks that
they agree, times them and draws the result. Includes the C library.")
set(CPACK_PACKAGE_FILE_NAME "layoutbench-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/CheckDeb.cmake")
include(CPack)
