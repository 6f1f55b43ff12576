flamewalk_library(formats
    SOURCES cpuprofile_parse.c cpuprofile_samples.c cpuprofile_tree.c folded.c input.c input_gzip.c
        input_source.c input_utf16.c json.c json_scalars.c load.c
    USES base profile
    LINKS deps::zlib)
