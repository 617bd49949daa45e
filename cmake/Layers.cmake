function(ruletick_strict target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers)

  # Compilers spend their time in the libraries' headers, so the release and lint presets join each
  # folder's sources. -DCMAKE_UNITY_BUILD=OFF makes rebuilding after a small change quicker.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${target}_${folder})
  endforeach()
endfunction()

# Makes the current folder the library ruletick::NAME. Its include path holds a link to this folder
# alone, so including a header of a layer that it does not link to fails to compile.
function(ruletick_layer name)
  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)

  add_library(ruletick_${name} STATIC ${ARGN})
  add_library(ruletick::${name} ALIAS ruletick_${name})
  target_include_directories(ruletick_${name} PUBLIC ${include_root})
  ruletick_strict(ruletick_${name})
endfunction()
