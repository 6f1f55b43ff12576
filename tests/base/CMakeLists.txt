flamewalk_test(base USES base)
