flamewalk_library(profile
    SOURCES builder.c builder_samples.c call_tree.c format.c hash_index.c overhead.c ranges.c samples.c
    USES base)
