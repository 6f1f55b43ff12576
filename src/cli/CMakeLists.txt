flamewalk_library(cli
    SOURCES arguments.c commands.c demos.c event_log.c frame_loop.c help.c load_profile.c print.c progress_bar.c
        profile_flags.c profile_json.c real_room.c show.c stage.c subject.c suggest.c
        bench.c bench_handover.c bench_range.c bench_walk.c remoting_flags.c watchdog.c
        export.c export_names.c export_picture.c report.c report_figures.c report_markdown.c report_picture.c
        diff_json.c diff_report.c diff_sheet.c diff_text.c load_versions.c
        command_bench.c
        command_convert.c
        command_demo.c
        command_diff.c
        command_doctor.c checkup.c checkup_json.c checkup_text.c
        command_generate.c generate_completion.c generate_man.c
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
set_source_files_properties(main.c generate_man.c PROPERTIES COMPILE_DEFINITIONS "FLAMEWALK_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(flamewalk PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The program writes its own man page and completion. A sanitized one is never installed.
if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING AND NOT FLAMEWALK_SANITIZE)
    include(GNUInstallDirs)
    function(flamewalk_generate kind name destination)
        set(file "${CMAKE_CURRENT_BINARY_DIR}/generated.${kind}")
        add_custom_command(TARGET flamewalk POST_BUILD COMMAND flamewalk generate ${kind} -o "${file}" VERBATIM)
        install(FILES "${file}" DESTINATION "${destination}" RENAME ${name})
    endfunction()
    flamewalk_generate(man flamewalk.1 "${CMAKE_INSTALL_MANDIR}/man1")
    flamewalk_generate(bash flamewalk "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
    flamewalk_generate(fish flamewalk.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
    flamewalk_generate(zsh _flamewalk "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
    # Under /usr, Debian's zsh looks only here.
    flamewalk_generate(zsh _flamewalk "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
endif()
