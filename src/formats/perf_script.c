// Sorts the lines of `perf script` into samples. A sample ends at the next header, not at an empty line,
// since editors and shells add and remove those.
#include "base/array.h"
#include "formats/perf_read.h"
#include "formats/perf_samples.h"

#include <stdlib.h>

typedef struct KeptText {
    char *data;
    size_t length, capacity;
} KeptText;

typedef struct Script {
    LineReader lines;
    PerfLayout layout;
    PerfSamples samples;
    bool is_in_sample;
    bool follows_gap; // The last line was empty.
    uint64_t header_number;
    KeptText extras; // A frame in there counts only if no call chain follows: it may be a data address.
    KeptText mended;
} Script;

static bool append(KeptText *kept, Text text, Error *error) {
    if (kept->length + text.length > MAX_LINE_SIZE) {
        return FAIL_LINE_TOO_LONG(error);
    }
    if (!ARRAY_RESERVE(kept->data, kept->capacity, kept->length + text.length + 1)) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    memcpy(kept->data + kept->length, text.data, text.length);
    kept->length += text.length;
    return true;
}

static bool take_lone_frame(Script *script) {
    Text extras = {script->extras.data, script->extras.length};
    script->extras.length = 0;
    PerfFrame frame;
    return extras.length == 0 || !perf_parse_lone_frame(extras, &frame) ||
           perf_samples_add_frame(&script->samples, &frame);
}

static bool end_sample(Script *script) {
    if (!script->is_in_sample) {
        return true;
    }
    script->is_in_sample = false;
    if (script->samples.depth == 0) {
        if (script->layout == PERF_NAMED) {
            lines_skip(&script->lines, script->header_number);
            return true;
        }
        bool has_empty_chain = script->follows_gap && perf_samples_event(&script->samples)->has_chains;
        if (!has_empty_chain && !take_lone_frame(script)) {
            return false;
        }
    }
    return perf_samples_end(&script->samples);
}

static bool begin_sample(Script *script, const PerfHeader *header) {
    if (!end_sample(script) || !perf_samples_begin(&script->samples, header)) {
        return false;
    }
    script->is_in_sample = true;
    script->header_number = script->lines.number;
    script->extras.length = 0;
    return header->extras.length == 0 || append(&script->extras, header->extras, script->lines.error);
}

static bool lacks_module(const Script *script, const PerfFrame *frame) {
    return script->samples.has_modules && !perf_parse_symbol(frame).has_module;
}

// A stack that has lost its outer frames would be drawn in the wrong place, so it is dropped.
static bool cut_off(Script *script, bool is_within_sample) {
    script->lines.is_cut_off = true;
    script->is_in_sample = script->is_in_sample && !is_within_sample;
    return true;
}

static bool read_header(Script *script, const PerfHeader *header) {
    if (script->lines.is_unterminated && script->samples.events.count > 0) {
        // The sample before shows what a whole one has.
        const PerfEvent *event = perf_samples_event(&script->samples);
        if (!end_sample(script)) {
            return false;
        }
        PerfFrame frame;
        bool has_frame = perf_parse_lone_frame(header->extras, &frame);
        if (event->has_chains || (event->name.length > 0 && header->event.length == 0) ||
            (has_frame ? lacks_module(script, &frame) : script->samples.depth > 0)) {
            return cut_off(script, false);
        }
    }
    return begin_sample(script, header);
}

static bool read_frame(Script *script, const PerfFrame *frame) {
    if (script->layout == PERF_HEADLESS && (script->follows_gap || !script->is_in_sample) &&
        !begin_sample(script, &(PerfHeader){.task = text_of("")})) {
        return false;
    }
    if (!script->is_in_sample) {
        lines_skip(&script->lines, script->lines.number);
        return true;
    }
    if (script->lines.is_unterminated && lacks_module(script, frame)) {
        return cut_off(script, true);
    }
    perf_samples_event(&script->samples)->has_chains = true;
    return perf_samples_add_frame(&script->samples, frame);
}

static bool is_untimed_header(const Script *script, Text line, PerfHeader *out_header) {
    if (script->layout == PERF_TIMED || script->layout == PERF_HEADLESS || *line.data == '\t') {
        return false;
    }
    *out_header = perf_parse_untimed_header(line);
    PerfFrame frame;
    if (script->layout == PERF_FLAT) {
        return perf_find_lone_frame(line) != NULL;
    }
    if (script->layout == PERF_NAMED) {
        return !text_starts_with(line, "  ") && !perf_parse_frame(line, &frame) &&
               (script->follows_gap || !script->is_in_sample || script->samples.depth == 0);
    }
    // "Error: ..." has the look of an event too.
    return out_header->event.length > 0 &&
           (perf_parse_task(out_header->task).has_id ||
            (!(*out_header->event.data >= 'A' && *out_header->event.data <= 'Z') &&
             (out_header->extras.length == 0 || perf_parse_lone_frame(out_header->extras, &frame))));
}

