# The generated C++ is hundreds of small files that parse the same headers. Compiled together, they
# take a fraction of the time. The other generated files would clash.
function(unite_type_supports)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_typesupport_(c|cpp|fastrtps_c|fastrtps_cpp)$")
  foreach(target ${targets})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 40)
  endforeach()
endfunction()
cmake_language(DEFER CALL unite_type_supports)
