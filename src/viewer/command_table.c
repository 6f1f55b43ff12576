#include "viewer/actions.h"

static const char *const OFF_ON[] = {"off", "on", NULL};
static const char *const ORDERS[] = {[ORDER_BY_WEIGHT] = "weight", [ORDER_BY_NAME] = "name", NULL};
static const char *const MEASURES[] = {"cost", "depth", NULL};
static const char *const HEAT_PLACES[] = {[HEAT_UNDER_GRAPH] = "graph", [HEAT_ON_DESK] = "desk", NULL};
static const char *const THREAD_LISTS[] = {
    [LIST_OF_TYPES] = "types", [LIST_OF_THREADS] = "threads", [LIST_OF_UNEVEN] = "uneven", NULL};
static const char *const COSTS[] = {"self", "total", NULL};
static const char *const MENUS[] = {[MENU_VIEW] = "view",   [MENU_PLACE] = "place",     [MENU_SAVE] = "save",
                                    [MENU_FRAME] = "frame", [MENU_COMPARE] = "compare", NULL};
static const char *const PANELS[] = {[PANEL_TABLE] = "table",     [PANEL_CHANGES] = "changes",
                                     [PANEL_THREADS] = "threads", [PANEL_SOURCE] = "source",
                                     [PANEL_FIND] = "find",       [PANEL_NOTE] = "note",
                                     [PANEL_MENU] = "menu",       [PANEL_NOTICE] = "notice",
                                     [PANEL_HELP] = "help",       NULL};

#define SWITCH .argument = ARGUMENT_OPTIONAL_CHOICE, .choices = OFF_ON, .number = -1

