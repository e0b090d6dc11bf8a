find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)

# Debian installs OpenBLAS's builds side by side. Only the OpenMP one will do: the pthread build
# starts threads of its own inside ours, and the serial build has no locks, so two of our threads
# can be handed the same buffer.
set(ENV{PKG_CONFIG_PATH}
    "$ENV{PKG_CONFIG_PATH}:/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp/pkgconfig")
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET zlib libzip libxxhash>=0.8)
find_library(LAPACKE_LIBRARY lapacke REQUIRED)
# nifti_clib's own CMake package is broken on Debian, and its older niftiio has no NIfTI-2.
find_path(NIFTI_INCLUDE nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# LAPACKE loads LAPACK in its turn. The older kind of search path reaches that too, so both come
# from the OpenBLAS chosen above and not from the system's default.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_link_options(LINKER:--disable-new-dtags)
endif()
