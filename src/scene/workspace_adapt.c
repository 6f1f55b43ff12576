// What becomes of a scene when its profile has been recorded again.
#include "scene/workspace.h"

#include <stdio.h>

typedef struct Adaptation {
    Scene *scene;
    const PathStore *paths;
    const Profile *profile;
    Measure measure;
    Warnings *warnings;
    Error *error;
} Adaptation;

static bool build(const Adaptation *job, const Lens *lens, const Filters *filters, bool shows_idle,
                  Shape *out_shape) {
    Recipe recipe = lens_recipe(lens, filters, shows_idle, job->measure, job->paths);
    return shape_build(job->profile, &recipe, out_shape, job->error);
}

static void drop_absent_selectors(const Adaptation *job, uint32_t first_absent) {
    Filters *filters = &job->scene->filters;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < filters->count; i++) {
        const Selector *selector = &filters->items[i].selector;
        if (selector->kind == SELECT_FUNCTION && selector->frame >= first_absent) {
            warnings_add(job->warnings, "the filter on %.80s is removed, as that function is gone",
                         job->profile->frames[selector->frame].name);
        } else {
            filters->items[kept++] = filters->items[i];
        }
    }
    filters->count = kept;
    if (job->scene->search.kind == SELECT_FUNCTION && job->scene->search.frame >= first_absent) {
        job->scene->search = (Selector){0};
    }
}

// One that would be empty stays where the user put it, with its pins, and shows the whole profile.
static bool adapt_graph(const Adaptation *job, uint32_t index) {
    GraphSetup *graph = &job->scene->graphs[index];
    graph->view = (View){0};
    if (!graph->is_open || (graph->lens.step_count == 0 && graph->lens.scope == SCOPE_WHOLE)) {
        return true;
    }
    Shape shape;
    if (!build(job, &graph->lens, &(Filters){0}, true, &shape)) {
        return false;
    }
    if (shape.tree.node_count == 1) {
        graph->lens = (Lens){.order = graph->lens.order};
        warnings_add(job->warnings, "graph %u shows the whole profile, as the part that it showed is gone",
                     index + 1);
    }
    shape_free(&shape);
    return true;
}

static bool measure_pin(const Adaptation *job, Pin *pin, bool *out_is_found) {
    Shape shape;
    if (!build(job, &pin->lens, &pin->filters, pin->shows_idle, &shape)) {
        return false;
    }
    const CallNode *node =
        &shape.tree
             .nodes[call_tree_follow(&shape.tree, path_frames(job->paths, pin->path), pin->path.length)];
    *out_is_found = node->depth == pin->path.length;
    if (*out_is_found) {
        pin->figures =
            (PinFigures){node->total, node->self, node->total_samples, node->self_samples, shape.whole};
    }
    pin->view = (View){0};
    shape_free(&shape);
    return true;
}

bool workspace_adapt(Scene *scene, const PathStore *paths, const Profile *profile, uint32_t first_absent,
                     Measure measure, Warnings *warnings, Error *error) {
    Adaptation job = {scene, paths, profile, measure, warnings, error};
    char lost[4 * MAX_PINS + 1] = "";
    for (uint32_t i = 0; i < scene->pin_count; i++) {
        bool is_found;
        if (!measure_pin(&job, &scene->pins[i], &is_found)) {
            return false;
        }
        size_t used = strlen(lost);
        if (!is_found) {
            snprintf(lost + used, sizeof lost - used, "%s%u", used > 0 ? ", " : "", i + 1);
        }
    }
    if (*lost) {
        warnings_add(warnings,
                     strchr(lost, ',')
                         ? "the stacks of pins %s are gone; they keep their notes and old figures"
                         : "the stack of pin %s is gone; it keeps its note and old figures",
                     lost);
    }
    drop_absent_selectors(&job, first_absent);
    bool ok = true;
    for (uint32_t i = 0; ok && i < MAX_GRAPHS; i++) {
        ok = adapt_graph(&job, i);
    }
    return ok;
}
