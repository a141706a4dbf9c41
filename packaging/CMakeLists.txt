# `cmake --install build` installs, and `cpack --config build/CPackConfig.cmake` makes the Debian package.
include(GNUInstallDirs)

install(TARGETS rangefinder)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/engine/include/ TYPE INCLUDE)
install(FILES rangefinder.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES rangefinder.service DESTINATION lib/systemd/system)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES nginx.conf DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Slim Docker images drop every file under /usr/share/doc that is not named "copyright".
set(notices ${CMAKE_CURRENT_BINARY_DIR}/copyright)
add_custom_command(OUTPUT ${notices}
    COMMAND node notices.mjs ${notices} ${CLIENT_FOLDER}/../bundled.json ${CMAKE_CXX_COMPILER}
    DEPENDS notices.mjs client ${CLIENT_FOLDER}/index.html
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
add_custom_target(notices DEPENDS ${notices})
add_dependencies(rangefinder notices)
install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Rangefinder maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "understand and steer procedural content generators")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Rangefinder samples any generator and plots what it can make.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)

# The worker is inside the program, where dpkg-shlibdeps cannot see what it needs.
execute_process(COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/runtime-packages" OUTPUT_VARIABLE runtime_packages
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
string(REPLACE "\n" ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${runtime_packages}")
include(CPack)
