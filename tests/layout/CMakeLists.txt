flamewalk_test(spans SOURCES ../support/sample_profile.c USES layout)
flamewalk_test(placement USES layout)
