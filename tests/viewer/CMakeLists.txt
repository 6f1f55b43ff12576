add_library(test_viewer_rig STATIC rig.c ../support/sample_profile.c)
target_link_libraries(test_viewer_rig PUBLIC test_support flamewalk_viewer)

foreach(name gestures commands picture)
    flamewalk_test(${name} LINKS test_viewer_rig)
endforeach()
