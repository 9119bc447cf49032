layoutbench_glob(core core/*.c core/*/*.c)
add_library(layoutbench STATIC ${core})
add_library(layoutbench::layoutbench ALIAS layoutbench)
layoutbench_configure(layoutbench)
set_target_properties(layoutbench PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(layoutbench PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
# A short loop's speed depends on where it lies in a cache line. Without this, a change to one file
# would move the loops of all the others.
target_compile_options(layoutbench PRIVATE -falign-functions=64)
target_include_directories(layoutbench PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
                                              "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(layoutbench PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# iconv is part of glibc and musl, but a library of its own on macOS and in conda.
find_package(Iconv REQUIRED)
if(NOT Iconv_IS_BUILT_IN)
  target_include_directories(layoutbench SYSTEM PRIVATE ${Iconv_INCLUDE_DIRS})
  target_link_libraries(layoutbench PUBLIC ${Iconv_LIBRARIES})
  set(iconv_libs " ${Iconv_LIBRARIES}" PARENT_SCOPE) # for layoutbench.pc
endif()

if(LAYOUTBENCH_UTHASH_DIR AND NOT EXISTS "${LAYOUTBENCH_UTHASH_DIR}/uthash.h")
  message(STATUS "No uthash.h in ${LAYOUTBENCH_UTHASH_DIR}: looking for another")
  unset(LAYOUTBENCH_UTHASH_DIR CACHE)
endif()
find_path(LAYOUTBENCH_UTHASH_DIR uthash.h DOC "The folder of uthash.h; OFF leaves `naive` out")
if(LAYOUTBENCH_UTHASH_DIR)
  # A copy, because a cross compiler must not be given the whole of the host's include folder.
  configure_file("${LAYOUTBENCH_UTHASH_DIR}/uthash.h" uthash/uthash.h COPYONLY)
  target_include_directories(layoutbench SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/uthash")
endif()

layoutbench_add_problems(layoutbench)
