#include "analysis/matcher.h"

#include <pcre2.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    MATCH_LIMIT = 1000000,
    DEPTH_LIMIT = 100000,
    HEAP_LIMIT_KIB = 32 * 1024,
    // PCRE2's limits start afresh at each position of each name, so all of them also share a budget.
    FIRST_STEPS = 10000000,
    STEPS_PER_BYTE = 100,
};

struct Matcher {
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *context;
    int64_t steps_left;
    size_t position;
};

// Called before each item of an expression. One item can run over the whole name, so distance counts too.
static int spend_steps(pcre2_callout_block *block, void *context) {
    Matcher *matcher = context;
    matcher->steps_left -= 1 + llabs((long long)block->current_position - (long long)matcher->position);
    matcher->position = block->current_position;
    return matcher->steps_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static pcre2_code *compile(Text pattern, uint32_t flags, Error *error) {
    int code = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)pattern.data, pattern.length, flags, &code, &offset, NULL);
    if (!compiled && code == PCRE2_ERROR_HEAP_FAILED) {
        (void)FAIL_OUT_OF_MEMORY(error);
    } else if (!compiled) {
        PCRE2_UCHAR reason[160];
        pcre2_get_error_message(code, reason, sizeof reason);
        error_format(error, ERROR_USAGE, "/%.*s/ is not a regular expression: %s", (int)pattern.length,
                     pattern.data, (const char *)reason);
    }
    return compiled;
}

static Matcher *create(Text pattern, uint32_t flags, Error *error) {
    pcre2_code *code = compile(pattern, flags | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, error);
    if (!code && error->code == ERROR_USAGE && (flags & PCRE2_LITERAL)) {
        code = compile(pattern, flags, error); // Text that is not UTF-8 is bytes.
    }
    if (!code) {
        return NULL;
    }
    Matcher *matcher = malloc(sizeof *matcher);
    if (!matcher) {
        pcre2_code_free(code);
    } else {
        *matcher = (Matcher){code, pcre2_match_data_create(1, NULL), pcre2_match_context_create(NULL),
                             .steps_left = FIRST_STEPS};
    }
    if (!matcher || !matcher->data || !matcher->context) {
        matcher_destroy(matcher);
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
    pcre2_set_depth_limit(matcher->context, DEPTH_LIMIT);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    pcre2_set_callout(matcher->context, spend_steps, matcher);
    return matcher;
}

Matcher *matcher_create(Text pattern, MatcherOptions options, Error *error) {
    uint32_t flags = options.is_regex ? PCRE2_AUTO_CALLOUT : PCRE2_LITERAL;
    if (options.is_lenient) {
        Matcher *capital = create(text_of("\\p{Lu}"), 0, error);
        if (!capital) {
            return NULL;
        }
        Verdict verdict = matcher_test(capital, pattern);
        matcher_destroy(capital);
        if (verdict == VERDICT_OUT_OF_MEMORY) {
            (void)FAIL_OUT_OF_MEMORY(error);
            return NULL;
        }
        flags |= verdict == VERDICT_YES ? 0 : PCRE2_CASELESS;
    }
    return create(pattern, flags, error);
}

void matcher_destroy(Matcher *matcher) {
    if (matcher) {
        pcre2_match_context_free(matcher->context);
        pcre2_match_data_free(matcher->data);
        pcre2_code_free(matcher->code);
        free(matcher);
    }
}

Verdict matcher_test(Matcher *matcher, Text name) {
    matcher->position = 0;
    matcher->steps_left =
        (matcher->steps_left > 0 ? matcher->steps_left : 0) + STEPS_PER_BYTE * ((int64_t)name.length + 1);
    int result =
        pcre2_match(matcher->code, (PCRE2_SPTR)name.data, name.length, 0, 0, matcher->data, matcher->context);
    if (result == PCRE2_ERROR_NOMEMORY) {
        return VERDICT_OUT_OF_MEMORY;
    }
    return result >= 0 ? VERDICT_YES : result == PCRE2_ERROR_NOMATCH ? VERDICT_NO : VERDICT_GAVE_UP;
}