static bool read_other_line(Script *script, Text line) {
    PerfSourceLine source;
    if (script->is_in_sample && is_blank(*line.data) && perf_parse_source_line(line, &source)) {
        if (script->samples.depth == 0 && !take_lone_frame(script)) {
            return false;
        }
        if (script->samples.depth > 0) {
            return perf_samples_add_source(&script->samples, &source);
        }
    }
    if (script->lines.is_unterminated) {
        return cut_off(script, *line.data == '\t');
    }
    lines_skip(&script->lines, script->lines.number);
    // It may be a damaged header, whose frames must not join the sample before.
    return !script->follows_gap || end_sample(script);
}

static bool read_line(Script *script, Text line) {
    PerfFrame frame;
    PerfHeader header;
    bool has_tab = *line.data == '\t';
    if (has_tab && perf_parse_frame(line, &frame)) {
        return read_frame(script, &frame);
    }
    // Headers come before frames that have lost their tab, as a command such as `dd` reads as an address.
    bool is_timed = perf_parse_timed_header(line, &header);
    if ((!is_timed || *line.data == '#' || !header.has_period) && perf_is_remark(line)) {
        return true;
    }
    if (is_timed) {
        return read_header(script, &header);
    }
    if (perf_is_warning_body(line)) {
        lines_skip(&script->lines, script->lines.number);
        return true;
    }
    if (is_untimed_header(script, line, &header)) {
        return read_header(script, &header);
    }
    return perf_parse_frame(line, &frame) ? read_frame(script, &frame) : read_other_line(script, line);
}

// Joins the parts of a line that one or more of perf's messages have split. The result may be empty.
static bool mend_line(Script *script, Text *line, const char *message) {
    LineReader *lines = &script->lines;
    KeptText *mended = &script->mended;
    mended->length = 0;
    while (message) {
        if (!append(mended, text_between(line->data, message), lines->error)) {
            return false;
        }
        lines_skip(lines, lines->number);
        bool has_line = lines_next(lines, line);
        while (has_line && perf_is_warning_body(*line)) {
            lines_skip(lines, lines->number);
            bool owns_gap = text_ends_with(*line, "!");
            has_line = lines_next(lines, line);
            has_line = has_line && (!owns_gap || line->length > 0 || lines_next(lines, line));
        }
        *line = has_line ? *line : text_of("");
        message = perf_find_message(*line);
    }
    if (!append(mended, *line, lines->error)) {
        return false;
    }
    *line = trim_end((Text){mended->data, mended->length});
    return true;
}

static bool read_lines(Script *script) {
    Text line;
    while (!script->lines.failed && lines_next(&script->lines, &line)) {
        const char *message =
            line.length > 0 && line.data[line.length - 1] != ')' ? perf_find_message(line) : NULL;
        if ((message && !mend_line(script, &line, message)) ||
            (line.length > 0 && !script->lines.failed && !read_line(script, line))) {
            return lines_blame(&script->lines);
        }
        if (line.length == 0 && script->lines.is_unterminated && !script->follows_gap &&
            script->is_in_sample && script->lines.input->cursor[-1] != '\r' &&
            perf_samples_event(&script->samples)->has_chains) {
            cut_off(script, true); // Only a frame's indent is left.
        }
        script->follows_gap = line.length == 0;
    }
    if (script->lines.is_stream_cut) {
        cut_off(script, !script->follows_gap);
    }
    return !script->lines.failed && (end_sample(script) || lines_blame(&script->lines));
}

bool perf_script_read(Reading *reading) {
    Input *input = reading->input;
    PerfLayout layout = perf_layout_of((Text){input->cursor, input_available(input)});
    Script script = {
        .lines = {input, reading->error},
        .layout = layout == PERF_NOT_PERF ? PERF_TIMED : layout,
        .samples = {reading->error},
    };
    bool ok = read_lines(&script) && perf_events_choose(&script.samples.events, reading);
    lines_warn(&script.lines, "part of a sample", reading->warnings);
    perf_samples_free(&script.samples);
    free(script.extras.data);
    free(script.mended.data);
    return ok;
}
