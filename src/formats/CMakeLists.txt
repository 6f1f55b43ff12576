flamewalk_library(formats
    SOURCES
        detect.c load.c near_miss.c
        input.c input_ahead.c input_gzip.c input_source.c input_utf16.c
        json.c json_memo.c json_scalars.c
        json_document.c
        cpuprofile_nodes.c cpuprofile_parse.c cpuprofile_samples.c cpuprofile_tree.c
        folded.c
    USES base profile
    LINKS deps::zlib)
