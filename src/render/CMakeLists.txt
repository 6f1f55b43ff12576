flamewalk_library(render
    SOURCES atlas_texture.c gpu.c gpu_timer.c passes.c pipelines.c readback.c renderer.c resources.c vulkan_api.c
    USES base
    LINKS deps::vulkan ${CMAKE_DL_LIBS})

set(shader_folder "${PROJECT_SOURCE_DIR}/shaders")
file(GLOB shader_includes CONFIGURE_DEPENDS "${shader_folder}/*.glsl")

# Compiles shaders/FILE, with any further arguments as options, and embeds it as shader_NAME.
function(embed_shader name file)
    set(spirv "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
    add_custom_command(OUTPUT "${spirv}"
        COMMAND "${FLAMEWALK_GLSLANG}" --quiet --target-env vulkan1.1 ${ARGN} -o "${spirv}" "${shader_folder}/${file}"
        DEPENDS "${shader_folder}/${file}" ${shader_includes}
        COMMENT "Compiling shader ${name}" VERBATIM)
    flamewalk_embed(flamewalk_render shader_${name} "${spirv}")
endfunction()

foreach(name hologram room shape glyph)
    embed_shader(${name}_vertex ${name}.vert)
    embed_shader(${name}_fragment ${name}.frag)
endforeach()
embed_shader(depth_copy_vertex depth_copy.vert)
embed_shader(depth_copy_1x_fragment depth_copy.frag -DSAMPLES=1)
embed_shader(depth_copy_4x_fragment depth_copy.frag -DSAMPLES=4)
