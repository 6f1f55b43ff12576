flamewalk_test(simulator USES window)
