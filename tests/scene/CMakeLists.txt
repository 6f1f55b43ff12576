foreach(name workspace workspace_damage)
    flamewalk_test(${name} SOURCES ../support/sample_profile.c USES formats viewer LINKS deps::cjson)
endforeach()
