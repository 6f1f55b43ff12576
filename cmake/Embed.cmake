# flamewalk_embed(TARGET SYMBOL FILE)
#
# Compiles FILE into TARGET. C code reaches it with `extern const Bytes SYMBOL;` (base/bytes.h).
# The data is aligned for SPIR-V and followed by a zero byte that its size does not count.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ "${INPUT}" hex HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
    file(WRITE "${OUTPUT}"
        "#include \"base/bytes.h\"\n"
        "static _Alignas(8) const uint8_t data[] = {\n${bytes}0};\n"
        "const Bytes ${SYMBOL} = {data, sizeof data - 1};\n")
    return()
endif()

function(flamewalk_embed target symbol file)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c")
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DOUTPUT=${output}" "-DSYMBOL=${symbol}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        COMMENT "Embedding ${symbol}" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
