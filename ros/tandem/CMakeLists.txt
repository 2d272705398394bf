cmake_minimum_required(VERSION 3.16)
project(tandem NONE)
find_package(ament_cmake REQUIRED)

# The Python code is installed once, by pip. `ros2 run` gets a shim to each console script.
foreach(node navigator grounder executor memory oracle sim go2 body isaac_bridge scorer)
  file(WRITE ${CMAKE_BINARY_DIR}/shims/${node} "#!/bin/sh\nexec tandem-${node} \"$@\"\n")
  file(COPY ${CMAKE_BINARY_DIR}/shims/${node} DESTINATION ${CMAKE_BINARY_DIR}/bin
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS ${CMAKE_BINARY_DIR}/bin/${node} DESTINATION lib/${PROJECT_NAME})
endforeach()

# The package may be a link in a workspace; the launch files are beside its real place.
get_filename_component(PACKAGE ${CMAKE_CURRENT_SOURCE_DIR} REALPATH)
get_filename_component(REPOSITORY ${PACKAGE}/../.. ABSOLUTE)
install(DIRECTORY ${REPOSITORY}/launch ${REPOSITORY}/config DESTINATION share/${PROJECT_NAME})

ament_package()
