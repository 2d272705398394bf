cmake_minimum_required(VERSION 3.16)
project(tandem_msgs)

set(DEPENDENCIES action_msgs builtin_interfaces geometry_msgs rcl_interfaces sensor_msgs)
foreach(package ament_cmake rosidl_default_generators ${DEPENDENCIES})
  find_package(${package} REQUIRED)
endforeach()

file(GLOB INTERFACES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} msg/* srv/* action/*)
rosidl_generate_interfaces(${PROJECT_NAME} ${INTERFACES} DEPENDENCIES ${DEPENDENCIES})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
