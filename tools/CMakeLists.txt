find_package(CLI11 REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(sqlore ${cli_sources})
target_include_directories(sqlore PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(sqlore PRIVATE SQLORE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sqlore PRIVATE sqlore_evaluation CLI11::CLI11 PkgConfig::libedit)
