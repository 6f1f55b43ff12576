// What becomes of a scene when its profile has been recorded again.
#include "scene/workspace.h"

#include "profile/builder.h"

#include <stdio.h>

typedef struct Adaptation {
    Scene *scene;
    const PathStore *paths;
    const SceneSamples *samples;
    Warnings *warnings;
    Error *error;
    Profile repaired[MAX_VERSIONS]; // Made when first needed.
} Adaptation;

static bool build(Adaptation *job, const Split *split, const Recipe *recipe, bool repairs_stacks,
                  Shape *out_shape) {
    const SceneSamples *samples = job->samples;
    Files files = {.count = samples->count};
    Run *runs = files.runs;
    for (uint32_t i = 0; i < samples->count; i++) {
        runs[i] = (Run){.profile = samples->profiles[i], .scaling = samples->scalings[i]};
        if (!repairs_stacks || samples->cuts[i].samples == 0) {
            continue;
        }
        uint64_t repaired_samples;
        if (!job->repaired[i].nodes && !cut_stacks_repair(samples->profiles[i], &samples->cuts[i],
                                                          &job->repaired[i], &repaired_samples, job->error)) {
            return false;
        }
        runs[i].profile = &job->repaired[i];
    }
    return split_build(&files, split, recipe, out_shape, job->error);
}

// The new recording may lack the times or the threads.
static bool can_split(const Adaptation *job, const Split *split, const Filters *filters) {
    Error problem;
    return split_check(split, job->samples->profiles[split_file(split, job->samples->count)],
                       filters_window(filters, split->file)->time, &problem);
}

static void drop_absent_selectors(const Adaptation *job, uint32_t first_absent) {
    Filters *filters = &job->scene->filters;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < filters->count; i++) {
        const Selector *selector = &filters->items[i].selector;
        if (selector->kind == SELECT_FUNCTION && selector->frame >= first_absent) {
            warnings_add(job->warnings, "the filter on %.80s is removed, as that function is gone",
                         job->samples->profiles[0]->frames[selector->frame].name);
        } else {
            filters->items[kept++] = filters->items[i];
        }
    }
    filters->count = kept;
    if (job->scene->search.kind == SELECT_FUNCTION && job->scene->search.frame >= first_absent) {
        job->scene->search = (Selector){0};
    }
}

// They are known by their order of appearance, which another recording does not keep.
static void forget_threads(const Adaptation *job) {
    Scene *scene = job->scene;
    bool had_any = false;
    for (uint32_t i = 0; i <= scene->pin_count; i++) {
        ThreadSet *set = &(i < scene->pin_count ? &scene->pins[i].filters : &scene->filters)->window.threads;
        had_any = had_any || !thread_set_keeps_all(set);
        *set = (ThreadSet){{0}};
    }
    if (had_any) {
        warnings_add(job->warnings, "all threads are shown and measured, as they may not be the same ones");
    }
}

// Another recording has other addresses, and numbers its accesses differently.
static void forget_accesses(const Adaptation *job, uint32_t first_absent) {
    Scene *scene = job->scene;
    PlotSetup *plot = &scene->plot;
    plot->zoom = (PlotZoom){0};
    if (plot->aliased[0] >= first_absent || plot->aliased[1] >= first_absent) {
        plot->aliased[0] = plot->aliased[1] = 0;
    }
    bool had_any = !access_box_is_whole(scene->filters.window.accesses);
    scene->filters.window.accesses = (AccessBox){0};
    for (Pin *pin = scene->pins; pin < scene->pins + scene->pin_count; pin++) {
        had_any = had_any || !access_box_is_whole(pin->filters.window.accesses);
        pin->filters.window.accesses = (AccessBox){0};
    }
    if (had_any) {
        warnings_add(job->warnings, "all accesses are shown and measured, as they may not be the same ones");
    }
}

// One that would be empty stays where the user put it, with its pins, and shows the whole profile.
static bool adapt_graph(Adaptation *job, uint32_t index) {
    GraphSetup *graph = &job->scene->graphs[index];
    graph->view = (View){0};
    Split unsplit = {.file = graph->lens.split.file};
    if (graph->is_open && !can_split(job, &graph->lens.split, &job->scene->filters)) {
        graph->lens.split = unsplit;
        warnings_add(job->warnings,
                     "graph %u is no longer split, as the profile lacks those times or threads", index + 1);
    }
    if (!graph->is_open || (graph->lens.step_count == 0 && graph->lens.scope == SCOPE_WHOLE)) {
        return true;
    }
    Shape shape;
    Recipe recipe = lens_recipe(&graph->lens, &(Filters){0}, true, job->samples->measure, job->paths);
    if (!build(job, &unsplit, &recipe, job->scene->repairs_stacks, &shape)) {
        return false;
    }
    if (shape.tree.node_count == 1) {
        graph->lens = (Lens){.order = graph->lens.order, .split = graph->lens.split};
        warnings_add(job->warnings, "graph %u shows the whole profile, as the part that it showed is gone",
                     index + 1);
    }
    shape_free(&shape);
    return true;
}

static bool measure_pin(Adaptation *job, Pin *pin, bool *out_is_found) {
    if (!can_split(job, &pin->lens.split, &pin->filters)) {
        *out_is_found = false;
        return true;
    }
    Shape shape;
    Recipe recipe =
        lens_recipe(&pin->lens, &pin->filters, pin->shows_idle, job->samples->measure, job->paths);
    if (!build(job, &pin->lens.split, &recipe, pin->repairs_stacks, &shape)) {
        return false;
    }
    uint32_t node = call_tree_follow(&shape.tree, path_frames(job->paths, pin->path), pin->path.length);
    *out_is_found = shape.tree.nodes[node].depth == pin->path.length;
    if (*out_is_found) {
        pin_measure(pin, &shape, node);
    }
    pin->view = (View){0};
    shape_free(&shape);
    return true;
}

static bool measure_pins(Adaptation *job) {
    Scene *scene = job->scene;
    char lost[4 * MAX_PINS + 1] = "";
    for (uint32_t i = 0; i < scene->pin_count; i++) {
        bool is_found;
        if (!measure_pin(job, &scene->pins[i], &is_found)) {
            return false;
        }
        size_t used = strlen(lost);
        if (!is_found) {
            snprintf(lost + used, sizeof lost - used, "%s%u", used > 0 ? ", " : "", i + 1);
        }
    }
    if (*lost) {
        warnings_add(job->warnings,
                     strchr(lost, ',')
                         ? "the stacks of pins %s are gone; they keep their notes and old figures"
                         : "the stack of pin %s is gone; it keeps its note and old figures",
                     lost);
    }
    return true;
}

bool workspace_adapt(Scene *scene, const PathStore *paths, const SceneSamples *samples, uint32_t first_absent,
                     Warnings *warnings, Error *error) {
    Adaptation job = {scene, paths, samples, warnings, .error = error};
    forget_threads(&job);
    forget_accesses(&job, first_absent);
    bool ok = measure_pins(&job);
    drop_absent_selectors(&job, first_absent);
    for (uint32_t i = 0; ok && i < MAX_GRAPHS; i++) {
        ok = adapt_graph(&job, i);
    }
    for (uint32_t i = 0; i < samples->count; i++) {
        profile_free(&job.repaired[i]);
    }
    return ok;
}
