# The C flags of a top-level build, in the order that the compiler gets them: line information,
# CMAKE_C_FLAGS, the build type's flags, LAYOUTBENCH_CFLAGS. The cache is read, never changed.

# CMake reads CFLAGS only in a new folder, so the scripts pass it on in this variable instead.
set(LAYOUTBENCH_CFLAGS "" CACHE STRING "The CFLAGS of the last bench/run.sh or scripts/test.sh")

# Activating conda's compilers puts its packaging flags, with -O2 and -march=nocona, into CFLAGS.
# Nobody chose them for a benchmark. What a user added stays. So does their include folder if
# CMake's own checks have seen it, or else iconv's header and library would not match.
set(conda_flags "(-march=[^ ]+ -mtune=haswell (-mssse3 )?)?-ftree-vectorize -fPIC (-[fOp][^ ]+ )+")
string(REGEX REPLACE "${conda_flags}-isystem" "-isystem" cached_flags "${CMAKE_C_FLAGS}")
string(REGEX REPLACE "${conda_flags}-isystem [^ ]+" "" run_flags "${LAYOUTBENCH_CFLAGS}")

# Valgrind 3.19 can't read the DWARF 5 that Clang 14 writes by default.
set(CMAKE_C_FLAGS "-gdwarf-4 ${cached_flags}")

foreach(type IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER "CMAKE_C_FLAGS_${type}" type_flags)
  if(" ${cached_flags} ${run_flags}" MATCHES "[ \t]-O")
    string(REGEX REPLACE " -O[^ ]*" "" ${type_flags} " ${${type_flags}}")
  endif()
  # CMake's own checks don't use these, so a mistyped flag leaves no false result in the cache.
  string(APPEND ${type_flags} " ${run_flags}")
endforeach()
