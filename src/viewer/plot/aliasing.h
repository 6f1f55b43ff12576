// The aliasing panel: who reads and writes what is selected on the access plot, and which addresses two
// functions share.
#pragma once

#include "analysis/memory/memory_use.h"
#include "viewer/commands/commands.h"

#define SHARED_COLOR ((Color){64, 200, 150, 255})

enum {
    MAX_LISTED_USERS = 512,
    MAX_LISTED_RANGES = 512,
    USER_ROWS = 6,
    SHARED_ROWS = 4,
};

typedef struct UserList {
    const Profile *profile; // These two are the question. NULL until there is an answer.
    Filters filters;
    MemoryLabel label; // Of the addresses that were asked about.
    AccessCounts counts;
    uint32_t count, listed_count;
    MemoryUser items[MAX_LISTED_USERS];
} UserList;

typedef struct SharedList {
    const Profile *profile; // The same.
    uint32_t pane, functions[2];
    uint64_t bytes, touched_bytes[2];
    uint32_t count;
    SharedRange items[MAX_LISTED_RANGES];
    MemoryLabel labels[MAX_LISTED_RANGES];
} SharedList;

typedef struct Aliasing {
    UserList users, next_users; // The worker fills the second of each.
    SharedList shared, next_shared;
    uint32_t first_user, first_range;
    bool is_unseen; // The panel has opened out of view, and the user has yet to turn to it.
} Aliasing;

// aliasing.c
uint32_t aliasing_pane(const Viewer *viewer);
// NULL unless two functions are chosen and the answer is in.
const SharedList *aliasing_shared(const Viewer *viewer);
bool aliasing_job_run(Job *job);
// Starts a job if a list lags behind, and returns whether it did. The worker must be idle.
bool aliasing_request(Viewer *viewer);
void aliasing_take(Viewer *viewer, const Job *job);
CommandAction act_aliasing, act_alias, act_alias_row, act_alias_clear, act_alias_of, act_alias_range,
    act_aliasing_scroll, act_shared_scroll;
CommandTest shows_aliasing, can_alias, has_user_row, has_aliased, has_alias_pane, is_alias_pane,
    has_shared_range, can_scroll_aliasing, can_scroll_shared;

// aliasing_place.c. The panel is placed again if the plot now lies behind it.
void aliasing_leave_plot(Viewer *viewer);
// These go before and after it is drawn.
void aliasing_place(Viewer *viewer, float width, float height);
void aliasing_show_way(Viewer *viewer);

// draw_aliasing.c
void draw_aliasing(Viewer *viewer);
