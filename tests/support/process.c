#include "support/process_system.h"
#include "support/testing.h"

static char *read_and_close(FILE *stream) {
    require(fseek(stream, 0, SEEK_END) == 0);
    long size = ftell(stream);
    require(size >= 0 && fseek(stream, 0, SEEK_SET) == 0);
    char *text = calloc((size_t)size + 1, 1);
    require(text && fread(text, 1, (size_t)size, stream) == (size_t)size);
    fclose(stream);
    return text;
}

ProcessResult process_wait(Process *process) {
    int status = process_wait_for_status(process);
    ProcessResult result = {
        .status = status,
        .output = read_and_close(process->output),
        .errors = read_and_close(process->errors),
    };
    *process = (Process){0};
    return result;
}

ProcessResult process_run_with(const char *const *arguments, ProcessOptions options) {
    Process process = process_start(arguments, options);
    return process_wait(&process);
}

ProcessResult process_run(const char *const *arguments) {
    return process_run_with(arguments, (ProcessOptions){0});
}

void process_result_free(ProcessResult *result) {
    free(result->output);
    free(result->errors);
    *result = (ProcessResult){0};
}
