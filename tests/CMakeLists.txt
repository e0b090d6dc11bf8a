pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c oracles/*.c)
list(FILTER support_sources EXCLUDE REGEX scarcity)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../include)
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA m)

# A program per file. Those that test an internal piece include it from src/.
file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ../src ..)
  target_compile_definitions(${name} PRIVATE SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
  target_link_libraries(${name} PRIVATE test_support topotip_app topotip_core)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Built for any CPU, the wide vectors never cross a call, whatever the compiler fears.
target_compile_options(test_kernels PRIVATE -Wno-psabi)
foreach(name test_memory test_app_memory)
  target_sources(${name} PRIVATE support/scarcity.c)
  foreach(function malloc calloc realloc strdup strndup tsearch)
    target_link_options(${name} PRIVATE LINKER:--wrap=${function})
  endforeach()
endforeach()

target_link_options(test_app_memory PRIVATE LINKER:--wrap=json_load_file)

if(TOPOTIP_SANITIZE STREQUAL address)
  add_subdirectory(fuzz)
endif()

add_executable(frame_by_frame ../examples/frame_by_frame.c)
target_include_directories(frame_by_frame PRIVATE ../include)
target_link_libraries(frame_by_frame PRIVATE topotip)
add_test(NAME example_frame_by_frame COMMAND frame_by_frame)
set_tests_properties(example_frame_by_frame PROPERTIES PASS_REGULAR_EXPRESSION "h = +1.0 +topo 0.04")

# The command, as a user runs it.
set(TOPOTIP_PYTHON python3 CACHE STRING "A Python with the packages of requirements-dev.txt")
file(GLOB command_tests CONFIGURE_DEPENDS command/test_*.py)
set(environment TOPOTIP=$<TARGET_FILE:topotip_cli>)
if(TOPOTIP_SANITIZE)
  # The full-size experiments reach no code that the rest do not, and would take six minutes.
  list(FILTER command_tests EXCLUDE REGEX "test_experiments")
  list(APPEND environment TOPOTIP_SANITIZED=1)
endif()
foreach(source ${command_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME command_${name} COMMAND ${TOPOTIP_PYTHON} -m pytest -q -rs -p no:cacheprovider ${source})
  set_tests_properties(command_${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

# The Python package. A sanitised library cannot be loaded into an ordinary Python.
if(NOT TOPOTIP_SANITIZE)
  file(GLOB package_tests CONFIGURE_DEPENDS command/package/test_*.py)
  list(APPEND environment PYTHONPATH=${PROJECT_BINARY_DIR}/python MPLBACKEND=agg)
  foreach(source ${package_tests})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME package_${name} COMMAND ${TOPOTIP_PYTHON} -m pytest -q -rs -p no:cacheprovider ${source})
    set_tests_properties(package_${name} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endif()
