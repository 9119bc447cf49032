# Finds the problems by their folders in impls/, and the back ends by their files. A file's suffix
# sets its ISA flags.

# Sets `flags` for a back end's file, and `not_built` if this compiler can't target its ISA.
function(layoutbench_isa name)
  set(flags "")
  set(not_built "")
  if(name MATCHES "[-_]avx(2|512)$")
    set(flags -mavx2 -mbmi -mbmi2 -mpopcnt)
    if(CMAKE_MATCH_1 STREQUAL "512")
      list(APPEND flags -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    endif()
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
      set(not_built "needs an x86-64 CPU")
    endif()
  elseif(name MATCHES "[-_]neon$")
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
      set(not_built "needs an AArch64 CPU")
    endif()
  elseif(name MATCHES "[-_]scalar$")
    set(flags -fno-tree-vectorize -fno-tree-slp-vectorize)
  endif()
  set(flags "${flags}" PARENT_SCOPE)
  set(not_built "${not_built}" PARENT_SCOPE)
endfunction()

# Appends to `declarations` and `backends`. One that can't be built gets a placeholder.
function(layoutbench_add_backend target source id)
  get_filename_component(name "${source}" NAME_WLE)
  # The hash keeps my-table.c and my_table.c apart.
  string(SHA1 hash "${source}")
  string(SUBSTRING "${hash}" 0 6 hash)
  string(MAKE_C_IDENTIFIER "lb_${name}_${hash}" symbol)

  layoutbench_isa("${name}")
  file(READ "${source}" text)
  if(text MATCHES "#include[^\n]*uthash" AND NOT LAYOUTBENCH_UTHASH_DIR)
    set(not_built "built without uthash")
  endif()

  if(not_built)
    set(summary "\"\"")
    if(text MATCHES "\\.summary =[ \n]*(\"[^\"\\\\]*\")")
      set(summary "${CMAKE_MATCH_1}")
    endif()
    string(APPEND declarations
           "static const lb_backend ${symbol} = {.size = sizeof(lb_backend), .name = \"${name}\",\n"
           "    .summary = ${summary}, .puzzle = ${id}, .not_built = \"${not_built}\"};\n")
  else()
    target_sources(${target} PRIVATE "${source}")
    set_source_files_properties("${source}" PROPERTIES
                                COMPILE_OPTIONS "${flags}"
                                COMPILE_DEFINITIONS LB_BACKEND_SYMBOL=${symbol})
    string(APPEND declarations "extern const lb_backend ${symbol};\n")
  endif()
  set(declarations "${declarations}" PARENT_SCOPE)
  set(backends "${backends}    &${symbol},\n" PARENT_SCOPE)
endfunction()

# A problem's back ends are the files in its folder, and any further down that define LB_BACKEND.
function(layoutbench_add_problems target)
  layoutbench_glob(descriptors */problem/problem.c)
  foreach(variable IN ITEMS declarations problems backends ids)
    set(${variable} "")
  endforeach()
  foreach(descriptor IN LISTS descriptors)
    string(REGEX MATCH "^[^/]*" folder "${descriptor}")
    file(READ "${descriptor}" text)
    string(REGEX MATCH "\\.id = ([0-9]+|LB_[A-Z0-9]+)" found "${text}")
    if(NOT found OR CMAKE_MATCH_1 IN_LIST ids)
      message(FATAL_ERROR "impls/${descriptor} needs `.id = N`, with a number of its own.")
    endif()
    set(id "${CMAKE_MATCH_1}")
    list(APPEND ids "${id}")

    string(MAKE_C_IDENTIFIER "lb_problem_${folder}" symbol)
    set_source_files_properties("${descriptor}" PROPERTIES
                                COMPILE_DEFINITIONS LB_PROBLEM_SYMBOL=${symbol})
    string(APPEND declarations "extern const lb_problem ${symbol};\n")
    string(APPEND problems "&${symbol}, ")

    layoutbench_glob(sources ${folder}/*.c ${folder}/*/*.c)
    list(SORT sources)
    foreach(source IN LISTS sources)
      file(STRINGS "${source}" defines_backend REGEX "^LB_BACKEND")
      if(defines_backend OR source MATCHES "^[^/]*/[^/]*$")
        layoutbench_add_backend(${target} "${source}" ${id})
      else()
        target_sources(${target} PRIVATE "${source}")
      endif()
    endforeach()
  endforeach()

  configure_file(core/built_in.c.in built_in.c @ONLY)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/built_in.c")
endfunction()
