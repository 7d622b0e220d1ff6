# find_package(candy) gives the target candy::candy.
include(${CMAKE_CURRENT_LIST_DIR}/candy-targets.cmake)
