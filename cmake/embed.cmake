# Writes the C file OUTPUT, which defines `assets` from the files of FOLDER. Run with cmake -P.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.js ${FOLDER}/*.css ${FOLDER}/*.html)
set(arrays "")
set(rows "")
foreach(name ${names})
    string(MAKE_C_IDENTIFIER ${name} symbol)
    file(READ ${FOLDER}/${name} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
    string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}};\n")
    string(APPEND rows "    {\"${name}\", {(const char *)${symbol}, sizeof ${symbol}}},\n")
endforeach()
list(LENGTH names count)
file(WRITE ${OUTPUT} "#include \"render/assets.h\"\n${arrays}"
    "const struct asset assets[] = {\n${rows}};\nconst size_t asset_count = ${count};\n")
