flamewalk_test(script USES script)
