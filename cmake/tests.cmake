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

function(chicane_add_test name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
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

file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
foreach(example ${examples})
  get_filename_component(name ${example} NAME_WE)
  chicane_add_test(example_${name} ${example} chicane)
endforeach()
