flamewalk_library(render
    SOURCES gpu.c vulkan_api.c
    USES base
    LINKS deps::vulkan ${CMAKE_DL_LIBS})
