# Flags for everything that this project compiles. None of them reaches a consumer's own code.
if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
  message(FATAL_ERROR "Chicane needs gcc or clang: its results are checked with no other compiler")
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
  # Anonymous enumerations are how C names a constant.
  add_compile_options(-Wno-enum-float-conversion)
endif()
if(CHICANE_WERROR)
  add_compile_options(-Werror)
endif()

# The same bits everywhere: see docs/determinism.md. These follow the consumer's own flags, so they win.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # gcc 12's vectorisers fuse multiply-adds in spite of -ffp-contract=off, and drop a rounding to float and back.
  # Each is named, as -fprofile-use would turn them on again past -fno-tree-vectorize.
  add_compile_options(-fno-tree-loop-vectorize -fno-tree-slp-vectorize)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Otherwise a struct of some hundred bytes is cleared with `rep stos`, which takes longer to start than memset to end.
    add_compile_options(-mstringop-strategy=libcall)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "s390")
    # Otherwise floats are evaluated as doubles there.
    add_compile_options(-fexcess-precision=fast)
  endif()
endif()

if(CHICANE_VALIDATE)
  add_compile_definitions(CHI_VALIDATE)
endif()
if(CHICANE_SANITIZE)
  add_compile_options(-fsanitize=${CHICANE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CHICANE_SANITIZE})
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_program(CMAKE_C_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_C_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER "")
  endif()
endif()
