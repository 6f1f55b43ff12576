#include "cli/output/diff_sheet.h"

#include "cli/print.h"
#include "cli/save/report_markdown.h"

#include <inttypes.h>

void sheet_heading(const Sheet *sheet, const char *title) {
    printf(sheet->is_markdown ? "\n### %s\n\n" : "\n%s\n", title);
}

void sheet_label(const Sheet *sheet, const char *label) {
    if (sheet->is_markdown) {
        printf("- **%s** ", label);
    } else {
        printf("%-8s", label);
    }
}

void sheet_untrusted(const Sheet *sheet, const char *text) {
    if (!sheet->is_markdown) {
        print_harmless(stdout, text);
    } else if (strchr(text, '|')) {
        markdown_prose(stdout, text); // A bar ends a table's cell even inside a code span.
    } else {
        markdown_code(stdout, text_of(text));
    }
}

void sheet_table(Sheet *sheet, const Column *columns) {
    *sheet = (Sheet){sheet->is_markdown, columns, 0};
    for (const Column *column = columns; column->title; column++) {
        sheet_cell(sheet, column->title);
    }
    sheet->next_column = 0;
    fputs(sheet->is_markdown ? "| Function |\n" : "Function\n", stdout);
    if (sheet->is_markdown) {
        for (const Column *column = columns; column->title; column++) {
            fputs(column->width < 0 ? "|---" : "|--:", stdout);
        }
        fputs("|---|\n", stdout);
    }
}

void sheet_cell(Sheet *sheet, const char *text) {
    int width = sheet->columns[sheet->next_column++].width;
    if (sheet->is_markdown) {
        printf("| %s ", text);
    } else {
        // printf pads by bytes, and the micro sign has two.
        printf("%*s  ", width + (strstr(text, "µ") != NULL), text);
    }
}

void sheet_function(Sheet *sheet, const ProfileFrame *frame) {
    sheet->next_column = 0;
    fputs(sheet->is_markdown ? "| " : "", stdout);
    sheet_untrusted(sheet, frame->name);
    const char *module = path_ending(frame->module, 1);
    const char *place = *frame->file                  ? path_ending(frame->file, 2)
                        : strstr(frame->name, module) ? ""
                                                      : module;
    if (*place) {
        fputs(sheet->is_markdown ? " in " : "  ", stdout);
        sheet_untrusted(sheet, place);
        if (frame->line > 0) {
            printf(":%" PRIu32, frame->line);
        }
    }
    if (frame->kind == FRAME_OVERHEAD) {
        fputs(sheet->is_markdown ? " (profiler overhead)" : "  (profiler overhead)", stdout);
    }
    fputs(sheet->is_markdown ? " |\n" : "\n", stdout);
}
