# Each tests/FOLDER/test_NAME.c is a cmocka program, and the CTest test FOLDER.NAME.
find_library(CMOCKA_LIBRARY cmocka)
find_path(CMOCKA_FOLDER cmocka.h)
if(NOT CMOCKA_LIBRARY OR NOT CMOCKA_FOLDER OR NOT BREAKEVEN_PROGRAM)
  message(STATUS "Building no tests: they need cmocka and the program")
  return()
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${support})
target_include_directories(support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMOCKA_FOLDER})
target_link_libraries(support PUBLIC tools ${CMOCKA_LIBRARY})
target_compile_options(support PUBLIC -Wall -Wextra -Wno-unused-parameter)

target_compile_definitions(support PRIVATE REPOSITORY="${PROJECT_SOURCE_DIR}")

# Each modules/NAME.c is a library NAME.so for the program to load.
file(GLOB modules CONFIGURE_DEPENDS modules/*.c)
foreach(source IN LISTS modules)
  get_filename_component(name ${source} NAME_WE)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE m)
  list(APPEND loaded ${name})
endforeach()
# Once a test has loaded it, it answers to the real library's name.
target_link_options(fake_nvml PRIVATE LINKER:-soname,libnvidia-ml.so.1)

# LeakSanitizer's guess at where loaded libraries keep thread-local data can crash it.
set(leak_options
  suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt:print_suppressions=0:intercept_tls_get_addr=0)

# Tests run side by side, and a thread that spins takes the core from the one that it waits for.
set(environment LSAN_OPTIONS=${leak_options} OMP_WAIT_POLICY=passive)

file(GLOB tests CONFIGURE_DEPENDS */test_*.c)
if(NOT HAVE_CUDA)
  list(FILTER tests EXCLUDE REGEX "/test_cuda_[^/]*$")
endif()
foreach(source IN LISTS tests)
  string(REGEX REPLACE ".*/([^/]+)/test_([^/]+)\\.c$" "\\1.\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE support)
  add_dependencies(${name} programs ${loaded})
  add_test(NAME ${name} COMMAND ${name})
  # A program whose every test was skipped, as without a GPU, shows as skipped.
  set_tests_properties(${name} PROPERTIES TIMEOUT 300
    SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 test\\(s\\)\\.[^F]*$"
    ENVIRONMENT "${environment}")
  # The long ones start first, so that none is left to run alone at the end.
  if(name MATCHES "^(bench|cli|mpi)\\.|\\.(variants|command)$")
    set_tests_properties(${name} PROPERTIES COST 1)
  endif()
endforeach()

# The other kernels once more, with their updates emulated as on a card with few f64 units.
if(HAVE_CUDA)
  foreach(name syrk trsm lu cholesky)
    add_test(NAME linalg.${name}.emulated COMMAND linalg.${name})
    set_tests_properties(linalg.${name}.emulated PROPERTIES TIMEOUT 300
      SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 test\\(s\\)\\.[^F]*$"
      ENVIRONMENT "${environment};BREAKEVEN_EMULATE_F64=always;TEST_FILTER=*cuda*f64*")
  endforeach()
endif()

# Benchmarks, which are no tests.
find_library(BLAS_32 libblas.so.3)
if(BLAS_32)
  add_executable(speed.dgemm speed/dgemm.c)
  target_include_directories(speed.dgemm PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(speed.dgemm PRIVATE ${BLAS_32} settings)
endif()
if(HAVE_CUDA)
  add_executable(speed.level3 speed/level3.c)
  target_link_libraries(speed.level3 PRIVATE tools)
endif()

target_link_libraries(api.call_scope PRIVATE library)
target_link_libraries(api.library PRIVATE library)
target_link_libraries(api.strided PRIVATE library)
target_link_libraries(api.systems PRIVATE library)

add_executable(agree package/agree.c)
target_link_libraries(agree PRIVATE library m $<$<BOOL:${BREAKEVEN_SANITIZE}>:settings>)
add_test(NAME api.agree COMMAND agree auto)
set_tests_properties(api.agree PROPERTIES ENVIRONMENT "${environment}")

add_library(heat MODULE ../examples/heat.c)
set_target_properties(heat PROPERTIES PREFIX "")
target_link_libraries(heat PRIVATE plugin settings)
add_dependencies(cli.cards heat)

# The examples are built here so that they are linted, and by the scripts against an installation.
add_library(examples OBJECT ../examples/heat.c ../examples/multiply.c ../examples/choice.c)
target_link_libraries(examples PRIVATE settings)

add_subdirectory(offload)
add_subdirectory(python)

add_test(NAME layers COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${PROJECT_SOURCE_DIR})

if(NOT BREAKEVEN_SANITIZE)
  foreach(file offload/advice offload/safety offload/suites health/check health/fleet)
    string(REPLACE / . name ${file})
    string(REPLACE / /test_ file ${file})
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/support/pytest.sh
             ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${file}.py)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 COST 2
      ENVIRONMENT "${environment}")
  endforeach()
  foreach(script cli/manual package/packages package/clone package/neon report/browser)
    string(REPLACE / . name ${script})
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh
             ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 COST 2
      ENVIRONMENT "${environment}")
  endforeach()
endif()
