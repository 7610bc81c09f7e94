find_package(benchmark REQUIRED)

add_executable(sqlore_bench engine_bench.cpp)
target_link_libraries(sqlore_bench PRIVATE sqlore::engine benchmark::benchmark_main SQLiteCpp)
