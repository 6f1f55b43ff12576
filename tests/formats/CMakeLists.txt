add_library(test_loading STATIC loading.c)
target_link_libraries(test_loading PUBLIC test_support flamewalk_formats)

foreach(name input cpuprofile cpuprofile_faults)
    flamewalk_test(${name} LINKS test_loading)
endforeach()
flamewalk_test(json LINKS test_loading deps::cjson)
flamewalk_test(folded_output SOURCES ../support/sample_profile.c LINKS test_loading)
flamewalk_test(corpus USES formats)

flamewalk_test(cases)
target_compile_definitions(test_cases PRIVATE "FLAMEWALK_PROGRAM=\"$<TARGET_FILE:flamewalk>\"")
add_dependencies(test_cases flamewalk)
