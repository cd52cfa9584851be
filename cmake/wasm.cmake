# WebAssembly modules with no imports. Each exports what its sources mark with export_name.
function(chicane_add_module name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE chicane chicane_private)
  target_link_options(${name} PRIVATE -mexec-model=reactor)
endfunction()

file(GLOB glue CONFIGURE_DEPENDS js/native/*.c)
if(glue)
  # The npm package's module also exports the whole public API.
  chicane_add_module(chicane_module ${glue} ${chicane_objects})
  set_target_properties(chicane_module PROPERTIES OUTPUT_NAME chicane)
  target_link_options(chicane_module PRIVATE LINKER:--export-dynamic,--export=malloc,--export=free
                      LINKER:--export-table,--growable-table,--max-memory=2147483648)
endif()

if(CHICANE_PROGRAM)
  set_target_properties(chicane_program PROPERTIES OUTPUT_NAME chicane-wasi)
endif()
