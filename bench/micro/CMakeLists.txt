add_executable(layoutbench-micro
  cases.c counters.c latency.c main.c record.c shim.cc shrink.c spawn.c stepper.c vet.c)
target_link_libraries(layoutbench-micro PRIVATE layoutbench-common benchmark::benchmark)
target_compile_features(layoutbench-micro PRIVATE cxx_std_17)
layoutbench_configure(layoutbench-micro)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX REPLACE "[ \t\n]+" " " flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
string(STRIP "${flags}" flags)

# The C++ compiler links this program, and must hear of the C flags that a link needs too.
string(REGEX MATCHALL " (-fsanitize|-flto|-fprofile|-fopenmp|--coverage|-pg)[^ ]*" linked " ${flags}")
list(TRANSFORM linked STRIP)
target_link_options(layoutbench-micro PRIVATE ${linked})

# `layoutbench-micro about` tells a run how its programs were built.
if(LAYOUTBENCH_SANITIZE)
  string(APPEND flags " -fsanitize=${LAYOUTBENCH_SANITIZE}")
endif()
# Flags that hold a path are left out, since the program is kept with a run that may be shared.
string(REGEX REPLACE " ?(-isystem )?[^ ]*/[^ ]*" "" flags "${flags}")
string(REGEX REPLACE "([\\\"])" "\\\\\\1" flags "${flags}")
string(REPLACE "GNU" "GCC" compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
file(CONFIGURE OUTPUT build_facts.h @ONLY CONTENT [[
#define BUILD_COMPILER "@compiler@"
#define BUILD_FLAGS "@flags@"
#define BUILD_BENCHMARK "@benchmark_VERSION@"
]])
target_include_directories(layoutbench-micro PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
