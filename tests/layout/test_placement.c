#include "base/pose.h"
#include "layout/detail.h"
#include "layout/placing.h"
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
        assert_true(ROW_HEIGHT * placement.scale /
                        glms_vec3_distance(head.position, foot_centre(&placement)) >
                    glm_rad(1));
    }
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
        cmocka_unit_test(swaying_changes_no_detail_but_walking_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
