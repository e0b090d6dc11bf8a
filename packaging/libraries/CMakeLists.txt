# Builds whichever of topotip's libraries scripts/build-libraries has unpacked in SOURCES.
cmake_minimum_required(VERSION 3.18)
project(libraries C)
set(BUILD_SHARED_LIBS ON CACHE BOOL "")
set(CMAKE_INSTALL_LIBDIR lib)
add_compile_options(-w) # their warnings are not ours to mend

# These two are so small that their own builds are not worth running.
if(EXISTS ${SOURCES}/libcsv)
  add_library(csv ${SOURCES}/libcsv/libcsv.c)
  install(TARGETS csv)
  install(FILES ${SOURCES}/libcsv/csv.h TYPE INCLUDE)
endif()

if(EXISTS ${SOURCES}/nifticlib)
  set(nifti ${SOURCES}/nifticlib)
  add_library(nifti2 ${nifti}/nifti2/nifti2_io.c ${nifti}/znzlib/znzlib.c)
  target_include_directories(nifti2 PRIVATE ${nifti}/nifti2 ${nifti}/znzlib)
  target_link_libraries(nifti2 PRIVATE m)
  file(GLOB headers ${nifti}/nifti2/nifti[12]*.h ${nifti}/znzlib/*.h)
  install(TARGETS nifti2)
  install(FILES ${headers} TYPE INCLUDE)
endif()

if(EXISTS ${SOURCES}/jansson)
  set(JANSSON_BUILD_SHARED_LIBS ON CACHE BOOL "")
  set(JANSSON_WITHOUT_TESTS ON CACHE BOOL "")
  set(JANSSON_BUILD_DOCS OFF CACHE BOOL "")
  set(JANSSON_EXAMPLES OFF CACHE BOOL "")
  add_subdirectory(${SOURCES}/jansson jansson)
endif()

if(EXISTS ${SOURCES}/libzip)
  foreach(part ENABLE_COMMONCRYPTO ENABLE_GNUTLS ENABLE_MBEDTLS ENABLE_OPENSSL ENABLE_BZIP2 ENABLE_LZMA
               ENABLE_ZSTD BUILD_TOOLS BUILD_REGRESS BUILD_EXAMPLES BUILD_DOC)
    set(${part} OFF CACHE BOOL "")
  endforeach()
  add_subdirectory(${SOURCES}/libzip libzip)
endif()

if(EXISTS ${SOURCES}/xxhash)
  set(XXHASH_BUILD_XXHSUM OFF CACHE BOOL "")
  set(XXHASH_BUNDLED_MODE OFF CACHE BOOL "")
  add_subdirectory(${SOURCES}/xxhash/cmake_unofficial xxhash)
endif()
