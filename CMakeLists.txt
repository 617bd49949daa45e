cmake_minimum_required(VERSION 3.25)
project(ruletick VERSION 0.1.0 LANGUAGES CXX)

option(RULETICK_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(RULETICK_WINDOW "Build the window, which needs SDL2 and Dear ImGui" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(gdl)
add_subdirectory(reasoner)
add_subdirectory(games)
add_subdirectory(sims)
add_subdirectory(viz)
add_subdirectory(cli)

if(RULETICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
