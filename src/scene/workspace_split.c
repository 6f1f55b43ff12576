#include "scene/workspace_split.h"

#include "scene/workspace_window.h"

static const char *const split_names[] = {[SPLIT_NONE] = "none",
                                          [SPLIT_RANGES] = "ranges",
                                          [SPLIT_SLICES] = "slices",
                                          [SPLIT_CLUSTERS] = "clusters",
                                          NULL};

void code_file_number(Field field, uint32_t *file) {
    if (field_is_there(field, *file > 0)) {
        code_count(field, file, 1, MAX_VERSIONS);
    }
}

void code_split(const Field *lens, Split *split) {
    code_file_number(field_member(lens, "profile"), &split->file);
    if (!field_is_there(field_member(lens, "split"), split->kind != SPLIT_NONE)) {
        return;
    }
    Field object = code_object(field_member(lens, "split"));
    split->kind = (SplitKind)code_choice(field_member(&object, "by"), split_names, split->kind);
    if (split->kind == SPLIT_SLICES) {
        code_count(field_member(&object, "count"), &split->slice_count, FEWEST_SLICES, MOST_SLICES);
    } else if (split->kind == SPLIT_RANGES) {
        code_time_range(field_member(&object, "before"), &split->ranges[0]);
        code_time_range(field_member(&object, "after"), &split->ranges[1]);
    }
}
