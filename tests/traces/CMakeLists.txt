# Real Valgrind traces, made once for the tests that require the fixture `traces`.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_test(NAME make_traces COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make-traces" "${PROJECT_BINARY_DIR}/traces")
    set_tests_properties(make_traces PROPERTIES FIXTURES_SETUP traces SKIP_RETURN_CODE 77 TIMEOUT 300)
endif()

flamewalk_test(real_traces LINUX_ONLY USES formats)
flamewalk_reads_traces(real_traces)
flamewalk_test(real_strides LINUX_ONLY LINKS test_program)
flamewalk_reads_traces(real_strides)
