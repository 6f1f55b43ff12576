flamewalk_library(formats
    SOURCES
        detect.c load.c near_miss.c
        input.c input_ahead.c input_gzip.c input_source.c input_utf16.c
        json.c json_memo.c json_scalars.c
        json_document.c json_fields.c
        cpuprofile_nodes.c cpuprofile_parse.c cpuprofile_samples.c cpuprofile_tree.c
        lines.c folded_read.c folded_read_line.c
        perf_data.c perf_events.c perf_frame.c perf_header.c perf_layout.c perf_memo.c
        perf_read.c perf_samples.c perf_scan.c perf_script.c
        trace.c trace_events.c trace_profiles.c trace_samples.c trace_spans.c
        speedscope_parse.c speedscope_samples.c
        pprof_columns.c pprof_parse.c pprof_samples.c protobuf.c
        folded.c writing.c json_write.c cpuprofile_write.c cpuprofile_write_times.c speedscope_write.c
    USES base profile
    LINKS deps::zlib)
