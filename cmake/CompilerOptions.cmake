set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Our own targets link this, so that fetched libraries keep their own warning levels.
add_library(flamewalk_options INTERFACE)
target_include_directories(flamewalk_options INTERFACE
    "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")

if(MSVC)
    target_compile_options(flamewalk_options INTERFACE /W4 /utf-8 $<$<BOOL:${FLAMEWALK_WERROR}>:/WX>)
else()
    target_compile_definitions(flamewalk_options INTERFACE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
    target_compile_options(flamewalk_options INTERFACE
        -Wall -Wextra -Wconversion -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
        $<$<BOOL:${FLAMEWALK_WERROR}>:-Werror>)
    target_link_libraries(flamewalk_options INTERFACE m)
endif()

if(FLAMEWALK_SANITIZE)
    add_compile_options(-fsanitize=${FLAMEWALK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${FLAMEWALK_SANITIZE})
endif()
