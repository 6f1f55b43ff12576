// Recognises the output of `perf script`, and the lines in it that are not samples.
#include "base/array.h"
#include "formats/perf/perf_read.h"
#include "formats/perf/perf_syntax.h"

enum {
    // No more than every head has, so that the answer does not depend on how the input was read.
    SURVEY_SIZE = 128 * 1024
};

typedef struct Message {
    const char *start, *end;
} Message;

static const Message messages[] = {
    {"Failed to open ", "continuing without symbols"},
    {"no symbols found in ", "maybe install a debug package?"},
    {"Warning:", "Warning:"},
};

const char *perf_find_message(Text line) {
    // Every line may come by here, and nearly all end in something else.
    if (!text_ends_with(line, "s") && !text_ends_with(line, "?") && !text_ends_with(line, "g:")) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        if (text_ends_with(line, messages[i].end)) {
            const char *start = find_text(line, messages[i].start);
            return start ? start : line.data;
        }
    }
    return NULL;
}

bool perf_is_warning_body(Text line) {
    return (text_starts_with(line, "Processed ") && text_ends_with(line, "!")) ||
           text_equals(line, "Check IO/CPU overload!") || text_ends_with(line, " events recorded.");
}

static bool is_comment(Text line) {
    line = without_byte_order_mark(line);
    return text_equals(line, "#") || text_starts_with(line, "# ") || text_starts_with(line, "#\t");
}

bool perf_is_remark(Text line) {
    const char *record = find_text(line, "PERF_RECORD_");
    return is_comment(line) || (record && (record == line.data || is_blank(record[-1])));
}

typedef struct Survey {
    Text previous; // The last line that was not empty.
    bool follows_timed_header;
    size_t lines, flat_lines, event_lines;
    PerfLayout chains; // What stood over the first call chain.
    bool has_gaps;
} Survey;

// Other tools' reports have remarks in parentheses, as in "(in libc.dylib)" or "(serial)".
static bool has_likely_module(Text line, const PerfFrame *frame) {
    PerfSymbol symbol = perf_parse_symbol(frame);
    Text module = symbol.module;
    return symbol.has_module &&
           (*line.data == '\t' || module.length == 0 || *module.data == '[' || find_text(module, "/") ||
            (find_text(module, ".") && !find_text(module, " ")));
}

// An indented number and a word is not yet a frame.
static bool is_surely_frame(Text line) {
    PerfFrame frame;
    return perf_parse_frame(line, &frame) &&
           (frame.has_offset || has_likely_module(line, &frame) ||
            (*line.data == '\t' && perf_find_lone_frame(line) == line.data));
}

static void survey_untimed_line(Survey *survey, Text line) {
    PerfHeader header = perf_parse_untimed_header(line);
    PerfFrame frame;
    survey->lines++;
    survey->flat_lines += *line.data != '\t' && perf_find_lone_frame(line) &&
                          perf_parse_lone_frame(header.extras, &frame) &&
                          frame.before_offset.length + header.event.length > 0;
    survey->event_lines +=
        header.event.length > 0 && perf_parse_task(header.task).has_id && is_blank(*line.data);
    if (survey->chains == PERF_NOT_PERF && is_surely_frame(line)) {
        survey->chains = PERF_HEADLESS;
    }
    if (survey->chains == PERF_HEADLESS && survey->previous.length > 0 && is_surely_frame(line) &&
        !is_surely_frame(survey->previous) && !is_blank(*survey->previous.data)) {
        survey->chains = perf_parse_untimed_header(survey->previous).event.length ? PERF_EVENTS : PERF_NAMED;
    }
}

PerfLayout perf_layout_of(Text head) {
    Text rest = {head.data, head.length < SURVEY_SIZE ? head.length : SURVEY_SIZE};
    Survey survey = {0};
    bool has_perf_comments = false;
    while (rest.length > 0) {
        Text line = take_line(&rest);
        has_perf_comments = has_perf_comments || text_starts_with(line, "# captured on");
        survey.has_gaps = survey.has_gaps || (line.length == 0 && survey.lines > 0 && rest.length > 0);
        if (line.length == 0 || is_comment(line) || perf_find_message(line) || perf_is_warning_body(line)) {
            continue;
        }
        PerfHeader header;
        PerfFrame frame;
        // A name in a folded stack can hold what looks like a time, as in "main;step 1.5: load: 3".
        bool is_timed = perf_parse_timed_header(line, &header) &&
                        (!find_text(header.task, ";") || perf_parse_task(header.task).has_id);
        if (is_timed ? header.event.length > 0 || perf_parse_lone_frame(header.extras, &frame) ||
                           perf_is_remark(line)
                     : survey.follows_timed_header && is_surely_frame(line)) {
            return PERF_TIMED;
        }
        survey.follows_timed_header = is_timed;
        survey_untimed_line(&survey, line);
        survey.previous = line;
    }
    if (survey.lines == 0) {
        return has_perf_comments ? PERF_TIMED : PERF_NOT_PERF;
    }
    if (survey.flat_lines > survey.lines / 2 && (!survey.has_gaps || survey.chains == PERF_NOT_PERF)) {
        return PERF_FLAT;
    }
    return survey.chains == PERF_NOT_PERF && survey.event_lines > survey.lines / 2 ? PERF_EVENTS
                                                                                   : survey.chains;
}

bool perf_script_detect(Text head) {
    // Files from a crashed machine can end in zeros, but binary formats have them sooner.
    return !memchr(head.data, '\0', head.length < 64 ? head.length : 64) &&
           perf_layout_of(head) != PERF_NOT_PERF;
}
