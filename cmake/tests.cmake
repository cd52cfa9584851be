# Each tests/**/test_*.c is a cmocka program, and each examples/*.c a program that has to end with status 0.
# Tests run in the root of the checkout, which CHICANE_SOURCE_DIR names as well.
find_library(CHICANE_CMOCKA_LIBRARY cmocka REQUIRED)
find_library(CHICANE_QHULL_LIBRARY qhull_r REQUIRED)

add_library(chicane_testing INTERFACE)
target_include_directories(chicane_testing INTERFACE tests)
target_compile_definitions(chicane_testing INTERFACE CHICANE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" _XOPEN_SOURCE=700)
target_link_libraries(chicane_testing INTERFACE chicane chicane_private ${CHICANE_CMOCKA_LIBRARY}
                                                ${CHICANE_QHULL_LIBRARY} m)

file(GLOB_RECURSE support CONFIGURE_DEPENDS tests/support/*.c)
set(test_libraries chicane_testing)
if(support)
  add_library(chicane_support STATIC ${support})
  target_link_libraries(chicane_support PUBLIC chicane_testing)
  set(test_libraries chicane_support)
endif()

# After the source come the libraries to link, and then WORDS and the program's arguments, if it has any.
function(chicane_add_test name source)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" WORDS)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${test_UNPARSED_ARGUMENTS})
  add_test(NAME ${name} COMMAND ${name} ${test_WORDS} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB_RECURSE tests CONFIGURE_DEPENDS tests/test_*.c)
foreach(test ${tests})
  get_filename_component(name ${test} NAME_WE)
  chicane_add_test(${name} ${test} ${test_libraries} chicane_vectors)
  if(test MATCHES "/tests/cli/[^/]*$")
    target_link_libraries(${name} PRIVATE chicane_cli)
  endif()
endforeach()

file(GLOB tour CONFIGURE_DEPENDS tests/api/tour_*.c)
target_sources(test_api PRIVATE ${tour})

# Each release's tour, built on that release's headers and linked with today's library. It names the library's file, as
# the target would bring today's headers. Warnings are off, as nobody may mend them.
file(GLOB releases CONFIGURE_DEPENDS tests/samples/releases/*)
foreach(release ${releases})
  get_filename_component(commit ${release} NAME)
  set(name release_${commit})
  file(GLOB tour ${release}/tests/api/tour_*.c)
  chicane_add_test(${name} ${release}/tests/package/consumer/main.c $<TARGET_FILE:chicane> m
                   WORDS tests/samples/recordings/yard.gltf tests/samples/cars/version-1.json)
  add_dependencies(${name} chicane)
  target_sources(${name} PRIVATE ${tour})
  target_include_directories(${name} PRIVATE ${release}/include ${release}/tests/api)
  target_compile_options(${name} PRIVATE -w)
endforeach()

file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
foreach(example ${examples})
  get_filename_component(name ${example} NAME_WE)
  chicane_add_test(example_${name} ${example} chicane)
endforeach()
