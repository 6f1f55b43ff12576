# flamewalk_library(NAME SOURCES file... [POSIX_SOURCES file...] [WINDOWS_SOURCES file...]
#                   [USES library...] [LINKS dependency...])
#
# One static library a folder. USES names the project's libraries whose headers it may include.
function(flamewalk_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;POSIX_SOURCES;WINDOWS_SOURCES;USES;LINKS" ${ARGN})
    string(TOUPPER ${SYSTEM} system)
    add_library(flamewalk_${name} STATIC ${ARG_SOURCES} ${ARG_${system}_SOURCES})
    set_target_properties(flamewalk_${name} PROPERTIES FLAMEWALK_USES "${ARG_USES}")
    set_property(GLOBAL APPEND PROPERTY FLAMEWALK_LIBRARIES ${name})
    list(TRANSFORM ARG_USES PREPEND flamewalk_)
    target_link_libraries(flamewalk_${name} PUBLIC flamewalk_options ${ARG_USES} ${ARG_LINKS})
endfunction()

# Without its manifest, a Windows program's libraries would read file names in a local code page.
if(MINGW)
    enable_language(RC)
    add_library(flamewalk_manifest OBJECT assets/windows/manifest.rc)
    target_include_directories(flamewalk_manifest PRIVATE assets/windows)
    set_source_files_properties(assets/windows/manifest.rc PROPERTIES
        OBJECT_DEPENDS "${PROJECT_SOURCE_DIR}/assets/windows/flamewalk.manifest")
endif()

# flamewalk_executable(NAME file...)
function(flamewalk_executable name)
    add_executable(${name} ${ARGN})
    if(MINGW)
        target_link_libraries(${name} PRIVATE flamewalk_manifest)
    elseif(MSVC)
        target_sources(${name} PRIVATE "${PROJECT_SOURCE_DIR}/assets/windows/flamewalk.manifest")
    endif()
endfunction()
