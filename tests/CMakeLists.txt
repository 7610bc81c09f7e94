find_package(GTest REQUIRED)
find_package(httplib REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support
  PUBLIC sqlore_base GTest::gmock
  PRIVATE httplib::httplib anl SQLiteCpp)

# tests/NAME/*.cpp becomes the program NAME_tests.
function(sqlore_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} test_support GTest::gmock_main)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
endfunction()

include(GoogleTest)
# Optimising test code only slows the build.
add_compile_options(-O0)
target_compile_options(test_support PRIVATE -O0)

foreach(layer base sql database model knowledge search tool agent sqlore evaluation)
  sqlore_tests(${layer} sqlore_${layer})
endforeach()

sqlore_tests(cli sqlore::engine)
add_dependencies(cli_tests sqlore)
target_compile_definitions(cli_tests PRIVATE
  SQLORE_PROGRAM="$<TARGET_FILE:sqlore>" SQLORE_SOURCE="${PROJECT_SOURCE_DIR}")
