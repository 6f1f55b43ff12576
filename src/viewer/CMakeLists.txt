flamewalk_library(viewer
    SOURCES
        viewer.c changes.c derive.c worker.c
        anchoring.c settling.c surroundings.c
        graph.c labels.c navigation.c palette.c pane.c tone.c
        act_chart.c chart_card.c chart_derive.c chart_view.c draw_chart.c draw_chart_frame.c
        act_plot.c plot_card.c plot_derive.c plot_gestures.c plot_pick.c plot_view.c
        draw_plot.c draw_plot_axes.c draw_plot_bar.c aliasing.c draw_aliasing.c
        aim.c gaze.c gestures.c hold.c targets.c typing.c
        command_table.c commands.c
        act_compare.c act_navigate.c act_panels.c act_pins.c act_place.c act_say.c act_search.c act_select.c act_shape.c
        act_split.c draw_split.c unrelated.c
        act_threads.c draw_threads.c radar.c
        canvas.c card.c card_stalls.c card_text.c floating.c flow.c panels.c sight.c widgets.c
        draw_bar.c draw_card.c draw_graph.c draw_guides.c draw_help.c draw_lists.c draw_loading.c draw_panels.c
        draw_changes.c draw_chips.c draw_legend.c draw_pins.c draw_pointers.c draw_room.c draw_versions.c
        act_time.c heat_view.c draw_heat.c draw_heat_cells.c
    USES base profile analysis room layout scene text)
