flamewalk_library(profile
    SOURCES builder.c call_tree.c format.c hash_index.c overhead.c ranges.c samples.c
    USES base)
