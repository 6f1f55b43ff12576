flamewalk_test(builder USES profile)
flamewalk_test(call_tree SOURCES ../support/sample_profile.c USES profile)
flamewalk_test(number_format USES profile)
flamewalk_test(accesses SOURCES ../support/access_profile.c USES profile)
