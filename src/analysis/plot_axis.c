#include "analysis/plot_axis.h"

#include "base/array.h"
#include "profile/ranges.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A region or variable that is in real use gets this share of the height, so that it has room for a label,
// unless there are too many.
static const double LEAST_SHARE = 0.08;
static const double MOST_GIVEN_AWAY = 0.5;

enum {
    // A named range gets a band of its own if it has one such part of its region's bytes, or of all accesses.
    LARGE_PART = 24,
    BUSY_PART = 50,
    SURVEYED_ROWS = 8192,
    USED_PART = 1000, // Of all accesses, for a region.
};

typedef struct Builder {
    const Profile *const *profiles;
    uint32_t profile_count;
    PlotAxis *axis;
    size_t capacity;
    uint32_t *hits; // Of the surveyed rows, in each of the first profile's ranges.
    double least_height;
    uint64_t fewest_accesses; // Of a region that gets that height.
    double height;            // So far, before it is brought to the axis's length.
} Builder;

// A label on an axis that several traces share must be true of them all.
static bool is_in_all(const Builder *builder, const NamedRange *range) {
    for (uint32_t i = 0; i < builder->profile_count; i++) {
        const NamedRange *own = profile_range_at(builder->profiles[i], range->start);
        if (!own || own->start != range->start || own->end != range->end ||
            strcmp(own->name, range->name) != 0) {
            return false;
        }
    }
    return true;
}

static bool add_band(Builder *builder, MemorySpan span, double per_byte, const char *label) {
    PlotAxis *axis = builder->axis;
    if (span.end <= span.start) {
        return true;
    }
    if (!ARRAY_RESERVE(axis->bands, builder->capacity, (size_t)axis->count + 1)) {
        return false;
    }
    PlotBand *band = &axis->bands[axis->count++];
    *band = (PlotBand){span, builder->height, .per_byte = per_byte};
    snprintf(band->label, sizeof band->label, "%s", label);
    builder->height = band_top(band);
    return true;
}

static bool survey(Builder *builder) {
    const Profile *profile = builder->profiles[0];
    const SampleColumns *samples = &profile->samples;
    builder->hits = calloc((size_t)profile->range_count + 1, sizeof *builder->hits);
    for (uint64_t i = 0; builder->hits && samples->address && samples->length > 0 && i < SURVEYED_ROWS; i++) {
        size_t row = (size_t)((i * 0x9E3779B97F4A7C15U >> 32) * samples->length >> 32);
        const NamedRange *range = profile_range_at(profile, samples->address[row]);
        builder->hits[range ? range - profile->ranges : profile->range_count]++;
    }
    return builder->hits != NULL;
}

// It grows with the size and with the accesses, but more slowly than either.
static double earned_height(const MemoryRegion *region) {
    return cbrt((double)region->counts.accesses) * sqrt((double)(region->end - region->start));
}

static bool add_region(Builder *builder, const MemoryRegion *region) {
    const Profile *profile = builder->profiles[0];
    uint64_t size = region->end - region->start;
    double least = region->counts.accesses >= builder->fewest_accesses ? builder->least_height : 0;
    double per_byte = fmax(earned_height(region), least) / (double)size;
    uint64_t done = region->start;
    for (uint32_t i = profile_range_from(profile, done);
         i < profile->range_count && profile->ranges[i].start < region->end; i++) {
        const NamedRange *range = &profile->ranges[i];
        MemorySpan span = {range->start > done ? range->start : done,
                           range->end < region->end ? range->end : region->end};
        uint64_t bytes = span.end - span.start;
        bool is_busy = builder->hits[i] > SURVEYED_ROWS / BUSY_PART;
        if (!(is_busy || bytes > size / LARGE_PART) || !is_in_all(builder, range)) {
            continue;
        }
        if (!add_band(builder, (MemorySpan){done, span.start}, per_byte, "") ||
            !add_band(builder, span, fmax(per_byte, is_busy ? builder->least_height / (double)bytes : 0),
                      range->name)) {
            return false;
        }
        done = span.end;
    }
    return add_band(builder, (MemorySpan){done, region->end}, per_byte,
                    done == region->start ? region->label : "");
}

bool plot_axis_build(const Profile *const *profiles, uint32_t count, PlotAxis *out_axis, Error *error) {
    *out_axis = (PlotAxis){0};
    MemoryRegions regions;
    if (!memory_regions_find_common(profiles, count, NULL, &regions, error)) {
        return false;
    }
    Builder builder = {profiles, count, .axis = out_axis};
    builder.fewest_accesses = regions.counts.accesses / USED_PART;
    double earned = 0;
    uint32_t used_count = 0;
    for (uint32_t i = 0; i < regions.count; i++) {
        earned += earned_height(&regions.items[i]);
        used_count += regions.items[i].counts.accesses >= builder.fewest_accesses;
    }
    builder.least_height = earned * fmin(LEAST_SHARE, MOST_GIVEN_AWAY / fmax(used_count, 1));
    bool ok = survey(&builder);
    for (uint32_t i = 0; ok && i < regions.count; i++) {
        ok = add_region(&builder, &regions.items[i]);
    }
    free(builder.hits);
    memory_regions_free(&regions);
    if (ok && out_axis->count == 0) {
        return true;
    }
    out_axis->starts = ok ? calloc(out_axis->count, sizeof(uint64_t)) : NULL;
    if (!out_axis->starts) {
        plot_axis_free(out_axis);
        return FAIL_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < out_axis->count; i++) {
        PlotBand *band = &out_axis->bands[i];
        band->bottom *= (double)PLOT_AXIS_LENGTH / builder.height;
        band->per_byte *= (double)PLOT_AXIS_LENGTH / builder.height;
        out_axis->starts[i] = band->span.start;
    }
    return true;
}

void plot_axis_free(PlotAxis *axis) {
    free(axis->bands);
    free(axis->starts);
    *axis = (PlotAxis){0};
}

double plot_axis_place_of(const PlotAxis *axis, uint64_t address) {
    const PlotBand *band = &axis->bands[start_search(axis->starts, axis->count, address)];
    return address < band->span.start ? band->bottom
           : address < band->span.end ? band_place_of(band, address)
                                      : band_top(band);
}

const PlotBand *plot_axis_band_at(const PlotAxis *axis, double place) {
    uint32_t low = 0;
    for (uint32_t high = axis->count; low + 1 < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (axis->bands[middle].bottom <= place) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &axis->bands[low];
}

static uint64_t address_at(const PlotAxis *axis, double place) {
    const PlotBand *band = plot_axis_band_at(axis, place);
    double offset = fmax((place - band->bottom) / band->per_byte, 0);
    uint64_t last = band->span.end - band->span.start - 1;
    return band->span.start + (offset < (double)last ? (uint64_t)offset : last);
}

MemorySpan plot_axis_span(const PlotAxis *axis, double bottom, double top) {
    return (MemorySpan){address_at(axis, bottom), address_at(axis, fmax(bottom, top)) + 1};
}
