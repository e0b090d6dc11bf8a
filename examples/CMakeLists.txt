# A project of its own, which builds against an installed topotip.
cmake_minimum_required(VERSION 3.18)
project(frame_by_frame C)

find_package(topotip REQUIRED)
add_executable(frame_by_frame frame_by_frame.c)
target_link_libraries(frame_by_frame PRIVATE topotip::topotip)
