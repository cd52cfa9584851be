cmake_minimum_required(VERSION 3.21)
project(
  chicane
  VERSION 0.1.0
  DESCRIPTION "Deterministic rigid-body runtime for multiplayer racing"
  LANGUAGES C)

option(CHICANE_PROGRAM "Build the chicane program" ${PROJECT_IS_TOP_LEVEL})
option(CHICANE_TESTS "Build the tests and examples" OFF)
option(CHICANE_WERROR "Treat warnings as errors" OFF)
option(CHICANE_VALIDATE "Trap on a broken invariant" OFF)
set(CHICANE_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")
set(CHICANE_SIMD auto CACHE STRING "auto: AVX2 where the processor has it; baseline: no AVX2; plain: no SIMD")
set_property(CACHE CHICANE_SIMD PROPERTY STRINGS auto baseline plain)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/flags.cmake)
include(cmake/library.cmake)
if(CHICANE_PROGRAM)
  include(cmake/program.cmake)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  include(cmake/wasm.cmake)
endif()
if(CHICANE_TESTS)
  enable_testing()
  include(cmake/tests.cmake)
endif()
