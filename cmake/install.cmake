# `cmake --install` and the packages. The installed tree can be moved as a whole.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

target_include_directories(candy_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
                                                  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(candy_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map
                    $<$<NOT:$<BOOL:${CANDY_SANITIZE}>>:LINKER:--no-undefined>)
set_target_properties(candy_shared PROPERTIES EXPORT_NAME candy)

# Libraries from a cluster's modules or a conda environment are found again after installing.
foreach(target candy candy-mpi candy_shared)
    if(TARGET ${target})
        set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    endif()
endforeach()

install(TARGETS candy)
install(TARGETS candy_shared EXPORT candy)
install(DIRECTORY include/candy TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/candy.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
set(completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_BINARY_DIR}/candy.bash DESTINATION ${completions} RENAME candy)
if(TARGET candy-mpi)
    install(TARGETS candy-mpi)
    install(FILES ${PROJECT_BINARY_DIR}/candy.bash DESTINATION ${completions} RENAME candy-mpi)
endif()

set(package ${PROJECT_BINARY_DIR}/package)
write_basic_package_version_file(${package}/candy-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT candy NAMESPACE candy:: FILE candy-targets.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/candy)
install(FILES cmake/candy-config.cmake ${package}/candy-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/candy)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE prefix_from_pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE includedir_from_prefix)
configure_file(cmake/candy.pc.in ${package}/candy.pc @ONLY)
install(FILES ${package}/candy.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
find_program(CANDY_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(CANDY_DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The candy project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION "The candy program and the C library libcandy, with its headers.")
set(CPACK_PACKAGE_FILE_NAME candy-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git" "/build[^/]*/" "_cache/" "__pycache__")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
