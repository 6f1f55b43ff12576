#include "base/pose.h"
#include "layout/detail.h"
#include "layout/placing.h"
#include "room/marking.h"
#include "room/room_file.h"
#include "support/random.h"
#include "support/testing.h"

static Room room;

static void set_wall(vec3s center, vec3s normal, float width, float height) {
    room =
        (Room){.surface_count = 1, .surfaces = {{pose_facing(center, normal), width, height, SURFACE_WALL}}};
}

static const Ribbon FLAT = {1, 1, {{{.orientation = GLMS_QUAT_IDENTITY_INIT}, -INFINITY, INFINITY}}};

static vec3s point_on(const Placement *placement, vec3s point) {
    Ribbon ribbon = ribbon_of(placement);
    return ribbon_point_to_world(&ribbon, point);
}

static vec3s foot_centre(const Placement *placement) {
    return point_on(placement, vec3_of(placement->width / 2, 0, 0));
}

TEST(with_no_wall_the_graph_is_two_metres_ahead_at_the_waist) {
    room = (Room){0};
    Placement placement =
        place_ahead(&room, pose_from_angles(vec3_of(1, 1.6F, 5), glm_rad(90), glm_rad(-40)));
    assert_near(glms_vec3_distance(foot_centre(&placement), vec3_of(-1, 1, 5)), 0, 0.01);
    assert_near(placement.width * placement.scale, 3, 1e-4);
    assert_near(pose_pitch(placement.pose), 0, 1e-5);
    assert_near(pose_yaw(placement.pose), glm_rad(90), 1e-5);
}

TEST(a_graph_stays_on_its_wall_with_rows_of_at_least_a_degree) {
    for (int step = 0; step < 60; step++) {
        float distance = 0.8F + (float)(step % 10) * 0.6F;
        float width = 1.2F + (float)(step - step % 10) * 0.15F;
        set_wall(vec3_of(0.4F, 1.3F, -distance), vec3_of(0, 0, 1), width, 2.6F);
        Pose head = pose_from_angles(vec3_of(0, 1.6F, 0), glm_rad(10), 0);
        Placement placement = place_ahead(&room, head);

        float top = placement_area(&placement).top + HEADER_HEIGHT;
        vec3s low = point_on(&placement, vec3_of(0, -BAR_HEIGHT, 0));
        vec3s high = point_on(&placement, vec3_of(placement.width, top, 0));
        assert_true(low.x >= 0.4F - width / 2 && high.x <= 0.4F + width / 2);
        assert_true(low.y >= -1e-4F && high.y <= 2.6F);
        assert_near(low.z, -distance, 0.01);
        // A narrow wall far off cannot hold both such rows and a bar.
        assert_true(placement.width < NARROWEST_GRAPH + 1e-3F ||
                    ROW_HEIGHT * placement.scale /
                            glms_vec3_distance(head.position, foot_centre(&placement)) >
                        glm_rad(1));
    }
}

static float off_surfaces(const Room *within, vec3s point, SurfaceKind kind) {
    float nearest = INFINITY;
    for (const Surface *surface = within->surfaces; surface < within->surfaces + within->surface_count;
         surface++) {
        vec3s local = pose_point_to_local(surface->pose, point);
        if (surface->kind == kind && local.z > 0 &&
            rect_contains(rect_around(0, 0, surface->width, surface->height), local.x, local.y)) {
            nearest = fminf(nearest, local.z);
        }
    }
    return nearest;
}

TEST(from_anywhere_each_kind_lies_wholly_on_its_surfaces) {
    static RoomFile file;
    static const SurfaceKind surfaces[] = {SURFACE_WALL, SURFACE_WALL, SURFACE_DESK, SURFACE_FLOOR};
    require(room_file_load(NULL, &file, &(Error){0}));
    Random random = {3};
    for (int round = 0; round < 400; round++) {
        PlaceKind kind = (PlaceKind)(round % 4);
        vec3s position = vec3_of(random_between(&random, -1.2F, 1.2F), 1.6F, random_between(&random, -1, 2));
        Placement placement =
            place_as(kind, &file.room, pose_from_angles(position, random_between(&random, -3, 3), 0));
        assert_int_equal(placement.kind, kind);
        assert_int_equal(placement.bend_count, kind == PLACE_WALLS ? 2 : 0);
        for (int step = 0; step <= 40; step++) {
            vec3s point =
                vec3_of(placement.width * (float)step / 40, step % 2 ? placement_area(&placement).top : 0, 0);
            assert_true(off_surfaces(&file.room, point_on(&placement, point), surfaces[kind]) < 0.025F);
        }
    }
}