// clang-format off
static const ViewerCommand COMMANDS[COMMAND_COUNT] = {
    [COMMAND_SELECT] = {"select", .argument = ARGUMENT_FRAME},
    [COMMAND_CLEAR] = {"clear", "×", "Close, or clear the selection", "Escape", {KEY_ESCAPE},
        .run = act_clear, .phrase = "clear selection"},
    [COMMAND_PARENT] = {"parent", "↓ Caller", "Select the caller, a callee", "↓  ↑", {KEY_DOWN},
        .run = act_parent, .is_available = has_parent},
    [COMMAND_CHILD] = {"child", "↑ Callee", .keys = {KEY_UP},
        .run = act_child, .is_available = has_child},
    [COMMAND_PREVIOUS] = {"previous", "←", "Select a sibling", "←  →", {KEY_LEFT},
        .run = act_sibling, .is_available = has_previous, .number = -1},
    [COMMAND_NEXT] = {"next", "→", .keys = {KEY_RIGHT},
        .run = act_sibling, .is_available = has_next, .number = 1},
    [COMMAND_HEAVIEST] = {"heaviest", "Heaviest path", "Follow the heaviest path", "G", {'g'},
        .run = act_heaviest, .is_available = has_child, .phrase = "heaviest path", .phrase_points = true},

    [COMMAND_ZOOM] = {"zoom", "Zoom", "Zoom to the selection", "Enter", {KEY_ENTER}, ARGUMENT_OPTIONAL_FRAME,
        .run = act_zoom, .is_available = has_subject, .phrase = "zoom in", .phrase_points = true},
    [COMMAND_MAGNIFY] = {"magnify", "Magnify", "Magnify around it", "M", {'m'},
        .run = act_magnify, .is_available = has_subject, .phrase = "magnify this", .phrase_points = true},
    [COMMAND_CRUMB] = {"crumb", .argument = ARGUMENT_ORDINAL, .run = act_crumb, .is_available = has_crumb},
    [COMMAND_BACK] = {"back", "← Back", "Go back", "Backspace", {KEY_BACKSPACE},
        .run = act_back, .is_available = can_go_back, .phrase = "go back"},
    [COMMAND_FORWARD] = {"forward", "→", "Go forward", "F", {'f'},
        .run = act_forward, .is_available = can_go_forward, .phrase = "go forward"},
    [COMMAND_RESET] = {"reset", "Reset", "Show everything", "Home", {KEY_HOME},
        .run = act_reset, .is_available = can_reset, .phrase = "show everything"},
    [COMMAND_DEEPER] = {"deeper", "▲", "Scroll the depth", "Page Up, Down", {KEY_PAGE_UP},
        .run = act_page, .is_available = has_rows_beyond, .number = 1},
    [COMMAND_SHALLOWER] = {"shallower", "▼", .keys = {KEY_PAGE_DOWN},
        .run = act_page, .is_available = has_rows_behind, .number = -1},
    [COMMAND_WIDER] = {"wider", NULL, "Stretch, narrow", "+  −", {'+', '='}, .run = act_stretch, .number = 2},
    [COMMAND_NARROWER] = {"narrower", .keys = {'-'}, .run = act_stretch, .number = 0.5},
    [COMMAND_SCROLL] = {"scroll", .argument = ARGUMENT_NUMBER, .run = act_scroll},
    [COMMAND_PAN] = {"pan", .argument = ARGUMENT_NUMBER, .run = act_pan},
    [COMMAND_STRETCH] = {"stretch", .argument = ARGUMENT_POSITIVE_NUMBER, .run = act_stretch},
    [COMMAND_UNDO] = {"undo", "Undo", "Undo, redo", "Z  Y", {'z'}, .run = act_undo, .is_available = can_undo,
        .phrase = "undo that"},
    [COMMAND_REDO] = {"redo", "Redo", .keys = {'y'}, .run = act_redo, .is_available = can_redo},

    [COMMAND_ORDER] = {"order", NULL, "Order by weight or name", "O", {'o'}, ARGUMENT_OPTIONAL_CHOICE, ORDERS,
        .run = act_order, .is_on = is_ordered_so, .number = -1},
    [COMMAND_ICICLE] = {"icicle", "Icicle", "Flame or icicle", "V", {'v'}, SWITCH,
        .run = act_icicle, .is_on = is_icicle},
    [COMMAND_INVERT] = {"invert", "Inverted", "Hot leaves first", "L", {'l'}, SWITCH,
        .run = act_invert, .is_on = is_inverted, .phrase = "hot leaves"},
    [COMMAND_COLLAPSE] = {"collapse", "Collapse recursion", "Collapse recursion", "R", {'r'}, SWITCH,
        .run = act_collapse, .is_on = is_collapsed},
    [COMMAND_IDLE] = {"idle", "Idle time", "Show or hide idle time", "I", {'i'}, SWITCH,
        .run = act_idle, .is_available = has_idle_and_work, .is_on = shows_idle},
    [COMMAND_CALLERS] = {"callers", "All callers", "All callers, all callees", ",  .", {','}, ARGUMENT_OPTIONAL_FRAME,
        .run = act_scope, .is_available = can_scope, .number = SCOPE_CALLERS},
    [COMMAND_CALLEES] = {"callees", "All callees", .keys = {'.'}, .argument = ARGUMENT_OPTIONAL_FRAME,
        .run = act_scope, .is_available = can_scope, .number = SCOPE_CALLEES},
    [COMMAND_WHOLE] = {"whole", .run = act_whole, .is_available = is_scoped},
    [COMMAND_FOCUS] = {"focus", "Focus on it", "Focus on it, hide it", "J  K", {'j'}, ARGUMENT_OPTIONAL_TEXT,
        .run = act_filter_function, .is_available = can_filter_function},
    [COMMAND_HIDE] = {"hide", "Hide it", .keys = {'k'}, .argument = ARGUMENT_OPTIONAL_TEXT,
        .run = act_filter_function, .is_available = can_filter_function, .number = 1},
    [COMMAND_FOCUS_MODULE] = {"focus-module", "Focus on it", .run = act_filter_module, .is_available = has_module},
    [COMMAND_HIDE_MODULE] = {"hide-module", "Hide it",
        .run = act_filter_module, .is_available = has_module, .number = 1},
    [COMMAND_FOCUS_MATCHES] = {"focus-matches", "Focus", .run = act_filter_matches, .is_available = has_matches},
    [COMMAND_HIDE_MATCHES] = {"hide-matches", "Hide",
        .run = act_filter_matches, .is_available = has_matches, .number = 1},
    [COMMAND_UNFILTER] = {"unfilter", NULL, "Remove all filters", "U", {'u'}, ARGUMENT_OPTIONAL_ORDINAL,
        .run = act_unfilter, .is_available = has_filter},

    [COMMAND_TIME] = {"time", "Whole run", .argument = ARGUMENT_OPTIONAL_RANGE,
        .run = act_time, .is_available = can_set_time, .phrase = "whole run"},
    [COMMAND_HEAT_MAP] = {"heat-map", "Heat map", SWITCH,
        .run = act_heat_map, .is_on = is_heat_map_on, .phrase = "heat map"},
    [COMMAND_HEAT_COMPARE] = {"heat-compare", "Compare with" ELLIPSIS, SWITCH,
        .run = act_heat_compare, .is_available = can_compare_range, .is_on = compares_range},
    [COMMAND_HEAT_ZOOM] = {"heat-zoom", "Zoom", SWITCH,
        .run = act_heat_zoom, .is_available = can_zoom_heat, .is_on = is_heat_zoomed},
    [COMMAND_HEAT_PLACE] = {"heat-place", .argument = ARGUMENT_CHOICE, .choices = HEAT_PLACES,
        .run = act_heat_place, .is_available = shows_heat_map},

    [COMMAND_SEARCH] = {"search", "Find", "Search", "/", {'/'}, ARGUMENT_OPTIONAL_TEXT, .run = act_search},
    [COMMAND_FIND_THIS] = {"find-this", "Find this", "Find the selected function", "*", {'*'},
        .run = act_find_this, .is_available = has_function, .phrase = "find this", .phrase_points = true},
    [COMMAND_FIND_HOT] = {"find-hot", .argument = ARGUMENT_ORDINAL, .run = act_find_hot, .is_available = has_row},
    [COMMAND_NEXT_MATCH] = {"next-match", "→", "Next, previous match", "N  B", {'n'},
        .run = act_match, .is_available = has_matches, .number = 1, .phrase = "next match"},
    [COMMAND_PREVIOUS_MATCH] = {"previous-match", "←", .keys = {'b'},
        .run = act_match, .is_available = has_matches, .number = -1},
    [COMMAND_CLEAR_SEARCH] = {"clear-search", "Clear", .run = act_clear_search, .is_available = has_search},

    [COMMAND_COMPARE] = {"compare", .argument = ARGUMENT_CHOICE, .choices = arrangement_names,
        .run = act_arrange, .is_available = can_arrange, .is_on = is_arranged_so},
    [COMMAND_COLOR] = {"color", .argument = ARGUMENT_CHOICE, .choices = coloring_names,
        .run = act_color, .is_available = is_comparing, .is_on = is_colored_so},
    [COMMAND_CHANGES] = {"changes", "What changed", "What changed", "1", {'1'}, SWITCH,
        .run = act_changes, .is_available = is_comparing, .is_on = shows_changes, .phrase = "what changed"},
    [COMMAND_CHANGES_OF] = {"changes-of", .argument = ARGUMENT_CHOICE, .choices = MEASURES,
        .run = act_changes_of, .is_available = is_comparing, .is_on = shows_changes_of},
    [COMMAND_CHANGE] = {"change", .argument = ARGUMENT_ORDINAL, .run = act_change, .is_available = has_change},
    [COMMAND_CHANGES_SCROLL] = {"changes-scroll", .argument = ARGUMENT_NUMBER,
        .run = act_changes_scroll, .is_available = can_scroll_changes},
    [COMMAND_REPAIR] = {"repair", "Repair", SWITCH,
        .run = act_repair, .is_available = has_cut_stacks, .is_on = repairs_stacks},
    [COMMAND_SLICES] = {"slices", .argument = ARGUMENT_OPTIONAL_ORDINAL, .run = act_slices, .is_on = is_sliced_so},
    [COMMAND_FEWER_SLICES] = {"fewer-slices", "−",
        .run = act_step_slices, .is_available = can_step_slices, .number = -1},
    [COMMAND_MORE_SLICES] = {"more-slices", "+",
        .run = act_step_slices, .is_available = can_step_slices, .number = 1},
    [COMMAND_COMPARE_RANGES] = {"compare-ranges", .argument = ARGUMENT_TWO_RANGES, .run = act_compare_ranges},
    [COMMAND_SPREAD_CLUSTERS] = {"spread-clusters", "Spread along z", SWITCH,
        .run = act_spread_clusters, .is_on = spreads_clusters},
    [COMMAND_UNSPLIT] = {"unsplit", .run = act_unsplit, .is_available = is_split},
    [COMMAND_PART] = {"part", .argument = ARGUMENT_ORDINAL, .run = act_part, .is_available = has_part},

    [COMMAND_CHART] = {"chart", "Flame chart", SWITCH, .run = act_chart, .is_on = shows_chart},
    [COMMAND_CHART_TALL] = {"chart-tall", "Tall", SWITCH,
        .run = act_chart_tall, .is_available = has_chart, .is_on = is_chart_tall},
    [COMMAND_CHART_LANE] = {"chart-lane", .argument = ARGUMENT_ORDINAL, .run = act_chart_lane, .is_available = has_lane},
    [COMMAND_CHART_CALL] = {"chart-call", "Longest call", .run = act_chart_call, .is_available = has_marked_call},
    [COMMAND_CHART_BACK] = {"chart-back", "← Back", .run = act_chart_back, .is_available = can_chart_go_back},
    [COMMAND_CHART_RESET] = {"chart-reset", "Reset", .run = act_chart_reset, .is_available = can_reset_chart},
    [COMMAND_CHART_STRETCH] = {"chart-stretch", .argument = ARGUMENT_POSITIVE_NUMBER,
        .run = act_chart_stretch, .is_available = can_stretch_chart},
    [COMMAND_CHART_PAN] = {"chart-pan", .argument = ARGUMENT_NUMBER, .run = act_chart_pan, .is_available = has_chart},
    [COMMAND_CHART_SCROLL] = {"chart-scroll", .argument = ARGUMENT_NUMBER,
        .run = act_chart_scroll, .is_available = can_scroll_chart},
    [COMMAND_CHART_RANGE] = {"chart-range", "Keep this time", .run = act_chart_range, .is_available = is_chart_zoomed},

    [COMMAND_PLACE] = {"place", .argument = ARGUMENT_CHOICE, .choices = place_kind_names,
        .run = act_place, .is_on = is_placed_so},
    [COMMAND_RESIZE] = {"resize", .argument = ARGUMENT_POSITIVE_NUMBER, .run = act_resize},
    [COMMAND_GROW] = {"grow", "Larger", "Smaller, larger graph", "[  ]", {']'}, .run = act_resize, .number = 1.2},
    [COMMAND_SHRINK] = {"shrink", "Smaller", .keys = {'['}, .run = act_resize, .number = 1 / 1.2},
    [COMMAND_MARK] = {"mark", "Mark one", .run = act_mark},
    [COMMAND_UNMARK] = {"unmark", "Forget the last", .run = act_unmark, .is_available = has_marks},
    [COMMAND_PULL] = {"pull", "Pull out", "Pull the subtree out", "X", {'x'}, ARGUMENT_OPTIONAL_FRAME,
        .run = act_pull, .is_available = has_function},
    [COMMAND_CLOSE] = {"close", "Close", .run = act_close, .is_available = has_pulled_graph},
    [COMMAND_GRAPH] = {"graph", .argument = ARGUMENT_ORDINAL, .run = act_graph, .is_available = has_graph},

    [COMMAND_THREADS] = {"threads", "Threads", SWITCH,
        .run = act_threads, .is_on = shows_threads, .phrase = "thread panel"},
    [COMMAND_THREAD_LIST] = {"thread-list", .argument = ARGUMENT_CHOICE, .choices = THREAD_LISTS,
        .run = act_thread_list, .is_on = shows_thread_list},
    [COMMAND_THREADS_SCROLL] = {"threads-scroll", .argument = ARGUMENT_NUMBER,
        .run = act_threads_scroll, .is_available = can_scroll_threads},
    [COMMAND_THREAD] = {"thread", "Show all", .argument = ARGUMENT_OPTIONAL_TEXT,
        .run = act_thread, .is_available = can_keep_thread},
    [COMMAND_HIDE_THREAD] = {"hide-thread", .argument = ARGUMENT_OPTIONAL_TEXT, .run = act_hide_thread},
    [COMMAND_THREAD_GROUP] = {"thread-group", .argument = ARGUMENT_ORDINAL,
        .run = act_thread_group, .is_available = has_thread_group},
    [COMMAND_THREAD_TOGGLE] = {"thread-toggle", .argument = ARGUMENT_ORDINAL,
        .run = act_thread_toggle, .is_available = has_thread_group},
    [COMMAND_UNEVEN] = {"uneven", .argument = ARGUMENT_ORDINAL, .run = act_uneven, .is_available = has_uneven},
    [COMMAND_RADARS] = {"radars", "Radars", SWITCH, .run = act_radars, .is_on = shows_radars},

    [COMMAND_PIN] = {"pin", "Pin", "Pin it, with a note", "P", {'p'}, ARGUMENT_OPTIONAL_TEXT,
        .run = act_pin, .is_available = has_frame, .phrase = "pin this", .phrase_points = true},
    [COMMAND_NOTE] = {"note", "Note", .argument = ARGUMENT_OPTIONAL_ORDINAL, .run = act_note, .is_available = has_pin},
    [COMMAND_UNPIN] = {"unpin", "Remove", .argument = ARGUMENT_OPTIONAL_ORDINAL,
        .run = act_unpin, .is_available = has_pin},
    [COMMAND_SHOW_PIN] = {"show-pin", "Show", .argument = ARGUMENT_OPTIONAL_ORDINAL,
        .run = act_show_pin, .is_available = has_pin},
    [COMMAND_PICTURE] = {"picture", "Picture of this view", .argument = ARGUMENT_OPTIONAL_TEXT,
        .run = act_save, .number = EVENT_PICTURE},
    [COMMAND_REPORT] = {"report", "Report of the pins", .argument = ARGUMENT_OPTIONAL_TEXT,
        .run = act_save, .number = EVENT_REPORT},
    [COMMAND_SAVE_ROOM] = {"save-room", "Scanned room", .argument = ARGUMENT_OPTIONAL_TEXT,
        .run = act_save, .number = EVENT_SAVE_ROOM},

    [COMMAND_TABLE] = {"table", "Functions", "Function table", "T", {'t'}, SWITCH,
        .run = act_table, .is_on = shows_table, .phrase = "function table"},
    [COMMAND_TABLE_SORT] = {"table-sort", .argument = ARGUMENT_CHOICE, .choices = COSTS,
        .run = act_table_sort, .is_on = is_sorted_so},
    [COMMAND_TABLE_ROW] = {"table-row", .argument = ARGUMENT_ORDINAL, .run = act_table_row, .is_available = has_row},
    [COMMAND_TABLE_SCROLL] = {"table-scroll", .argument = ARGUMENT_NUMBER,
        .run = act_table_scroll, .is_available = can_scroll_table},
    [COMMAND_SOURCE] = {"source", "Source", "Source code", "C", {'c'}, SWITCH,
        .run = act_source, .is_on = shows_source, .phrase = "source code", .phrase_points = true},
    [COMMAND_SOURCE_SCROLL] = {"source-scroll", .argument = ARGUMENT_NUMBER,
        .run = act_source_scroll, .is_available = can_scroll_source},
    [COMMAND_MENU] = {"menu", .argument = ARGUMENT_CHOICE, .choices = MENUS, .run = act_menu, .is_on = shows_menu},
    [COMMAND_DISMISS] = {"dismiss", "×", .argument = ARGUMENT_CHOICE, .choices = PANELS, .run = act_dismiss},
    [COMMAND_HELP] = {"help", "Help", "This help", "H or F1", {'h', '?', KEY_F1}, .run = act_help,
        .phrase = "show help"},
    [COMMAND_SAY] = {"say", .argument = ARGUMENT_PHRASE, .run = act_say},
    [COMMAND_CANCEL] = {"cancel", "Cancel", .keys = {KEY_ESCAPE}, .run = act_cancel},
};
// clang-format on

const ViewerCommand *command_get(CommandId id) {
    return &COMMANDS[id];
}

const char *command_label(CommandId id, const Graph *graph) {
    static const char *const steps[2][2] = {{"↓ Caller", "↑ Caller"}, {"↓ Callee", "↑ Callee"}};
    bool is_icicle = graph->setup->is_icicle;
    if (id == COMMAND_PARENT || id == COMMAND_CHILD) {
        return steps[(id == COMMAND_CHILD) != graph->shape->is_reversed][(id == COMMAND_CHILD) != is_icicle];
    }
    if (is_icicle && (id == COMMAND_DEEPER || id == COMMAND_SHALLOWER)) {
        return COMMANDS[id == COMMAND_DEEPER ? COMMAND_SHALLOWER : COMMAND_DEEPER].label;
    }
    return COMMANDS[id].label;
}
