# Writes the C file that embed_assets compiles. Each file's hash is in it, so that it changes whenever a file does.
set(definitions "")
set(entries "")
set(number 0)
list(SORT FOLDERS)
foreach(pair IN LISTS FOLDERS)
    string(REGEX REPLACE "=.*" "" prefix "${pair}")
    string(REGEX REPLACE "^[^=]*=" "" folder "${pair}")
    file(GLOB_RECURSE names RELATIVE "${folder}" "${folder}/*")
    list(FILTER names EXCLUDE REGEX "CMakeLists.txt|__pycache__|(^|/)\\.|~$")
    foreach(name IN LISTS names)
        math(EXPR number "${number} + 1")
        file(SHA1 "${folder}/${name}" hash)
        string(APPEND definitions
            "extern const char asset_${number}[], asset_${number}_end[];\n"
            "__asm__(\".pushsection .rodata\\n.balign 16\\nasset_${number}: .incbin \\\"${folder}/${name}\\\"\\n\"\n"
            "        \"asset_${number}_end: .byte 0\\n.set asset_${hash}_${number}, 0\\n.popsection\");\n")
        string(APPEND entries "    {\"${prefix}/${name}\", asset_${number}, asset_${number}_end},\n")
    endforeach()
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/assets.h\"\n\n${definitions}\nconst asset ASSETS[] = {\n${entries}    {NULL},\n};\n")
