# Real Valgrind traces, made once for the tests that require the fixture `traces`.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_test(NAME make_traces COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make-traces" "${PROJECT_BINARY_DIR}/traces")
    set_tests_properties(make_traces PROPERTIES FIXTURES_SETUP traces SKIP_RETURN_CODE 77 TIMEOUT 300)
    # Never built: it tells clang-tidy how to read them.
    add_library(traced_programs OBJECT EXCLUDE_FROM_ALL calls.c matrix.c threads.c)
    target_compile_definitions(traced_programs PRIVATE _POSIX_C_SOURCE=200809L)
endif()

flamewalk_test(real_traces LINUX_ONLY USES formats)
flamewalk_reads_traces(real_traces)
flamewalk_test(real_strides LINUX_ONLY LINKS test_program)
flamewalk_reads_traces(real_strides)
