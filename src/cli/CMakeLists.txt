flamewalk_library(cli
    SOURCES arguments.c commands.c demos.c event_log.c frame_loop.c help.c load_profile.c print.c progress_bar.c
        real_room.c show.c stage.c subject.c suggest.c
        bench.c bench_handover.c bench_range.c bench_walk.c remoting_flags.c watchdog.c
        export.c export_names.c export_picture.c report.c report_figures.c report_markdown.c report_picture.c
        diff_json.c diff_report.c diff_sheet.c diff_text.c load_versions.c
        command_bench.c
        command_convert.c
        command_demo.c
        command_diff.c
        command_doctor.c
        command_memory.c memory_json.c memory_text.c
        command_snapshot.c
        command_threads.c threads_json.c threads_text.c
        command_top.c
        command_view.c
        scene_flags.c workspace_files.c workspace_profiles.c workspace_saver.c workspace_session.c
    USES base profile formats analysis room layout scene text viewer render script headless window mirror host_xr
    LINKS deps::cjson deps::zlib)
flamewalk_embed(flamewalk_cli demo_site_builder "${PROJECT_SOURCE_DIR}/assets/demo/site-builder.cpuprofile.gz")
flamewalk_embed(flamewalk_cli demo_parcels "${PROJECT_SOURCE_DIR}/assets/demo/parcels.cpuprofile.gz")
flamewalk_embed(flamewalk_cli demo_thumbnails "${PROJECT_SOURCE_DIR}/assets/demo/thumbnails.perf.txt.gz")
flamewalk_embed(flamewalk_cli demo_invoices "${PROJECT_SOURCE_DIR}/assets/demo/invoices.cpuprofile.gz")
flamewalk_embed(flamewalk_cli demo_invoices_fixed "${PROJECT_SOURCE_DIR}/assets/demo/invoices-fixed.cpuprofile.gz")
foreach(name matrix matrix-blocked)
    string(REPLACE - _ symbol demo_${name})
    flamewalk_embed(flamewalk_cli ${symbol} "${PROJECT_SOURCE_DIR}/assets/demo/${name}.lackey.gz")
    flamewalk_embed(flamewalk_cli ${symbol}_symbols "${PROJECT_SOURCE_DIR}/assets/demo/${name}.symbols.gz")
endforeach()

flamewalk_executable(flamewalk main.c)
target_link_libraries(flamewalk PRIVATE flamewalk_cli)
target_compile_definitions(flamewalk PRIVATE "FLAMEWALK_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(flamewalk PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
