find_package(OpenMP REQUIRED)
find_package(PkgConfig)

# Debian installs OpenBLAS's builds side by side. Only the OpenMP one will do: the pthread build
# starts threads of its own inside ours, and the serial build has no locks, so two of our threads
# can be handed the same buffer.
set(ENV{PKG_CONFIG_PATH}
    "$ENV{PKG_CONFIG_PATH}:/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp/pkgconfig")
if(PKG_CONFIG_FOUND)
  pkg_check_modules(OPENBLAS IMPORTED_TARGET openblas)
  pkg_check_modules(JANSSON IMPORTED_TARGET jansson>=2.13)
  pkg_check_modules(FORMATS IMPORTED_TARGET zlib libzip libxxhash>=0.8)
endif()
# OpenBLAS holds LAPACKE, unless a system has split it off, as Debian has.
if(OPENBLAS_FOUND)
  include(CheckLibraryExists)
  check_library_exists(PkgConfig::OPENBLAS LAPACKE_dsyevd "" OPENBLAS_HAS_LAPACKE)
endif()
if(OPENBLAS_HAS_LAPACKE)
  set(LAPACKE_LIBRARY PkgConfig::OPENBLAS)
else()
  find_library(LAPACKE_LIBRARY lapacke)
endif()
# nifti_clib's own CMake package is broken on Debian, and its older niftiio has no NIfTI-2.
find_path(NIFTI_INCLUDE nifti2_io.h PATH_SUFFIXES nifti)
find_library(NIFTI_LIBRARY nifti2)
find_path(CSV_INCLUDE csv.h)
find_library(CSV_LIBRARY csv)

macro(require found packages)
  if(NOT ${found})
    string(APPEND missing " ${packages}")
  endif()
endmacro()
require(PKG_CONFIG_FOUND pkg-config)
require(OPENBLAS_FOUND libopenblas-openmp-dev)
require(JANSSON_FOUND libjansson-dev)
require(FORMATS_FOUND "zlib1g-dev libzip-dev libxxhash-dev")
require(LAPACKE_LIBRARY liblapacke-dev)
require(NIFTI_INCLUDE libnifti2-dev)
require(CSV_LIBRARY libcsv-dev)
if(missing)
  message(FATAL_ERROR "topotip needs libraries that are missing. On Debian or Ubuntu, run:\n"
                      "  sudo apt-get install${missing}")
endif()

# LAPACKE loads LAPACK in its turn. The older kind of search path reaches that too, so both come
# from the OpenBLAS chosen above and not from the system's default.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_link_options(LINKER:--disable-new-dtags)
endif()
