flamewalk_library(host_xr
    SOURCES actions.c call.c display.c eye_gaze.c hand_joints.c hands.c headset.c runtime.c vulkan_graphics.c
        instance.c probe.c remoting.c remoting_reasons.c remoting_runtime.c tether.c
        wearer.c world.c xr_host.c
    USES base render
    LINKS deps::openxr)

# How pictures reach the runtime.
target_sources(flamewalk_host_xr PRIVATE graphics.c handover.c)
