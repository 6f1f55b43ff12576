# flamewalk_library(NAME SOURCES file... [USES library...] [LINKS dependency...])
#
# One static library a folder. USES names the project's libraries whose headers it may include.
function(flamewalk_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;USES;LINKS" ${ARGN})
    add_library(flamewalk_${name} STATIC ${ARG_SOURCES})
    set_target_properties(flamewalk_${name} PROPERTIES FLAMEWALK_USES "${ARG_USES}")
    set_property(GLOBAL APPEND PROPERTY FLAMEWALK_LIBRARIES ${name})
    list(TRANSFORM ARG_USES PREPEND flamewalk_)
    target_link_libraries(flamewalk_${name} PUBLIC flamewalk_options ${ARG_USES} ${ARG_LINKS})
endfunction()
