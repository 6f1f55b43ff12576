flamewalk_library(formats
    SOURCES
        detect.c load.c near_miss.c
        input.c input_ahead.c input_gzip.c input_source.c input_utf16.c
        json.c json_memo.c json_scalars.c
        json_document.c
        cpuprofile_nodes.c cpuprofile_parse.c cpuprofile_samples.c cpuprofile_tree.c
        lines.c folded_read.c folded_read_line.c
        perf_data.c perf_events.c perf_frame.c perf_header.c perf_layout.c perf_memo.c perf_samples.c perf_script.c
        folded.c
    USES base profile
    LINKS deps::zlib)
