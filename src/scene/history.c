#include "scene/history.h"

static Scene *present(History *history) {
    return &history->scenes[(history->end - 1) % (MAX_UNDO_STEPS + 1)];
}

bool history_record(History *history, const Scene *scene, bool amends) {
    // Padding that differs makes, at worst, a step that does nothing.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (history->end > 0 && memcmp(present(history), scene, sizeof *scene) == 0) {
        return false;
    }
    history->end += !amends || !history_can_undo(history);
    history->oldest += history->end - history->oldest > MAX_UNDO_STEPS + 1;
    history->redo_end = history->end;
    memcpy(present(history), scene, sizeof *scene);
    return true;
}

bool history_can_undo(const History *history) {
    return history->end > history->oldest + 1;
}

bool history_can_redo(const History *history) {
    return history->end < history->redo_end;
}

const Scene *history_undo(History *history) {
    history->end -= history_can_undo(history);
    return present(history);
}

const Scene *history_redo(History *history) {
    history->end += history_can_redo(history);
    return present(history);
}
