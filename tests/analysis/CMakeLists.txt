flamewalk_test(function_table SOURCES ../support/sample_profile.c USES analysis)
