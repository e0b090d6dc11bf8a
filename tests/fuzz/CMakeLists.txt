# A libFuzzer program per reader. As a test each makes a short run from a fixed seed.
set(TOPOTIP_FUZZ_OPTIONS -runs=2500 CACHE STRING "How long the fuzzers run")
set(stored ${PROJECT_SOURCE_DIR}/tests/command/formats/1)

# For reader.c, a fourth argument names the format.
function(add_fuzzer name source seeds)
  add_executable(fuzz_${name} ${source})
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_compile_definitions(fuzz_${name} PRIVATE READER=read_${ARGV3} STORED="${stored}")
  target_link_libraries(fuzz_${name} PRIVATE topotip_app topotip_core -fsanitize=fuzzer)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -timeout=20 -max_len=6000 -verbosity=0
                                     ${TOPOTIP_FUZZ_OPTIONS} ${name} ${seeds})
endfunction()

foreach(format delimited npy npz xyz lammps gro pdb)
  add_fuzzer(${format} reader.c ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${format} ${format})
endforeach()
foreach(layout wide triangle)
  add_fuzzer(${layout} reader.c ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${layout} delimited)
endforeach()
add_fuzzer(nifti nifti.c ${CMAKE_CURRENT_SOURCE_DIR}/seeds/nifti)
add_fuzzer(journal journal.c ${CMAKE_CURRENT_SOURCE_DIR}/seeds/journal)
add_fuzzer(folder folder.c ${stored})
