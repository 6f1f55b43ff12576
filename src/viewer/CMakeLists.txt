flamewalk_library(viewer
    SOURCES
        changes.c derive.c graph.c navigation.c pane.c unrelated.c viewer.c worker.c
        chart/act_chart.c chart/chart_card.c chart/chart_derive.c chart/chart_view.c chart/draw_chart.c
        chart/draw_chart_frame.c chart/view_parts.c
        commands/act_compare.c commands/act_navigate.c commands/act_panels.c commands/act_pins.c commands/act_place.c
        commands/act_say.c commands/act_search.c commands/act_select.c commands/act_shape.c commands/act_split.c
        commands/command_table.c commands/commands.c
        draw/draw_bar.c draw/draw_card.c draw/draw_changes.c draw/draw_chips.c draw/draw_graph.c draw/draw_guides.c
        draw/draw_help.c draw/draw_legend.c draw/draw_lists.c draw/draw_loading.c draw/draw_panels.c draw/draw_pins.c
        draw/draw_pointers.c draw/draw_room.c draw/draw_split.c draw/draw_versions.c
        heat/act_time.c heat/draw_heat.c heat/draw_heat_cells.c heat/heat_view.c
        input/aim.c input/gaze.c input/gestures.c input/hold.c input/targets.c input/typing.c
        place/anchoring.c place/settling.c place/surroundings.c
        plot/act_plot.c plot/aliasing.c plot/aliasing_place.c plot/draw_aliasing.c plot/draw_plot.c
        plot/draw_plot_axes.c plot/draw_plot_bar.c
        plot/plot_card.c plot/plot_derive.c plot/plot_focus.c plot/plot_gestures.c
        plot/plot_graph_home.c plot/plot_pick.c plot/plot_view.c
        threads/act_threads.c threads/draw_threads.c threads/radar.c
        ui/canvas.c ui/card.c ui/card_stalls.c ui/card_text.c ui/floating.c ui/flow.c ui/labels.c ui/palette.c
        ui/panels.c ui/sight.c ui/tone.c ui/widgets.c
    USES base profile analysis room layout scene text)
