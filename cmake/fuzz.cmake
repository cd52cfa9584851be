# Each fuzz/*.c is a libFuzzer target.
file(GLOB support CONFIGURE_DEPENDS fuzz/support/*.c)
add_library(chicane_fuzzing STATIC ${support})
target_link_libraries(chicane_fuzzing PUBLIC chicane chicane_private)
target_link_options(chicane_fuzzing INTERFACE -fsanitize=fuzzer)

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE chicane_fuzzing $<TARGET_NAME_IF_EXISTS:chicane_cli>)
endforeach()
