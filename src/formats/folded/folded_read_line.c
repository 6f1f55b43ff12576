// The syntax of one line of folded stacks, and telling such lines from prose.
#include "formats/folded/folded_read.h"

enum {
    SURVEY_SIZE = 64 * 1024,
    MAX_EXPONENT_DIGITS = 3,
};

static const char *skip_digits(const char *cursor, const char *end) {
    while (cursor < end && is_digit(*cursor)) {
        cursor++;
    }
    return cursor;
}

// awk and Python print large and small numbers as "1.2e+06".
static bool parse_exponent(Text text, ptrdiff_t *out_exponent) {
    *out_exponent = 0;
    if (text.length == 0) {
        return true;
    }
    const char *end = text_end(text);
    bool has_sign = text.length > 1 && (text.data[1] == '+' || text.data[1] == '-');
    const char *digits = text.data + 1 + has_sign;
    if ((*text.data | 0x20) != 'e' || digits == end || end - digits > MAX_EXPONENT_DIGITS ||
        skip_digits(digits, end) != end) {
        return false;
    }
    for (; digits < end; digits++) {
        *out_exponent = *out_exponent * 10 + (*digits - '0');
    }
    *out_exponent *= text.data[1] == '-' ? -1 : 1;
    return true;
}

// The digits on both sides of the point as one row, with zeros beyond its ends.
static unsigned digit_at(Text whole, Text fraction, ptrdiff_t index) {
    if (index < 0 || (size_t)index >= whole.length + fraction.length) {
        return 0;
    }
    size_t place = (size_t)index;
    return (unsigned)((place < whole.length ? whole.data[place] : fraction.data[place - whole.length]) - '0');
}

static bool parse_count(Text word, FoldedCount *out_count) {
    const char *end = text_end(word);
    Text whole = text_between(word.data, skip_digits(word.data, end));
    const char *after_point = text_end(whole) + (text_end(whole) < end && *text_end(whole) == '.');
    Text fraction = text_between(after_point, skip_digits(after_point, end));
    ptrdiff_t digits = (ptrdiff_t)(whole.length + fraction.length);
    ptrdiff_t exponent;
    if (digits == 0 || !parse_exponent(text_between(text_end(fraction), end), &exponent)) {
        return false;
    }
    FoldedCount count = {0};
    ptrdiff_t point = (ptrdiff_t)whole.length + exponent;
    for (ptrdiff_t i = 0; i < point; i++) {
        count.whole =
            count.whole > INT64_MAX / 10 ? UINT64_MAX : count.whole * 10 + digit_at(whole, fraction, i);
    }
    for (ptrdiff_t i = point; point < digits && i < point + FOLDED_DECIMALS; i++) {
        count.fraction = count.fraction * 10 + digit_at(whole, fraction, i);
    }
    for (ptrdiff_t i = point + FOLDED_DECIMALS; i < digits; i++) {
        count.is_rounded = count.is_rounded || digit_at(whole, fraction, i) != 0;
    }
    count.fraction += digit_at(whole, fraction, point + FOLDED_DECIMALS) >= 5;
    *out_count = count;
    return true;
}

bool folded_take_count(Text *line, FoldedCount *out_count) {
    Text word = last_word(*line);
    if (word.length == line->length || !parse_count(word, out_count)) {
        return false;
    }
    *line = trim_end(text_between(line->data, word.data));
    return true;
}

// JavaScript's private methods start with the same sign.
bool folded_is_comment(Text line) {
    FoldedCount count;
    return text_starts_with(line, "#") &&
           (line.length == 1 || is_blank(line.data[1]) || !folded_take_count(&line, &count));
}

// In prose, a blank follows a semicolon.
static bool has_two_frames(Text stack) {
    for (size_t i = 1; i < stack.length; i++) {
        if (stack.data[i - 1] == ';' && !is_blank(stack.data[i])) {
            return true;
        }
    }
    return false;
}

// "main", "get total" or "run (app.py:3)", but not "the meeting is at".
static bool could_be_function(Text name) {
    size_t blanks = 0;
    for (size_t i = 0; i < name.length; i++) {
        blanks += is_blank(name.data[i]);
    }
    return blanks < 2 || find_text(name, "(") || find_text(name, "::") || find_text(name, "_");
}

bool folded_detect(Text head) {
    size_t stacks = 0;
    size_t functions = 0;
    size_t phrases = 0;
    size_t spaced_stacks = 0; // "main; parse 12"
    size_t others = 0;
    for (Text rest = head; rest.length > 0 && head.length - rest.length < SURVEY_SIZE;) {
        Text line = take_line(&rest);
        FoldedCount count;
        if (line.length == 0 || folded_is_comment(line)) {
            continue;
        }
        if (memchr(line.data, '\0', line.length) || !folded_take_count(&line, &count)) {
            // The last may be cut off, by the end of the head or of the file.
            others += rest.length > 0 || text_ends_with(head, "\n") || !has_two_frames(line);
        } else if (has_two_frames(line)) {
            stacks++;
        } else {
            spaced_stacks += find_text(line, ";") != NULL;
            folded_take_count(&line, &count);
            ++*(could_be_function(line) ? &functions : &phrases);
        }
    }
    return stacks > 0 ? 2 * stacks + functions >= others
                      : (functions > phrases || spaced_stacks > 1) && others == 0;
}
