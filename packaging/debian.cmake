# CPack runs this on the installed files, to move them where Debian looks for them.
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(READ ${share}/doc/quern/LICENSE licence)
file(READ ${share}/doc/quern/NOTICES notices)
file(WRITE ${share}/doc/quern/copyright "${licence}\n${notices}")
