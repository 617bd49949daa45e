function(ruletick_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers)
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
  ruletick_warnings(ruletick_${name})
endfunction()
