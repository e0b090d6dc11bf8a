cmake_minimum_required(VERSION 3.18)
project(topotip VERSION 0.2.0 LANGUAGES C)

option(TOPOTIP_TESTS "Build the tests, which need cmocka" OFF)
option(TOPOTIP_WERROR "Treat warnings as errors" OFF)
set(TOPOTIP_SANITIZE "" CACHE STRING "With clang: address (which adds undefined, and the fuzzers) or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # so that the chosen OpenBLAS is the one loaded
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wvla
                    -fno-math-errno -ffp-contract=off $<$<BOOL:${TOPOTIP_WERROR}>:-Werror>)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  # Neither is a fault: a loop that the sanitisers keep from vectorising, or an enum as a plain number.
  add_compile_options(-Wno-pass-failed -Wno-enum-float-conversion)
endif()
if(TOPOTIP_SANITIZE)
  string(REPLACE address address,undefined sanitizers ${TOPOTIP_SANITIZE})
  add_compile_options(-gline-tables-only -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${sanitizers})
endif()

include(cmake/Dependencies.cmake)

# The library. Its objects also go straight into the command and the tests.
file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(src/kernels/select.c PROPERTIES COMPILE_DEFINITIONS TT_X86_KERNELS)
  set_source_files_properties(src/kernels/avx2.c src/kernels/avx2_single.c PROPERTIES
                              COMPILE_OPTIONS "-mavx2;-mfma;-ffp-contract=fast")
  set_source_files_properties(src/kernels/avx512.c src/kernels/avx512_single.c PROPERTIES
                              COMPILE_OPTIONS "-mavx512f;-ffp-contract=fast")
else()
  list(FILTER core_sources EXCLUDE REGEX "kernels/avx")
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set_source_files_properties(src/kernels/select.c PROPERTIES COMPILE_DEFINITIONS TT_ARM_KERNELS)
  set_source_files_properties(src/kernels/neon.c src/kernels/neon_single.c PROPERTIES
                              COMPILE_OPTIONS -ffp-contract=fast)
else()
  list(FILTER core_sources EXCLUDE REGEX "kernels/neon")
endif()
add_library(topotip_core OBJECT ${core_sources})
target_include_directories(topotip_core PUBLIC include PRIVATE src .)
target_compile_definitions(topotip_core PRIVATE TOPOTIP_VERSION="${PROJECT_VERSION}")
target_link_libraries(topotip_core PUBLIC PkgConfig::OPENBLAS ${LAPACKE_LIBRARY} OpenMP::OpenMP_C m)

add_library(topotip SHARED)
target_link_libraries(topotip PRIVATE topotip_core)
set_target_properties(topotip PROPERTIES VERSION ${PROJECT_VERSION}
                                         SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# app/, cli/ and python/ do not have src/ on their include path: they use the public API alone.
file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS app/*.c)
file(GLOB page_assets CONFIGURE_DEPENDS app/report/assets/*)
add_custom_command(
  OUTPUT page_assets.c
  COMMAND ${CMAKE_COMMAND} -DASSETS=${PROJECT_SOURCE_DIR}/app/report/assets -DOUTPUT=page_assets.c -P
          ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  DEPENDS ${page_assets} cmake/EmbedPage.cmake)
add_library(topotip_app STATIC ${app_sources} page_assets.c)
target_include_directories(topotip_app PUBLIC . include)
target_compile_definitions(topotip_app PUBLIC _GNU_SOURCE)
target_link_libraries(topotip_app PUBLIC PkgConfig::JANSSON PkgConfig::FORMATS ${CSV_LIBRARY}
                      ${NIFTI_LIBRARY} OpenMP::OpenMP_C m)
target_include_directories(topotip_app SYSTEM PUBLIC ${CSV_INCLUDE} ${NIFTI_INCLUDE})

if(TOPOTIP_SANITIZE STREQUAL address)
  target_compile_options(topotip_app PRIVATE -fsanitize=fuzzer-no-link)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(topotip_cli ${cli_sources})
set_target_properties(topotip_cli PROPERTIES OUTPUT_NAME topotip)
target_link_libraries(topotip_cli PRIVATE topotip_app topotip_core)

# With links to the sources beside it, python/ in the build folder can go on PYTHONPATH.
file(GLOB binding_sources CONFIGURE_DEPENDS python/binding/*.c)
add_library(topotip_python SHARED ${binding_sources})
target_link_libraries(topotip_python PRIVATE topotip_app topotip_core)
set_target_properties(topotip_python PROPERTIES OUTPUT_NAME topotip-binding SUFFIX .so
                                                LIBRARY_OUTPUT_DIRECTORY python/topotip)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} python/topotip/*.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/topotip)
foreach(module ${modules})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${module} ${PROJECT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()

# What `make calibrate` fits its constants to.
add_library(probe MODULE EXCLUDE_FROM_ALL calibration/probe.c)
target_include_directories(probe PRIVATE src .)
target_link_libraries(probe PRIVATE topotip_core)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_executable(kernel_share bench/kernel_share.c)
  target_include_directories(kernel_share PRIVATE src)
  target_link_libraries(kernel_share PRIVATE topotip_core)
endif()

# What `make test-races` must see fail.
add_executable(planted_race tests/races/planted.c)
target_compile_definitions(planted_race PRIVATE _GNU_SOURCE)
target_link_libraries(planted_race PRIVATE topotip_core)
if(NOT TOPOTIP_SANITIZE STREQUAL thread)
  set_target_properties(planted_race PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

include(cmake/Install.cmake)

if(TOPOTIP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
