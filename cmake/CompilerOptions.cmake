set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Our own targets link this, so that fetched libraries keep their own warning levels.
add_library(flamewalk_options INTERFACE)
target_include_directories(flamewalk_options INTERFACE
    "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")

# What differs between systems is in NAME_posix.c and NAME_windows.c, listed as NAME_${SYSTEM}.c.
if(WIN32)
    set(SYSTEM windows)
    target_compile_definitions(flamewalk_options INTERFACE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
else()
    set(SYSTEM posix)
    target_compile_definitions(flamewalk_options INTERFACE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
    target_link_libraries(flamewalk_options INTERFACE m)
endif()

# On Windows the program needs no DLL but the system's, and has as much stack as on Linux.
if(MSVC)
    set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")
    add_link_options(/STACK:8388608)
elseif(MINGW)
    add_link_options(-static LINKER:--stack,8388608)
    # The system's printf and strtod are older than C99. cJSON needs the newer ones too.
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
endif()

if(MSVC)
    target_compile_definitions(flamewalk_options INTERFACE _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
    # It counts C99's flexible array members (4200) and initialisers (4204, 4221) as extensions.
    target_compile_options(flamewalk_options INTERFACE /W4 /wd4200 /wd4204 /wd4221 /utf-8 /experimental:c11atomics
        $<$<BOOL:${FLAMEWALK_WERROR}>:/WX>)
else()
    target_compile_options(flamewalk_options INTERFACE
        -Wall -Wextra -Wconversion -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
        $<$<BOOL:${FLAMEWALK_WERROR}>:-Werror>)
endif()
if(MINGW)
    # Its isfinite() and isnan() set this off for every double.
    target_compile_options(flamewalk_options INTERFACE -Wno-float-conversion)
endif()

if(FLAMEWALK_SANITIZE)
    add_compile_options(-fsanitize=${FLAMEWALK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${FLAMEWALK_SANITIZE})
endif()
