add_library(test_program STATIC program.c)
target_link_libraries(test_program PUBLIC test_support deps::cjson)
target_compile_definitions(test_program PUBLIC "FLAMEWALK_PROGRAM=\"$<TARGET_FILE:flamewalk>\"")
add_dependencies(test_program flamewalk)

foreach(name top convert filters progress terminal)
    flamewalk_test(${name} LINKS test_program)
endforeach()
flamewalk_test(usage USES cli LINKS test_program)
