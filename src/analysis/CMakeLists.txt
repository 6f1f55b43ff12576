flamewalk_library(analysis
    SOURCES filter.c function_table.c matcher.c search.c selector.c shape.c source.c source_file.c stacks.c
        stalls.c steps.c heat_map.c time_text.c window.c
        access_text.c plot_axis.c plot_calls.c plot_level.c plot_stacks.c
        chart.c chart_marks.c chart_samples.c
        cut_stacks.c cut_stacks_survey.c repair.c repair_evidence.c repair_paths.c
        thread_clusters.c thread_costs.c thread_roster.c thread_spread.c thread_types.c
        changes.c changes_depth.c significance.c significance_scale.c
        versions.c versions_names.c versions_origins.c versions_pairing.c
        memory_patterns.c memory_regions.c memory_scan.c memory_use.c stride_tally.c
        comparison.c inferred.c split.c split_parts.c
    USES base profile
    LINKS deps::pcre2)