TEST(an_arc_keeps_its_distance_and_faces_the_user) {
    room = (Room){0};
    Pose head = pose_from_angles(vec3_of(3, 1.7F, -1), 1, 0);
    Placement placement = place_as(PLACE_ARC, &room, head);
    Ribbon ribbon = ribbon_of(&placement);
    for (int step = 1; step < 50; step++) {
        vec3s wanted = vec3_of(placement.width * (float)step / 50, 0.5F, 0);
        vec3s point = ribbon_point_to_world(&ribbon, wanted);
        vec3s found;
        assert_near(hypotf(point.x - 3, point.z + 1), 2, 0.02);
        require(ribbon_cast_ray(&ribbon, ray_towards(head.position, point), 0, &found));
        assert_near(glms_vec3_distance(found, wanted), 0, 1e-3);
    }
    assert_near(pose_point_to_local(head, foot_centre(&placement)).x, 0, 1e-3);
}

TEST(a_room_that_lacks_the_surface_gives_the_wall_ahead) {
    set_wall(vec3_of(0, 1.3F, -2), vec3_of(0, 0, 1), 4, 2.6F);
    Pose head = pose_from_angles(vec3_of(0, 1.6F, 0), 0, 0);
    assert_int_equal(place_as(PLACE_DESK, &room, head).kind, PLACE_WALL);
    assert_int_equal(place_as(PLACE_WALLS, &room, head).kind, PLACE_WALL);
    assert_near(place_as(PLACE_FLOOR, &room, head).pose.position.y, 0, 0.03);
}

TEST(three_corners_in_any_order_make_the_same_surface) {
    const vec3s wall[] = {{{1, 0.8F, -2}}, {{1.01F, 2, -2.02F}}, {{2.5F, 2.01F, -0.5F}}};
    const vec3s desk[] = {{{0, 0.7F, -1}}, {{1.2F, 0.71F, -1}}, {{1.2F, 0.7F, -0.4F}}};
    for (int order = 0; order < 6; order++) {
        int picks[] = {order % 3, (order + 1 + order / 3) % 3, (order + 2 - order / 3) % 3};
        Surface surface;
        require(surface_from_corners((vec3s[]){wall[picks[0]], wall[picks[1]], wall[picks[2]]},
                                     vec3_of(0, 1.6F, 0), 0, &surface, &(Error){0}));
        assert_int_equal(surface.kind, SURFACE_WALL);
        assert_near(pose_yaw(surface.pose), glm_rad(-45), 0.03);
        assert_near(pose_pitch(surface.pose), 0, 1e-5);
        assert_near(surface.width, 2.12, 0.04);
        assert_near(surface.height, 1.21, 0.03);
        require(surface_from_corners((vec3s[]){desk[picks[0]], desk[picks[1]], desk[picks[2]]},
                                     vec3_of(0, 1.6F, 0), 0, &surface, &(Error){0}));
        assert_int_equal(surface.kind, SURFACE_DESK);
        assert_near(surface.width * surface.height, 0.72, 0.01);
        assert_near(pose_direction_to_world(surface.pose, vec3_of(0, 0, 1)).y, 1, 1e-5);
    }
    Error error;
    assert_false(surface_from_corners((vec3s[]){desk[0], desk[0], desk[0]}, vec3_of(0, 1.6F, 0), 0,
                                      &(Surface){0}, &error));
    assert_contains(error.message, "not corners");
}

TEST(swaying_changes_no_detail_but_walking_does) {
    for (int step = 0; step < 100; step++) {
        Detail detail = {.area = {0, 0, 3, 1.5F}};
        vec3s head = vec3_of(1.2F, 0.6F, 1 + (float)step * 0.03F);
        detail_update(&detail, &FLAT, head);
        int changes = 0;
        for (int frame = 0; frame < 200; frame++) {
            changes += detail_update(&detail, &FLAT, glms_vec3_adds(head, 0.02F * sinf((float)frame / 5)));
        }
        assert_int_equal(changes, 0);

        float before = detail_fold_widths(&detail).of_column[6];
        assert_near(glm_deg(before * 3 / head.z), 0.1, 0.028);
        head.z /= 2;
        assert_true(detail_update(&detail, &FLAT, head));
        assert_near(detail_fold_widths(&detail).of_column[6], before / 2, before / 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_wall_the_graph_is_two_metres_ahead_at_the_waist),
        cmocka_unit_test(a_graph_stays_on_its_wall_with_rows_of_at_least_a_degree),
        cmocka_unit_test(from_anywhere_each_kind_lies_wholly_on_its_surfaces),
        cmocka_unit_test(an_arc_keeps_its_distance_and_faces_the_user),
        cmocka_unit_test(a_room_that_lacks_the_surface_gives_the_wall_ahead),
        cmocka_unit_test(three_corners_in_any_order_make_the_same_surface),
        cmocka_unit_test(swaying_changes_no_detail_but_walking_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
